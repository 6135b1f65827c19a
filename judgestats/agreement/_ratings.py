"""Turns labels, as numbers or words with blanks, into integer codes and their categories."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

from judgestats._core.clusters import paired_clusters
from judgestats._core.coding import BLANK, code_ids, factorise
from judgestats._core.inputs import (
    Column,
    Floats,
    Numeric,
    as_column,
    as_numbers,
    check_paired,
    is_blank,
    is_blank_label,
    table_columns,
)
from judgestats._core.selection import check_random

# Items x raters: a list of rows, a NumPy array, a pandas or Polars table, or a dict of columns.
Table: TypeAlias = Any
Codes: TypeAlias = NDArray[np.int32]

_MOST_KINDS = 2**18  # A counter for each possible row then takes a millisecond at most to scan.
_ROWS_TO_TELL = 4  # Fewer rows of real ratings too easily have equal sums by chance.
_NOT_RANDOM = (
    "If they were drawn by verdict, use judge_quality, which weights them. To describe these items "
    "alone, leave out the other rows."
)


@dataclass(frozen=True)
class Ratings:
    """Labels as codes: ``categories[codes[row, rater]]`` is the label, and -1 is a blank.

    Each row stands for ``counts`` items, or is one item in one of the ``clusters``.
    ``categories`` is a numeric array if every label is a number. Unless the caller ``declared``
    them, they are the labels seen, sorted.
    """

    codes: Codes
    counts: Floats
    categories: NDArray[Any]
    declared: bool = True
    clusters: NDArray[np.intp] | None = None

    @cached_property
    def n(self) -> int:
        """The number of items."""
        return int(self.counts.sum())

    @cached_property
    def sizes(self) -> Numeric:
        """How many ratings each row has."""
        return (self.codes != BLANK).sum(axis=1)

    @cached_property
    def frequencies(self) -> Numeric:
        """How often each category is given."""
        return self.label_totals(self.counts)

    @property
    def design(self) -> dict[str, Any]:
        """The arguments that tell ``mean_estimate`` and ``bootstrap`` what each row stands for."""
        return {"counts": self.counts, "codes": self.clusters}

    @property
    def numeric(self) -> bool:
        """Whether every label is a number."""
        return self.categories.dtype.kind != "O"

    def positions(self) -> Floats:
        """Each category's place on the scale: a number's own value, or a word's declared rank."""
        if self.numeric:
            return self.categories.astype(float)
        if not self.declared:
            raise ValueError(
                f"The labels are words, {self.categories[:6].tolist()}, so their order is unknown. "
                "Give numbers, or list the words from lowest to highest in categories."
            )
        return np.arange(len(self.categories), dtype=float)

    def label_totals(self, weights: Floats) -> Numeric:
        """For each category, the total over its ratings of their row's weight."""
        each = np.concatenate([weights] * self.codes.shape[1])
        return np.bincount(self.codes.T.ravel() + 1, each, len(self.categories) + 1)[1:]

    def __getitem__(self, rows: NDArray[Any]) -> "Ratings":
        clusters = None if self.clusters is None else self.clusters[rows]
        codes = np.asfortranarray(self.codes[rows])
        return replace(self, codes=codes, counts=self.counts[rows], clusters=clusters)

    def rated_by(self, raters: int) -> "Ratings":
        """The items that have at least this many ratings."""
        return self if self.sizes.min(initial=raters) >= raters else self[self.sizes >= raters]


def read_columns(
    named: dict[str, Column],
    categories: Column | None,
    clusters: Column | None = None,
    others: dict[str, Column] | None = None,
    needed: int = 0,
) -> Ratings:
    """Code and count equally long columns, one for each rater. Errors give a column's key.

    An item is used if it has every ``named`` label, and the ``needed`` number from the ``others``.
    Items that were picked by a named label are refused.
    """
    codes, known = _encode(named | (others or {}), categories)
    groups = paired_clusters(clusters, ratings=codes)
    if named and codes.min() == BLANK:
        given = codes != BLANK
        used = given[:, : len(named)].all(axis=1) & (given[:, len(named) :].sum(axis=1) >= needed)
        for name, own, present in zip(named, codes.T, given.T, strict=False):
            # A few blanks are ordinary, so this looks only at a column that is mostly left out.
            if 2 * np.count_nonzero(used) < np.count_nonzero(present):
                check_random(name, np.where(present, own, np.nan), used, groups, _NOT_RANDOM)
    rows = _tally(codes, len(known) + 1, merge=groups is None)
    return Ratings(*rows, known, categories is not None, groups)


