"""Version 1 of the labelling sheet, where every row has the same stamp."""

import hashlib

import numpy as np

from judgestats._core.words import fold
from judgestats._survey.items import BLANK
from judgestats.auditing._read.draws import OTHER_TABLE, Batch, skipped_rows
from judgestats.auditing._read.items import Results
from judgestats.auditing._read.label_files import LabelFile
from judgestats.auditing._read.labels import Reading
from judgestats.auditing._read.matching import folded, match_ids, rewritten, shares_ids
from judgestats.auditing._stamps import Rows


def match_first_sheet(
    results: Results, file: LabelFile, declared: bool
) -> tuple[Rows, Reading, Batch]:
    """Each row's item, the labels, and the sheet's batch."""
    holds = {*file.first_stamps.values()} == {_stamp(results)}
    if results.layout.id:
        if not (holds or declared):
            raise ValueError(f"{file.table.name} {OTHER_TABLE}")
        rows = match_ids(results, file)
    elif not holds or (rows := _match_row_codes(results, file)) is None:  # type: ignore[assignment]
        raise ValueError(
            f"{file.table.name} names its items by their rows, but was not drawn for the table as "
            "it is now. Use the table that the sheet came from, in the same order."
        )
    # It does not number its rows, so they are taken to be in their first order.
    reading, drawn = file.read(rows), [at for at in file.first_stamps if rows[at] >= 0]
    skipped = skipped_rows(reading.outcomes[drawn] != BLANK)
    return rows, reading, Batch(rows[drawn], rows[drawn][skipped], holds)


def _stamp(results: Results) -> str:
    """The stamp on every row of a sheet for this table."""
    ids = results.ids() if results.layout.id else _row_codes(results)
    loose = (text.lstrip("0") or "0" if text.isdecimal() else text for text in map(folded, ids))
    names = [*map(fold, results.slice_names)]
    slices = np.array(names)[results.items.slices] if shares_ids(results) else [""] * len(ids)
    verdicts = np.maximum(results.items.judge, BLANK).tolist()
    lines = sorted(map("{}\0{}\0{}".format, loose, slices, verdicts))
    return f"v1-{hashlib.sha256(chr(10).join(lines).encode(errors='replace')).hexdigest()[:12]}"


def _match_row_codes(results: Results, file: LabelFile) -> Rows | None:
    """The items of a sheet with no ids, or None if it shows that the rows have moved."""
    sheet, ids, label = file.table, file.ids, file.labels
    positions = {code: at for at, code in enumerate(_row_codes(results))}
    rows = np.array([positions.get(fold(text), -1) for text in ids.texts()])
    known = np.flatnonzero(rows >= 0)
    for heading in sheet.header[sheet.position(ids.name) + 1 : sheet.position(label.name)]:
        name = heading.removesuffix(" (shown)")
        if name and results.table.has(name):
            texts = results.table.read([name])[name].texts()
            anyones = {*texts} - {""}
            shown = sheet.read([heading])[heading].texts(known)
            for text, row in zip(shown, rows[known], strict=True):
                if text in anyones and rewritten(text) != rewritten(texts[row]):
                    return None
    return rows


def _row_codes(results: Results) -> list[str]:
    return [f"r{hashlib.sha256(b'%d' % at).hexdigest()[:14]}" for at in range(len(results.items))]
