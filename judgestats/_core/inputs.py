"""Checks that turn what users pass into NumPy arrays, or say what is wrong with it."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

# A list, a NumPy array, or a pandas or Polars column.
Column: TypeAlias = Any
# A number, an array of numbers, or an explorer's symbol that stands for one.
Numeric: TypeAlias = Any
Floats: TypeAlias = NDArray[np.float64]
Seed: TypeAlias = int | np.random.Generator

MAX_COUNT = 10**15  # Whole numbers are exact in floating point up to here.
# What people type, and tools write, for "no label". They mean that in every function and file.
# An id is not a label: a cluster or a stratum may well be called "NA".
BLANK_WORDS = {"", "na", "n/a", "#n/a", "nan", "<na>", "null", "-", "--", "–", "—"}
_NUMBERS = "Give numbers: for verdicts, 1 or True for a failure and 0 or False for a pass."
_VERDICTS = "Use 1 or True for a failure and 0 or False for a pass; cut scores at a threshold."


def _plain(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else value


def check_amount(value: object, name: str) -> float:
    """``value``, if it is a count that need not be whole."""
    value = _plain(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= MAX_COUNT:
        raise ValueError(f"{name} is {value!r:.60}. Give a whole number from 0 to {MAX_COUNT:.0e}.")
    return float(value)


def check_count(value: object, name: str) -> int:
    """``value`` as an int, if it is a whole number from zero up."""
    if not (amount := check_amount(value, name)).is_integer():
        raise ValueError(f"{name} is {amount!r}. Give a whole number: a count, not a share.")
    return int(amount)


def check_positive(value: object, name: str) -> int:
    """``value`` as an int, if it is a whole number from one up."""
    if (count := check_count(value, name)) == 0:
        raise ValueError(f"{name} is 0. Give 1 or more.")
    return count


def check_share(value: Numeric, name: str) -> Numeric:
    """``value``, if it is a share from 0 to 1 or an array of them."""
    if getattr(value, "is_symbol", False):
        return value
    shares = np.asarray(value)
    wrong = ~((shares >= 0) & (shares <= 1)) if shares.dtype.kind in "fiu" else None
    if wrong is None or wrong.any():
        offender = value if wrong is None else _plain(shares[wrong].flat[0])
        raise ValueError(f"{name} is {offender!r}. Give a share from 0 to 1, such as 0.03 for 3%.")
    return shares.astype(float) if shares.ndim else float(shares)


def check_between(value: object, name: str, low: float, high: float, example: str) -> float:
    """``value`` as a float, if it lies strictly between ``low`` and ``high``."""
    if type(value) is bool or not isinstance(value, float | Real) or not low < float(value) < high:
        raise ValueError(
            f"{name} is {_plain(value)!r}. Give a number between {low:g} and {high:g}, such as "
            f"{example}."
        )
    return float(value)


def check_confidence(level: object) -> float:
    """``level`` as a float, if it lies strictly between 0 and 1."""
    return check_between(level, "confidence_level", 0, 1, "0.95")


def check_power(power: object, confidence_level: float) -> float:
    """``power`` as a float, if it exceeds what a test achieves by luck."""
    return check_between(power, "power", 1 - check_confidence(confidence_level), 1, "0.8")


def check_half_width(half_width: object) -> float:
    """``half_width`` as a float, if an interval for a rate could have it."""
    return check_between(half_width, "half_width", 1e-9, 0.5, "0.01 for plus or minus 1 point")


def check_choice(value: object, name: str, choices: Sequence[str | None]) -> None:
    """Raise unless ``value`` is one of the ``choices``."""
    if not isinstance(value, str | None) or value not in choices:
        raise ValueError(f"{name} is {value!r:.60}. Give one of {list(choices)}.")


def is_blank(value: object) -> bool:
    """Whether ``value`` is None, NaN, or a table library's mark for a missing value."""
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas.NA refuses to be true or false.
        return True


def is_blank_label(value: object) -> bool:
    """Whether ``value`` is missing, or is one of the words for that."""
    return value.strip().lower() in BLANK_WORDS if isinstance(value, str) else is_blank(value)


def as_column(column: Column, name: str) -> NDArray[Any]:
    """Any kind of column as a flat array. Arrays are not copied, and a list's cells stay whole."""
    if np.ma.isMaskedArray(column):
        column = column.tolist()
    if isinstance(column, list | tuple):
        nested = bool(column) and isinstance(column[0], list)
        column = np.array(column, object) if nested else np.fromiter(column, object, len(column))
    values = np.asarray(column)
    if values.ndim != 1:
        found = f"has shape {values.shape}" if values.ndim else f"is {column!r:.60}"
        raise ValueError(f"{name} {found}. Give one column, with a value for each item.")
    return values


