"""Numbers written in words. Each reader takes case-folded text and the position to read at."""

import re
from fractions import Fraction

from text_to_num import text2num

from sumwise.text.english.digits import Reading, read_number
from sumwise.text.problem import Kind

_DIGIT_WORDS = "zero|one|two|three|four|five|six|seven|eight|nine"
_CARDINAL = (
    rf"(?:{_DIGIT_WORDS}|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|billion)\b"
)
_NEXT_CARDINAL = re.compile(
    rf"(?:\s+|\ ?-\ ?|(?:(?<=hundred)|(?:(?<=thousand)|(?<=illion)),?)\s+(?:and\s+)?){_CARDINAL}"
)
_ARTICLE_OF_SCALE = re.compile(r"a (?=hundred|thousand|[mb]illion)")
_FIRST_CARDINAL = re.compile(_CARDINAL)
_SCALE_WORD = re.compile(r"[\s-]+(?:hundred|thousand|[mb]illion)\b")
_SPOKEN_DECIMALS = re.compile(rf" ?point((?: (?:{_DIGIT_WORDS})\b){{1,20}})")
_NOUN_POINT = re.compile(r"\b(?:at|one|this|that|some|the|a) $")

_ORDINALS = (
    "third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth "
    "sixteenth seventeenth eighteenth nineteenth twentieth"
)
_DENOMINATORS = {word: n for n, word in enumerate(_ORDINALS.split(), start=3)} | {
    "half": 2,
    "halve": 2,
    "quarter": 4,
    "hundredth": 100,
    "thousandth": 1000,
}
_DENOMINATOR = re.compile(rf"(?P<joint>\s+|\ ?-\ ?)(?P<word>{'|'.join(_DENOMINATORS)})(?P<plural>s?)\b")
ARTICLE = re.compile(r"an?\b")
_UNIT = r"(?:cup|mile|inch|pound|hour|day|lit(?:re|er)|met(?:re|er)|kilo|kg|km|teaspoon)"
_OF = re.compile(rf"\s+(?:of|as|full|off)\b|[ -]{_UNIT}")
_NOT_A_SHARE = re.compile(r"[ -]+(?:grade|time\b|dollar|place|floor|brother|sister)")
# "A third" names one of a series if the text counts that way, or if a singular noun follows it.
_SERIES = re.compile(r"\b(?:first|second|another)\b")
_SINGULAR_NOUN = re.compile(
    r" (?:friend|person|child|boy|girl|man|woman|student|box|bag|day|week|number|one|group|team|class|side|piece)\b"
)
_SHARE_GOES_ON = re.compile(r"\s*(?:$|[.,;?!])| (?:the|an?|more|less|fewer|are|were|to|and|on|for|in|that)\b")
_COINS = re.compile(r"\b(?:dimes?|nickels?|penn(?:y|ies)|coins?|(?<!per )cents?|(?:many|some|in|his|her) quarters)\b")
_BARE_SHARE = re.compile(rf"half\b|quarter(?= of\b|[ -]{_UNIT})")
_NAMES_A_PART = re.compile(r"\b(?:first|second|third|fourth|last|other|latter)[ -]$")
_POINTS_AT_A_PART = re.compile(r"\b(?:each|per|this|that|every) $")
_WHOLE_FOLLOWS = re.compile(rf" (?:of|the|an?|his|her|their|as)\b|[ -]{_UNIT}")

_MULTIPLIER = re.compile(r"(twice|thrice|halved?)\b|(doubl|tripl|trebl|quadrupl)(?:e[sd]?|ing)\b")
_MULTIPLES = {"twice": 2, "doubl": 2, "thrice": 3, "tripl": 3, "trebl": 3, "quadrupl": 4}
_NOT_A_MULTIPLE = re.compile(r"[ -]+(?:deck|bed|room|door|sided|check|jump|scoop|cheese|chocolate|match)")

_BEFORE_PRONOUN_ONE = re.compile(
    r"\b(?:each|every|any|no|which|this|the|another|other|next|last|first|second|third|same|one by"
    r"|new|old|(?:a|the) (?:red|blue|green|yellow|black|white)"
    r"|(?:bigg?|small|larg|long|short|tall|heav[yi]|light|cheap|old|young)(?:e|er|est)?)\s+$"
)
_AFTER_PRONOUN_ONE = re.compile(r"\s+(?:another|by one)\b|'s\b")
_STORY_OPENING = re.compile(r"one (?:\w+ )?(?:day|morning|afternoon|evening|night|weekend|[a-z]{3,6}day)\b")
_SENTENCE_START = re.compile(r"(?:^|[.!?])\s*$")
_LANDMARK_ZERO = re.compile(r"\b(?:below|above) $")


