"""Joins filled sheets, and other files of labels, to their items."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from judgestats._core.inputs import Floats
from judgestats._survey.items import ABSTAINED, BLANK, FAIL, Outcomes
from judgestats.auditing._read.draws import Batch, find_sheets, match_stamps
from judgestats.auditing._read.files import Source
from judgestats.auditing._read.first_sheets import match_first_sheet
from judgestats.auditing._read.items import Results
from judgestats.auditing._read.label_files import LabelFile, open_label_files
from judgestats.auditing._read.matching import item_names, match_ids
from judgestats.auditing._read.people import Votes, one_row_per_item, person_column, tally
from judgestats.auditing._read.table import listed

_NOTES = {
    "unmatched": "Labels left out, because they match no one item: {:,}.",
    "repeats": "Items whose label was given twice alike, and counted once: {:,}.",
    "blank": "Rows left blank in the label files: {:,}. That is harmless, unless people skipped "
    "the hard ones.",
    "added": "Outputs that the table gained after the latest sheet was drawn: {:,}.",
    "majorities": "Items that several people labelled, and that take their majority: {:,}.",
    "means": "Items that several people scored, and that take their mean: {:,}.",
    "ties": "Items on which people were evenly split: {:,}. One more reading would settle each.",
    "skipped": "Rows of a sheet that were skipped or deleted: {:,}. They may have been the hard "
    "ones, so they count as checked with no verdict.",
}


class Joined(NamedTuple):
    """Results with all their labels, and what the join found.

    Attributes
    ----------
    unvouched
        The labels that did not come from a sheet drawn for this very table.
    looks
        How many batches the labels came in. Those from no sheet count as one.
    notes, summary
        Counts, for the page, and the ids behind them, for the saved JSON.
    readings
        Items by people, if several people labelled an item.
    """

    results: Results
    unvouched: Outcomes
    looks: int
    notes: tuple[str, ...] = ()
    summary: dict[str, Any] | None = None
    readings: Floats | None = None


def join_labels(results: Results, sources: Sequence[Source], *, declared: bool) -> Joined:
    """Add the labels in ``sources``, and merge those that several people gave to one item.

    A sheet drawn for another table is refused, unless the user ``declared`` how it was chosen.
    """
    rows_given = len(results.items)
    results, own = one_row_per_item(results)
    if not sources and len(results.items) == rows_given:
        return Joined(results, results.items.human, int((results.items.human >= 0).any()))
    opened = [open_label_files(source, results.layout) for source in sources]
    files = [file for tabs in opened for file in tabs]
    given, batches = _read(results, files, declared)
    unmatched = _unmatched(results, files, given)
    votes = [*filter(None, [own]), *given]
    outcomes, values, readings, repeats, ties = tally(results, votes)
    drawn, vouched, passed_over = np.zeros((3, len(outcomes)), bool)
    for batch in batches:
        drawn[batch.rows] = passed_over[batch.skipped] = True
        vouched[batch.rows] |= batch.holds
    skipped = np.flatnonzero(passed_over & (outcomes == BLANK))
    outcomes[skipped] = ABSTAINED
    reading = replace(
        votes[0].reading,
        outcomes=outcomes,
        scores=values if results.layout.scale else None,
        failures=sorted({word for vote in votes for word in vote.reading.failures}),
        passes=sorted({word for vote in votes for word in vote.reading.passes}),
    )
    blanks = [int(np.sum((one.reading.outcomes == BLANK) & (one.rows >= 0))) for one in given]
    noted = {"repeats": repeats, "ties": ties, "skipped": skipped}
    summary: dict[str, Any] = {name: item_names(results, rows) for name, rows in noted.items()} | {
        "unmatched": unmatched,
        "left_blank": sum(blanks),
        "files": [{"name": tab.table.name, "sha256": tab.table.sha256} for tab, *_ in opened],
    }
    draws = {stamp.draw for file in files for stamp in file.stamps.values()}
    counts = {name: len(summary[name]) for name in (*noted, "unmatched")} | {
        "blank": sum(n for n, file in zip(blanks, files, strict=True) if not file.is_sheet),
        "added": min((len(outcomes) - draw.items for draw in draws), default=0),
        "means" if results.layout.scale else "majorities": (
            0 if readings is None else np.sum(np.sum(~np.isnan(readings), axis=1) > 1)
        ),
    }
    notes = [note.format(counts[name]) for name, note in _NOTES.items() if counts.get(name, 0) > 0]
    looks = len({frozenset(batch.rows) for batch in batches}) + bool(np.any(outcomes[~drawn] >= 0))
    return Joined(
        results.with_human(reading),
        np.where(vouched, np.int8(BLANK), outcomes),
        max([looks, *(draw.batch for draw in draws)]),
        (*notes, *dict.fromkeys(note for file in files for note in file.table.notes)),
        summary,
        readings,
    )


def _read(
    results: Results, files: list[LabelFile], declared: bool
) -> tuple[list[Votes], list[Batch]]:
    """Each file's labels with their items, and the sheets that they came from."""
    sheets, votes, batches = find_sheets(results, files, declared), [], []
    for file in files:
        if file.first_stamps:
            rows, reading, batch = match_first_sheet(results, file, declared)
            batches.append(batch)
        else:
            rows = match_stamps(results, file, sheets) if file.stamps else match_ids(results, file)
            reading = file.read(rows)
        for at, stamp in file.stamps.items():
            sheets[stamp.draw].filled[stamp.position] |= reading.outcomes[at] != BLANK
        votes.append(Votes(rows, reading, person_column(file.table, results.layout.person)))
    return votes, batches + [sheet.batch() for sheet in sheets.values()]


def _unmatched(results: Results, files: list[LabelFile], given: list[Votes]) -> list[str]:
    """The ids of labels that have no item. It stops if they are all the labels, or the failures."""
    ids, kept, lost = list[str](), set[int](), set[int]()
    for file, (rows, reading, _) in zip(files, given, strict=True):
        ids += file.ids.texts(np.flatnonzero((reading.outcomes != BLANK) & (rows < 0)))
        kept.update(np.unique(reading.outcomes[rows >= 0]))
        lost.update(reading.outcomes[rows < 0])
    if ids and (kept <= {BLANK} or FAIL in lost - kept):
        raise ValueError(
            f"No {'label' if kept <= {BLANK} else 'failure'} matches an id in "
            f"{results.table.name}. Unmatched: {listed(ids)}. Check the ids."
        )
    return ids
