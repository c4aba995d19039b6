"""PDF with text, through pdfplumber. A page has only placed words, so its lines and columns are worked out here."""

import logging
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import IO, Any

import pdfplumber
from pdfminer.pdfdocument import PDFPasswordIncorrect
from pdfplumber.utils import cluster_objects
from pdfplumber.utils.exceptions import PdfminerException

from sumwise.errors import SumwiseError
from sumwise.worksheets.reading import cues, decoding, documents
from sumwise.worksheets.reading.labels import split_label
from sumwise.worksheets.reading.records import Found, Skipped

MAX_PAGES = 200
# With "text", "x0", "x1", "top" and "bottom", in points. A table stands as one word, with "rows".
Word = dict[str, Any]
_GUTTER = 10
# Of a page's height, at its top and at its foot.
_MARGIN = 0.09
_STREAM = re.compile(rb">>\s*stream\r?\n")

# Its remarks on flawed fonts and boxes are of no use to a teacher.
logging.getLogger("pdfminer").setLevel(logging.ERROR)


def records(file: IO[bytes], name: str) -> Iterator[Found]:
    _check_unpacked_size(file.read(), name)
    try:
        pdf = pdfplumber.open(file)  # type: ignore[arg-type]
    except PdfminerException as error:
        if isinstance(error.args[0], PDFPasswordIncorrect):
            raise SumwiseError(f"{name} cannot be read: it is protected by a password. Save it without one.") from None
        raise
    if len(pdf.pages) > MAX_PAGES:
        raise SumwiseError(f"{name} has more than the limit of {MAX_PAGES} pages. Split it.")
    pages = [(_words(page), float(page.width), float(page.height)) for page in pdf.pages]
    margins = [{_text(line) for line in _lines(words) if _is_in_margin(line, height)} for words, _, height in pages]
    repeats = Counter(re.sub(r"\d+", "", text) for texts in margins for text in texts)
    blocks: list[documents.Block] = []
    for words, width, height in pages:
        lines = [
            line for line in _lines(words) if not (_is_in_margin(line, height) and _is_running(_text(line), repeats))
        ]
        blocks += _in_reading_order(lines, width)
    yield from documents.records(blocks, name)
    yield from (Skipped(f"page {number}, which holds no text") for number, page in enumerate(pages, 1) if not page[0])


def _check_unpacked_size(content: bytes, name: str) -> None:
    """The library unpacks text and fonts without a limit. It leaves pictures packed."""
    room = decoding.MAX_BYTES
    for stream in _STREAM.finditer(content):
        if b"/Image" not in content[max(stream.start() - 400, 0) : stream.start()].rpartition(b" obj")[2]:
            with suppress(zlib.error):
                room -= len(
                    zlib.decompressobj().decompress(
                        content[stream.end() : content.find(b"endstream", stream.end())], room + 1
                    )
                )
        if room < 0:
            raise decoding.too_large(f"{name}, once unpacked,")


def _words(page: Any) -> list[Word]:
    tables = []
    for table in page.find_tables():
        rows = [[cell or "" for cell in row] for row in table.extract()]
        if len(rows) > 1 and any(sum(map(bool, row)) > 1 for row in rows):
            tables.append(
                dict(zip(("x0", "top", "x1", "bottom"), table.bbox, strict=True)) | {"text": "", "rows": rows}
            )
    words = [
        word
        for word in page.extract_words(x_tolerance_ratio=0.15, y_tolerance=2, extra_attrs=["size"])
        if word["upright"] and not any(_is_inside(word, table) for table in tables)
    ]
    for bar in page.horizontal_edges[:2000]:
        _join_fraction(bar, words)
    page.close()
    return words + [table | {"bottom": table["top"]} for table in tables]


def _is_inside(word: Word, box: Word) -> bool:
    return box["x0"] <= (word["x0"] + word["x1"]) / 2 <= box["x1"] and box["top"] <= _middle(word) <= box["bottom"]


def _middle(word: Word) -> float:
    return (word["top"] + word["bottom"]) / 2


def _join_fraction(bar: Word, words: list[Word]) -> None:
    """A number above a short bar and one below it."""
    if bar["x1"] - bar["x0"] > 40:
        return
    near = [
        word
        for word in words
        if word["text"].isdecimal() and _is_inside(word, bar | {"top": bar["top"] - 13, "bottom": bar["top"] + 13})
    ]
    if len(near) == 2:
        above, below = sorted(near, key=_middle)
        if _middle(above) < bar["top"] < _middle(below):
            words.remove(below)
            above |= {"text": f"{above['text']}/{below['text']}", "top": bar["top"] - 6, "bottom": bar["top"] + 6}


