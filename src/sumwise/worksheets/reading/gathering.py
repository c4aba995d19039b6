"""From lines to passages, and to the items of a key."""

import re
from collections.abc import Iterable, Iterator, Sequence

from sumwise.text.problem import MAX_CHARACTERS
from sumwise.worksheets.reading import cues, keys
from sumwise.worksheets.reading.joining import Style, goes_on, is_an_aside
from sumwise.worksheets.reading.labels import Label, split_label
from sumwise.worksheets.reading.passage import RULE, Passage, answer_on, written
from sumwise.worksheets.reading.records import Found, KeyItem, Record, Skipped, quoted

# A line of text, or what was read from a document's table at that point.
Line = str | list[Found]

# Several problems on one line, as text copied from a web page may have them.
_NEXT_EXERCISE = re.compile(r"(?<=[?？])\s*(?=\d{1,3}(?:[.)] |、)[^?？]{10,}[?？])")
_SHORT_LINE = 20
_LONGEST_IN_A_KEY = 50


def passages(lines: Iterable[Line], style: Style) -> Iterator[Passage | Found]:
    reader = _Reader(style)
    for number, line in enumerate(lines, 1):
        if not isinstance(line, str):
            yield from reader.pass_on(line)
            continue
        for piece in _NEXT_EXERCISE.split(line) if style.is_numbered and len(line) < 10 * MAX_CHARACTERS else [line]:
            yield from reader.read(number, piece.strip())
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
        if not line or RULE.fullmatch(line):
            # Wrapping may leave a sentence's last marks on a line of their own.
            if self._current and self._current.is_open and not self._after_gap and re.search(r"[?？。]|[^.]\.$", line):
                self._current.add(line)
            else:
                self._after_gap = True
            return
        if (items := self._key_items(line)) is not None:
            yield from self.finish()
            yield from items
        elif not self._takes_answer(line):
            label = self._label(line)
            if self._current and goes_on(self._current, line, label, self._style, after_gap=self._after_gap):
                self._current.has_parts |= bool(label and cues.asks(label.rest))
                self._current.add(line)
            elif self._current and not label and is_an_aside(self._current, line, self._style):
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
            is_plain = bool(answer_on(line)) and not re.search("answers|key|solutions|参考", line, re.IGNORECASE)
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
        if cues.is_problem(line) or len(line) > _LONGEST_IN_A_KEY:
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
        if (found := answer_on(line)) and (current.asks or current.label or not cues.is_furniture(current.text)):
            column, answer = found
            # A second answer belongs to a second question, or follows a worked solution.
            earlier = current.answers.get(column) if current.has_parts else ""
            current.answers[column] = "; ".join(filter(None, (earlier, answer))) or current.answers.get(column, "")
            return True
        if found and not found[1]:
            return True  # a blank that has strayed from its problem
        is_short = len(line) < _SHORT_LINE and not self._after_gap and not self._label(line)
        if current.answers.get("answer") == "" and is_short and cues.is_answer(line) and not cues.is_furniture(line):
            current.answers["answer"] = written(line)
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
