"""The limits on a problem, and the choice of reader."""

from collections.abc import Collection

from sumwise.errors import Refusal
from sumwise.text import chinese, english
from sumwise.text.language import LANGUAGES, detect_language
from sumwise.text.problem import MAX_CHARACTERS, MAX_QUANTITIES, Problem

# Raised whenever a text may yield another `Problem` than before. A model folder records the one it was trained with.
READING_VERSION = 1
_READERS = {"en": english.read, "zh": chinese.read}


def language_of(text: str, preferred: Collection[str] = tuple(LANGUAGES)) -> str:
    """`preferred` is for a bare sum. Raises `Refusal` for text that is empty, too long or in an unknown script."""
    if len(text) > MAX_CHARACTERS:
        raise Refusal(f"The text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,} for a problem.")
    if not any(char.isprintable() for char in "".join(text.split())):
        raise Refusal("The text is empty. Type a word problem.")
    return detect_language(text, preferred)


def read_problem(text: str, preferred: Collection[str] = tuple(LANGUAGES)) -> Problem:
    """Raises `Refusal` for text that is empty, past a limit, in an unknown script or without numbers."""
    return read_in(language_of(text, preferred), text)


def read_in(language: str, text: str) -> Problem:
    """For a text that `language_of` has accepted."""
    problem = _READERS[language](text)
    if not problem.quantities:
        aside = " Clock times, dates and ordinals do not count." if any(map(str.isdecimal, text)) else ""
        raise Refusal(f"No numbers were found in the text, so there is nothing to calculate with.{aside}")
    if len(problem.quantities) > MAX_QUANTITIES:
        raise Refusal(
            f"The text has {len(problem.quantities)} quantities; the limit is {MAX_QUANTITIES} for a problem."
        )
    return problem