def _lines(words: list[Word]) -> list[list[Word]]:
    return [sorted(line, key=lambda word: word["x0"]) for line in cluster_objects(words, _middle, 5)]


def _text(line: list[Word]) -> str:
    text = ""
    for before, word in zip([None, *line], line, strict=False):
        touches = before is not None and word["x0"] - before["x1"] < 1.5 and "/" not in word["text"]
        if before and touches and word["text"].isdecimal() and word["bottom"] < before["bottom"] - 2:
            text += documents.raised(word["text"])
        else:
            is_unspaced = (
                touches
                or (cues.HAN.match(text[-1:]) and not cues.HAN.match(word["text"]))
                or (text[-1:].isdigit() and cues.HAN.match(word["text"]))
            )
            text += word["text"] if is_unspaced or not text else f" {word['text']}"
    return text


def _is_in_margin(line: list[Word], height: float) -> bool:
    return not _MARGIN * height < _middle(line[0]) < (1 - _MARGIN) * height and "rows" not in line[0]


def _is_running(text: str, repeats: Counter[str]) -> bool:
    """A page number, or a title on every page. Either may stand in the middle of a problem."""
    if re.fullmatch(r"(?i)\W*(?:page |第)?\s*\d+\s*(?:(?:of|/) ?\d+|页.*)?\W*", text):
        return True
    is_content = cues.asks(text) or split_label(text) or re.search("[:：]", text) or text.endswith((".", "。"))
    return repeats[re.sub(r"\d+", "", text)] > 1 and not is_content


def _in_reading_order(lines: list[list[Word]], width: float) -> list[documents.Block]:
    """A line that crosses the gutter, such as a title, parts the page into bands. Each band is read by column."""
    gutter = _gutter(lines, width)
    blocks: list[documents.Block] = []
    band: list[list[Word]] = []
    for line in [*lines, []]:
        if line and (gutter is None or not _crosses(line, gutter)):
            band.append(line)
            continue
        words = [word for one in band for word in one]
        left, right = ([word for word in words if (word["x0"] > (gutter or width)) == side] for side in (False, True))
        blocks += _merged(list(_column(_lines(left))), list(_column(_lines(right))))
        blocks += _column([line] if line else [])
        band = []
    return blocks


def _crosses(line: list[Word], gutter: float) -> bool:
    return any(word["x0"] < gutter + _GUTTER / 2 and word["x1"] > gutter - _GUTTER / 2 for word in line)


def _merged(left: list[documents.Block], right: list[documents.Block]) -> list[documents.Block]:
    """Down one column and then the other, unless the problems are numbered across: 1 and 3 beside 2 and 4."""
    items: list[tuple[int, list[documents.Block]]] = [(0, [])]
    for block in left + right:
        label = split_label(block) if isinstance(block, str) else None
        before = items[-1][1][-1] if items[-1][1] else ""
        is_wrapped = items[-1][0] and isinstance(before, str) and before[-1:].islower()
        if label and label.number and not is_wrapped:
            items.append((label.number, []))
        items[-1][1].append(block)
    numbers = [number for number, _ in items[1:]]
    is_across = len(numbers) > 2 and numbers[1] == numbers[0] + 2 and len(set(numbers)) == len(numbers)
    return [block for _, blocks in (sorted(items, key=itemgetter(0)) if is_across else items) for block in blocks]


def _gutter(lines: list[list[Word]], width: float) -> float | None:
    """In the widest strip that few lines cross, if questions stand to its right. Blanks and marks make no column."""
    crossings = {
        place: sum(_crosses(line, place) for line in lines)
        for place in range(int(width * 0.3), int(width * 0.7), max(int(width / 300), 1))
    }
    few = min(crossings.values(), default=0) + 1
    strips = [list(strip) for is_clear, strip in groupby(crossings, lambda place: crossings[place] <= few) if is_clear]
    if not strips:
        return None
    gutter = min(reversed(max(strips, key=len)), key=crossings.__getitem__)
    clear = [line for line in lines if not _crosses(line, gutter)]
    right = [_text(words) for line in clear if (words := [word for word in line if word["x0"] > gutter])]
    is_column = len(right) > 1 and any(
        map(cues.is_problem, map(" ".join, zip(right, right[1:], [*right[2:], ""], strict=False)))
    )
    return gutter if is_column and len(clear) > len(lines) / 3 else None


def _column(lines: list[list[Word]]) -> Iterator[documents.Block]:
    """With an empty line for each wider gap."""
    for before, line in zip([None, *lines], lines, strict=False):
        if before and line[0]["top"] - before[0]["bottom"] > 0.9 * (before[0]["bottom"] - before[0]["top"]):
            yield ""
        yield from (word["rows"] for word in line if "rows" in word)
        if text := _text(line).strip():
            yield text
