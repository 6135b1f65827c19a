"""Turns one column of labels or ids, of any type, into integer codes."""

import itertools
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judgestats._core.inputs import Column, as_column, is_blank

BLANK = -1
_FEW = 16  # Up to this many labels, one pass for each is faster than sorting or hashing.


def code_ids(column: Column, name: str) -> tuple[NDArray[np.intp], NDArray[Any]]:
    """A column of ids with no blanks, as codes from 0 and the id that each code stands for."""
    codes, ids = factorise(column, name)
    empty = (
        ids != ids if ids.dtype.kind != "O" else [is_blank(x) or not str(x).strip() for x in ids]
    )
    if (blank := np.append(empty, True).astype(bool)[codes]).any():
        raise ValueError(
            f"{name} has a blank at row {blank.argmax()} (counting from 0). Give every item an "
            "id. An item that belongs to no group needs an id of its own."
        )
    return codes.astype(np.intp, copy=False), ids


def factorise(column: Column, name: str) -> tuple[NDArray[Any], NDArray[Any]]:
    """One column's own codes and distinct values. A blank is -1 or one of the values."""
    if hasattr(column, "factorize") and column.dtype.kind not in "biuf":  # pandas
        codes, seen = column.factorize()
        return codes, as_column(list(seen), name)
    if hasattr(column, "replace_strict") and not column.dtype.is_numeric():  # Polars
        seen = column.drop_nulls().unique(maintain_order=True).to_list()
        if len(seen) <= _FEW:
            matches = ((column == label).fill_null(False).to_numpy() for label in seen)
            return _from_matches(matches, len(column)), as_column(seen, name)
    values: Any = column if isinstance(column, list) else as_column(column, name)
    if (kind := "O" if isinstance(values, list) else values.dtype.kind) in "biufU":
        values = np.ascontiguousarray(values)
        glimpse = {*values[:: len(values) // 256 + 1].tolist()}  # A quick guess at the labels.
        if len(seen := np.array(sorted(x for x in glimpse if x == x), values.dtype)) <= _FEW:
            codes = _from_matches((values == label for label in seen), len(values))
            if np.count_nonzero(codes != BLANK) == np.count_nonzero(values == values):
                return codes, seen.astype(object) if kind == "U" else seen
        if kind in "iu" and 0 <= values.min() <= values.max() <= 4 * len(values):
            used = np.bincount(values.astype(np.intp, copy=False)) > 0  # These need no sorting.
            return (np.cumsum(used) - 1)[values], np.flatnonzero(used)
        if kind != "U":
            return np.unique(values, return_inverse=True)[::-1]
    cells = values if isinstance(values, list) else values.tolist()
    places: dict[Any, int] = defaultdict(itertools.count().__next__)
    try:
        codes = np.fromiter(map(places.__getitem__, cells), np.int32, len(cells))
    except TypeError as error:
        raise ValueError(f"{name} has an {error}. Give one number or word for each item.") from None
    return codes, as_column(list(places), name)


def _from_matches(matches: Iterable[NDArray[np.bool_]], length: int) -> NDArray[np.int8]:
    codes = np.full(length, BLANK, np.int8)
    for place, match in enumerate(matches, 1):
        codes += match.view(np.int8) * place
    return codes
