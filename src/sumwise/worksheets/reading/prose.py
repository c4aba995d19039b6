"""Plain text: a problem a line or a paragraph, numbered or not."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from sumwise.text.english.sentences import find_question, skip_exercise_number
from sumwise.text.folding import fold_case
from sumwise.text.problem import MAX_CHARACTERS
from sumwise.worksheets.reading.fields import Record

_ANSWER_LINE = re.compile(r"(?:(?:answer|ans|solution|答案|答)\s*[:=：]|ans\.)(.*)", re.IGNORECASE)
_SENTENCE_MARKS = (".", "?", "!", "。", "？", "！", '"', ")")
# A shorter line was not broken for want of room.
_WRAPPED_LENGTH = 50
_SHORT_LINE = 20


@dataclass
class _Problem:
    place: str
    exercise: int | None
    lines: list[str] = field(default_factory=list)
    asks: bool = False
    answer: str | None = None


def _asks(line: str) -> bool:
    return "？" in line or bool(find_question(fold_case(line[:MAX_CHARACTERS]), 0)[1])


def _is_problem(text: str) -> bool:
    return text.endswith(("?", "？")) or (_asks(text) and len(re.findall(r"\d+", text)) > 1)


def _exercise_number(line: str) -> int | None:
    digits = re.findall(r"\d+", line[: skip_exercise_number(fold_case(line[:MAX_CHARACTERS]) + " a")])
    return int(digits[-1]) if digits else None


def records(sample: list[str], lines: Iterable[str]) -> Iterator[Record]:
    filled = [line.strip() for line in sample if line.strip() and not _ANSWER_LINE.fullmatch(line.strip())]
    numbers = [number for line in filled if (number := _exercise_number(line)) is not None]
    is_numbered = len(numbers) > max(1, sum("?" in line for line in filled) / 2)
    for problem in _problems(lines, is_numbered=is_numbered, in_paragraphs=is_numbered or _has_paragraphs(sample)):
        # In a numbered sheet, what has no exercise number and sets no problem is a heading.
        if not is_numbered or problem.exercise is not None or _is_problem(" ".join(problem.lines)):
            answer = {} if problem.answer is None else {"answer": problem.answer}
            yield Record(problem.place, {"text": " ".join(problem.lines), **answer})


def _has_paragraphs(sample: list[str]) -> bool:
    """Whether most runs of several lines hold one problem each."""
    lines = (line.strip() for line in sample if not _ANSWER_LINE.fullmatch(line.strip()))
    runs = [run for filled, group in groupby(lines, bool) if filled and len(run := list(group)) > 1]
    single = [run for run in runs if sum("?" in line for line in run) <= 1 and _seem_one_problem(run)]
    return len(single) > len(runs) / 2


def _seem_one_problem(run: list[str]) -> bool:
    asking = [position for position, line in enumerate(run) if _asks(line)]
    has_facts = any(map(str.isdigit, run[0])) or not run[0].endswith(_SENTENCE_MARKS)
    return (
        bool(asking) and asking[-1] - asking[0] <= 1 and asking[0] >= len(run) - 2 and has_facts and not _asks(run[0])
    )


def _problems(lines: Iterable[str], *, is_numbered: bool, in_paragraphs: bool) -> Iterator[_Problem]:
    current: _Problem | None = None
    after_gap = False
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line:
            after_gap = True
            continue
        if current and current.answer is None and (answer := _ANSWER_LINE.fullmatch(line[:MAX_CHARACTERS])):
            current.answer = answer[1].strip(" \t_").rstrip(".")
            continue
        if current and current.answer == "" and not after_gap and len(line) < _SHORT_LINE and not _is_problem(line):
            current.answer = line.strip("_")
            continue
        exercise = _exercise_number(line) if is_numbered else None
        if current is None or not _goes_on(current, line, exercise, after_gap=after_gap, in_paragraphs=in_paragraphs):
            if current:
                yield current
            current = _Problem(str(number if exercise is None else exercise), exercise)
        current.lines.append(line)
        current.asks, after_gap = current.asks or _asks(line), False
    if current:
        yield current


def _goes_on(current: _Problem, line: str, exercise: int | None, *, after_gap: bool, in_paragraphs: bool) -> bool:
    last = current.lines[-1]
    if current.answer is not None or sum(map(len, current.lines)) > MAX_CHARACTERS:
        return False
    is_open = not last.endswith(_SENTENCE_MARKS)
    if exercise is not None:
        # A wrapped line may happen to begin "12. "
        in_turn = current.exercise is None or exercise in (1, current.exercise + 1)
        return is_open and not (in_turn or after_gap or current.asks)
    if after_gap:
        return current.exercise is not None and not current.asks
    has_digits = any(map(str.isdigit, line))
    if in_paragraphs:
        # After the question, a pupil's working, a heading or another problem is no part of this one.
        is_aside = "=" in line or (len(line) < _SHORT_LINE and not line.endswith(_SENTENCE_MARKS))
        return is_open or not current.asks or not (is_aside or (_asks(line) and has_digits))
    if is_open and len(last) >= _WRAPPED_LENGTH:
        return not current.asks or not _asks(line.rstrip("?"))
    return not current.asks and any(map(str.isdigit, last)) and _asks(line) and len(line) < 80 and not has_digits
