"""A spreadsheet's number as its format shows it. No digit is given up, since a rounded answer is another answer."""

import datetime
import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Any

from sumwise.worksheets.reading.records import Formatted

# Quoted and escaped text, a currency, padding, a colour or condition, or one character.
_TOKEN = re.compile(
    r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|([_*].|\[(?![hms]+\])[^\]]*\])|(general|am/pm|.)', re.IGNORECASE
)
# Chinese Excel's built-in formats by number, which a file does not spell out.
CHINESE_FORMATS = dict.fromkeys([*range(27, 32), 36, *range(50, 59)], "yyyy-mm-dd")
CHINESE_FORMATS |= dict.fromkeys([32, 33, 34, 35, 55, 56], "h:mm")
_EXCEL_EPOCH = datetime.datetime(1899, 12, 30)
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)
_NOT_A_DATE = "a spreadsheet may have made it from a fraction; format the cell as text and type it again"


def error_cell(shown: str) -> Formatted:
    return Formatted(shown, shown, doubt=f"the cell shows the error {shown}")


def as_shown(value: float, number_format: str, epoch: datetime.datetime = _EXCEL_EPOCH) -> Any:
    """A plain number if the format adds nothing to it."""
    if not abs(value) < 1e300:
        return error_cell("#NUM!")
    # A spreadsheet keeps 15 digits; those after them are left over from binary arithmetic.
    exact = Decimal(f"{value:.15g}")
    plain = int(exact) if exact == exact.to_integral_value() and abs(exact) < 10**15 else float(exact)
    if number_format in ("General", "@", ""):
        return plain
    before, code, after = _parts(number_format[:255])
    if re.search("[ydhms]", code.replace("general", "")):
        return _date_or_time(plain, code, number_format, epoch)
    if "%" in code:
        exact, after = exact * 100, f"%{after}"
    digits, shown = _fraction(exact, code) if "/" in code else _decimal(exact, code, is_money=bool(before))
    sign = "-" * (exact < 0)
    text, rounded = (f"{sign}{before}{number}{after}".strip() for number in (digits, shown))
    return Formatted(text, plain, number_format, rounded if rounded != text else None)


def _parts(number_format: str) -> tuple[str, str, str]:
    """The text before the number, the number's code, and the text after it, for a positive number."""
    before = code = after = ""
    for token in _TOKEN.finditer(number_format):
        literal, mark = token[1] or token[2] or token[3] or "", (token[5] or "").lower()
        if mark == ";":
            break
        if mark and (mark in "0#?.,%/:ydhmse+[]" or len(mark) > 1 or (mark.isdigit() and code)):
            code, after = code + mark, ""
        elif code:
            after += literal or token[5] or ""
        else:
            before += literal or token[5] or ""
    return before.strip(), code, after


def _decimal(exact: Decimal, code: str, *, is_money: bool) -> tuple[str, str]:
    """With every digit, and as rounded. Added zeros would claim a precision that was never typed, except in money."""
    digits = f"{abs(exact).normalize():f}"
    if "e" in code:  # General, or an exponent
        return digits, digits
    places = len(re.findall("[0#?]", code.partition(".")[2]))
    shown = abs(exact).quantize(Decimal(1).scaleb(-places), context=_ROUNDING)
    if shown != abs(exact):
        return digits, f"{shown:f}"
    return (f"{shown:f}",) * 2 if is_money else (digits, digits)


def _fraction(exact: Decimal, code: str) -> tuple[str, str]:
    above, _, below = code.partition("/")
    value, below = Fraction(abs(exact)), below.strip("%")
    if below.isdecimal() and int(below):
        shown = Fraction(round(value * int(below)), int(below))
    else:
        shown = value.limit_denominator(10 ** min(max(len(below), 1), 9) - 1)

    def written(fraction: Fraction) -> str:
        whole, part = divmod(fraction, 1)
        return f"{whole} {part}" if whole and part and above.startswith(("#?", "0?", "##")) else str(fraction)

    closest = value.limit_denominator(1000)
    is_exact = math.isclose(closest, value, rel_tol=1e-13) and (closest == shown or len(str(exact)) > 12)
    return written(closest) if is_exact else f"{abs(exact).normalize():f}", written(shown)


def _date_or_time(days: float, code: str, number_format: str, epoch: datetime.datetime) -> Formatted:
    if not re.search("[yd]", code) and re.search("[hs]", code) and 0 <= days < 1000:
        minutes, seconds = divmod(round(days * 86_400), 60)
        hours, minutes = divmod(minutes, 60)
        noon = (" am" if hours % 24 < 12 else " pm") * ("am/pm" in code)
        text = f"{(hours - 1) % 12 + 1 if noon else hours}:{minutes:02}{f':{seconds:02}' * bool(seconds)}{noon}"
        return Formatted(text if "h" in code else f"{hours * 60 + minutes}:{seconds:02}", days, number_format)
    try:
        text = str(epoch + datetime.timedelta(seconds=round(days * 86_400))).removesuffix(" 00:00:00")
    except OverflowError:
        return Formatted(str(days), days, doubt=f"the cell holds {days} as a date, which no calendar has")
    return date_cell(text, days + (epoch - _EXCEL_EPOCH).days, number_format)  # old Macs count from 1904


def date_cell(text: str, value: Any, number_format: str = "General") -> Formatted:
    return Formatted(text, value, number_format, doubt=f"the answer {text} is a date: {_NOT_A_DATE}")
