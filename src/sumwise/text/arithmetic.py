"""A text that is only arithmetic, in signs or in words. It is parsed, and no model sees it."""

import re
from fractions import Fraction
from typing import NamedTuple

from sumwise.errors import Refusal
from sumwise.expr import Const, Expr, ExpressionError, Op, evaluate, parse_infix
from sumwise.expr.parsing import ExpressionTooLarge
from sumwise.text.asking import folded
from sumwise.text.chinese import quantities as chinese
from sumwise.text.chinese import sentences as chinese_sentences
from sumwise.text.english import quantities as english
from sumwise.text.english import sentences as english_sentences
from sumwise.text.english.digits import SUPERSCRIPTS, Reading, read_number
from sumwise.text.problem import Kind, Problem, Quantity

MAX_NUMBERS = 100

_OPENING = re.compile(
    r"""[\s"]*(?:please\ )?
        (?:(?:what(?:\ is|'?s|\ does)|how\ much\ is|calculate|evaluate|compute|work\ out|find|solve|simplify)\b
           (?:\ the\ (?:value|result|answer)\ (?:of|to)\b)?
         | 请?(?:(?:脱式|竖式|简便|列式)?计算|口算|算一算|求))?[\s:,.。]*?(?=\.\d|[^\s:,.。])""",
    re.VERBOSE,
)
_CLOSING = re.compile(
    r"""(?:=|\bequals?(?:\ to)?|\bis|,?(?:的?(?:结果|值|得数)|[和差积商](?<=,.))?(?:是|等于|得|为)|的值)?\ ?
        (?:what|how\ much|多少|几|\(\ *\)|_+|□)?[$?.。"\s]*\Z""",
    re.VERBOSE,
)
# Unless it begins a list, as in 3、4与5的和.
_CHINESE_LABEL = re.compile(r"\d{1,3}、(?![^、和与]*[、和与])")
_DATE = re.compile(r"\d{1,2}/\d{1,2}/\d{4}|\d{4}-\d\d-\d\d")
# Each sign of the parser's, with the ways to write it. The capitals are rewritten below.
_SIGNS = {
    "": r"[\s$£€]|the\b|\\(?:left|right|[,;()\[\] ])",
    "^": r"\^|\*\*|(?:raised )?to the power(?: of)?\b",
    "+": r"\+|plus\b|add\b|加上?",
    "-": r"[-—]|minus\b|take away\b|subtract\b|negative\b|减去?|负",
    "*": r"[*×✕✖·⋅]|x(?![a-z])|times\b|multiplied by\b|\\(?:times|cdot)|乘[以上]?",
    "/": r"[/÷]|divided by\b|over\b|\\div|除以",
    "(": r"[(\[{]",
    ")": r"[)\]}]",
    "^2": r"squared\b|的平方(?!根)",
    "^3": r"cubed\b|的立方(?!根)",
    "^(1/2)": "的(?:算术)?平方根",
    "^(1/3)": "的立方根",
    "pi": r"π|pi\b|\\pi",
    "C": r"∛|cube root of\b|\\sqrt\[3\]",
    "R": r"√|square root of\b|sqrt|\\sqrt|根号",
    "F": r"\\[dt]?frac",
    "S": r"(?:sum|total) of\b|的和",
    "P": r"product of\b|的乘?积",
    "D": r"difference (?:between|of)\b|的差",
    "Q": r"quotient of\b|的商",
    "M": r"multiply\b",
    "V": r"divide\b",
    "O": r"of\b|的",
    "&": r"(?:, )?and\b|,|[和与、]",
    "T": r"to\b",
    "B": r"by\b",
    "W": r"from\b",
    "L": r"(?:less|fewer) than\b|subtracted from\b",
    "G": r"(?:more|greater) than\b|added to\b",
    "I": "除",
    "N": "倍",
    "E": "次[方幂]",
}
_SIGN = re.compile("|".join(f"({pattern})" for pattern in _SIGNS.values()))
_RAISED = re.compile(f"⁻?[{SUPERSCRIPTS}]+")
_LOWERED = str.maketrans(f"⁻{SUPERSCRIPTS}", "-0123456789")
# A number, or a group that `_infix` has set aside as @0, @1...
_TERM = r"(?:n\d+|pi|@\d+)"
_POWER = rf"{_TERM}(?:\^(?:-?{_TERM}|\d+))?"
# These bind tighter than any sign around them.
_BINDINGS = [
    (rf"F({_TERM})({_TERM})", r"\1/\2"),
    (rf"R({_TERM})", r"\1^(1/2)"),
    (rf"C(-?{_TERM})", r"(\1)^(1/3)"),
    (rf"({_TERM})O({_TERM})E", r"\1^\2"),
    (rf"({_POWER})O({_POWER})N?", r"\1*\2"),
]
_IMPLIED_TIMES = re.compile(r"(?<=[\di])(?=@|pi)")
# Each must be the whole text, since words do not show where such a phrase ends.
_A = rf"(-?{_POWER})"
_PHRASES = [
    (rf"\+{_A}[T&]{_A}", r"\1+\2"),
    (rf"-{_A}W{_A}", r"\2-\1"),
    (rf"M{_A}[B&]{_A}", r"\1*\2"),
    (rf"V{_A}B{_A}", r"\1/\2"),
    (rf"Q{_A}&{_A}", r"\1/\2"),
    (rf"{_A}&{_A}Q", r"\1/\2"),
    (rf"{_A}L{_A}", r"\2-\1"),
    (rf"{_A}G{_A}", r"\2+\1"),
    (rf"{_A}I{_A}", r"\2/\1"),
]
_LIST = re.compile(rf"([SPD+]?)({_A}(?:&{_A})+)([SPD]?)")


