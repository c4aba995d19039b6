"""The limits on a problem, and the choice of reader."""

from sumwise.errors import Refusal
from sumwise.text import chinese, english
from sumwise.text.language import detect_language
from sumwise.text.problem import MAX_CHARACTERS, MAX_QUANTITIES, Problem

_READERS = {"en": english.read, "zh": chinese.read}


def read_problem(text: str, default_language: str = "en") -> Problem:
    """Raises `Refusal` for text that is empty, past a limit, in an unknown script or without numbers."""
    if len(text) > MAX_CHARACTERS:
        raise Refusal(f"The text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,} for a problem.")
    if not text.strip():
        raise Refusal("The text is empty. Type a word problem.")
    problem = _READERS[detect_language(text, default_language)](text)
    if not problem.quantities:
        aside = " Clock times, dates and ordinals do not count." if any(map(str.isdecimal, text)) else ""
        raise Refusal(f"No numbers were found in the text, so there is nothing to calculate with.{aside}")
    if len(problem.quantities) > MAX_QUANTITIES:
        raise Refusal(
            f"The text has {len(problem.quantities)} quantities; the limit is {MAX_QUANTITIES} for a problem."
        )
    return problem
