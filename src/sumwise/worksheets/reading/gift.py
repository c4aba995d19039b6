"""Moodle's GIFT format: a question a paragraph, with its answers in braces."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from sumwise.text.problem import MAX_CHARACTERS
from sumwise.worksheets.reading.records import Cells, Formatted, Found, Record, Skipped, Table, quoted

_GIFT = Table(is_prose=True)
_QUESTION = re.compile(r"\s*(?:::(.*?)::)?\s*(?:\[(html|moodle|plain|markdown)\])?([^{]*)\{([^}]*)\}(.*)", re.DOTALL)
_ANSWER = re.compile(r"([=~])\s*(?:%(-?[\d.]+)%)?([^=~#]*)(?:#[^=~]*)?")
_SIGN_OF_GIFT = re.compile(r"^\s*::.+::|^\$CATEGORY:|\{\s*(?:#\s*[-=\d]|[=~]\S.*\})", re.MULTILINE)
# While a question is parsed, each escaped mark is stood in for by a character for private use.
_MARKS = "~=#{}:\\n"
_RESTORED = {0xE000 + position: mark.replace("n", " ") for position, mark in enumerate(_MARKS)}


def is_gift(sample: list[str], suffix: str) -> bool:
    """Moodle exports it as .txt."""
    return suffix == ".gift" or (
        suffix in ("", ".txt") and any(_SIGN_OF_GIFT.search(line[:MAX_CHARACTERS]) for line in sample)
    )


def records(lines: Iterable[str]) -> Iterator[Found]:
    numbered = (pair for pair in enumerate(map(str.strip, lines), 1) if not pair[1].startswith(("//", "$CATEGORY")))
    for is_filled, group in groupby(numbered, lambda pair: bool(pair[1])):
        if is_filled:
            numbers, paragraph = zip(*group, strict=True)
            text = re.sub(r"\\([~=#{}:\\n])", lambda mark: chr(0xE000 + _MARKS.index(mark[1])), " ".join(paragraph))
            # Moodle wants an empty line between questions, but people leave it out.
            for question in re.split(r"(?<=\})\s*(?=::)", text):
                yield _record(numbers[0], question)


def _record(line: int, question: str) -> Found:
    found = _QUESTION.fullmatch(question[: 10 * MAX_CHARACTERS])
    if not found or "->" in found[4] or re.fullmatch(r"(?is)\s*(?:t|f|true|false)\s*(?:#.*)?", found[4]):
        kind = "a matching or true-or-false question" if found else "no question in braces"
        return Skipped(f"line {line} ({quoted(_plain(question))}: {kind})")
    title, markup, before, answers, after = found.groups()
    text = _plain(f"{before}____{after}" if _plain(after, markup) else before, markup)
    cells: Cells = {
        "id": _plain(title or ""),
        "text": text,
        "answer": _right_answer(answers.partition("####")[0].strip()),
    }
    return Record(str(line), cells, _GIFT)


def _right_answer(answers: str) -> str | Formatted:
    is_numerical = answers.startswith("#")
    answers = answers.removeprefix("#").strip()
    listed = _ANSWER.findall(answers if answers.startswith(("=", "~")) else f"={answers}")
    right = [text for mark, weight, text in listed if (weight.startswith("100") if weight else mark == "=")]
    answer = _plain(right[0].partition(":")[0] if is_numerical else right[0], "html") if right else ""
    low, is_range, high = answer.partition("..")
    if is_numerical and is_range:
        return low if low == high else Formatted(answer, answer, doubt=f"the answer is any number from {low} to {high}")
    return answer


def _plain(text: str, markup: str | None = None) -> str:
    text = text.translate(_RESTORED)
    if markup == "html" or "</" in text:
        text = html.unescape(
            re.sub(
                r"</?[a-zA-Z][^<>]*>",
                lambda tag: " " * bool(re.match(r"</?(?:p|br|div|li)\b", tag[0])),
                text.replace("<sup>", "^"),
            )
        )
    return " ".join((text.replace("**", "") if markup == "markdown" else text).split())
