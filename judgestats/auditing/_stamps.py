"""Version 2 of the labelling sheet: the stamp that ties each row to its item.

Stored sheets hold these hashes, so none of them may ever change. book/sheets.md has the format.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from judgestats._core.inputs import Floats
from judgestats.auditing._read.table import TextColumn, fold_name

Hashes: TypeAlias = NDArray[np.uint64]
Rows: TypeAlias = NDArray[np.intp]

ID, SLICE, LABEL, STAMP = "id", "slice", "label", "judgestats_sheet"
_PATTERN = re.compile(
    r"v2-(\d{1,6})-(\d{1,7})-(\d{1,9})-(H{12})(H{8})(H{8})-((?:H{6})+)-(\d{1,8})-(H{16})(H{2})(H{8})"
    .replace("H", "[0-9a-f]")
)  # fmt: skip
_KEY_BITS, _VERDICT_BITS = 2**48 - 1, 2**32 - 1
_PRIME, _BLOCK = 2**31 - 1, 500


class Draw(NamedTuple):
    """What every row of one sheet says: of the sheet, and of the table that it was drawn from."""

    batch: int
    size: int
    items: int
    keys: int
    verdicts: int
    order: int
    columns: str


class Stamp(NamedTuple):
    """One row's stamp. ``code`` finds its item, and ``spare`` helps to find deleted rows'."""

    draw: Draw
    position: int
    code: int
    verdict: int
    spare: int

    def __str__(self) -> str:
        return "v2-{}-{}-{}-{:012x}{:08x}{:08x}-{}-{}-{:016x}{:02x}{:08x}".format(
            *self.draw, *self[1:]
        )

    @classmethod
    def parse(cls, text: str) -> "Stamp | None":
        """The stamp in a cell, if it holds a whole one."""
        found = _PATTERN.fullmatch(text)
        if found is None or int(found[8]) >= int(found[2]):
            return None
        keys, verdicts, order, code, verdict, spare = (
            int(part, 16) for part in found.group(4, 5, 6, 9, 10, 11)
        )
        draw = Draw(int(found[1]), int(found[2]), int(found[3]), keys, verdicts, order, found[7])
        return cls(draw, int(found[8]), code, verdict, spare)

    @property
    def coded_id(self) -> str:
        """An id for an item that has none. Row numbers would give sorted verdicts away."""
        return f"r{self.code >> 24:010x}"


class Fingerprints:
    """A hash of each item's ``keys``, the columns that tell it apart, and one with its verdict."""

    def __init__(self, columns: Sequence[TextColumn], verdicts: Floats) -> None:
        self.names = "".join(self.name_code(column.name) for column in columns)
        self.keys: Hashes = np.zeros(len(verdicts), np.uint64)
        for column in columns:
            self.keys = _mix(self.keys + _hashes(*column.coded))
        thousandths = np.round(np.nan_to_num(verdicts, nan=-1e9) * 1000).astype(np.int64)
        self.judged = _mix(self.keys + thousandths.astype(np.uint64))

    @staticmethod
    def name_code(name: str) -> str:
        """How a stamp names one of the table's columns."""
        return f"{crc32(fold_name(name).encode(errors='replace')) >> 8:06x}"

    def stamps(self, rows: Sequence[int], batch: int) -> list[Stamp]:
        """The stamps of a sheet of these rows."""
        codes = self.codes(slice(None))[rows]
        keys, verdicts = (int(totals[-1]) for totals in self._totals)
        order = crc32(codes.astype("<u8").tobytes())
        table = len(self.keys), keys & _KEY_BITS, verdicts & _VERDICT_BITS
        draw = Draw(batch, len(rows), *table, order, self.names)
        spares = np.zeros(len(rows), np.int64)
        for block in _blocks(len(rows)):
            spares[block] = _interpolate(2 * block, (codes[block] % _PRIME).tolist(), 2 * block + 1)
        parts = zip(codes.tolist(), self.verdict_codes(rows), spares.tolist(), strict=True)
        return [Stamp(draw, position, *part) for position, part in enumerate(parts)]

    def verdict_codes(self, rows: Sequence[int] | Rows) -> list[int]:
        """A byte for each of these items, which tells a reader nothing of its verdict."""
        return [code & 0xFF for code in self.judged[rows].tolist()]

    def codes(self, window: slice) -> Hashes:
        """A code for each item in the window. Items with the same keys are numbered."""
        codes, judged = self.keys[window].copy(), self.judged[window]
        ordered = np.sort(codes)
        twins = np.flatnonzero(np.isin(codes, ordered[1:][ordered[1:] == ordered[:-1]]))
        twins = twins[np.lexsort((judged[twins], codes[twins]))]
        number = np.arange(len(twins)) - np.searchsorted(codes[twins], codes[twins]) + 1
        codes[twins] = _mix(codes[twins] + number.astype(np.uint64))
        return codes

    def windows(self, draw: Draw) -> tuple[Rows, Rows]:
        """Where runs of rows start that hold the draw's items, and its items and verdicts."""
        keys, verdicts = (
            totals[draw.items :] - totals[: max(len(totals) - draw.items, 0)]
            for totals in self._totals
        )
        starts = np.flatnonzero(keys & _KEY_BITS == draw.keys)
        return starts, starts[verdicts[starts] & _VERDICT_BITS == draw.verdicts]

    @cached_property
    def _totals(self) -> list[Hashes]:
        # A sum ignores the order of the rows, and running sums give every run's at once.
        return [np.insert(np.cumsum(hashes), 0, 0) for hashes in (self.keys, self.judged)]


