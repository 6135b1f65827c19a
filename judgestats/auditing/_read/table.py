"""A table's columns, found by name and read as text."""

import difflib
import hashlib
import re
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from judgestats._core.inputs import BLANK_WORDS, Floats
from judgestats._core.words import fold as fold
from judgestats.auditing._read import limits
from judgestats.auditing._read.cells import as_text as as_text
from judgestats.auditing._read.cells import cleaned, dig_json, strings
from judgestats.auditing._read.cells import fold_name as fold_name
from judgestats.auditing._read.dates import in_time_order

_QUIET_SECONDS = 2
_GLANCE = 200  # The rows that show what kind of column this is.
_QUICK_ENUM = 20_000  # With more kinds of text than this, a lookup is quicker than an Enum.
_KEY = re.compile("(?i)id$|date|time|week|day")
_JSON = r'^(\[[\d"{\[\]-]|\{")'


class MissingColumn(ValueError):
    """The ``table`` has no column of a name that was asked for."""

    def __init__(self, message: str, table: "Table") -> None:
        super().__init__(message)
        self.table = table


class SeveralTables(ValueError):
    """A file has several sheets or lists that could be meant: the ``choices``, best first."""

    def __init__(self, message: str, choices: list[str]) -> None:
        super().__init__(message)
        self.choices = choices


@dataclass(frozen=True, eq=False)
class TextColumn:
    """One column. ``rows`` numbers its cells as the user's own tools would."""

    name: str
    series: pl.Series
    rows: Any

    @cached_property
    def codes(self) -> NDArray[np.intp]:
        """Equal cells have equal codes, which count from 0 in order of first use."""
        if np.diff(np.sort(self.series.hash().to_numpy())).all():
            return np.arange(len(self.series))
        if self.series.dtype == pl.String and len(self._distinct) < _QUICK_ENUM:
            kinds = pl.Enum(self._distinct.fill_null(""))
            codes = self.series.fill_null("").cast(kinds).to_physical()
        else:
            codes = self.series.replace_strict(self._distinct, np.arange(len(self._distinct)))
        return codes.to_numpy().astype(np.intp)

    @cached_property
    def _distinct(self) -> pl.Series:
        return self.series.unique(maintain_order=True)

    @cached_property
    def coded(self) -> tuple[list[str], NDArray[np.intp]]:
        """The distinct texts, and which of them each cell is."""
        return [*map(as_text, self._distinct.to_list())], self.codes

    @cached_property
    def blank(self) -> NDArray[np.bool_]:
        """Which cells are empty. A word such as NA is not, since it may be a name."""
        return self.series.is_null().to_numpy()

    @cached_property
    def numbers(self) -> Floats | None:
        """The cells as numbers or times, with NaN for blanks, if all of them are such."""
        if self.series.dtype != pl.String:
            return self.series.cast(pl.Float64).to_numpy()
        for reading in (_decimals, in_time_order):
            for cells in (self.series.head(_GLANCE), self.series):
                read = reading(cells)
                if not cells.filter(read.is_null()).str.to_lowercase().is_in([*BLANK_WORDS]).all():
                    break
            else:
                return read.to_numpy()
        return None

    @property
    def text(self) -> pl.Series:
        """Each cell's text."""
        if self.series.dtype == pl.String or self.series.dtype.is_integer():
            return self.series.cast(pl.String).fill_null("")
        return strings(self.coded[0]).gather(self.codes)

    def digest(self) -> bytes:
        """Identifies the cells' text."""
        return hashlib.sha256(self.text.str.join("\0").cast(pl.Binary).item()).digest()

    def grouped(self) -> tuple[list[str], NDArray[np.intp]]:
        """As ``coded``, with spellings of one name merged under the first of them."""
        texts, codes = self.coded
        keys = [text if re.search(r"\d[.,]000$", text) else fold(text) for text in texts]
        groups: dict[str, tuple[int, str]] = {}
        merged = [
            groups.setdefault(k, (len(groups), t))[0] for k, t in zip(keys, texts, strict=True)
        ]
        return [text for _, text in groups.values()], np.array(merged)[codes]

    def take(self, positions: Any) -> "TextColumn":
        """The cells at these positions, which keep their row numbers."""
        at = np.asarray(positions, np.intp)
        return TextColumn(self.name, self.series.gather(at), np.asarray(self.rows)[at])

    def texts(self, rows: Any = None) -> list[str]:
        """The text of the cells at these positions, or of all."""
        return (self if rows is None else self.take(rows)).text.to_list()

    def where(self, code: int) -> str:
        """How often one of the distinct texts occurs, and where first, for a message."""
        found = np.flatnonzero(self.codes == code)
        count = f"{len(found):,} row{'s' if len(found) > 1 else ''}"
        return f"{self.texts(found[:1])[0]!r:.60} ({count}, first at row {self.rows[found[0]]})"


