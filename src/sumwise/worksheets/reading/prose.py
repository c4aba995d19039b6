"""Running text: a problem a line or a paragraph, numbered or not, among headings, instructions and a key."""

import re
from collections.abc import Iterable, Iterator, Sequence

from sumwise.worksheets.reading import cues
from sumwise.worksheets.reading.gathering import Line, passages
from sumwise.worksheets.reading.joining import Style, style_of
from sumwise.worksheets.reading.passage import Passage
from sumwise.worksheets.reading.records import Found, KeyItem, Record, Skipped, Table, quoted

_PROSE = Table(is_prose=True)
_REMEMBERED = 1000
_MARKS = r"[(\[（]\s*\d{1,2}\s*(?:marks?|points?|pts?|分)\s*[)\]）]"
_AROUND_A_PROBLEM = re.compile(
    rf"""^{cues.BONUS.pattern}
       | ^[-*•·▪●]\s | ^Q\s?[:：] | ^\s*{_MARKS}\s*[:：]? | (?<=[?？.。])\s*(?:{_MARKS}|\[\d\])\s*$""",
    re.VERBOSE | re.IGNORECASE,
)


def records(sample: Sequence[Line], lines: Iterable[Line], *, is_document: bool = False) -> Iterator[Found]:
    """In plain text without numbers, a line that sets no problem is still a row, so that lines and results pair up."""
    style = style_of(sample, is_document=is_document)
    story: Passage | None = None
    seen = set[tuple[str, str]]()
    count, has_problems = 0, any(isinstance(line, str) and cues.is_problem(line) for line in sample)
    for passage in passages(lines, style):
        if not isinstance(passage, Passage):
            yield passage
            continue
        text = _AROUND_A_PROBLEM.sub("", passage.text).strip()
        if not _gives_a_row(passage, text, style, may_be_title=has_problems and not count):
            yield Skipped(quoted(passage.text) if is_document else f"line {passage.line} ({quoted(passage.text)})")
            story = passage if _tells_a_story(text) else None
            continue
        # Questions may share a story that stands above them.
        if story and cues.count_numbers(text) < 2 and not re.search(r"[.。]\s*\S", text):
            text = f"{story.text} {text}"
        else:
            story = None
        count, exercise = count + 1, passage.label and passage.label.name
        # A key may set each problem out again, with its answer.
        if exercise and passage.follows_key and (exercise, text) in seen:
            yield KeyItem(exercise, next(filter(None, passage.answers.values()), ""))
            continue
        if exercise and len(seen) < _REMEMBERED:
            seen.add((exercise, text))
        yield Record(
            exercise or str(count if is_document else passage.line),
            {"text": text, **passage.answers},
            _PROSE,
            exercise=exercise,
        )


def _gives_a_row(passage: Passage, text: str, style: Style, *, may_be_title: bool) -> bool:
    if cues.is_problem(text) or (any(passage.answers.values()) and text):
        return True
    if not text or cues.is_furniture(text) or cues.is_instruction(text):
        return False
    if passage.label:
        return bool(cues.count_numbers(text)) or text.endswith(("?", "？"))
    is_title = (
        may_be_title and len(text) < 60 and not text.endswith(cues.SENTENCE_MARKS) and cues.count_numbers(text) < 2
    )
    return not (style.is_numbered or style.is_document or is_title)


def _tells_a_story(text: str) -> bool:
    is_sentence = text.endswith((".", "。")) and not (cues.is_instruction(text) or cues.is_furniture(text))
    return is_sentence and cues.count_numbers(text) > 1 and "=" not in text
