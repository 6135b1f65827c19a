"""Opens filled sheets and other files of labels, as people hand them back."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from judgestats._survey.items import BLANK
from judgestats.auditing._options import Options
from judgestats.auditing._read.files import Source, open_table
from judgestats.auditing._read.labels import Reading
from judgestats.auditing._read.table import SeveralTables, Table, TextColumn, fold, holds
from judgestats.auditing._stamps import ID, LABEL, SLICE, STAMP, Rows, Stamp


@dataclass(frozen=True)
class LabelFile:
    """One table of labels. A sheet has our names for its columns, and another file the user's."""

    table: Table
    layout: Options

    @cached_property
    def labels(self) -> TextColumn:
        """The column that people filled in."""
        return self._column(LABEL, self.layout.human)

    @cached_property
    def ids(self) -> TextColumn:
        """The column that names the items."""
        return self._column(ID, self.layout.id, STAMP if self.stamps else "item")

    @property
    def slices(self) -> TextColumn:
        """The column that names their slices."""
        return self._column(SLICE, self.layout.by)

    @cached_property
    def first_stamps(self) -> dict[int, str]:
        """The stamp of each row that has one of version 1."""
        return {at: text for at, text in enumerate(self._stamp_texts) if text.startswith("v1-")}

    @cached_property
    def stamps(self) -> dict[int, Stamp]:
        """The stamp of each row that has one of version 2."""
        stamps = {}
        for at, text in enumerate(self._stamp_texts):
            if stamp := Stamp.parse(text):
                stamps[at] = stamp
            elif (found := re.match(r"v(\d+)-", text)) and found[1] != "1":
                raise ValueError(
                    f"Row {self.labels.rows[at]:,} of {self.table.name} has a damaged cell in "
                    f"column {STAMP!r}. Restore it, or delete the row."
                    if found[1] == "2"
                    else f"{self.table.name} is a sheet of a newer format ({text:.9}). Upgrade."
                )
        if stamps and self.first_stamps:
            raise ValueError(f"{self.table.name} mixes two formats of sheet. Give each its file.")
        return stamps

    @property
    def is_sheet(self) -> bool:
        """Whether we wrote it."""
        return bool(self.stamps or self.first_stamps)

    def read(self, rows: Rows) -> Reading:
        """The labels. Those of ``rows`` that match no item may be no labels, but a sign-off."""
        vocabulary = self.layout.vocabulary("human")
        with suppress(ValueError):
            return vocabulary.read(self.labels)
        kept = np.flatnonzero(rows >= 0) if rows.max() >= 0 else np.arange(len(rows))
        if not self.stamps:  # Only the end, or unmatched failures could pass unnoticed.
            kept = np.arange(kept[-1] + 1)
        reading = vocabulary.read(self.labels.take(kept))
        outcomes, values = np.full(len(rows), BLANK, np.int8), np.full(len(rows), np.nan)
        outcomes[kept], values[kept] = reading.outcomes, reading.values
        return replace(reading, outcomes=outcomes, scores=values)

    @cached_property
    def _stamp_texts(self) -> list[str]:
        return [*map(fold, self._column(STAMP).texts())] if self.table.has(STAMP) else []

    def _column(self, ours: str, theirs: str | None = None, last: str | None = None) -> TextColumn:
        names = (ours, theirs) if self.table.has(STAMP) else (theirs, ours)
        given = [*filter(None, (*names, last))]
        name = next(filter(self.table.has, given), given[0])
        return self.table.read([name])[name]


def open_label_files(source: Source, layout: Options) -> list[LabelFile]:
    """Every tab that is a sheet, unless the user chose one. Or else the one table of labels."""
    tables = _open_tabs(source, [STAMP], layout)
    labels, ids = filter(None, (layout.human, LABEL)), filter(None, (layout.id, ID, "item"))
    pairs = [*map(list, dict.fromkeys(product(labels, ids)))]
    # Text that is not JSON holds just one table, so it need not be read again.
    alone = tables[0].encoding and ".json" not in tables[0].name.lower()
    if not (tables[0].has(STAMP) or (alone and any(holds(tables[0].header, p) for p in pairs))):
        tries = (_open_tabs(source, pair, layout) for pair in pairs)
        tables = next(
            (t for t, p in zip(tries, pairs, strict=True) if holds(t[0].header, p)), tables
        )
    return [LabelFile(table, layout) for table in tables]


def _open_tabs(source: Source, wanted: list[str], layout: Options) -> list[Table]:
    def open_tab(tab: str | None) -> Table:
        return open_table(source, wanted, sheet=tab, encoding=layout.encoding)

    try:
        return [open_tab(None)]
    except SeveralTables as several:
        if layout.sheet and holds(several.choices, [layout.sheet]):
            return [open_tab(layout.sheet)]
        if STAMP not in wanted:
            raise
        return [*map(open_tab, several.choices)]
