"""Which reader a file needs, by its content. A format that is not read is refused by its own name."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from typing import IO

from sumwise.errors import SumwiseError
from sumwise.worksheets.reading import decoding, delimited, gift, nested, prose, table, workbook
from sumwise.worksheets.reading.records import Found

# A text file's format and layout are told from this many lines.
_SAMPLE_LINES = 200
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_PICTURE = "a picture, which holds no text"
_BY_START = {
    rb"\s*%PDF-": "pdf",
    rb"\{\\rtf": "an RTF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(?:hei|avif|mif)|BM....\0\0\0\0": _PICTURE,
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|BZh\d1AY|\xfd7zXZ": "a compressed archive",
    rb"ID3[\2-\4]|RIFF....(?:WAVE|AVI )|OggS\0|....ftyp": "a sound or video recording",
    rb"SQLite format 3": "a database",
    rb"PAR1\x15": "a Parquet file",
    rb"(?i:(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html))": "a web page",
}
_BY_MEMBER = {
    "xl/workbook.xml": "xlsx",
    "word/document.xml": "docx",
    "xl/workbook.bin": "an Excel binary workbook (XLSB)",
    "ppt/presentation.xml": "a PowerPoint presentation",
    "Index/Document.iwa": "an Apple Pages, Numbers or Keynote file",
}
_BY_MIMETYPE = {
    b"opendocument.spreadsheet": "ods",
    b"opendocument.text": "an OpenDocument text (ODT)",
    b"opendocument.presentation": "an OpenDocument presentation",
    b"epub": "an EPUB book",
}
_BY_STREAM = {
    "EncryptedPackage": "protected by a password",
    "WordDocument": "a Word 97–2003 document (DOC)",
    "PowerPoint Document": "a PowerPoint presentation",
    "Workbook": "xls",
    "Book": "xls",
}
_CONTROL = re.compile(rb"[\x01-\x06\x0e-\x19]")
# Each is a module here, imported only for a file of its kind.
_WORKBOOKS, _DOCUMENTS = ("xlsx", "xls", "ods"), ("docx", "pdf")


def reader_of(file: IO[bytes], name: str) -> Callable[[], Iterator[Found]]:
    """Text is read again on each call, so that a long file is never held in memory. Other formats are read once."""
    kind = _kind(file, name)
    file.seek(0)
    if kind is None:
        return lambda: _in_text(file, name)
    if kind not in (*_WORKBOOKS, *_DOCUMENTS):
        raise SumwiseError(f"{name} cannot be read: it is {kind}. Save its problems as XLSX, DOCX, CSV or plain text.")
    module = import_module(f"{__package__}.{kind}")
    try:
        found = list(
            workbook.records(module.tabs(file, name), name) if kind in _WORKBOOKS else module.records(file, name)
        )
    except (SumwiseError, MemoryError):
        raise
    except Exception as error:  # on a damaged file, the libraries fail with almost any type
        raise SumwiseError(f"{name} is a damaged {kind.upper()} file. Open it and save it again.") from error
    return found.__iter__


def _kind(file: IO[bytes], name: str) -> str | None:
    """A reader's name, or what the file is in words. None for text."""
    size = file.seek(0, 2)
    file.seek(0)
    start = file.read(4096)
    kind = next((kind for pattern, kind in _BY_START.items() if re.match(pattern, start, re.DOTALL)), None)
    if size > decoding.MAX_BYTES and (kind == "pdf" or start.startswith((_ZIP, _OLD_OFFICE))):
        raise decoding.too_large(name)
    if start.startswith(_ZIP):
        return _in_archive(file, name)
    if start.startswith(_OLD_OFFICE):
        content = start + file.read()
        streams = (kind for stream, kind in _BY_STREAM.items() if f"{stream}\0".encode("utf-16-le") in content)
        return next(streams, "a damaged or unknown Office file")
    is_binary = (
        b"\0\0\0" in start
        and _CONTROL.search(start)
        and not start.startswith((b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff"))
    )
    return kind or ("not a text file" if is_binary else None)


def _in_archive(file: IO[bytes], name: str) -> str:
    try:
        with zipfile.ZipFile(file) as archive:
            # No more than a member's stated size is ever unpacked.
            if sum(member.file_size for member in archive.infolist()) > decoding.MAX_BYTES:
                raise decoding.too_large(f"{name}, once unpacked,")
            members = set(archive.namelist())
            mimetype = archive.read("mimetype") if "mimetype" in members else b""
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        raise SumwiseError(f"{name} is damaged or incomplete. Save or download it again.") from None
    kinds = chain(
        (kind for member, kind in _BY_MEMBER.items() if member in members),
        (kind for mark, kind in _BY_MIMETYPE.items() if mark in mimetype),
    )
    return next(kinds, "a ZIP archive")


def _in_text(file: IO[bytes], name: str) -> Iterator[Found]:
    file.seek(0)
    lines = decoding.lines_of(file, name)
    sample = list(islice(lines, _SAMPLE_LINES))
    lines, suffix = chain(sample, lines), Path(name).suffix.lower()
    if nested.is_xml(sample, suffix):
        return nested.xml_records(decoding.whole_text(lines, name), name)
    if nested.is_json(sample, suffix):
        return nested.json_records(sample, lines, name)
    if gift.is_gift(sample, suffix):
        return gift.records(lines)
    if "".join(sample).strip() and (delimiter := delimited.find_delimiter(sample, suffix)):
        if found := table.records(delimited.grid(lines, delimiter)):
            return found
        raise table.no_header(name)
    return prose.records(sample, lines)
