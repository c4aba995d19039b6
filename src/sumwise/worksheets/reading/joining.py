"""Whether a line goes on with the passage above it."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from sumwise.text.problem import MAX_CHARACTERS
from sumwise.worksheets.reading import cues
from sumwise.worksheets.reading.labels import Label, split_label
from sumwise.worksheets.reading.passage import OPTION, Passage, answer_on

_WORKING = re.compile(r"(?:work(?:ings?)?(?: out)?|number sentence|equation|列式|算式|解)\s*[:：]", re.IGNORECASE)
# What may follow a question and still be part of it.
_RIDER = re.compile(r"(?:give|write|round|express|leave|use|take|assume|answer in)\b.*|[(（].*[)）]\W?", re.IGNORECASE)
_REFERS_BACK = re.compile(r"\b(?:he|she|they|them|it|his|her|their)\b|[他她它这]")
_UNFINISHED = re.compile(
    r"(?:[:：,，]|\b(?:an?|the|to|of|and|with|for|in|on|has|than|gives))$|\d.*[,，.。]|[,，.。].*\d"
)
# In bytes, which is near enough to its width. A shorter line was not broken for want of room.
_WRAPPED_LENGTH = 50


class Style(NamedTuple):
    is_numbered: bool
    in_paragraphs: bool
    is_document: bool


def style_of(sample: Sequence[object], *, is_document: bool) -> Style:
    lines = [line.strip() for line in sample if isinstance(line, str) and not answer_on(line.strip())]
    plain, touching, last = 0, 0, 0
    for line in lines:
        if (label := split_label(line, after=last)) and (
            label.number or cues.is_problem(label.rest) or "." in label.name
        ):
            plain, touching, last = plain + (not label.touches), touching + label.touches, label.number or last
    questions = sum("?" in line or "？" in line for line in lines)
    is_numbered = (plain > 0 or touching > 2) and (plain + touching > 2 or plain + touching >= questions / 2)
    return Style(is_numbered and plain + touching > questions / 4, is_numbered or _has_paragraphs(lines), is_document)


def _has_paragraphs(lines: list[str]) -> bool:
    """Whether most runs of several lines hold one problem each."""
    runs = [run for filled, group in groupby(lines, bool) if filled and len(run := list(group)) > 1]
    single = [run for run in runs if sum("?" in line for line in run) <= 1 and _seem_one_problem(run)]
    return len(single) > len(runs) / 2


def _seem_one_problem(run: list[str]) -> bool:
    asking = [position for position, line in enumerate(run) if cues.asks(line)]
    has_facts = any(map(str.isdigit, run[0])) or not run[0].endswith(cues.SENTENCE_MARKS)
    return bool(asking) and asking[-1] - asking[0] <= 1 and asking[0] >= max(len(run) - 2, 1) and has_facts


def goes_on(current: Passage, line: str, label: Label | None, style: Style, *, after_gap: bool) -> bool:
    if len(current.text) > MAX_CHARACTERS:
        return False
    if current.asks and OPTION.match(line) and not cues.is_problem(line[2:]) and len(line) < 150:
        return True
    is_wrapped = current.is_open and not after_gap
    if label:
        return _is_within(current, label, is_wrapped=is_wrapped)
    if current.answers or (not current.label and cues.is_furniture(current.text)) or _WORKING.match(line):
        return False
    if (cues.is_furniture(line) or cues.BONUS.match(line)) and not (is_wrapped and line[0].islower()):
        return False
    if not current.label and not current.asks and (style.is_numbered or style.is_document):
        return _begins_a_problem(current, line, after_gap=after_gap)
    if after_gap:
        return bool(current.label) and not current.asks
    if style.in_paragraphs or style.is_document:
        return not current.asks or _follows_the_question(current, line)
    # A problem a line.
    if is_wrapped and _fills_its_line(current):
        return not current.asks or not cues.asks(line.rstrip("?？"))
    has_facts, adds_facts = (any(map(str.isdigit, text)) for text in (current.last_line, line))
    return not current.asks and has_facts and cues.asks(line) and len(line) < 80 and not adds_facts


def is_an_aside(current: Passage, line: str, style: Style) -> bool:
    """Working, or a prompt for it, between a problem and its answer line."""
    if not current.asks or cues.is_problem(line) or not style.in_paragraphs:
        return False
    is_prompt = bool(_WORKING.match(line)) or (cues.is_instruction(line) and len(line) < 40)
    return is_prompt or "=" in line or bool(re.fullmatch(r"[\d\W]+(?:marks?\W*)?", line))


def _fills_its_line(current: Passage) -> bool:
    return len(current.last_line.encode(errors="replace")) >= _WRAPPED_LENGTH


def _begins_a_problem(current: Passage, line: str, *, after_gap: bool) -> bool:
    """A title or an instruction must not become the start of a problem that has no number."""
    if after_gap:
        is_story = (
            not current.is_open and cues.count_numbers(current.text) > 0 and not cues.is_instruction(current.text)
        )
        return is_story and cues.asks(line) and cues.count_numbers(line) < 2
    if current.is_open:
        return (
            line[0].islower()
            or bool(_UNFINISHED.search(current.last_line))
            or (_fills_its_line(current) and not cues.is_problem(line))
        )
    return not cues.is_instruction(current.text)


def _follows_the_question(current: Passage, line: str) -> bool:
    """The rest of its sentence, a late fact, a further question, or how to give the answer."""
    if current.is_open and re.search(r"[^\W\d]{2}", current.last_line):
        is_cut = current.label and (len(current.last_line.encode(errors="replace")) > 25 or not line[0].isupper())
        return line[0].islower() or not cues.is_problem(line) or bool(is_cut)
    is_fact = cues.count_numbers(line) > 0 and cues.count_numbers(current.text) < 2 and not cues.asks(line)
    stands_alone = cues.count_numbers(line) > bool(_REFERS_BACK.search(line) or line.startswith(("If ", "如果")))
    is_further = cues.asks(line) and not stands_alone and bool(current.label)
    return ((is_fact and "=" not in line) or is_further or bool(_RIDER.fullmatch(line))) and not cues.is_instruction(
        line
    )


def _is_within(current: Passage, label: Label, *, is_wrapped: bool) -> bool:
    """Whether a label marks one of a problem's parts or options, or is a number that begins a wrapped line."""
    has_facts = cues.count_numbers(current.text) > 0 and not cues.is_instruction(current.text)
    if not current.label:
        is_story = has_facts and not current.asks and current.text.endswith((".", "。"))
        return label.number is None and label.name.isalpha() and (current.has_parts or is_story)
    stands_alone = cues.count_numbers(label.rest) > 1
    is_next = label.number == (current.label.number or 0) + 1
    if label.style == current.label.style or (is_next and current.asks and not current.has_parts and stands_alone):
        in_turn = is_next or label.number in (1, None)
        if not in_turn:
            return is_wrapped and (not current.asks or current.last_line[-1:].isalpha())
        return is_wrapped and not current.asks and cues.asks(label.rest) and not stands_alone
    if label.style == "0.0" or (is_wrapped and not current.asks and has_facts):
        return True
    is_lower = label.style in ("(0)", "①", "0)") or label.name.isalpha()
    return has_facts and is_lower and not (stands_alone and current.asks and not current.has_parts and label.number)
