"""Word documents, through python-docx."""

from collections.abc import Iterator
from string import ascii_lowercase
from typing import IO, Any

from docx import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn

from sumwise.worksheets.reading import documents
from sumwise.worksheets.reading.grid import MAX_COLUMNS
from sumwise.worksheets.reading.records import Found

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# The Symbol font's own codes.
_SYMBOLS = {"B4": "×", "B8": "÷", "2D": "−", "2B": "+", "3D": "=", "B0": "°", "70": "π"}
# Deleted text, text boxes (which are read after their paragraph), their copies for old programs, and settings.
_PASSED_OVER = ("del", "moveFrom", "txbxContent", "Fallback", "pPr", "rPr", "rt")


def records(file: IO[bytes], name: str) -> Iterator[Found]:
    document = Document(file)
    return documents.records(_blocks(document.element.body, _Numbering(document)), name)


def _tag(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _setting(element: Any, *path: str) -> str | None:
    found = None if element is None else element.find("/".join(qn(f"w:{step}") for step in path))
    return None if found is None else found.get(qn("w:val"), "1")


class _Numbering:
    """Word saves a list's pattern, and works its numbers out as it shows them."""

    def __init__(self, document: Any) -> None:
        parts = [
            link.target_part for link in document.part.rels.values() if link.reltype == RELATIONSHIP_TYPE.NUMBERING
        ]
        lists = [element for part in parts for element in part.element]
        self._patterns = {one.get(qn("w:abstractNumId")): one for one in lists if _tag(one) == "abstractNum"}
        self._lists = {one.get(qn("w:numId")): one for one in lists if _tag(one) == "num"}
        self._styles = {style.get(qn("w:styleId")): style for style in document.styles.element}
        self._counts: dict[str | None, dict[int, int]] = {}
        self._begun: set[tuple[str | None, int]] = set()

    def label(self, paragraph: Any) -> str:
        style = self._styles.get(_setting(paragraph, "pPr", "pStyle") or "")
        list_id, depth = (
            _setting(paragraph, "pPr", "numPr", name) or _setting(style, "pPr", "numPr", name)
            for name in ("numId", "ilvl")
        )
        listed, level = self._lists.get(list_id), int(depth or 0)
        pattern_id = _setting(listed, "abstractNumId")
        if listed is None or pattern_id not in self._patterns:
            return ""
        pattern = self._patterns[pattern_id].find(f"{qn('w:lvl')}[@{qn('w:ilvl')}='{level}']")
        restart = _setting(listed.find(f"{qn('w:lvlOverride')}[@{qn('w:ilvl')}='{level}']"), "startOverride")
        counts = {above: count for above, count in self._counts.get(pattern_id, {}).items() if above <= level}
        counts[level] = counts.get(level, int(_setting(pattern, "start") or 1) - 1) + 1
        if restart and (list_id, level) not in self._begun:
            counts[level] = int(restart)
        self._counts[pattern_id] = counts
        self._begun.add((list_id, level))
        kind, number = _setting(pattern, "numFmt") or "decimal", counts[level]
        if kind in ("bullet", "none") or kind.startswith("chinese"):
            return "\n"
        if kind.endswith("Letter") or (kind.endswith("Roman") and level):
            letter = ascii_lowercase[(number - 1) % 26]
            return f"{letter.upper()}. " if kind == "upperLetter" else f"({letter}) "
        return (
            f"({number}) " if level or (_setting(pattern, "lvlText") or "").startswith(("(", "（")) else f"{number}. "
        )


def _blocks(parent: Any, numbering: _Numbering) -> Iterator[documents.Block]:
    for element in parent:
        if _tag(element) == "p":
            text = _text(element)
            label = numbering.label(element)
            yield label + text if text.strip() else ""
            for box in element.iter(qn("w:txbxContent")):
                if not any(_tag(above) in ("Fallback", "txbxContent") for above in box.iterancestors()):
                    yield from ("", *_blocks(box, numbering), "")
            if label and not text.strip() and _tag(parent) == "tc":
                yield label  # a column that only numbers the rows
        elif _tag(element) == "tbl":
            yield _rows(element, numbering)
        elif _tag(element) in ("sdt", "sdtContent", "customXml", "ins"):
            yield from _blocks(element, numbering)


def _rows(table: Any, numbering: _Numbering) -> list[list[str]]:
    rows: list[list[str]] = []
    for row in table.iterchildren(qn("w:tr")):
        cells: list[str] = []
        for cell in row.iterchildren(qn("w:tc")):
            blocks = _blocks(cell, numbering)
            text = "\n".join(one if isinstance(one, str) else "\n".join(map(" ".join, one)) for one in blocks)
            if rows and _setting(cell, "tcPr", "vMerge") not in (None, "restart"):
                text = "".join(rows[-1][len(cells) : len(cells) + 1])
            width = min(int(_setting(cell, "tcPr", "gridSpan") or 1), MAX_COLUMNS - len(cells))
            cells += [text.strip(), *[""] * (width - 1)]
        if not rows or cells != rows[-1] or row.find(f".//{qn('w:vMerge')}") is None:
            rows.append(cells)
    return rows


def _text(element: Any) -> str:
    """As it shows. The library's own text leaves out equations and tracked insertions, and runs 3² into 32."""
    tag = _tag(element)
    if tag in _PASSED_OVER or _setting(element, "rPr", "vanish") in ("1", "true"):
        return ""
    if tag == "t":
        return element.text or ""
    if tag == "sym":
        return _SYMBOLS.get(element.get(qn("w:char"), "")[-2:].upper(), " ")
    if tag == "object":
        return " [an embedded object] "
    parts = {_tag(child): child for child in element}
    if tag == "f" and {"num", "den"} <= parts.keys():
        return f" {_bracketed(parts['num'])}/{_bracketed(parts['den'])} "
    if tag == "sSup" and {"e", "sup"} <= parts.keys():
        return _bracketed(parts["e"]) + documents.raised(_text(parts["sup"]))
    if tag == "rad" and "e" in parts:
        return f"{documents.raised(_text(parts['deg'])) if 'deg' in parts else ''}√{_bracketed(parts['e'])}"
    text = _CHARACTERS.get(tag) or "".join(map(_text, element))
    if _setting(element, "rPr", "u") not in (None, "none") and text and text.isspace():
        return "____"
    if _setting(element, "rPr", "vertAlign") == "superscript":
        following = element.getnext()
        return text if following is not None and _text(following).startswith(("/", "⁄")) else documents.raised(text)
    return f"({text})" if tag == "d" else text


def _bracketed(element: Any) -> str:
    text = _text(element).strip()
    return text if text.replace(".", "").isalnum() or text.startswith("(") else f"({text})"
