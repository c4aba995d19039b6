"""What a question says of its answer's unit, and what units the quantities have."""

import re
from typing import NamedTuple

from sumwise.text.chinese.characters import fold_marks
from sumwise.text.chinese.measures import CLASSIFIER
from sumwise.text.folding import fold_case
from sumwise.text.problem import Problem
from sumwise.text.units import ONE, PERCENT, TEMPERATURE_SCALES, Dimension, Mention, Unit, named, read_unit, unit_beside


def _dimensions(names: str) -> frozenset[Dimension]:
    return frozenset(named(name).dimension for name in names.split())


_MONEY, _LENGTH, _TIME = _dimensions("$ £ € 元 ₹"), _dimensions("m"), _dimensions("h month")
# The first that a question matches says what it measures.
_MEASURED = [
    (r"\barea\b|面积", _dimensions("ha")),
    (r"\b(?:volume|capacity)\b|[体容]积", _dimensions("l gal")),
    (r"\b(?:speed|how fast)\b|速度", _dimensions("mph")),
    (r"\b(?:temperature|angle)\b|[气水]温|温[度差]", _dimensions("° celsius fahrenheit")),
    (r"\bhow (?:much )?(?:old|young)(?:er)?\b|\bage\b|年龄", _dimensions("year")),
    (r"\bhow (?:much (?:more |less )?time)\b|\bhow long (?:will|would|does|did|do)\b|多[久大]|多[长少]时间", _TIME),
    (r"\bhow (?:much )?long(?:er)?\b", _LENGTH | _TIME),
    (
        r"\b(?:far|farther|further|(?:tall|high|wide?|deep|thick)(?:er)?|length|width|height|distance|perimeter)\b|多[长远高宽深厚]|周长",
        _LENGTH,
    ),
    (r"\b(?:weighs?|weight|heavy|heavier|lighter|mass)\b|多重|[重质]量", _dimensions("kg ton")),
    (r"\b(?:costs?|pay|paid|money|price|change|earn|profit|owe|bill|fare|worth|charged?)\b|钱|[价费]", _MONEY),
]
_ASKS_FOR_A_UNIT = re.compile(
    r"""\bhow\ many\ (?:(?:more|fewer|less|extra|additional|total|whole|full)\ )*|\bnumber\ of\ (?=[a-z])
      | (?:多少|(?<!分之)几|\(\ *\)|_+)\ *""",
    re.VERBOSE,
)
_IN_A_UNIT = re.compile(r"\b(?:in|to|into) (?=[a-z°$£€¢])")
_CLAUSE_END = re.compile(r" ?(?:$|[,.?)]|is\b|does\b|did\b|will\b|and\b)")
_THINGS = re.compile(
    rf"""(?:(?!(?:is|are|was|were|do|does|did|has|have|had|will|would|can|could|must|should|of|in|on|at|to|for|now
               |left|remain|altogether|than)\b)[a-z][a-z'-]*\ ?){{1,3}}|{CLASSIFIER}""",
    re.VERBOSE,
)
_PERCENTAGE = re.compile(
    r"(?:what|which|how many|as an?|the|in|to an?|by what) (?:per ?cent|%)|百分之几|百分之多少|\(\)%|[^概频效速]率"
)
_SHARE = re.compile(
    r"\b(?:what|as an?) (?:fraction|part|decimal)\b|\b(?:probability|chance)\b|几分之几|概率|可能性|几[折成]"
)
_QUOTED = re.compile(r'(?<!\d)"([^"]*)"')
_PER = re.compile(r"\b(?:per|each|every|an?|one|1) |[每一1]")


class Asked(NamedTuple):
    # The unit that the question names. That of "how many pens" is ONE.
    unit: Unit | None = None
    # What the answer may measure, if the question's words tell.
    dimensions: frozenset[Dimension] = frozenset()
    # What it counts: "red cups", or 本.
    things: str = ""
    # Where their last word is also a unit's name, that unit.
    things_unit: Unit | None = None
    # Whether it wants a percentage, a fraction or a chance.
    is_share: bool = False
    # In "How far does she ride each hour?", 18 km and 18 km/h are the same answer.
    per: tuple[Unit, ...] = ()
    # Of each quantity.
    quantity_units: tuple[Unit, ...] = ()


def folded(text: str) -> str:
    """Moves no character's position."""
    return fold_marks(fold_case(text))


def what_is_asked(problem: Problem) -> Asked:
    text = _QUOTED.sub(r" \1 ", folded(problem.text))  # a closing quotation mark is no inch
    question = text[slice(*problem.question)]
    mentions = [unit_beside(text, quantity.start, quantity.end) for quantity in problem.quantities]
    dimensions = next((measured for cue, measured in _MEASURED if re.search(cue, question)), frozenset())
    asking, things = _asked_unit(text, *problem.question)
    plain = {
        mention.units[0].dimension
        for mention in (*mentions, asking)
        if mention and (len(mention.units) == 1 or mention.units[0].name in TEMPERATURE_SCALES)
    }

    def meaning(mention: Mention | None) -> Unit:
        """A name such as "pounds" means what the problem's plainer units, or else its question, suggest."""
        if mention is None:
            return ONE
        fitting = (unit for known in (plain, dimensions) for unit in mention.units if unit.dimension in known)
        return mention.units[0] if mention.units[0].name == "m" else next(fitting, mention.units[0])

    unit = meaning(asking) if asking or things else None
    is_percentage = not (unit and unit.dimension) and not things and bool(_PERCENTAGE.search(question))
    if is_percentage or things.startswith(("percent", "per cent")):
        unit, things = PERCENT, ""
    named_things = read_unit(things, things.rfind(" ") + 1)
    per = (read_unit(question, cue.end()) for cue in _PER.finditer(question))
    return Asked(
        unit,
        dimensions,
        things,
        named_things.units[0] if named_things else None,
        is_share=unit == PERCENT or bool(_SHARE.search(question)),
        per=tuple(map(meaning, filter(None, per))),
        quantity_units=tuple(map(meaning, mentions)),
    )


def _asked_unit(text: str, begin: int, end: int) -> tuple[Mention | None, str]:
    """The unit that the question names, or the things that it counts."""
    if cue := _ASKS_FOR_A_UNIT.search(text, begin, end):
        things = _THINGS.match(text, cue.end(), end)
        # 块 counts pieces here, since 钱 would follow it otherwise.
        if (mention := read_unit(text, cue.end())) and text[cue.end() : mention.end] != "块":
            return mention, ""
        if things:
            return None, things[0].strip()
    # "In metres, how long..." and "Give your answer in metres." stand outside the question's own span.
    for cue in _IN_A_UNIT.finditer(text, text.rfind(".", 0, begin) + 1):
        if (mention := read_unit(text, cue.end())) and _CLAUSE_END.match(text, mention.end):
            return mention, ""
    return None, ""
