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
_FIRST_CARDINAL = re.compile(rf"(?:a (?=hundred|thousand|[mb]illion))?({_CARDINAL})")
_SCALE_WORD = re.compile(r"[\s-]+(?:hundred|thousand|[mb]illion)\b")
_SPOKEN_DECIMALS = re.compile(rf" point((?: (?:{_DIGIT_WORDS})\b){{1,20}})")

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
_ARTICLE = re.compile(r"an?\b")
_OF = re.compile(r"\s+(?:of|as|full)\b")
# What follows "a third" when it is a share, and not the third friend or a third time.
_AFTER_A_SHARE = re.compile(
    r"\s*(?:$|[.,;?!])|[ -]+(?:of|as|the|an?|more|less|fewer|off|full|are|is|were|was|to|and|on|for|in|that"
    r"|cups?|miles?|inch(?:es)?|pounds?|hours?|lit(?:re|er)s?|met(?:re|er)s?|kilo\w*|kg|km|teaspoons?)\b"
)
_NOT_A_SHARE = re.compile(r"[ -]+(?:grade|time\b|dollar|place|floor|brother|sister)")
_COINS = re.compile(r"\b(?:dimes?|nickels?|penn(?:y|ies)|coins?|(?<!per )cents?|dollars?|money)\b|\$")
_BARE_SHARE = re.compile(r"half\b|quarter(?= of\b|[ -](?:cup|mile|inch|pound|hour))")
_NAMES_A_PART = re.compile(r"\b(?:first|second|third|fourth|last|other|latter|each|per|this|that|every)[ -]$")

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
            value = Fraction(text2num(" ".join(re.findall("[a-z]+", text[first.start(1) : end])), "en"))
        except ValueError:
            continue
        if decimals := _SPOKEN_DECIMALS.match(text, end):
            digits = "".join(str(text2num(word, "en")) for word in decimals[1].split())
            return Reading(value + Fraction(f"0.{digits}"), decimals.end())
        return Reading(value, end)
    return None


def _runs_into_the_next(text: str, at: int, end: int) -> bool:
    """Whether the last words belong to what follows: "twenty five-dollar bills", "one hundred and two hundred"."""
    words = text[at:end]
    if re.search(r"hundred(?:(?!thousand|illion).)*hundred", words):  # which text2num would multiply
        return True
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


def read_worded_fraction(text: str, at: int) -> Reading | None:
    """Such as "two-thirds", "a quarter", "3 fifths of" and "half"."""
    if bare := _BARE_SHARE.match(text, at):
        if _NAMES_A_PART.search(text[max(0, at - 12) : at]) or _NOT_A_SHARE.match(text, bare.end()):
            return None
        return Reading(Fraction(1, _DENOMINATORS[bare[0]]), bare.end(), Kind.FRACTION)
    article = _ARTICLE.match(text, at)
    count = Reading(Fraction(1), article.end()) if article else read_cardinal(text, at) or read_number(text, at)
    part = _DENOMINATOR.match(text, count.end) if count else None
    if not count or not part or _NOT_A_SHARE.match(text, part.end()):
        return None
    denominator = _DENOMINATORS[part["word"]]
    hyphenated, before_of = "-" in part["joint"], bool(_OF.match(text, part.end()))
    if hyphenated and count.value >= 20 and not part["plural"]:
        return None  # "twenty-third"
    if not (hyphenated or before_of):
        if bool(part["plural"]) != (count.value != 1) or text[at].isdigit() or count.value >= denominator:
            return None  # things being counted: "two half marathons", "12 quarters"
        if part["word"] == "quarter":
            if _COINS.search(text) and not re.match(r"[ -](?:cup|mile|inch|pound|hour|off)", text[part.end() :]):
                return None
        elif article and denominator > 2 and not _AFTER_A_SHARE.match(text, part.end()):
            return None
    return Reading(count.value / denominator, part.end(), Kind.FRACTION)


def read_multiplier(text: str, at: int) -> Reading | None:
    match = _MULTIPLIER.match(text, at)
    if not match or _NOT_A_MULTIPLE.match(text, match.end()):
        return None
    if match[0].startswith("halve"):
        return Reading(Fraction(1, 2), match.end(), Kind.FRACTION, "times")
    return Reading(Fraction(_MULTIPLES[match[1] or match[2]]), match.end(), unit="times")