def find(wanted: NDArray[np.integer], among: NDArray[np.integer]) -> Rows:
    """Where each wanted number is ``among`` the others, or -1."""
    distinct, which = np.unique(wanted, return_inverse=True)
    rows = np.full(len(distinct), -1)
    if len(distinct):
        at = np.minimum(np.searchsorted(distinct, among), len(distinct) - 1)
        hits = np.flatnonzero(distinct[at] == among)
        rows[at[hits]] = hits
    return rows[which]


def find_deleted(stamps: dict[int, Stamp], lost: Rows, codes: Hashes) -> Rows | None:
    """Where in ``codes`` the items of the ``lost`` positions are. It takes half of the rows.

    The codes lie on one polynomial, and each spare is a further point on it (Reed-Solomon).
    """
    found = np.zeros(len(lost), np.uint64)
    for block in _blocks(next(iter(stamps.values())).draw.size):
        if (wanted := np.isin(lost, block)).any():
            left = [stamps[position] for position in block.tolist() if position in stamps]
            if 2 * len(left) < len(block):
                return None
            places = np.array([2 * stamp.position + odd for stamp in left for odd in (0, 1)])
            heights = [height for stamp in left for height in (stamp.code % _PRIME, stamp.spare)]
            found[wanted] = _interpolate(places, heights, 2 * lost[wanted])
    return find(found, codes % _PRIME)


def _blocks(size: int) -> list[Rows]:
    """A long sheet's positions, dealt into blocks, since the work grows as a block's square."""
    count = -(-size // _BLOCK)
    return [np.arange(first, size, count) for first in range(count)]


def _interpolate(places: Rows, heights: list[int], at: Rows) -> NDArray[np.int64]:
    """Lagrange's polynomial through the points, modulo the prime."""
    weights = np.ones(len(places), np.int64)
    for place in places:
        weights = weights * np.where(places == place, 1, places - place) % _PRIME
    total, product = np.zeros(len(at), np.int64), np.ones(len(at), np.int64)
    for place, height, weight in zip(places, heights, weights.tolist(), strict=True):
        term = height * pow(weight, -1, _PRIME) % _PRIME
        total = (total * (at - place) + term * product) % _PRIME
        product = product * (at - place) % _PRIME
    return total


def _hashes(texts: list[str], codes: Rows) -> Hashes:
    # Saving a table again may drop an id's leading zeros, and change the line endings in a cell.
    cells = (text.lstrip("0").replace("\r", "").encode(errors="replace") for text in texts)
    both_ways = (crc32(cell) << 32 | crc32(cell[::-1]) for cell in cells)
    return np.fromiter(both_ways, np.uint64, len(texts))[codes]


def _mix(hashes: Hashes) -> Hashes:
    """SplitMix64's scrambling, so that sums of hashes share no pattern."""
    hashes = (hashes ^ hashes >> 30) * 0xBF58476D1CE4E5B9
    hashes = (hashes ^ hashes >> 27) * 0x94D049BB133111EB
    return np.asarray(hashes ^ hashes >> 31, np.uint64)