def read_table(
    ratings: Table, categories: Column | None, clusters: Column | None = None, **before: Column
) -> Ratings:
    """Code and count an items x raters table, after any columns that come ``before`` it."""
    raters = {f"ratings column {at}": x for at, x in enumerate(table_columns(ratings, "ratings"))}
    if len(raters) < 2:
        raise ValueError(f"ratings has {len(raters)} column(s). Give two raters or more.")
    rated = read_columns(before, categories, clusters, raters, needed=2)
    if categories is None and rated.numeric and rated.n >= _ROWS_TO_TELL:
        _refuse_counts(np.append(rated.categories, np.nan)[rated.codes[:1000, len(before) :]])
    return rated


def _encode(columns: dict[str, Column], categories: Column | None) -> tuple[Codes, NDArray[Any]]:
    """An items x raters table of codes, and the label that each code stands for."""
    check_paired(**columns)
    own_codes, seen = zip(*map(factorise, columns.values(), columns), strict=True)
    labels = np.concatenate(seen)
    known = None if categories is None else declared_categories(categories)
    if known is None or known.dtype.kind != "O":
        labels = _numbers_if_all(labels)

    def refuse(wrong: NDArray[np.bool_], complaint: str) -> NoReturn:
        owners = np.repeat(list(columns), [len(own) for own in seen])
        found = labels[wrong & (owners == owners[wrong][0])][:5].tolist()
        raise ValueError(f"{owners[wrong][0]} has {', '.join(map(repr, found))}{complaint}")

    if labels.dtype.kind == "f" and np.isinf(labels).any():
        refuse(np.isinf(labels), ". Give finite scores or blanks.")
    given = ~_blanks(labels)
    known = _seen_categories(labels[given]) if known is None else known
    lookup = _look_up(labels, known)
    if (strays := given & (lookup == BLANK)).any():
        remedy = "Add it to categories, or replace it with None to leave it out."
        refuse(strays, f", not among the categories {known[:12].tolist()}. {remedy}")
    codes = np.empty((len(columns), len(own_codes[0])), np.int32)
    for row, local, own in zip(codes, own_codes, seen, strict=True):
        places, lookup = lookup[: len(own)], lookup[len(own) :]
        in_step = (places == np.arange(len(places))).all()
        row[:] = local if in_step else np.append(places, BLANK).astype(np.int32).take(local)
    return codes.T, known


def _refuse_counts(cells: Floats) -> None:
    """Other packages take a count of raters for each label, whose rows all have one sum."""
    sums = cells.sum(axis=1)
    alike = (sums == sums[0]).all() and np.ptp(cells, axis=0).any()
    if alike and (cells >= 0).all() and not (cells % 1).any() and cells.max() > 1:
        raise ValueError(
            f"Every row of ratings adds up to {sums[0]:g}. Is it a table of counts, with a column "
            "for each label? Give a column for each rater: [np.repeat(range(len(row)), row) for "
            "row in counts]. If these are the raters' own labels, list the labels in categories."
        )


class WideTable(NamedTuple):
    """An items x raters table, with the ids of its rows and columns."""

    ratings: NDArray[Any]
    items: list[Any]
    raters: list[Any]


def ratings_from_long(item: Column, rater: Column, label: Column) -> WideTable:
    """Turn one row for each rating into the items x raters table that the statistics take.

    A rating entered twice counts once. Two different labels from one rater for one item are
    refused and listed. The result has ``ratings``, and the ids ``items`` and ``raters``.

    Examples
    --------
    >>> wide = ratings_from_long([1, 1, 1, 2], ["a", "b", "b", "a"], ["ok", "bad", "bad", "ok"])
    >>> wide.ratings.tolist()
    [['ok', 'bad'], ['ok', None]]
    """
    check_paired(item=item, rater=rater, label=label)
    (rows, items), (columns, raters) = code_ids(item, "item"), code_ids(rater, "rater")
    codes, labels = _encode({"label": label}, None)
    given = codes[:, 0] != BLANK
    rows, columns, codes = rows[given], columns[given], codes[given, 0]
    table = np.full((len(items), len(raters)), BLANK, np.int32)
    table[rows, columns] = codes
    clash = table[rows, columns] != codes
    if clash.any():
        pairs = sorted(set(zip(rows[clash], columns[clash], strict=True)))
        listed = "; ".join(
            f"item {items[i]}, rater {raters[j]}: "
            f"{labels[np.unique(codes[(rows == i) & (columns == j)])].tolist()}"
            for i, j in pairs[:10]
        )
        raise ValueError(
            f"label differs between repeats of {len(pairs):,} (item, rater) pair(s): {listed}. "
            "Keep one label for each, or give each rerun a rater name of its own."
        )
    blank: Any = None if labels.dtype.kind == "O" else np.nan
    return WideTable(np.append(labels, blank)[table], items.tolist(), raters.tolist())