@dataclass(frozen=True, eq=False)
class Table:
    """A header, the rows' numbers, and a way to fetch the first so many cells of some columns.

    ``notes`` counts whatever in the file was not read as a row.
    """

    name: str
    header: list[str]
    rows: NDArray[np.intp]
    fetch: Callable[[list[int], int], Iterable[pl.Series]]
    notes: tuple[str, ...] = ()
    sha256: str | None = None
    encoding: str | None = None
    _fetched: dict[int, TextColumn] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        limits.check(self.name, len(self.rows), limits.ROWS, "rows")

    def has(self, name: str) -> bool:
        """Whether a column has this name."""
        return holds(self.header, [name])

    def position(self, name: str) -> int:
        """Where the one column of this name is."""
        return self._place(name)[0]

    def read(self, names: Sequence[str]) -> dict[str, TextColumn]:
        """The named columns. Dots reach into a cell that holds a list or JSON text."""
        if not len(self.rows):
            raise ValueError(f"{self.name} has no rows.")
        places = {name: self._place(name) for name in names}
        # The sample check will want the others, and one pass over a file is quicker than two.
        self._load([*(at for at, _ in places.values()), *self._comparable])
        columns = {name: self._fetched[at] for name, (at, _) in places.items()}
        for name, (_, path) in places.items():
            if path:
                texts, codes = columns[name].coded
                inner = cleaned(strings(dig_json(text, path) for text in texts))
                if inner.is_null().all() or inner.fill_null("").to_list() == texts:
                    raise self._missing(name)
                columns[name] = TextColumn(name, inner.gather(codes), self.rows)
        return columns

    def others(self, skip: Sequence[str]) -> list[TextColumn]:
        """The columns of single values that are not in ``skip``: of very many, the likeliest."""
        self._load(self._comparable)
        skipped = {*map(fold_name, skip)}
        columns = map(self._fetched.__getitem__, sorted(self._comparable))
        return [column for column in columns if fold_name(column.name) not in skipped]

    def take(self, positions: Any) -> "Table":
        """The rows at these positions, which keep their numbers."""
        rows = np.asarray(positions, np.intp)

        def fetch(columns: list[int], stop: int) -> list[pl.Series]:
            end = int(rows[:stop].max(initial=0)) + 1
            return [cells.gather(rows[:stop]) for cells in self.fetch(columns, end)]

        return replace(self, rows=self.rows[rows], fetch=fetch)

    @cached_property
    def _comparable(self) -> list[int]:
        """Ids and dates come first, then the columns with the most repeats. Lists are left out."""
        later = {at: not _KEY.search(name) for at, name in enumerate(self.header) if name}
        glanced, ranks = sorted(later, key=later.__getitem__)[: 10 * limits.OTHER_COLUMNS], {}
        for at, cells in zip(glanced, self.fetch(glanced, _GLANCE), strict=True):
            nested = cells.dtype == pl.String and cells.str.contains(_JSON).sum() > len(cells) / 2
            if not (nested or cells.dtype.is_nested()):
                ranks[at] = later[at], cleaned(cells).n_unique()
        most = min(limits.OTHER_COLUMNS, max(8, limits.OTHER_CELLS // max(len(self.rows), 1)))
        return sorted(ranks, key=ranks.__getitem__)[:most]

    def _load(self, positions: list[int]) -> None:
        if new := sorted({*positions} - {*self._fetched}):
            with progress(self.name):
                for at, cells in zip(new, self.fetch(new, len(self.rows)), strict=True):
                    self._fetched[at] = TextColumn(self.header[at], cleaned(cells), self.rows)

    def _place(self, name: str) -> tuple[int, list[str]]:
        """Where the one column of this name is, and the path to follow inside its cells."""
        folded = [*map(fold_name, self.header)]
        for column, path in _readings(name):
            found = [at + 1 for at, other in enumerate(folded) if other == column]
            if len(found) > 1:
                raise ValueError(
                    f"{self.name} repeats the header {name!r}, in columns {listed(found)}. "
                    "Give each column its own name."
                )
            if found:
                return found[0] - 1, path
        raise self._missing(name)

    def _missing(self, name: str) -> MissingColumn:
        names = {fold_name(other): other for other in self.header if other}
        near = difflib.get_close_matches(fold_name(name), [*names][:5000], cutoff=0.6)
        near += [other for other in names if fold_name(name) in other]
        guesses = [names[other] for other in dict.fromkeys(near)]
        return MissingColumn(
            f"{self.name} has no column {name!r}. "
            + (f"Did you mean {listed(guesses, 4)}? " if guesses else "")
            + f"Its columns are {listed([*names.values()], 20)}.",
            self,
        )


def _decimals(text: pl.Series) -> pl.Series:
    return text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)


def _readings(name: str) -> list[tuple[str, list[str]]]:
    """Each way to split a dotted name into a column and a path, the whole name first."""
    parts = fold_name(name).split(".")
    return [(".".join(parts[:end]), parts[end:]) for end in range(len(parts), 0, -1)]


def holds(header: Sequence[str], wanted: Sequence[str]) -> bool:
    """Whether the header has every wanted column."""
    names = {*map(fold_name, header)}
    return all(any(column in names for column, _ in _readings(name)) for name in wanted)


def choose(name: str, headers: dict[str, list[str]], wanted: Sequence[str], kind: str) -> str:
    """The sheet or list with the wanted columns, or else the nearest, whose error is useful."""
    if not headers:
        raise ValueError(f"{name} is empty.")
    fitting = [title for title, header in headers.items() if holds(header, wanted)]
    if len(fitting) > 1:
        raise SeveralTables(
            f"{name} has several {kind} that could be meant: {listed(fitting)}. "
            f'Choose one with sheet="{fitting[0]}".',
            fitting,
        )
    return max(headers, key=lambda title: sum(holds(headers[title], [w]) for w in wanted))


def listed(values: Sequence[object], most: int = 8) -> str:
    """A few of the values, quoted, for a message."""
    shown = ", ".join(f"{value!r:.60}" for value in values[:most])
    return shown + (f" and {len(values) - most:,} more" if len(values) > most else "")


@contextmanager
def progress(name: str) -> Iterator[None]:
    """A running clock, if a read is long and someone is watching. The libraries count no rows."""
    done = threading.Event()

    def show() -> None:
        if (sys.stderr.isatty() or "ipykernel" in sys.modules) and not done.wait(_QUIET_SECONDS):
            from tqdm import tqdm

            with tqdm(desc=name, bar_format="Still reading {desc}: {elapsed}", leave=False) as bar:
                while not done.wait(0.5):
                    bar.refresh()

    clock = threading.Thread(target=show, daemon=True)
    clock.start()
    try:
        yield
    finally:
        done.set()
        clock.join()