class Arithmetic(NamedTuple):
    problem: Problem
    expr: Expr


def read_arithmetic(text: str, language: str) -> Arithmetic | None:
    """None if the text is anything more, or less. Raises `Refusal` past a limit, and for a fraction over zero."""
    view = "".join(char if char.isprintable() else " " for char in folded(text))
    start = _after_label(view, language)
    opening = _OPENING.match(view, start)
    if opening is None or _DATE.search(view):
        return None
    scanned = _scan(text, view, opening.end(), language)
    if scanned is None:
        return None
    signs, quantities = scanned
    if len(quantities) > MAX_NUMBERS:
        raise Refusal(f"The sum has {len(quantities)} numbers; the limit is {MAX_NUMBERS}.")
    infix, doubt = _infix(signs, quantities)
    try:
        expr = parse_infix(infix)
    except ExpressionTooLarge as error:
        raise Refusal(f"The sum is past a limit: {error}.") from None
    except ExpressionError:
        return None
    if isinstance(expr, Op) and "D" in signs and _is_negative(expr, quantities):
        expr = Op("-", expr.right, expr.left)
    if not quantities or isinstance(expr, Const) or (signs == "n0" and quantities[0].kind is not Kind.FRACTION):
        return None
    question = start, len(text)
    return Arithmetic(Problem(text, language, tuple(quantities), start, question, (question,), doubt), expr)


def _is_negative(expr: Expr, quantities: list[Quantity]) -> bool:
    value = evaluate(expr, [quantity.value for quantity in quantities])
    return isinstance(value, Fraction) and value < 0


def _after_label(view: str, language: str) -> int:
    """In English a label is followed by a space, which tells "(2) (3 + 4)" from "(2)(3 + 4)"."""
    if label := _CHINESE_LABEL.match(view):
        return label.end()
    if language == "zh":
        return chinese_sentences.skip_exercise_number(view)
    start = english_sentences.skip_exercise_number(view)
    return start if view[:start].endswith(" ") and not view[:start].endswith("- ") else 0


def _scan(text: str, view: str, at: int, language: str) -> tuple[str, list[Quantity]] | None:
    """The parser's signs, with n0, n1... for the numbers. None at the first word that is no arithmetic."""
    signs, quantities = "", list[Quantity]()
    while not _CLOSING.match(view, at):
        if number := _read_number(view, at, language, after=signs[-1:]):
            signs += f"n{len(quantities)}" + "*" * (number.unit == "times")
            quantities.append(Quantity(text[at : number.end], number.value, at, number.end, number.kind, number.unit))
            at = number.end
        elif raised := _RAISED.match(view, at):
            signs, at = f"{signs}^{raised[0].translate(_LOWERED)}", raised.end()
        elif sign := _SIGN.match(view, at):
            signs, at = signs + list(_SIGNS)[(sign.lastindex or 1) - 1], sign.end()
        else:
            return None
    return signs, quantities


def _read_number(view: str, at: int, language: str, after: str) -> Reading | None:
    """In a sum, 3/4 is one number only where that changes nothing but how tightly it binds."""
    number = english.read_amount(view, at)
    if language == "zh" and (own := chinese.read_amount(view, at)) and (not number or own.end > number.end):
        return own
    if number is None or not view[at].isdecimal():
        return number
    written = view[at : number.end]
    is_operand = (
        after in ("^", "R", "C") or view[at - 1 : at] == "/" or re.match(r" ?[\^²³]|\*\*|/", view[number.end :])
    )
    is_lone = not after and _CLOSING.match(view, number.end) and re.fullmatch(r"\d+/\d+", written)
    if re.search(r" /|/ |\d-\d| and ", written) or ("/" in written and (is_operand or is_lone)):
        return read_number(view, at)
    return number


def _infix(signs: str, quantities: list[Quantity]) -> tuple[str, str | None]:
    """The signs as the parser takes them, and why they could be read in two ways."""
    groups: list[str] = []
    doubt = None

    def hide(group: str) -> str:
        groups.append(group)
        return f"@{len(groups) - 1}"

    def bound(flat: str) -> str:
        nonlocal doubt
        for pattern, rewritten in _BINDINGS:
            count = 1
            while count:
                flat, count = re.subn(pattern, lambda found: hide(found.expand(rewritten)), flat, count=1)  # noqa: B023
        if re.search(rf"/{_TERM}(?:@|pi)", flat):
            doubt = "A division is followed by a product without a sign, which can be read in two ways. Add brackets."
        return _IMPLIED_TIMES.sub("*", flat)

    while inner := re.search(r"\(([^()]*)\)", signs):
        signs = signs[: inner.start()] + hide(bound(inner[1])) + signs[inner.end() :]
    signs = _from_phrase(bound(signs))
    for number in reversed(range(len(groups))):
        signs = re.sub(rf"@{number}(?!\d)", f"({groups[number]})", signs)
    added = re.search(r"[-+]n(\d+)\Z", signs)
    if added and quantities[int(added[1])].kind is Kind.PERCENT and quantities[0].kind is not Kind.PERCENT:
        doubt = 'A percentage is added or taken away, but not of what. Write it out, as in "50 + 10% of 50".'
    return signs, doubt


def _from_phrase(signs: str) -> str:
    listed = _LIST.fullmatch(signs)
    if listed and len(name := listed[1] + listed[5]) == 1 and (name != "D" or listed[2].count("&") == 1):
        return listed[2].replace("&", {"P": "*", "D": "-"}.get(name, "+"))
    for pattern, rewritten in _PHRASES:
        if phrase := re.fullmatch(pattern, signs):
            return phrase.expand(rewritten)
    return signs
