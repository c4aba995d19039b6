"""Signs that a text wants something other than one exact number. Takes case-folded text."""

import re

_OPENING = r"(?:^|[,;:] )"
_NOT_A_NUMBER = {
    "a name or a choice": re.compile(
        rf"{_OPENING}(?:(?:in|on|at|for) )?(?:who|whose|whom|which(?! (?:number|fraction|percent|is the total)))\b"
    ),
    "a clock time or a date": re.compile(
        rf"\bwhat (?:time|day|date|month)\b(?! period| span)|{_OPENING}when (?:will|did|does|do|is|was|should|must)\b"
    ),
    "a yes or a no": re.compile(rf"{_OPENING}(?:is|are|was|were|does|do|did|will|would|can|could|has|have) (?!you\b)"),
    "an explanation": re.compile(rf"{_OPENING}(?:why|explain)\b"),
}
_WANTS_AN_AMOUNT = re.compile(r"\bhow \w+|\bwhat (?!time|day|date|month)|\b(?:find|calculate|work out)\b")
_ROUNDING = re.compile(
    r"(?:round|answer|correct|[,(])[^.?]{0,40}\bto the nearest\b"
    r"|\bnearest (?:whole|ten|hundred|thousand|cent|penny|dollar|\d)"
    r"|\bdecimal places?\b|\bsignificant (?:figure|digit)"
)
# Common in any English problem, and not words of its neighbouring languages.
_ENGLISH = re.compile(
    r"\b(?:the|and|how|what|whats|with|each|from|many|much|there|find|she|they|it|are|by|plus|minus|times|if|calculate)\b"
)
_WORD = re.compile(r"[^\W\d_]{2,}")
_TELLING_WORDS = 8


def out_of_scope(text: str, question: tuple[int, int]) -> str | None:
    """Why no guess at this text should count as solved, in words for the user."""
    if len(_WORD.findall(text)) >= _TELLING_WORDS and not _ENGLISH.search(text):
        return "The text does not seem to be English or Chinese, the only languages that can be read."
    asked = text[question[0] : question[1]]
    if not _WANTS_AN_AMOUNT.search(asked):
        for wanted, cue in _NOT_A_NUMBER.items():
            if cue.search(asked):
                return f"The question asks for {wanted}, but only amounts can be worked out. Ask how many or how much."
    if _ROUNDING.search(text):
        return "The problem asks for rounding, and this guess is not rounded. Round it as asked."
    return None
