"""Writes a blind labelling sheet."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from judgestats.auditing._read.items import Results
from judgestats.auditing._read.matching import item_codes, shares_ids
from judgestats.auditing._read.table import TextColumn, holds
from judgestats.auditing._stamps import ID, LABEL, SLICE, STAMP, Fingerprints
from judgestats.auditing._writing import write_rows


def write_sheet(
    path: str | Path, results: Results, rows: Sequence[int], show: list[str], *, batch: int
) -> None:
    """Write the items at ``rows``, in that order, as the ``batch``-th sheet of an audit."""
    layout = results.layout
    if layout.id is None and not show:
        raise ValueError(
            'With no id column, name the columns that people should read, as show="...".'
        )
    if not show:
        item_codes(results)  # People will look each item up by its id, so that must be enough.
    stamps = _fingerprints(results, show).stamps(rows, batch)
    columns = {ID: results.ids(rows) if layout.id else [s.coded_id for s in stamps]}
    if layout.by and shares_ids(results):
        columns[SLICE] = results.columns[layout.by].texts(rows)
    for column in (results.columns[name] for name in show):
        taken = holds([ID, SLICE, LABEL, STAMP], [column.name])
        columns[f"{column.name} (shown)" if taken else column.name] = column.texts(rows)
    write_rows(path, columns | {LABEL: [""] * len(rows), STAMP: [*map(str, stamps)]})


def _fingerprints(results: Results, show: list[str]) -> Fingerprints:
    """Items are known by id, or else by what is shown, and by whatever more tells them apart."""
    layout = results.layout
    keys = [results.columns[name] for name in ([layout.id] if layout.id else show)]
    groups = np.zeros(len(results.items), np.intp)

    def split_by(column: TextColumn) -> bool:
        nonlocal groups
        before = groups.max()
        _, groups = np.unique(groups * len(groups) + column.codes, return_inverse=True)
        return bool(groups.max() > before)

    for column in keys:
        split_by(column)
    if layout.by and split_by(results.columns[layout.by]):
        keys.append(results.columns[layout.by])
    if groups.max() + 1 < len(groups):
        # A column with blanks, such as people's notes, may yet be filled in.
        others = results.table.others([*filter(None, (layout.judge, layout.human))])
        keys += [column for column in others if not column.blank.any() and split_by(column)]
    return Fingerprints(keys, results.judge.values)
