"""Finds items by their ids, which a spreadsheet may have rewritten."""

import re

import numpy as np

from judgestats.auditing._read.items import Results, shared_codes
from judgestats.auditing._read.label_files import LabelFile
from judgestats.auditing._read.table import fold
from judgestats.auditing._stamps import Rows, find

_PLAIN = re.compile(r"[\w-]*", re.ASCII)
_NUMBER = re.compile(r"0*(\d+)(?:[.,](\d*?)0*)?")
# A spreadsheet drops leading and trailing zeros, and keeps 15 digits.
_FRAGILE = re.compile(r"0\d+|\d+[.,]\d*0|\d{15,}[13579]")


def shares_ids(results: Results) -> bool:
    """Whether it takes an id and a slice to name an item."""
    if results.layout.id is None or results.items.slices is None:
        return False
    return bool(results.columns[results.layout.id].codes.max() + 1 < len(results.items))


def item_names(results: Results, rows: Rows) -> list[str]:
    """These items' ids, with their slices if the slices share ids."""
    ids, by = results.ids(rows), results.layout.by
    if not (by and ids and shares_ids(results)):
        return ids
    return [*map(" / ".join, zip(ids, results.columns[by].texts(rows), strict=True))]


def id_codes(results: Results) -> Rows:
    """A number for each row, equal where the id and the slice are. It needs an id column."""
    codes, slices = shared_codes(results.columns[results.layout.id or ""]), results.items.slices
    return (
        codes + (len(codes) + 1) * slices if slices is not None and shares_ids(results) else codes
    )


def item_codes(results: Results) -> Rows:
    """The same, but a blank or repeated id is refused."""
    column, codes = results.columns[results.layout.id or ""], id_codes(results)
    faulty = np.ones(len(codes), bool)
    faulty[np.unique(codes, return_index=True)[1]] = False
    for at in np.flatnonzero(faulty | column.blank)[:1]:
        fault = "has no id" if column.blank[at] else f"repeats the id {column.texts([at])[0]!r:.60}"
        raise ValueError(
            f"Row {results.rows[at]:,} of {results.table.name} {fault}, so labels cannot be "
            'matched to it. Name a column of unique ids with id="...", or, if several '
            'systems share the ids, name their column with by="...".'
        )
    return codes


def match_ids(results: Results, file: LabelFile) -> Rows:
    """Each id's item. It is -1 if there is none, or if a spreadsheet has left it in doubt."""
    if results.layout.id is None:
        raise ValueError(
            f'To join {file.table.name}, name the column of ids that both have, with id="...".'
        )
    among, (ours, _) = item_codes(results), results.columns[results.layout.id].coded
    theirs, codes = file.ids.coded
    # Unless a fragile id has come back intact, "3.1" may once have been "3.10".
    fragile = {*filter(_FRAGILE.fullmatch, ours)}
    doubt = bool(fragile) and fragile.isdisjoint(theirs)
    exact = dict(zip(ours, range(len(ours)), strict=True))
    found = [
        -1 if doubt and text[:1].isdigit() else exact.get(text, exact.get(text.lstrip("'"), -1))
        for text in theirs
    ]
    if -1 in found:
        near: dict[str, int] = {}
        for code, text in enumerate(map(rewritten, ours)):
            near[text] = -1 if text in near else code
        found = [
            near.get(rewritten(text), -1) if code < 0 else code
            for text, code in zip(theirs, found, strict=True)
        ]
    wanted = np.array(found)[codes]
    if shares_ids(results):
        numbers = {fold(name): at for at, name in enumerate(results.slice_names)}
        names, codes = file.slices.coded
        which = np.array([numbers.get(fold(name or "(blank)"), -1) for name in names])[codes]
        wanted = np.where((wanted < 0) | (which < 0), -1, wanted + (len(among) + 1) * which)
    return find(wanted, among)


def folded(text: str) -> str:
    """As ``fold``, but quick on plain ids."""
    return text.lower() if _PLAIN.fullmatch(text) else fold(text)


def rewritten(text: str) -> str:
    """The form that an id shares with whatever a spreadsheet may make of it."""
    text = folded(text)
    if number := _NUMBER.fullmatch(text):
        return f"{number[1][:15]:0<{len(number[1])}}.{number[2] or ''}"
    return text