def _numbers_if_all(labels: NDArray[Any]) -> NDArray[Any]:
    """If all the labels read as numbers, then "1", 1.0 and True are one label."""
    if labels.dtype.kind == "O" and all(type(x) is int and abs(x) < 2**63 for x in labels):
        return labels.astype(np.int64)
    with suppress(ValueError):
        return as_numbers(labels, "labels")
    return labels


def _blanks(labels: NDArray[Any]) -> NDArray[np.bool_]:
    if labels.dtype.kind != "O":
        return np.asarray(np.isnan(labels))
    return np.fromiter(map(is_blank_label, labels), bool, len(labels))


def _seen_categories(labels: NDArray[Any]) -> NDArray[Any]:
    if labels.dtype.kind != "O":
        return np.unique(labels)
    distinct = sorted(dict.fromkeys(labels.tolist()), key=str)
    spellings: dict[object, object] = {}
    for label in distinct:
        text = f"{float(label):.17g}" if isinstance(label, Real) else str(label).strip().casefold()
        if (other := spellings.setdefault(text, label)) is not label:
            raise ValueError(
                f"The labels {other!r} and {label!r} look like one label written two ways. Write "
                "them alike, or list both in categories if they differ."
            )
    return as_column(distinct, "labels")


def declared_categories(categories: Column) -> NDArray[Any]:
    """The caller's list of labels, checked. A word such as "n/a" is a label if it is listed."""
    listed = hasattr(categories, "__len__") and not isinstance(categories, str | set | frozenset)
    known = as_column(list(categories) if listed else [], "categories")
    if not any(map(is_blank_label, known)):
        known = _numbers_if_all(known)
    if not len(known) or any(map(is_blank, known)) or len(set(known.tolist())) < len(known):
        raise ValueError(
            f"categories is {categories!r:.60}. Give a list with each label once, lowest first."
        )
    return known


def _look_up(labels: NDArray[Any], known: NDArray[Any]) -> NDArray[np.intp]:
    if "O" in (labels.dtype.kind, known.dtype.kind) or not len(known):
        places = {label: place for place, label in enumerate(known.tolist())}
        return np.array([places.get(label, BLANK) for label in labels.tolist()], np.intp)
    order = known.argsort(kind="stable")
    codes = order.take(known[order].searchsorted(labels), mode="clip")
    return np.where(known[codes] == labels, codes, BLANK)


def _tally(codes: Codes, base: int, merge: bool) -> tuple[Codes, Floats]:
    """The rows and their counts, with identical rows merged if that is allowed and quick."""
    raters = codes.shape[1]
    if not merge or base**raters > _MOST_KINDS:
        return codes, np.ones(len(codes))
    keys = codes[:, 0].copy()
    for column in codes.T[1:]:
        keys *= base
        keys += column
    keys += sum(base**place for place in range(raters))  # Lifts each blank from -1 to 0.
    counts = np.bincount(keys)
    (seen,) = (counts > 0).nonzero()
    rows = np.array(np.unravel_index(seen, (base,) * raters), np.int32).T - 1
    return rows, counts[seen].astype(float)


def why_undefined(pairable: Ratings) -> str:
    """Why agreement beyond chance cannot be measured on these items; empty if it can."""
    if pairable.n < 2:
        return f"Only {pairable.n} item(s) can be paired across raters. At least 2 are needed."
    if np.count_nonzero(pairable.frequencies) < 2:
        return (
            "The raters give one label throughout. Raw agreement is 100%, but so is chance "
            "agreement. Label more items, until another label appears."
        )
    return ""
