"""From a file's bytes to lines of text, in whatever encoding it was saved."""

import codecs
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import IO

from sumwise.errors import SumwiseError

# For a file that must be held in memory, and for one line of a file that need not be.
MAX_BYTES = 50_000_000

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Maps each byte to a character and back, so that lines can be cut before their encoding is known.
_BYTES = "latin-1"
_BINARY_STARTS = (b"%PDF", b"{\\rtf", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff")
_CONTROL = re.compile(rb"[\x01-\x06\x0e-\x19]")
_CODE_FENCE = re.compile(r"\s*```\w*\s*")
# Composing takes time in the square of a run of accents, so a line is composed in stretches.
_STRETCH = re.compile(r".{1,500}[\u0300-\u036f]{0,30}")
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")


def too_large(name: str) -> SumwiseError:
    return SumwiseError(
        f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB. "
        "Split it, or save it as CSV or JSON Lines, which may have any number of rows."
    )


def lines_of(file: IO[bytes], name: str) -> Iterator[str]:
    """Each ends in "\\n", except perhaps the last."""
    encoding = _wide_encoding(file.read(4096), name)
    file.seek(0)
    reader = io.TextIOWrapper(file, encoding or _BYTES, errors="replace")
    try:
        while line := reader.readline(MAX_BYTES + 1):
            if len(line) > MAX_BYTES:
                raise too_large(name)
            line = line if encoding else decoded(line.encode(_BYTES))
            line = line.replace("\ufeff", "").replace("\0", "").rstrip("\x1a")
            yield "\n" if _CODE_FENCE.fullmatch(line) else _STRETCH.sub(_composed, line)
    finally:
        if not file.closed:
            reader.detach()  # the file is read again


def _composed(stretch: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", stretch[0])


def whole_text(lines: Iterable[str], name: str) -> str:
    text = io.StringIO()
    for line in lines:
        text.write(line)
        if text.tell() > MAX_BYTES:
            raise too_large(name)
    return text.getvalue()


def _wide_encoding(head: bytes, name: str) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return encoding
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if b"\0\0\0" not in head and max(even, odd) > max(len(head) / 8, 4 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    if head.startswith(_BINARY_STARTS) or (b"\0" in head and _CONTROL.search(head)):
        raise SumwiseError(f"{name} is not a text file. Save it as XLSX, CSV, JSON Lines or plain text.")
    return None


def decoded(line: bytes) -> str:
    """Line by line, so that one pasted line in another encoding does not garble the rest."""
    if line.isascii():
        return line.decode()
    # Chinese comes in runs of high bytes; accents, quotes and currency signs stand alone in Windows-1252.
    runs = _HIGH_RUN.findall(line)
    # GB18030's own quotes, signs and accented letters begin with these bytes.
    is_chinese = any(len(run) >= 4 or (len(run) == 2 and run[0] in b"\xa1\xa3\xa8" and run[1] > 0xA0) for run in runs)
    for encoding in ("utf-8", *(("gb18030", "cp1252") if is_chinese else ("cp1252", "gb18030"))):
        with suppress(UnicodeDecodeError):
            return line.decode(encoding)
    return line.decode(errors="replace")
