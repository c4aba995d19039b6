"""The limits on a problem, and the choice of reader."""

import unicodedata

from sumwise.errors import Refusal
from sumwise.text import english
from sumwise.text.problem import MAX_CHARACTERS, MAX_QUANTITIES, Problem


def read_problem(text: str) -> Problem:
    """Raises `Refusal` for text that is empty, past a limit, not in Latin script or without numbers."""
    if len(text) > MAX_CHARACTERS:
        raise Refusal(f"The text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,} for a problem.")
    if not text.strip():
        raise Refusal("The text is empty. Type a word problem.")
    latin = [letter.isascii() or "LATIN" in unicodedata.name(letter, "") for letter in text if letter.isalpha()]
    if sum(latin) < len(latin) / 2:
        raise Refusal("The text is not in English, the only language that can be read.")
    problem = english.read(text)
    if not problem.quantities:
        aside = " Clock times, dates and ordinals do not count." if any(map(str.isdecimal, text)) else ""
        raise Refusal(f"No numbers were found in the text, so there is nothing to calculate with.{aside}")
    if len(problem.quantities) > MAX_QUANTITIES:
        raise Refusal(
            f"The text has {len(problem.quantities)} quantities; the limit is {MAX_QUANTITIES} for a problem."
        )
    return problem
