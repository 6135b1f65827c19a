"""CSV, TSV and their relatives. CleverCSV names the dialect, and Polars reads the cells."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import polars as pl

from judgestats.auditing._read import limits
from judgestats.auditing._read.cells import cleaned
from judgestats.auditing._read.grids import find_header, from_grid
from judgestats.auditing._read.table import Table, holds

_SEPARATORS, _SAMPLE = ",;\t|", 10_000
_LONE_RETURN = re.compile(rb"\r(?!\n)")
# All that Polars can read: quotation marks enclose whole cells, and are doubled inside them.
_RFC_4180 = r'(?:[^"]*+(?<![^{0}\r\n])(?P<cell>"[^"]*+(?:""[^"]*+)*+")(?![^{0}\r\n]))*+[^"]*+'
_QUOTING = "If the mark is part of the text, double it and put the whole cell in quotation marks."


def from_delimited(name: str, content: bytes, wanted: Sequence[str]) -> Table:
    """The table in some UTF-8 text. Text that has two readings is refused, with the line."""
    csv.field_size_limit(limits.FILE_BYTES)
    ends_open = not content.endswith((b"\n", b"\r", b'"'))
    content, separator = _standard(name, content, wanted)
    start, header = find_header(csv.reader(_lines(content), delimiter=separator), wanted)
    if not header:
        raise ValueError(f"{name} has no header in its first {limits.ROWS_ABOVE_HEADER} rows.")
    # Spare columns catch any cells beyond the header's, where Polars would not name the row.
    body = pl.scan_csv(
        content,
        has_header=False,
        separator=separator,
        skip_rows=start,
        schema=dict.fromkeys(map(str, range(2 * len(header) + 2)), pl.String),
        missing_columns="insert",
        extra_columns="ignore",
        truncate_ragged_lines=True,
        raise_if_empty=False,
    )
    table = from_grid(name, start, header, body)
    if b'"' in content:
        _check_quotation_marks(table, content, separator)
    if ends_open and start + body.select(pl.len()).collect().item() in table.rows[1:][-1:]:
        return _check_last_row(table, content, separator)
    return table


def _lines(content: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")


def _standard(name: str, content: bytes, wanted: Sequence[str]) -> tuple[bytes, str]:
    """The text as standard CSV, and its separator."""
    sample, separators = _outline(content, wanted)
    sound: Any = re.match(_RFC_4180.format(separators).encode(), content)
    standard = sound.end() == len(content) and not _LONE_RETURN.search(content)
    if standard and len(separators) == 1:  # Nothing is in doubt, and CleverCSV is slow to load.
        return content, separators
    import clevercsv

    if sound.end() < len(content):
        # The first odd mark may be far down. Start near it, on a line that is not inside a cell.
        near = max(sound.start("cell"), sound.end() - _SAMPLE // 2, 0)
        start = content.rfind(b"\n", 0, near) + 1
        sample = content[start : start + _SAMPLE].decode(errors="ignore")
    dialect = clevercsv.Detector().detect(sample, delimiters=[*separators])
    separator = (dialect and dialect.delimiter) or separators[0]
    return content if standard else _rewritten(name, content, separator, dialect), separator


def _outline(content: bytes, wanted: Sequence[str]) -> tuple[str, str]:
    """The first rows, without titles or quoted answers, and the separators in their header."""
    top = [*islice(_lines(content), limits.ROWS_ABOVE_HEADER + 1)]
    rows = (re.split(f"[{_SEPARATORS}]", line[:_SAMPLE]) for line in top)
    start = next((at for at, row in enumerate(rows) if wanted and holds(row, wanted)), None)
    outline = re.sub(r'"[^"]*("|$)', "x", "".join(top[start:]))[:_SAMPLE]
    header = outline if start is None else outline.splitlines()[0]
    return outline, "".join(mark for mark in _SEPARATORS if mark in header) or ","


def _rewritten(name: str, content: bytes, separator: str, dialect: Any) -> bytes:
    # To read a quoted cell as unquoted would make rows of its lines.
    plain = separator == "\t" and dialect and dialect.quotechar != '"'
    plain = plain and len({line.count("\t") for line in _lines(content) if line.strip()}) == 1
    rows = csv.reader(
        _lines(content),
        delimiter=separator,
        escapechar="\\" if dialect and dialect.escapechar == "\\" else None,
        quoting=csv.QUOTE_NONE if plain else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    text, line = io.TextIOWrapper(io.BytesIO(), "utf-8", newline=""), 1
    writer = csv.writer(text, delimiter=separator)
    try:
        for row in rows:
            writer.writerow(row)
            line = rows.line_num + 1
    except csv.Error:
        raise ValueError(
            f"{name} has a quotation mark in the row at line {line:,} that opens a cell, and none "
            f"at the cell's end. The file may be cut off. {_QUOTING}"
        ) from None
    return text.detach().getvalue()


def _check_quotation_marks(table: Table, content: bytes, separator: str) -> None:
    """Two stray marks make one cell of the rows between them, which still look like rows."""
    line, width = pl.col("line"), len(table.header)
    marks = line.str.count_matches('"', literal=True)
    odd, open_after = marks % 2 == 1, marks.cum_sum() % 2 == 1
    joined = (
        pl.scan_lines(_LONE_RETURN.sub(b"\n", content), row_index_name="at", row_index_offset=1)
        .with_columns(at=pl.when(odd & open_after).then("at").forward_fill())
        .filter(odd | open_after, line.str.contains(r"\S"))
        .select("at", line, full=line.str.count_matches(separator, literal=True) == width - 1)
    )
    count, full = joined.select(pl.len(), pl.sum("full")).collect(engine="streaming").row(0)
    if full <= count / 2:
        return
    lines = joined.filter("full").collect()
    cells = lines["line"].str.split(separator)
    for at, column in enumerate(table.fetch([*range(width)], len(table.rows))):
        # Of an answer's lines, only the first or the last can hold another column's cell.
        familiar = cleaned(cells.list.get(at)).is_in(cleaned(column).implode()).fill_null(False)
        if familiar.sum() > count / 2:
            raise ValueError(
                f"{table.name} has a quotation mark at line {lines['at'].filter(familiar)[0]:,} "
                f"that joins the rows below it into one cell. {_QUOTING}"
            )


def _check_last_row(table: Table, content: bytes, separator: str) -> Table:
    """A file with no final line break may be whole or cut off. Its last row often shows which."""
    line = content[content.rfind(b"\n", 0, -1) + 1 :].decode()
    width, count = len(table.header), len(table.rows)
    lacking = 0 if line.count('"') % 2 else width - len(*csv.reader([line], delimiter=separator))
    others_are_full = content.count(separator.encode()) + lacking >= (width - 1) * (count + 1)
    column = cleaned(*table.fetch([width - 1], count))
    last, repeated = column[-1], column.filter(column.is_duplicated()).drop_nulls()
    unseen = last is not None and last not in repeated and not last[-1].isdigit()
    if (lacking > 0 and others_are_full) or (unseen and repeated.str.starts_with(last).any()):
        raise ValueError(
            f"{table.name} looks cut off: its last row, {table.rows[-1]:,}, stops part way. "
            "If it is whole, add a line break after that row."
        )
    note = f"{table.name} ends without a line break. Check that it was not cut off."
    return replace(table, notes=table.notes + (note,) * unseen)
