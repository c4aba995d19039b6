"""Where a problem starts and where it asks its question. All functions take case-folded text."""

import re
from itertools import product

from sumwise.text.problem import Span

_EXERCISE_NUMBER = re.compile(
    r"""\s*(?:
        (?:question|problem|exercise|example|task|ex\.?|no\.?|q\.?|\#)\ ?\#?\d{1,3}(?:\.\d{1,2})?[a-z]?\b
            (?:\s*[.:)-]+(?!\d))?
      | (?:\(\d{1,3}[a-z]?\)|\[\d{1,3}\]|\d{1,3}[a-z]?(?:\.?\)|[.:](?![\d.]))|\d{1,2}\.\d{1,2}[.)](?=\s))
            (?!\s*[-+*/×÷=]\s|\s*$)
      | \d{1,3}\ ?-\ (?=(?:[ai]|[a-z]{2,})\ )
      | \(?[a-h]\)
      | (?:question|problem|exercise)\ [a-z]+\ ?[.:)]
    )\s*""",
    re.VERBOSE,
)
_ABBREVIATIONS = ("mr", "mrs", "ms", "dr", "st", "mt", "rs", "no", "sq", "a.m", "p.m")
_NOT_ABBREVIATED = "".join(rf"(?<!\b{re.escape(word)})(?<!\b{re.escape(word)} )" for word in _ABBREVIATIONS)
_SENTENCE_END = re.compile(rf"[?!][?!.]*|{_NOT_ABBREVIATED}\.+(?!\d)")
_ASKING = re.compile(
    r"""\bhow\b | \bwhat(?:s)?\b
      | (?:^|(?<=[,;:\n])|\b(?:please|then|now|and)\ )\s*
        (?:find|calculate|compute|determine|evaluate|solve|work\ out|figure\ out|convert|express|tell\ me
          |add|subtract|multiply|divide|share|increase|decrease|give\ (?:the|its|their|me)|write|rewrite|simplify|which
          |(?:change|take)(?=\ \d)|(?:state|count)\ the)\b
      | \b(?:find|calculate|compute|determine|work\ out)\ (?:the|out|his|her|its|their)\b""",
    re.VERBOSE,
)
_DIRECT_QUESTION = re.compile(r"\bhow (?:many|much|long|far|old)\b")
_BARE_SUM = re.compile(r"[\d\s.,()%x×÷*/+=-]+")


def skip_exercise_number(text: str) -> int:
    label = _EXERCISE_NUMBER.match(text)
    return label.end() if label and label.end() < len(text) else 0


def find_question(text: str, start: int) -> tuple[Span, tuple[Span, ...]]:
    """The last question's span, and that of every question."""
    sentences = _sentences(text, start)
    marked = [span for span in sentences if "?" in text[span[0] : span[1]]]
    for candidates, cue in product((marked, sentences), (_DIRECT_QUESTION, _ASKING)):
        for begin, end in reversed(candidates):
            if asking := cue.search(text[begin:end]):
                question = _trimmed(text, begin + asking.start(), end)
                asked = tuple(span for span in marked if _ASKING.search(text[slice(*span)]))
                return question, asked if len(asked) > 1 else (question,)
    if marked:
        return marked[-1], (marked[-1],)
    return sentences[-1], (sentences[-1],) if _BARE_SUM.fullmatch(text, start) else ()


def _sentences(text: str, start: int) -> list[Span]:
    ends = [match.end() for match in _SENTENCE_END.finditer(text, start)]
    spans = [_trimmed(text, begin, end) for begin, end in zip([start, *ends], [*ends, len(text)], strict=True)]
    worded = [(begin, end) for begin, end in spans if any(map(str.isalnum, text[begin:end]))]
    return worded or [(start, len(text))]


def _trimmed(text: str, begin: int, end: int) -> Span:
    piece = text[begin:end]
    return end - len(piece.lstrip()), begin + len(piece.rstrip())
