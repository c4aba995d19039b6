"""Multiple choice: a problem's options, and the one that an answer names."""

import re
from collections.abc import Iterable
from typing import Any, Literal

from sumwise.checking.given import Written
from sumwise.text.folding import fold
from sumwise.text.problem import MAX_CHARACTERS
from sumwise.worksheets.reading.cues import asks
from sumwise.worksheets.reading.records import filled

# What a bare number means in a column of answers.
Numbering = Literal["value", "from 1", "from 0", "either"]

_LABELS = ("ABCDEFGH", "abcdefgh", "12345678", "①②③④⑤⑥⑦⑧")
_LABEL = re.compile(r"(?<![A-Za-z\d])(?:[(\[]?([A-Ha-h])[.):、\]]|\(([1-8])\)|([①-⑧]))\s*")
_NAMED = re.compile(
    r"(?:option|choice|选项?)?\s*(?:[(\[]?([a-h①-⑧])(?:[.):、\]]+\s*(.*)|\s+[-(=]\s*(.*?)\)?)?|\(([1-8])\))|(?:option|choice|选项)\s*([1-8])",
    re.IGNORECASE,
)
_LONGEST_OPTION = 40


def split_options(text: str) -> tuple[str, list[str]]:
    """The problem, and the options that end it. Labelled parts that ask something are questions, and stay."""
    labels = list(_LABEL.finditer(fold(text))) if len(text) <= MAX_CHARACTERS else []
    marks = "".join(label[label.lastindex or 0] for label in labels)
    for count in range(min(len(labels), 8), 1, -1):
        if any(marks[-count:] == series[:count] for series in _LABELS):
            run = labels[-count:]
            ends = [*(label.start() for label in run[1:]), len(text)]
            options = [
                text[label.end() : end].strip(" \t\n\u3000\xa0,;，；。.") for label, end in zip(run, ends, strict=True)
            ]
            stem = text[: run[0].start()].strip()
            are_answers = all(0 < len(option) <= _LONGEST_OPTION and not _is_a_part(option) for option in options)
            # "How many are (a) red (b) blue?" and "Find the cost of: (a) 3 pens (b) 5 pens" go on into their parts.
            has_asked = not stem or (asks(stem) and (marks[-1].isupper() or not re.search(r"[\w:：]$", stem)))
            if are_answers and has_asked:
                return re.sub(r"(?<=[?？。])\s*[(（]\s*[)）]$", "", stem), options
    return text, []


def _is_a_part(option: str) -> bool:
    return asks(option) and bool(re.search(r"[?？]|[^\W\d]{2}", option))


def listed_options(cell: Any) -> list[str]:
    """All of a problem's options, held in one cell."""
    if isinstance(cell, dict):
        cell = cell.get("text", list(cell.values()))
    if isinstance(cell, list):
        return [without_label(filled(option)) for option in cell]
    text = filled(cell)[:MAX_CHARACTERS]
    pieces = re.split(r"\s*[;|\n；，、]\s*|,\s+|\s+/\s+", text.strip("[]")) if text else []
    return split_options(text)[1] or [piece.strip("'\"") for piece in pieces]


def without_label(option: str) -> str:
    label = _LABEL.match(fold(option[:10]))
    return option[label.end() :] or option if label else option


def numbering_of(answers: Iterable[tuple[str, list[str]]], *, may_be_from_0: bool) -> Numbering:
    """From a column's answers, each with its options. One row can seldom tell whether 3 is a place or a value."""
    numbers = [(answer, options) for answer, options in answers if options and answer.isdecimal() and len(answer) < 9]
    places = sum(int(answer) <= len(options) for answer, options in numbers)
    values = sum(_is_among(answer, options) for answer, options in numbers)
    if not places or values > places or places < len(numbers) / 2:
        return "value"
    if values == places:
        return "either"
    if any(int(answer) == len(options) for answer, options in numbers):
        return "from 1"
    if any(int(answer) == 0 for answer, _ in numbers):
        return "from 0"
    return "either" if may_be_from_0 else "from 1"


def _is_among(answer: str, options: list[str]) -> bool:
    return any(re.findall(r"\d[\d.,/]*", option) == [answer] for option in options)


def chosen(answer: str, options: list[str], numbering: Numbering) -> Written:
    """The text of the option that an answer names. An answer that names none stands for itself."""
    folded = fold(answer[:MAX_CHARACTERS])
    if named := _NAMED.fullmatch(folded):
        label = (named[1] or named[4] or named[5]).upper()
        place = next(series.index(label) for series in _LABELS if label in series)
        option, repeated = "".join(options[place : place + 1]), named[2] or named[3]
        if option and repeated and not (_is_among(repeated, [option]) or repeated.startswith(fold(option))):
            return Written(answer, f"option {label} is {option}, not {repeated}")
    elif re.fullmatch(r"[1-8](?:\s*[,;]\s*[1-8])+", folded) and not _is_among(folded, options):
        return Written(answer, "the answer names several options")
    elif not (folded.isdecimal() and len(folded) < 3) or numbering == "value":
        return Written(answer)
    else:
        label, place = folded, int(folded) - (numbering != "from 0")
        option = "".join(options[place : place + 1]) if place >= 0 else ""
        if not option and _is_among(folded, options):
            return Written(answer)
        if numbering == "either" and not _is_among(folded, [option]):
            return Written(answer, f"it is not clear which option {answer} stands for; give the option's letter")
    return Written(option) if option else Written(answer, f"the problem has no option {label}")
