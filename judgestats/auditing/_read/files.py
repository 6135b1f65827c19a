"""One reader for results files and frames, however they were saved."""

import codecs
import hashlib
import io
import os
import re
import shlex
import shutil
import sys
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

from judgestats.auditing._read import delimited, frames, limits, records, workbooks
from judgestats.auditing._read.table import Table, progress


@dataclass(frozen=True)
class Upload:
    """A file's name and bytes, for files that never touch the disk."""

    name: str
    content: bytes


# A path, "-" for standard input, an Upload, a frame, a dict of columns or a list of dicts.
Source: TypeAlias = Any

_UNREAD = (".numbers", ".pdf", ".docx", ".html", ".tar", ".tgz", ".7z")
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_OLDER = ("cp1252", "cp1251", "cp932", "gb18030", "big5", "cp949")
_LOST = "\ufffd"  # What stands for a byte that is no character.


def open_table(
    source: Source,
    wanted: Sequence[str] = (),
    *,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Open ``source``. The ``wanted`` column names help to find the header, sheet or list."""
    if isinstance(source, Table):
        return source
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        try:
            if path.is_dir():
                return frames.from_folder(path)
            source = _load(path)
        except OSError as error:
            raise ValueError(f"Cannot read {path}: {error.strerror}.") from None
    if not isinstance(source, Upload):
        return frames.from_frame(source)

    with progress(source.name):
        table = _from_bytes(source.name, source.content, wanted, sheet, encoding)
    return replace(table, sha256=hashlib.sha256(source.content).hexdigest())


def _from_bytes(
    name: str, content: bytes, wanted: Sequence[str], sheet: str | None, encoding: str | None
) -> Table:
    ending, content = _unpack(name, content)
    if ending == ".eval":
        raise ValueError(
            f"{name} is in Inspect's own format. Convert it, and audit the JSON file: "
            f"inspect log convert {shlex.quote(name)} --to json --output-dir json-logs"
        )
    if ending in _UNREAD:
        raise ValueError(f"{name} is not a kind of file that can be read. Save it as CSV or xlsx.")
    if content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        return workbooks.from_workbook(name, content, wanted, sheet)
    if content.startswith(b"PAR1"):
        return frames.from_parquet(name, content)
    content, encoding, notes = _as_utf8(name, content, encoding)
    if "json" in ending or re.match(rb'\s*(\[\s*)?\{\s*"', content):
        table = records.from_json(name, content, wanted, sheet)
    else:
        table = delimited.from_delimited(name, content, wanted)
    return replace(table, encoding=encoding, notes=notes + table.notes)


def _load(path: Path) -> Upload:
    if str(path) == "-":
        return Upload("standard input", sys.stdin.buffer.read(limits.FILE_BYTES + 1))
    limits.check(path.name, path.stat().st_size, limits.FILE_BYTES, "bytes")
    # A message about an Inspect log gives a command, which needs the whole path.
    return Upload(str(path) if path.suffix == ".eval" else path.name, path.read_bytes())


def _unpack(name: str, content: bytes) -> tuple[str, bytes]:
    """The ending and the bytes of a file, or of the one that is compressed inside it."""
    from xopen import xopen

    inner, file = name, io.BytesIO(content)
    try:
        if name.lower().endswith(".zip"):
            archive = zipfile.ZipFile(file)
            files = [n for n in archive.namelist() if not re.search(r"/$|(^|/)\.", n)]
            if len(files) != 1:
                raise ValueError(f"it holds {len(files)} files. Unzip it, and choose one.")
            inner, file = files[0], archive.open(files[0])  # type: ignore[assignment]
        content = xopen(file, "rb", threads=0).read(limits.FILE_BYTES + 1)
    except MemoryError:
        raise
    except Exception as error:  # Each decompressor has errors of its own.
        raise ValueError(f"{name} cannot be unpacked, and may be cut off: {error!s:.100}") from None
    limits.check(name, len(content), limits.FILE_BYTES, "bytes")
    return Path(re.sub(r"\.(gz|bz2|xz|zst)$", "", inner.lower())).suffix, content


def _as_utf8(name: str, content: bytes, given: str | None) -> tuple[bytes, str, tuple[str, ...]]:
    """The text as UTF-8, the encoding that it had, and a note of any broken characters."""
    encoding, broken = "utf-8", 0
    if not content.isascii() or b"\0" in content:  # Plain ASCII is UTF-8 already.
        import chardet

        # A named encoding may be meant for another of the audit's files, so it yields to Unicode.
        among = _UNICODE if given else _UNICODE + _OLDER
        found = chardet.detect(
            content, max_bytes=len(content), include_encodings=among, no_match_encoding=None
        )
        encoding = (found["encoding"] or given or encoding).lower()
        text, broken = _recoded(content, encoding)
        content = text.removeprefix(codecs.BOM_UTF8).replace(b"\0", b"")
    if broken > limits.BROKEN_CHARACTERS or (broken > 0 and content.endswith(_LOST.encode())):
        raise ValueError(
            f'{name} is not text in {encoding}. It may be cut off, or need encoding="..."'
        )
    if not content or content.isspace():
        raise ValueError(f"{name} is empty.")
    note = f"{name} has {broken} broken character{'s' * (broken > 1)}, read as {_LOST}."
    return content, encoding, (note,) * (broken > 0)


def _recoded(content: bytes, encoding: str) -> tuple[bytes, int]:
    """The text as UTF-8, and how many of its characters were broken."""
    try:
        reader = io.TextIOWrapper(io.BytesIO(content), encoding, "replace", newline="")
        shutil.copyfileobj(reader, codecs.getwriter("utf-8")(utf8 := io.BytesIO()))
    except (LookupError, UnicodeError):
        raise ValueError(f'encoding is {encoding!r}. Give one such as "cp1250".') from None
    if (text := utf8.getvalue()) == content:
        return content, 0
    return text, text.count(_LOST.encode()) - content.count(_LOST.encode())
