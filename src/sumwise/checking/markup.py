"""An answer without its dress: LaTeX, Markdown, invisible marks, and the many ways to write a recurring decimal."""

import re
import unicodedata
from fractions import Fraction

from sumwise.text.asking import folded

_REWRITES = [
    (r"\A\$\$?([^$]*(?:\\\$[^$]*)*)(?<!\\)\$\$?\.?\Z|\A\\[(\[](.*)\\[)\]]\.?\Z", r"\1\2"),
    (r"\$([^$]*\\[^$]*|-?[\d.,/]+)\$(?!\d)", r"\1"),
    (r"\{,\}", ","),
    (r"\^\{(-?\d+)\}", r"^\1"),
    (r"\^\{?\\circ\}?", "°"),
    (r"\\(?:text|textbf|mathrm|mathbf)\{([^{}]*)\}", r" \1"),
    (r"\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}", r"\1"),
    (r"\\([%$])", r"\1"),
    (r"\\[,;! ]", " "),
    (r"\\times|\\cdot", "×"),
    (r"\\div", "÷"),
    (r"\\approx", "≈"),
    (r"(?<![\w*])(\*{1,3})(?=\S)([^*]+)\1(?![\w*])|_+|✓|✔|√\Z", r"\2"),
    (r"[—―﹘➖⁃]", "-"),
    (r"([$£€¥₹])-", r"-\1"),
    (r"\s*\n\s*", "; "),
    (r"\s+", " "),
]
_UNIT_GLYPH = re.compile("[㎀-㏟ℓ]")
_OVER = "\u0307\u0305\u0304"
_ELLIPSIS = r" ?(?:\.{2,}|…+|。{2,})(?![.…。 ]*\d)"
_RECURS = r" ?(?:\(?(?:recurring|repeating|循环)\)?|rec\b\.?|r\Z)"
_MARKED = re.compile(rf"(\d+)\.(\d*?)(?:(\d[{_OVER}](?:\d*\d[{_OVER}])*)|\((\d+)\)|\\(?:overline|bar) ?\{{(\d+)\}})")
_LATEX_DOT = re.compile(r"\\dot ?\{(\d)\}")
_TRAILING_OFF = re.compile(rf"(\d+)\.(\d+)(?:({_ELLIPSIS})|{_RECURS})")
_REPEATING = re.compile(r"(\d*?)(\d+?)\2+")


def plain_answer(written: str) -> str:
    """Case-folded, with a recurring decimal as the fraction that it equals."""
    text = "".join(char for char in written if unicodedata.category(char) != "Cf" and char != "`")
    text = folded(_UNIT_GLYPH.sub(lambda glyph: unicodedata.normalize("NFKC", glyph[0]), text)).strip()
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    text = _MARKED.sub(_marked_fraction, _LATEX_DOT.sub("\\1\u0307", text))
    return _TRAILING_OFF.sub(_trailing_fraction, text).strip()


def _marked_fraction(decimal: re.Match[str]) -> str:
    period = re.sub(r"\D", "", decimal[3] or decimal[4] or decimal[5])
    return _fraction(decimal[1], decimal[2], period)


def _trailing_fraction(decimal: re.Match[str]) -> str:
    whole, places, ellipsis = decimal.groups()
    if repeating := _REPEATING.fullmatch(places):
        return _fraction(whole, *repeating.groups())
    if len(places) == 1 and not ellipsis:
        return _fraction(whole, "", places)
    # "3.14159..." is as good as its digits. Which digits recur in "0.16 recurring" cannot be told.
    return f"{whole}.{places}" if ellipsis and len(places) > 1 else decimal[0]


def _fraction(whole: str, fixed: str, period: str) -> str:
    value = (int(whole + fixed) + Fraction(int(period), 10 ** len(period) - 1)) / 10 ** len(fixed)
    return f"\\frac{{{value.numerator}}}{{{value.denominator}}}"