def read_cardinal(text: str, at: int) -> Reading | None:
    """The longest run of number words that makes one number: "two five-dollar bills" starts with 2."""
    if text.startswith("point ", at) and (bare := _SPOKEN_DECIMALS.match(text, at)):
        return _with_decimals(Fraction(0), bare) if not _NOUN_POINT.search(text[max(0, at - 6) : at]) else None
    article = _ARTICLE_OF_SCALE.match(text, at)
    at = article.end() if article else at
    first = _FIRST_CARDINAL.match(text, at)
    if not first:
        return None
    ends = [first.end()]
    while len(ends) < 30 and (following := _NEXT_CARDINAL.match(text, ends[-1])):
        ends.append(following.end())
    for end in reversed(ends):
        if end != ends[0] and _runs_into_the_next(text, at, end):
            continue
        try:
            value = Fraction(text2num(" ".join(re.findall("[a-z]+", text[at:end])), "en"))
        except ValueError:
            continue
        decimals = _SPOKEN_DECIMALS.match(text, end)
        return _with_decimals(value, decimals) if decimals else Reading(value, end)
    return None


def _with_decimals(whole: Fraction, decimals: re.Match[str]) -> Reading:
    digits = "".join(str(text2num(word, "en")) for word in decimals[1].split())
    return Reading(whole + Fraction(f"0.{digits}"), decimals.end())


def _runs_into_the_next(text: str, at: int, end: int) -> bool:
    """Whether the last words belong to what follows: "twenty five-dollar bills", "one hundred and two hundred"."""
    words = text[at:end]
    if re.search(r"hundred(?:(?!thousand|illion).)*hundred", words):  # which text2num would multiply
        return True
    if re.search(r"(?<!ty)(?:^| )[a-z]+ (?:hundred|thousand)$", words) and re.match(r"-[a-z]+ [a-z]+s\b", text[end:]):
        return not _NEXT_CARDINAL.match(text, end)  # "three hundred-dollar bills"
    return bool(_SCALE_WORD.match(text, end) or (text.startswith("-", end) and re.search(r"ty [a-z]+$", words)))


def is_no_quantity(text: str, at: int, end: int) -> bool:
    """Whether a number word is a pronoun or an idiom here: "each one", "one day", "below zero"."""
    word, before = text[at:end], text[max(0, at - 24) : at]
    if word == "zero":
        return bool(_LANDMARK_ZERO.search(before))
    if word != "one" or text.startswith("-", end):
        return False
    return bool(
        _BEFORE_PRONOUN_ONE.search(before)
        or _AFTER_PRONOUN_ONE.match(text, end)
        or (_STORY_OPENING.match(text, at) and _SENTENCE_START.search(before))
    )


def read_worded_fraction(text: str, at: int, *, after_whole: bool = False) -> Reading | None:
    """Such as "two-thirds", "a quarter", "3 fifths of" and "half". `after_whole` is for "two and ..."."""
    if bare := _BARE_SHARE.match(text, at):
        before, end = text[max(0, at - 12) : at], bare.end()
        is_a_thing = _NAMES_A_PART.search(before) or (
            _POINTS_AT_A_PART.search(before) and not _WHOLE_FOLLOWS.match(text, end)
        )
        if after_whole or is_a_thing or _NOT_A_SHARE.match(text, end):
            return None
        return Reading(Fraction(1, _DENOMINATORS[bare[0]]), end, Kind.FRACTION)
    article = ARTICLE.match(text, at)
    count = Reading(Fraction(1), article.end()) if article else read_cardinal(text, at) or read_number(text, at)
    part = _DENOMINATOR.match(text, count.end) if count else None
    if not count or not part:
        return None
    if not ((after_whole and not part["plural"]) or _is_share(text, at, count.value, part)):
        return None
    return Reading(count.value / _DENOMINATORS[part["word"]], part.end(), Kind.FRACTION)


def _is_share(text: str, at: int, count: Fraction, part: re.Match[str]) -> bool:
    """Whether "two quarters" or "a third" is a fraction here, rather than things counted or put in order."""
    end, denominator = part.end(), _DENOMINATORS[part["word"]]
    if _NOT_A_SHARE.match(text, end):
        return False
    if "-" in part["joint"]:
        return count < 20 or bool(part["plural"])  # not "twenty-third"
    if count >= denominator or bool(part["plural"]) != (count != 1):
        return False  # "two halves of 45 minutes", "two fifth prizes"
    if _OF.match(text, end):
        return True
    if text[at].isdigit() or (part["word"] == "quarter" and _COINS.search(text)):
        return False
    if ARTICLE.match(text, at) and part["word"] not in ("half", "quarter"):
        in_series = _SERIES.search(text, 0, at) or _SINGULAR_NOUN.match(text, end)
        return not in_series or bool(_SHARE_GOES_ON.match(text, end))
    return True


def read_multiplier(text: str, at: int) -> Reading | None:
    match = _MULTIPLIER.match(text, at)
    if not match or _NOT_A_MULTIPLE.match(text, match.end()):
        return None
    if match[0].startswith("halve"):
        return Reading(Fraction(1, 2), match.end(), Kind.FRACTION, "times")
    return Reading(Fraction(_MULTIPLES[match[1] or match[2]]), match.end(), unit="times")
