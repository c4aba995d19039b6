"""A run of lines that belong together, with the answers written in or under it."""

import re
from dataclasses import dataclass, field

from sumwise.text.problem import MAX_CHARACTERS
from sumwise.worksheets.reading import cues
from sumwise.worksheets.reading.labels import Label
from sumwise.worksheets.reading.names import role_of

_ANSWER_LINE = re.compile(
    r"[-*\s]*+(?:([^\d:=：_?？]{1,25}?)[*\s]*+(?:[:=：]|(?=__|\.{4}))|(ans)\.)[*\s]*(.*)", re.IGNORECASE
)
_COLUMNS = {"answer": "answer", "perhaps": "answer", "given": "pupil's answer", "key": "correct answer"}
_AFTER_THE_QUESTION = re.compile(
    r"""(?<=[?？.。])\s*[(\[（]?(?:answer|ans|答案|答)\s*[:=：]\s*(.*?)[\]]?$
      | (?<=[?？])\s*((?:[$£€]\ ?)?(?:[_＿]{2,}|\.{4,}|…{2,})[^?？]{0,40}
          | (?<=\s)[$£€]?\d[\d.,/]*%?(?:\ ?[^\W\d]{1,12})?)$
      | (?<=[?？])\s*[(（]\s*([A-H]?)\s*[)）]$""",
    re.VERBOSE | re.IGNORECASE,
)
RULE = re.compile(r"[\W_]+")
OPTION = re.compile(r"[(（]?[A-Ha-h][.)）、．:]")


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
        tail = _AFTER_THE_QUESTION.search(line) if len(line) <= MAX_CHARACTERS and not self.has_parts else None
        if tail and cues.count_numbers(tail[2] or "") < 2:
            line, self.answers["answer"] = line[: tail.start()], written(tail[tail.lastindex or 0], tail[0])
        is_unspaced = not self.text or (not self.text[-1].isascii() and cues.HAN.search(self.text[-2:] + line[:1]))
        self.text += line if (is_unspaced and not OPTION.match(line)) or not self.text else f" {line}"
        self.last_line, self.asks = line, self.asks or (cues.asks(line) and not cues.is_instruction(line))

    @property
    def is_open(self) -> bool:
        """Whether it stops in the middle of a sentence."""
        return not self.last_line.endswith((*cues.SENTENCE_MARKS, "_", "]", "="))


def written(answer: str, whole: str = "") -> str:
    """Nothing, for a blank that was left empty, even if a unit or a sentence stands around it."""
    is_filled = re.search(r"\d ?[_.]{2}|[_.]{2} ?\d|^[\W_]*[A-H][\W_]*$", answer)
    if len(cues.BLANK.findall(answer)) == 1 and not is_filled:
        return ""
    answer = " ".join(cues.BLANK.sub(" ", answer).replace("_", " ").split()).strip("*")
    if re.match(r"\s*[(（]", whole):
        answer = re.sub(r"[)）]$", "", answer)
    return "" if RULE.fullmatch(answer) and answer != "?" else answer.removesuffix(".")


def answer_on(line: str) -> tuple[str, str] | None:
    """Whose answer the line gives, as a column's name, and the answer."""
    found = _ANSWER_LINE.fullmatch(line[:MAX_CHARACTERS])
    if not found or (cues.is_problem(found[3]) and len(found[3]) > 40):
        return None
    name = found[1] or found[2]
    role = "answer" if name == "A" and not re.search(r"\bB:", line) else role_of(name)
    is_other = role not in _COLUMNS or name.lower() in ("teacher", "given", "老师", "教师")
    return None if is_other else (_COLUMNS[role or ""], written(found[3]))
