"""Where a problem starts and where it asks its question. All functions take compact text."""

import re

from sumwise.text.chinese.numerals import NUMERALS
from sumwise.text.problem import Span

_EXERCISE_NUMBER = re.compile(
    rf"""(?:第(?:\d{{1,3}}|[{NUMERALS}]{{1,3}})题[.:、,，]|(?:例题?|练习|习题|问题|题目?)\d{{1,3}}[.:、](?!\d)
       | \(\d{{1,3}}\)(?![班/*+×÷-]) | \d{{1,3}}(?:\)|[.、](?!\d))
       | [一二三四五六七八九十]、(?![{NUMERALS}]) | [①-⑳])""",
    re.VERBOSE,
)
_SENTENCE = re.compile(r"(?:[^。?!.]|(?<=\d)\.(?=\d))+[。?!.]*")
_CLAUSE = re.compile(r"(?:[^,，;]|(?<=\d),(?=\d{3}))+")
_HOW_MANY = re.compile(r"多少|什么数|(?<![十好茶这那前])几(?!何|乎)|多[长远高重宽深厚久大](?!\d)|\(\)|_|=(?=[。?.]|$)")
# 几 also means "a few", so it counts as a further question only near the end of its clause.
_FEW = re.compile(r"几(?!分之).{5,}|几.{1,3}后|的几.")
_BLANK_FOR_THE_ANSWER = re.compile(r"答:|列式|算式:|(?:多少|\(\)|_+)[。.]?$")
_COMMAND = re.compile(r"(?<![要需请追供])求|计算(?![机器])|^问")
_NOTE = re.compile(r"(?<=[。?.])\(.*\)[。.]?$|(?<=[?])答:.*|\([^()]*[^\W\da-z][^()]*\)[。.]?$")


def skip_exercise_number(text: str) -> int:
    label = _EXERCISE_NUMBER.match(text)
    return label.end() if label and label.end() < len(text) else 0


def find_question(text: str, start: int) -> tuple[Span, tuple[Span, ...]]:
    """The last question's span, from its clause to the end of its sentence, and that of every question."""
    note = _NOTE.search(text, start + 1)
    # A note after the question, such as (得数保留整数), is not part of it.
    stop = note.start() if note and not _asks_only_in(note, text) else len(text)
    sentences = [match for match in _SENTENCE.finditer(text, start, stop) if match[0].strip("\"'()")]
    clauses = [(clause, sentence) for sentence in sentences for clause in _CLAUSE.finditer(text, *sentence.span())]
    if not clauses:
        return (start, len(text)), ()
    asking = [(clause, sentence) for clause, sentence in clauses if _HOW_MANY.search(clause[0])]
    marked = [(clause, sentence) for clause, sentence in clauses if "?" in clause[0]]
    commands = [(clause, sentence) for clause, sentence in clauses if _COMMAND.search(clause[0])]
    sure = [pair for pair in asking if "?" in pair[1][0] or pair[1] is sentences[-1] or "多少" in pair[0][0]]
    clause, sentence = (sure or marked or commands or asking or clauses)[-1]
    question = clause.start(), sentence.end()
    asked = tuple(clause.span() for clause, _ in sure if _is_question(clause[0]))
    return question, asked if len(asked) > 1 else (question,) if marked or commands or asking else ()


def _asks_only_in(note: re.Match[str], text: str) -> bool:
    asked_before = _HOW_MANY.search(text, 0, note.start()) or "?" in text[: note.start()]
    return bool(_HOW_MANY.search(note[0])) and (not asked_before or "?" in note[0])


def _is_question(clause: str) -> bool:
    if _BLANK_FOR_THE_ANSWER.match(clause):
        return False
    return "?" in clause or "多少" in clause or bool(_HOW_MANY.search(_FEW.sub("", clause)))
