"""Units of measure: exact conversion, and their names in English and Chinese. Readers take case-folded text.

This is not Pint, which has no money and no Chinese names, and gives each name one meaning where a pupil's "pounds",
"m" or 分 has several. We would still write the table, and loading Pint's registry would slow every first answer.
"""

import re
import tomllib
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

# Each base that a unit measures, with its power: (("length", 1), ("time", -1)).
Dimension = tuple[tuple[str, int], ...]

_TABLES = tomllib.loads(files(__package__).joinpath("units.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Unit:
    dimension: Dimension = ()
    size: Fraction = Fraction(1)
    name: str = field(default="", compare=False)
    # The km of km/h.
    above: "Unit | None" = field(default=None, compare=False)

    def __mul__(self, other: "Unit") -> "Unit":
        powers = Counter(dict(self.dimension))
        powers.update(dict(other.dimension))
        dimension = tuple(sorted(pair for pair in powers.items() if pair[1]))
        name = f"{self.name}²" if self == other and self.name else "·".join(filter(None, (self.name, other.name)))
        return Unit(dimension, self.size * other.size, name)

    def __pow__(self, power: int) -> "Unit":
        dimension = tuple((base, own * power) for base, own in self.dimension)
        return Unit(dimension, self.size**power, self.name + {2: "²", 3: "³"}.get(power, f"^{power}"))

    def __truediv__(self, other: "Unit") -> "Unit":
        quotient = self * other**-1
        return Unit(quotient.dimension, quotient.size, "/".join(filter(None, (self.name, other.name))), self)

    def scaled(self, factor: Fraction) -> "Unit":
        """The unit that is `factor` times as large, under its own name if it has one."""
        unit = Unit(self.dimension, self.size * factor, f"{factor} {self.name}", self.above)
        return next((known for known in _known() if known == unit), unit)

    @property
    def families(self) -> set[str]:
        """What it measures, loosely: metres, litres and gallons are all of "size"."""
        return {_TABLES[base].get("family", base) for base, _ in self.dimension}


# That of a count, or of a bare number.
ONE = Unit()
TEMPERATURE_SCALES = ("°c", "°f")
PERCENT = Unit(size=Fraction(1, 100), name="%")


class Mention(NamedTuple):
    # What the name may mean, the likeliest first.
    units: tuple[Unit, ...]
    end: int


def _by_name() -> dict[str, tuple[Unit, ...]]:
    named = defaultdict(list)
    for base, table in _TABLES.items():
        dimension = tuple(sorted(table.get("of", {base: 1}).items()))
        for size, listed in table["units"]:
            names = listed.split(", ")
            for name in names:
                named[name].append(Unit(dimension, Fraction(size), names[0]))
    return {name: tuple(units) for name, units in named.items()}


_NAMED = _by_name()
_ANY_NAME = "|".join(map(re.escape, sorted(_NAMED, key=len, reverse=True)))
_NAME = re.compile(
    rf"""(?!in\ [a-z]|'[a-z]|分[给成别为到配之]|角[形板]|时[候间速]|周[长末]|年[级龄]|月份
           |块[^\d\W钱零一二三四五六七八九两])
         ({_ANY_NAME})(?:(?<=[a-z]{{2}})s)?(?:(?<![a-z])|(?![a-z]))""",
    re.VERBOSE,
)
_POWER_BEFORE = re.compile(r"(?:(square |sq\.? ?|平方)|cubic |cu\.? |立方)")
_POWER_AFTER = re.compile(r"(?:(²|\^?2| squared)|³|\^?3| cubed)(?![\d.]*\d)")
_PER = re.compile(r" ?/ ?| (?:per|an?|each|every) |每")
SIGN_BEFORE = re.compile(r"([$£€¥₹]|\b(?:rs\.?|usd|gbp|eur|rmb)) ?$")
_JOINT = re.compile(r" (?:of )?an? |[ -]")
_USUAL_RATES = (3, 7, 10, 12, 16, 24, 60, 100, 1000, 3600, 10_000)


def named(name: str) -> Unit:
    return _NAMED[name][0]


@cache
def _known() -> frozenset[Unit]:
    plain = {unit for units in _NAMED.values() for unit in units if unit.dimension}
    lengths = [unit for unit in plain if unit.dimension == named("m").dimension]
    return frozenset(plain | {length**power for length in lengths for power in (2, 3)})


def is_usual(unit: Unit) -> bool:
    """Whether an answer might be in it: a named unit, a square, a cube or a rate."""
    return unit in _known() or sorted(power for _, power in unit.dimension) == [-1, 1]


@lru_cache(maxsize=1000)
def neighbours(unit: Unit) -> frozenset[Unit]:
    """The units that someone might use in its place, such as cm and km for m."""
    alike = (one for one in _known() if one.dimension == unit.dimension)
    return frozenset(one for one in alike if max(one.size / unit.size, unit.size / one.size) in _USUAL_RATES)


def read_unit(text: str, at: int) -> Mention | None:
    """The unit that starts here, such as "cm", "square feet", "km per hour" or 万元."""
    mention = _read_power(text, at)
    if mention and text[at] in "万亿" and (scaled := _read_power(text, mention.end)):
        units = (Unit(unit.dimension, unit.size * mention.units[0].size, text[at] + unit.name) for unit in scaled.units)
        mention = Mention(tuple(units), scaled.end)
    return read_rate(text, mention) if mention else None


def read_rate(text: str, mention: Mention) -> Mention:
    """With any "per hour" that follows it."""
    per = _PER.match(text, mention.end)
    below = _read_power(text, per.end()) if per else None
    if below is None:
        return mention
    return Mention(tuple(unit / other for unit in mention.units for other in below.units), below.end)


def unit_beside(text: str, start: int, end: int) -> Mention | None:
    """That of the number from `start` to `end`: a currency sign before it, or a name after it."""
    if sign := SIGN_BEFORE.search(text, max(0, start - 5), start):
        return read_rate(text, Mention(_NAMED[sign[1]], end))
    joint = _JOINT.match(text, end)
    return read_unit(text, joint.end() if joint else end)


def _read_power(text: str, at: int) -> Mention | None:
    before = _POWER_BEFORE.match(text, at)
    name = _NAME.match(text, before.end() if before else at)
    if name is None:
        return None
    units = _NAMED[name[1]]
    power = before or _POWER_AFTER.match(text, name.end())
    if power and units[0].dimension == (("length", 1),):
        return Mention((units[0] ** (2 if power[1] else 3),), max(name.end(), power.end()))
    return None if before else Mention(units, name.end())
