"""From a file's bytes to lines of text, in whatever encoding it was saved."""

import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import IO

from sumwise.errors import SumwiseError

# For a file that must be held in memory, and for one line of a file that need not be.
MAX_BYTES = 50_000_000

# Among all the encodings that there are, a short file fits too many.
_ENCODINGS = ["utf_8", "cp1252", "gb18030", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
# What a wrong decoding looks like. Windows' "×½" is a lone Hebrew letter in UTF-8, and a lone Chinese character in
# GB18030, whose own "×" is "¡Á" in Windows-1252.
_GARBLED = {
    "utf_8": re.compile(r"(?<![^\0-\x7f])[\u0590-\u05ff](?![^\0-\x7f])"),
    "gb18030": re.compile(r"(?s)\A(?!.*[\u4e00-\u9fff]{2}).*[\u4e00-\ufaff]"),
    "cp1252": re.compile(r"[¡¨][¡-ÿ]|£[¡-¬¿]|¢ã"),
}
_SAMPLE_BYTES = 2**18
# Byte-order marks, padding, the end-of-file mark of DOS, and a terminal's colours.
_UNSEEN = re.compile(r"[\ufeff\0\x1a]|\x1b\[[\d;]{0,20}m")
_CODE_FENCE = re.compile(r"\s*```\w*\s*")
# Composing takes time in the square of a run of accents, so a line is composed in stretches.
_STRETCH = re.compile(r".{1,500}[\u0300-\u036f]{0,30}")


def too_large(name: str) -> SumwiseError:
    return SumwiseError(
        f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB. "
        "Split it, or save it as CSV or JSON Lines, which may have any number of rows."
    )


def encoding_of(content: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # Maths is full of signs, which the library's usual threshold takes for a wrong decoding.
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False)
    # Its ranking knows languages, not sums: it may put UTF-8 second for one "€", or first for Windows' "×½".
    has_wide_characters = content.count(0) > len(content) / 8
    ranked = sorted(matches, key=lambda match: has_wide_characters or match.encoding != "utf_8")
    sound = [one for one in ranked if one.encoding not in _GARBLED or not _GARBLED[one.encoding].search(str(one))]
    return (sound or ranked)[0].encoding if ranked else None


def decoded(content: bytes) -> str:
    return content.decode(encoding_of(content) or "utf_8", errors="replace")


def _telling_stretch(file: IO[bytes]) -> bytes:
    """Whole lines that show the encoding. A long file may be plain ASCII until near its end."""
    first = b""
    while stretch := file.read(_SAMPLE_BYTES):
        if stretch.count(0) > len(stretch) / 100:  # wide characters, whose lines do not end at a byte
            return stretch
        stretch += file.readline(MAX_BYTES)
        if not stretch.isascii():
            return stretch
        first = first or stretch[:100]
    return first


def lines_of(file: IO[bytes], name: str) -> Iterator[str]:
    """Each ends in "\\n", except perhaps the last."""
    encoding = encoding_of(_telling_stretch(file))
    file.seek(0)
    unreadable = SumwiseError(
        f"{name} is not text in UTF-8, UTF-16, Windows-1252 or GB18030 throughout. Save it as UTF-8."
    )
    if not encoding:
        raise unreadable
    reader = io.TextIOWrapper(file, encoding)
    try:
        while line := reader.readline(MAX_BYTES + 1):
            if len(line) > MAX_BYTES:
                raise too_large(name)
            line = _UNSEEN.sub("", line)
            yield "\n" if _CODE_FENCE.fullmatch(line) else composed(line)
    except UnicodeError:
        raise unreadable from None
    finally:
        if not file.closed:
            reader.detach()  # the file is read again


def composed(text: str) -> str:
    """With each accent and its letter as one character."""
    return text if text.isascii() else _STRETCH.sub(lambda stretch: unicodedata.normalize("NFC", stretch[0]), text)


def whole_text(lines: Iterable[str], name: str) -> str:
    text = io.StringIO()
    for line in lines:
        text.write(line)
        if text.tell() > MAX_BYTES:
            raise too_large(name)
    return text.getvalue()
