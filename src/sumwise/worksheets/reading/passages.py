"""Which lines belong together, and which give answers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from sumwise.text.problem import MAX_CHARACTERS
from sumwise.worksheets.reading import cues, keys
from sumwise.worksheets.reading.labels import Label, split_label
from sumwise.worksheets.reading.names import role_of
from sumwise.worksheets.reading.records import Found, KeyItem, Record, Skipped, quoted

# A line of text, or what was read from a document's table at that point.
Line = str | list[Found]

_ANSWER_LINE = re.compile(r"[-*\s]*(?:([^\d:=：_?？]{1,25}?)[*\s]*(?:[:=：]|(?=__))|(ans)\.)[*\s]*(.*)", re.IGNORECASE)
_COLUMNS = {"answer": "answer", "perhaps": "answer", "given": "pupil's answer", "key": "correct answer"}
_AFTER_THE_QUESTION = re.compile(
    r"""(?<=[?？.。])\s*[(\[（]?(?:answer|ans|答案|答)\s*[:=：]\s*(.*?)[\]]?$
      | (?<=[?？])\s*((?:[$£€]\ ?)?(?:[_＿]{2,}|\.{4,}|…{2,})[^?？]{0,40}
          | (?<=\s)[$£€]?\d[\d.,/]*%?(?:\ ?[^\W\d]{1,12})?)$
      | (?<=[?？])\s*[(（]\s*([A-H]?)\s*[)）]$""",
    re.VERBOSE | re.IGNORECASE,
)
_RULE = re.compile(r"[\W_]+")
_WORKING = re.compile(r"(?:work(?:ings?)?(?: out)?|number sentence|equation|列式|算式|解)\s*[:：]", re.IGNORECASE)
# What may follow a question and still be part of it.
_RIDER = re.compile(r"(?:give|write|round|express|leave|use|take|assume)\b.*|[(（].*[)）]\W?", re.IGNORECASE)
_PRONOUN = re.compile(r"\b(?:he|she|they|them|it|his|her|their)\b|[他她它这]")
_OPTION = re.compile(r"[(（]?[A-Ha-h][.)）、．:]")
# A shorter line was not broken for want of room.
_WRAPPED_LENGTH = 50
_SHORT_LINE = 20


class Style(NamedTuple):
    is_numbered: bool
    in_paragraphs: bool
    is_document: bool


@dataclass
class Passage:
    line: int
    label: Label | None
    follows_key: bool
    text: str = ""
    last_line: str = ""
    asks: bool = False
    has_parts: bool = False
    answers: dict[str, str] = field(default_factory=dict)

    def add(self, line: str) -> None:
        if (tail := _AFTER_THE_QUESTION.search(line[:MAX_CHARACTERS])) and not self.has_parts:
            line, self.answers["answer"] = line[: tail.start()], _written(tail[tail.lastindex or 0], tail[0])
        is_unspaced = not self.text or (not self.text[-1].isascii() and cues.HAN.search(self.text[-2:] + line[:1]))
        self.text += line if (is_unspaced and not _OPTION.match(line)) or not self.text else f" {line}"
        self.last_line, self.asks = line, self.asks or (cues.asks(line) and not cues.is_instruction(line))

    @property
    def is_open(self) -> bool:
        """Whether it stops in the middle of a sentence."""
        return not self.last_line.endswith((*cues.SENTENCE_MARKS, "_", "]", "="))


def _written(answer: str, whole: str = "") -> str:
    """Nothing, for a blank that was left empty, even if a unit or a sentence stands around it."""
    if len(cues.BLANK.findall(answer)) == 1 and not re.search(r"\d|^\W*[A-H]\W*$", answer.replace("_", " ")):
        return ""
    answer = " ".join(cues.BLANK.sub(" ", answer).replace("_", " ").split()).strip("*")
    if re.match(r"\s*[(（]", whole):
        answer = re.sub(r"[)）]$", "", answer)
    return "" if _RULE.fullmatch(answer) and answer != "?" else answer.removesuffix(".")


def _answer_on(line: str) -> tuple[str, str] | None:
    """Whose answer the line gives, as a column's name, and the answer."""
    found = _ANSWER_LINE.fullmatch(line[:MAX_CHARACTERS])
    if not found or (cues.is_problem(found[3]) and len(found[3]) > 40):
        return None
    name = found[1] or found[2]
    role = "answer" if name == "A" and not re.search(r"\bB:", line) else role_of(name)
    is_other = role not in _COLUMNS or name.lower() in ("teacher", "given", "老师", "教师")
    return None if is_other else (_COLUMNS[role or ""], _written(found[3]))


def style_of(sample: Sequence[Line], *, is_document: bool) -> Style:
    lines = [line.strip() for line in sample if isinstance(line, str) and not _answer_on(line.strip())]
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


def passages(lines: Iterable[Line], style: Style) -> Iterator[Passage | Found]:
    reader = _Reader(style)
    for number, line in enumerate(lines, 1):
        yield from reader.read(number, line.strip()) if isinstance(line, str) else reader.pass_on(line)
    yield from reader.finish()


class _Reader:
    def __init__(self, style: Style) -> None:
        self._style = style
        self._current: Passage | None = None
        self._after_gap = False
        # The last exercise's number, and how many problems there have been.
        self._exercise, self._count = 0, 0
        # The last number in the key, once inside it.
        self._in_key: int | None = None
        self._was_heading = self._has_met_key = False

    def finish(self) -> Iterator[Passage]:
        if self._current:
            self._count += self._current.asks
            yield self._current
        self._current = None

    def pass_on(self, found: list[Found]) -> Iterator[Passage | Found]:
        yield from self.finish()
        self._count += sum(isinstance(one, Record) for one in found)
        yield from found

    def read(self, number: int, line: str) -> Iterator[Passage | Found]:
        if not line or (_RULE.fullmatch(line) and "?" not in line):
            self._after_gap = True
            return
        if (items := self._key_items(line)) is not None:
            yield from self.finish()
            yield from items
        elif not self._takes_answer(line):
            label = self._label(line)
            if self._current and self._goes_on(self._current, line, label):
                self._current.has_parts |= bool(label and cues.asks(label.rest))
                self._current.add(line)
            elif self._current and self._is_an_aside(self._current, line, label):
                yield Skipped(quoted(line) if self._style.is_document else f"line {number} ({quoted(line)})")
            else:
                yield from self.finish()
                self._current = Passage(number, label, self._has_met_key)
                self._current.add(label.rest if label else line)
                self._exercise = label.number or self._exercise if label else self._exercise
        self._after_gap = False

    def _key_items(self, line: str) -> Sequence[KeyItem | Skipped] | None:
        """None if the line is no part of a key."""
        count = self._count + bool(self._current and self._current.asks)
        if not count or (self._in_key is None and line.endswith(("?", "？"))):
            return None
        rest = keys.after_heading(line) if len(line) < 500 and not split_label(line) else None
        items = keys.items_on(line if rest is None else rest, self._in_key or 0)
        if any(cues.is_problem(item.answer) and "=" not in item.answer for item in items):
            items = []
        is_under_a_heading, self._was_heading = self._was_heading, rest == ""
        if rest is not None:
            # "答案：" also stands under each problem.
            is_plain = bool(_answer_on(line)) and not re.search("answers|key|solutions|参考", line, re.IGNORECASE)
            if (len(items) > 1 and not (is_plain and self._current and self._current.has_parts)) or (
                not is_plain and (items or not rest)
            ):
                return self._entering(items)
            listed = keys.items_listed(rest)
            return listed if len(listed) == count > 1 + is_plain else None
        if self._in_key is None:
            return self._entering(items) if count > 1 and self._begin_a_key(items, line, is_under_a_heading) else None
        if items := items or keys.item_without_a_mark(line, self._in_key):
            return self._entering(items)
        if cues.is_problem(line) or len(line) > _WRAPPED_LENGTH:
            self._in_key = None
            return None
        return [Skipped(f"{quoted(line)} in the key")]

    def _begin_a_key(self, items: list[KeyItem], line: str, is_under_a_heading: bool) -> bool:
        """The numbers start again, with answers after them. In another style, they are a problem's options."""
        if not items or items[0].exercise != "1" or cues.asks(items[0].answer) or len(items[0].answer.split()) > 3:
            return False
        label, current = split_label(line, after=0), self._current and self._current.label
        is_same_list = not (label and current) or label.style == current.style
        return all(cues.is_answer(item.answer) for item in items) and (is_under_a_heading or is_same_list)

    def _entering(self, items: list[KeyItem]) -> list[KeyItem]:
        self._in_key = int(re.sub(r"\D", "", items[-1].exercise) or 0) if items else 0
        self._has_met_key = True
        return items

    def _takes_answer(self, line: str) -> bool:
        current = self._current
        if not current:
            return False
        if (found := _answer_on(line)) and (current.asks or current.label or not cues.is_furniture(current.text)):
            column, answer = found
            # A second answer belongs to a second question, or follows a worked solution.
            earlier = current.answers.get(column) if current.has_parts else ""
            current.answers[column] = "; ".join(filter(None, (earlier, answer))) or current.answers.get(column, "")
            return True
        is_short = len(line) < _SHORT_LINE and not self._after_gap and not self._label(line)
        if current.answers.get("answer") == "" and is_short and cues.is_answer(line) and not cues.is_furniture(line):
            current.answers["answer"] = _written(line)
            return True
        return False

    def _label(self, line: str) -> Label | None:
        if not self._style.is_numbered:
            return None
        current = self._current
        # In the middle of a problem, "2.5 m" is a length.
        is_midway = current and current.label and not current.asks and not self._after_gap and not current.answers
        is_sectioned = current and current.label and current.label.style == "0.0"
        if is_midway or is_sectioned:
            return split_label(line)
        has_ended_part = current and not current.label and cues.is_furniture(current.text)
        return split_label(line, after=self._exercise) or (split_label(line, after=0) if has_ended_part else None)

    def _goes_on(self, current: Passage, line: str, label: Label | None) -> bool:
        if len(current.text) > MAX_CHARACTERS:
            return False
        if current.asks and _OPTION.match(line) and not cues.is_problem(line[2:]) and len(line) < 150:
            return True
        if label:
            return self._is_within(current, label)
        if current.answers or (not current.label and cues.is_furniture(current.text)):
            return False
        is_wrapped = current.is_open and not self._after_gap
        if (cues.is_furniture(line) and not (is_wrapped and line[0].islower())) or _WORKING.match(line):
            return False
        if not current.label and not current.asks and (self._style.is_numbered or self._style.is_document):
            # A title or an instruction must not become the start of a problem without a number.
            is_title = current.is_open and len(current.last_line.encode()) < _WRAPPED_LENGTH and not line[0].islower()
            if (is_title and not current.text.endswith((":", "：", ",", "，"))) or (
                cues.is_instruction(current.text) and not is_wrapped
            ):
                return False
            return not self._after_gap or (
                cues.asks(line) and cues.count_numbers(line) < 2 and cues.count_numbers(current.text) > 0
            )
        if self._after_gap:
            return bool(current.label) and not current.asks
        has_digits = any(map(str.isdigit, line))
        if self._style.in_paragraphs or self._style.is_document:
            if not current.asks or (
                is_wrapped
                and (line[0].islower() or not cues.is_problem(line))
                and re.search(r"[^\W\d]{2}", current.last_line)
            ):
                return True
            is_fact = has_digits and cues.count_numbers(current.text) < 2 and not cues.asks(line) and "=" not in line
            refers_back = cues.count_numbers(line) < 1 + bool(_PRONOUN.search(line))
            is_further = line.endswith(("?", "？")) and refers_back and bool(current.label)
            return (is_fact or is_further or bool(_RIDER.fullmatch(line))) and not cues.is_instruction(line)
        if is_wrapped and len(current.last_line.encode()) >= _WRAPPED_LENGTH:
            return not current.asks or not cues.asks(line.rstrip("?？"))
        has_facts = any(map(str.isdigit, current.last_line))
        return not current.asks and has_facts and cues.asks(line) and len(line) < 80 and not has_digits

    def _is_within(self, current: Passage, label: Label) -> bool:
        """Whether a label marks one of a problem's parts or options, or is a number that begins a wrapped line."""
        if not current.label:
            is_story = not current.asks and cues.count_numbers(current.text) > 1 and current.text.endswith((".", "。"))
            return label.style.strip("(.)") == "a" and (
                current.has_parts or (is_story and not cues.is_instruction(current.text))
            )
        if label.style == current.label.style or (
            label.number == self._exercise + 1
            and not current.has_parts
            and current.asks
            and label.number > 1
            and cues.asks(label.rest)
        ):
            in_turn = label.number in (1, self._exercise + 1, None)
            return current.is_open and not (in_turn or self._after_gap or current.asks)
        has_facts = cues.count_numbers(current.text) > 0 and not cues.is_instruction(current.text)
        stands_alone = (
            cues.count_numbers(label.rest) > 1 and current.asks and not current.has_parts and label.number is not None
        )
        is_lower = label.style in ("(0)", "①", "0)") or label.number is None
        return has_facts and is_lower and not stands_alone

    def _is_an_aside(self, current: Passage, line: str, label: Label | None) -> bool:
        """Working, or a prompt for it, between a problem and its answer line."""
        if label or not current.asks or cues.is_problem(line) or not self._style.in_paragraphs:
            return False
        is_prompt = cues.is_instruction(line) and len(line) < 40
        return (
            bool(_WORKING.match(line)) or "=" in line or is_prompt or bool(re.fullmatch(r"[\d\W]+(?:marks?\W*)?", line))
        )
