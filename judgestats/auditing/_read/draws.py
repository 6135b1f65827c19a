"""Finds the items of version 2 sheets, in a table that may have been sorted or have grown."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judgestats.auditing._read.items import Results
from judgestats.auditing._read.label_files import LabelFile
from judgestats.auditing._stamps import Draw, Fingerprints, Rows, Stamp, find, find_deleted

_CHANCE = 0.001
OTHER_TABLE = (
    "was drawn for a table with other ids or verdicts, so it may describe other outputs, and is no "
    "longer a random sample. Use the table that it came from. If you are sure that it still holds, "
    'say how it was drawn: chosen="verdict".'
)


class Batch(NamedTuple):
    """A sheet's items, those that people skipped, and whether it was drawn for this very table."""

    rows: Rows
    skipped: Rows
    holds: bool


class Sheet:
    """One drawn sheet, whose rows may have come back in several files.

    Attributes
    ----------
    window
        The table's rows that it was drawn from, or None if they can no longer be told.
    rows
        The item at each position of the sheet, or -1.
    holds
        Whether the table still has the items that it had then, with the same verdicts.
    filled
        Which positions have a label. The join marks them.
    """

    def __init__(self, name: str, stamps: dict[int, Stamp], prints: Fingerprints) -> None:
        self.name, self._stamps = name, stamps
        self.draw = draw = next(iter(stamps.values())).draw
        same_items, same_verdicts = prints.windows(draw)
        self._start = int(same_verdicts[0]) if len(same_verdicts) else 0
        self.window = slice(self._start, self._start + draw.items) if len(same_verdicts) else None
        self._codes = prints.codes(self.window or slice(None))
        found = find(np.array([stamp.code for stamp in stamps.values()], np.uint64), self._codes)
        self.rows, self.filled = np.full(draw.size, -1), np.zeros(draw.size, bool)
        self.rows[[*stamps]] = np.where(found < 0, -1, found + self._start)
        # A table that has grown and been sorted again can be checked only on the sheet's rows.
        self.holds = found.min() >= 0 and (
            self.window is not None
            or (
                not len(same_items)
                and len(prints.keys) > draw.items
                and prints.verdict_codes(found) == [stamp.verdict for stamp in stamps.values()]
            )
        )

    def check(self, results: Results) -> None:
        """Stop if the sheet can no longer be taken for a random sample of the table."""
        if not self.holds:
            raise ValueError(f"{self.name} {OTHER_TABLE}")
        # The sample check sees new rows by their place in the table, or by their dates.
        new = len(results.items) - self.draw.items
        if self.window is None and not results.layout.period and new > len(results.items) / 10:
            raise ValueError(
                f"{results.table.name} has gained {new:,} rows that {self.name} could not "
                "have drawn, and they are mixed among the others. Sort the new rows to the "
                'end, or name the column of dates with period="...".'
            )

    def batch(self) -> Batch:
        """Its items. Deleted rows count as skipped, unless people never reached them."""
        positions = np.flatnonzero(skipped_rows(self.filled))
        if len(lost := np.setdiff1d(positions, [*self._stamps])):
            found = find_deleted(self._stamps, lost, self._codes)
            if found is None:
                raise ValueError(
                    f"{self.name} was drawn with {self.draw.size:,} rows and has "
                    f"{len(self._stamps):,}, so what is left may be no random sample. Put the "
                    'others back, even if blank, or give all its parts in labels="...".'
                )
            self.rows[lost] = np.where(found < 0, -1, found + self._start)
        skipped = self.rows[positions]
        return Batch(self.rows[self.rows >= 0], skipped[skipped >= 0], bool(self.holds))


def find_sheets(results: Results, files: Sequence[LabelFile], declared: bool) -> dict[Draw, Sheet]:
    """The sheets whose rows are in these files, checked unless their draw was ``declared``."""
    stamps: dict[Draw, dict[int, Stamp]] = defaultdict(dict)
    names, prints = {}, {}
    for file in files:
        for stamp in file.stamps.values():
            stamps[stamp.draw][stamp.position], names[stamp.draw] = stamp, file.table.name
            if stamp.draw.columns not in prints:
                prints[stamp.draw.columns] = _fingerprints(results, stamp.draw.columns, file)
    sheets = {draw: Sheet(names[draw], its, prints[draw.columns]) for draw, its in stamps.items()}
    for sheet in () if declared else sheets.values():
        sheet.check(results)
    return sheets


def _fingerprints(results: Results, codes: str, file: LabelFile) -> Fingerprints:
    # A dotted name may be missing from the table's header, but the sheet shows its name.
    names = [*file.table.header, *results.table.header, *results.columns]
    coded = {Fingerprints.name_code(name): name for name in names}
    used = [coded.get(codes[at : at + 6], "") for at in range(0, len(codes), 6)]
    used[0] = used[0] or results.layout.id or ""  # The ids may have been renamed.
    if not all(name and results.table.has(name) for name in used):
        raise ValueError(
            f"{file.table.name} knows its items by a column that {results.table.name} lacks, or "
            "has under another name. Use the table that the sheet came from."
        )
    unread = [name for name in used if name not in results.columns]
    columns = results.columns | (results.table.read(unread) if unread else {})
    return Fingerprints([columns[name] for name in used], results.judge.values)


def match_stamps(results: Results, file: LabelFile, sheets: dict[Draw, Sheet]) -> Rows:
    """The item of each of a sheet's rows. Its stamp alone decides, since ids get rewritten."""
    rows = np.full(len(file.labels.rows), -1)
    rows[[*file.stamps]] = [sheets[s.draw].rows[s.position] for s in file.stamps.values()]
    known = np.flatnonzero(rows >= 0)
    if results.layout.id:
        due = results.ids(rows[known])
    else:
        due = [file.stamps[at].coded_id for at in known.tolist()]
    seen = file.ids.texts(known)
    all_seen, all_due = {*seen}, {*due}
    for at, one, other in zip(known, seen, due, strict=True):
        if one != other and one in all_due and other in all_seen:
            raise ValueError(
                f"Row {file.ids.rows[at]:,} of {file.table.name} has one item's id and another's "
                "stamp, as if only some columns were sorted. Undo that, and sort whole rows."
            )
    return rows


def skipped_rows(filled: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which rows of a shuffled sheet people passed over, as against never reached.

    Its hard rows do not come together. So a gap too long to be chance is where someone stopped,
    as is a gap at the end of a sheet that has no other.
    """
    skipped = ~filled
    gaps = np.flatnonzero(np.diff(skipped, prepend=False, append=False)).reshape(-1, 2)
    lengths = gaps[:, 1] - gaps[:, 0]
    share_elsewhere = (skipped.sum() - lengths + 1) / (len(filled) - lengths + 2)
    for start, end in gaps[
        lengths * np.log(share_elsewhere) < np.log(_CHANCE / max(len(filled), 1))
    ]:
        skipped[start:end] = False
    if skipped[-1:].any() and not skipped[: gaps[-1, 0]].any():
        skipped[:] = False
    return skipped
