"""The text that an encoder reads: quantities masked, and one spacing however the text was typed."""

import re
import unicodedata
from typing import NamedTuple

from sumwise.text.chinese import spelling
from sumwise.text.english.quantities import CURRENCY_SIGNS
from sumwise.text.folding import fold
from sumwise.text.problem import MASK, Problem

_ONE_CURRENCY = str.maketrans(dict.fromkeys(CURRENCY_SIGNS, "$"))
_PIECE = re.compile(r"[^\W\d_]+|\d+|\S")
_SPACE_TO_CLOSE = re.compile(r" (?=[.,?!%;:)/-])|(?<=[(/-]) | (?=n ' t\b)| (?=')|(?<=') (?=(?:s|t|d|m|ll|re|ve)\b)")
_BRACKETED_MASK = re.compile(rf"\({MASK}\)")


class MaskedText(NamedTuple):
    text: str
    question: tuple[int, int]


def mask_quantities(problem: Problem, *, lowercase: bool) -> MaskedText:
    begin, end = problem.question
    for quantity in problem.quantities:  # no cut may fall inside a quantity
        begin = quantity.start if quantity.start < begin < quantity.end else begin
        end = quantity.end if quantity.start < end < quantity.end else end
    before, question, after = (
        _masked(problem, *span, lowercase=lowercase)
        for span in ((problem.start, begin), (begin, end), (end, len(problem.text)))
    )
    # The question's last token becomes the goal vector, so it is always a mark.
    if problem.language == "zh":
        question = spelling.as_question(question)
    elif not question.endswith(("?", ".")):
        question = question.rstrip("!") + "?"
    offset = len(before) + bool(before)
    return MaskedText(" ".join(filter(None, (before, question, after))), (offset, offset + len(question)))


def _masked(problem: Problem, begin: int, end: int, *, lowercase: bool) -> str:
    is_chinese = problem.language == "zh"
    printable = spelling.printable if is_chinese else _printable
    pieces = []
    for quantity in problem.quantities:
        if begin <= quantity.start < end:
            pieces += [printable(problem.text[begin : quantity.start]), MASK, quantity.unit]
            begin = quantity.end
    text = " ".join([*pieces, printable(problem.text[begin:end])])
    text = text.lower() if lowercase else text
    if is_chinese:
        return spelling.respell(text)
    # Parting every symbol from its word also keeps a typed "<mask>" from reading as the special token.
    spaced = " ".join(_PIECE.findall(text))
    return _BRACKETED_MASK.sub(MASK, _SPACE_TO_CLOSE.sub("", spaced))


def _printable(text: str) -> str:
    text = unicodedata.normalize("NFC", fold(text)).translate(_ONE_CURRENCY)
    return text if text.isprintable() else "".join(char if char.isprintable() else " " for char in text)