def table_columns(table: Any, name: str) -> list[Column]:
    """The columns of a list of rows, an array, a pandas or Polars table, or a dict of columns."""
    if hasattr(table, "get_columns"):
        return list(table.get_columns())
    if isinstance(table, dict) or hasattr(table, "columns"):
        return [column for _, column in table.items()]
    cells = table if isinstance(table, np.ndarray) else np.array(table, dtype=object)
    if cells.ndim != 2:
        raise ValueError(
            f"{name} is {table!r:.60}. Give a table with a row for each item and a column for "
            "each rater or judge. Fill short rows with None."
        )
    return list((cells if np.ma.isMaskedArray(cells) else np.asarray(cells)).T)


def as_numbers(
    column: Column, name: str, words: Mapping[str, float] = {}, remedy: str = _NUMBERS
) -> NDArray[Any]:
    """One column as a numeric or Boolean array, with NaN for blanks and ``words`` translated."""
    values = as_column(column, name)
    if values.dtype.kind in "biuf":
        return values
    if values.dtype.kind not in "OUT":
        raise ValueError(f"{name} holds {values.dtype} values. Give numbers.")
    with suppress(TypeError, ValueError):
        return values.astype(float)
    cells = values.tolist()

    @cache
    def number(cell: Any) -> float:
        word = cell.strip().lower() if isinstance(cell, str) else ""
        return math.nan if is_blank_label(cell) else float(words.get(word, cell))

    unread = iter(cells)
    try:
        return np.fromiter(map(number, unread), float, len(cells))
    except (TypeError, ValueError):
        row = len(cells) - len(list(unread)) - 1
        raise ValueError(
            f"{name} has {cells[row]!r:.60} at row {row} (counting from 0). {remedy}"
        ) from None


def as_shares(column: Column, name: str, remedy: str, words: Mapping[str, float] = {}) -> Floats:
    """A column of numbers from 0 to 1, with NaN for blanks."""
    values = as_numbers(column, name, words, remedy).astype(float, copy=False)
    refuse_rows((values < 0) | (values > 1), values, name, remedy)
    return values


def refuse_rows(wrong: NDArray[np.bool_], values: NDArray[Any], name: str, remedy: str) -> None:
    """Raise, naming the first row where ``wrong`` is true, if there is one."""
    if wrong.any():
        row = int(wrong.argmax())
        value = _plain(values[row])
        shown = "a blank" if is_blank(value) else f"{value:.15g}"
        others = np.count_nonzero(wrong) - 1
        more = f", and {others:,} more like it" if others else ""
        raise ValueError(f"{name} has {shown} at row {row} (counting from 0){more}. {remedy}")


def as_probabilities(column: Column) -> Floats:
    """A column of numbers from 0 to 1, with no blanks."""
    remedy = "Give a chance of failure from 0 to 1, such as 0.7 for 70%."
    values = as_shares(column, "probability", remedy)
    refuse_rows(np.isnan(values), values, "probability", "Every item needs a probability.")
    return values


def is_yes_no(values: NDArray[Any]) -> bool:
    """Whether every value is 0 or 1."""
    if values.dtype.kind == "b":
        return True
    # The first few values settle it for most columns of scores.
    return {*values[:8].tolist()} <= {0, 1} and bool(((values == 0) | (values == 1)).all())


def as_verdicts(column: Column, name: str) -> NDArray[np.bool_]:
    """A column of 0 and 1 with no blanks, as Booleans."""
    values = as_numbers(column, name)
    if values.dtype.kind == "b":
        return values
    fails: NDArray[np.bool_] = values == 1
    if np.count_nonzero(fails) + np.count_nonzero(values == 0) != len(values):
        refuse_rows(np.isnan(values), values, name, "Every item needs a verdict here.")
        refuse_rows(~fails & (values != 0), values, name, _VERDICTS)
    return fails


def as_labels(column: Column, name: str) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """The labelled rows of a column of 0, 1 and blanks, and whether each of them fails."""
    values = as_numbers(column, name)
    rows = np.flatnonzero(values == values)
    labels = values[rows]
    if ((labels != 0) & (labels != 1)).any():
        refuse_rows((values == values) & (values != 0) & (values != 1), values, name, _VERDICTS)
    return rows, labels == 1


def check_paired(**columns: Column) -> None:
    """Raise unless the columns describe the same items in the same order."""
    for name, column in columns.items():
        if isinstance(column, str | dict | set) or not hasattr(column, "__len__"):
            raise ValueError(f"{name} is {column!r:.60}. Give a column, one value for each item.")
    (first_name, first), *others = columns.items()
    if len(first) == 0:
        raise ValueError(f"{first_name} is empty. Give one value for each item.")
    for name, column in others:
        if len(column) != len(first):
            raise ValueError(
                f"{first_name} has {len(first):,} items but {name} has {len(column):,}. Give one "
                "value for each item in both, with None where there is no label."
            )
        if _reordered(getattr(first, "index", None), getattr(column, "index", None)):
            raise ValueError(
                f"{first_name} and {name} have the same pandas index in different orders. "
                "Sort both by index, or take both from one table."
            )


def _reordered(first: Any, second: Any) -> bool:
    if not (hasattr(first, "equals") and hasattr(second, "equals")) or first.equals(second):
        return False
    return bool(first.isin(second).all())
