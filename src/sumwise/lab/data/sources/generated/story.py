"""What every teller works with: amounts that remember their working, and a story being written."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from typing import TypeVar

from sumwise.expr import Const, Expr, Op, apply, count_steps, format_number
from sumwise.lab.data.sources.generated.words import ASIDES, CURRENCIES, NUMBER_WORDS, PEOPLE, SHARE_WORDS, Person

Item = TypeVar("Item")

_INNERMOST_CHOICE = re.compile(r"\[([^][]*)\]")
_SENTENCE_START = re.compile(r"(?:^|(?<=[.?!] ))[a-z]")
_ARTICLE_BEFORE_VOWEL = re.compile(r"\b([Aa]) (?=[aeio]|hour)")
_POINTS_BACK = re.compile(r"\b(?:that|this|it|its|she|he|they|them|their|both|second)\b")
_MAX_STEPS = 6
_MAX_QUESTIONS = 2


class Unfit(Exception):
    """The numbers drawn make no sensible story, so it is given up."""


def require(condition: object) -> None:
    if not condition:
        raise Unfit


@dataclass(frozen=True)
class Amount:
    expr: Expr
    value: Fraction
    # How the story writes it, if it does.
    text: str = ""
    # The numbers in `expr` that the story does not state.
    unwritten: frozenset[Fraction] = frozenset()

    def __str__(self) -> str:
        return self.text

    @property
    def is_whole(self) -> bool:
        return self.value.denominator == 1

    def by(self, operator: str, other: "Amount | int") -> "Amount":
        other = other if isinstance(other, Amount) else known(other)
        value = apply(operator, self.value, other.value)
        if not isinstance(value, Fraction):
            raise Unfit
        return Amount(Op(operator, self.expr, other.expr), value, unwritten=self.unwritten | other.unwritten)

    def __add__(self, other: "Amount | int") -> "Amount":
        return self.by("+", other)

    def __sub__(self, other: "Amount | int") -> "Amount":
        return self.by("-", other)

    def __mul__(self, other: "Amount | int") -> "Amount":
        return self.by("*", other)

    def __truediv__(self, other: "Amount | int") -> "Amount":
        return self.by("/", other)


def known(number: int | Fraction) -> Amount:
    """A number that the solver must know without being told."""
    return Amount(Const(Fraction(number)), Fraction(number), unwritten=frozenset([Fraction(number)]))


def total(amounts: Sequence[Amount]) -> Amount:
    return reduce(Amount.__add__, amounts)


def listed(phrases: Sequence[str]) -> str:
    return phrases[0] if len(phrases) == 1 else f"{', '.join(phrases[:-1])} and {phrases[-1]}"


class Story:
    """In any sentence, `[this|that|]` is a choice, and choices nest."""

    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.people: list[Person] = chance.sample(PEOPLE, 4)
        # Never mistaken for the first person's "she" or "he".
        self.bystander = chance.choice([p for p in PEOPLE if p not in self.people and p.they != self.people[0].they])
        self.sentences: list[str] = []
        self._currency = chance.choice(CURRENCIES)
        self._spells_numbers = chance.random() < 0.15
        self.stated: set[Fraction] = set()
        self._questions: list[tuple[str, str, Amount]] = []

    def pick(self, items: Sequence[Item]) -> Item:
        return self.chance.choice(items)

    def sometimes(self, share: float) -> bool:
        return self.chance.random() < share

    def settle(self, wording: str) -> str:
        """Make the choices now, for words that must be the same each time they are used."""
        while choice := _INNERMOST_CHOICE.search(wording):
            wording = wording[: choice.start()] + self.pick(choice[1].split("|")) + wording[choice.end() :]
        return wording

    def state(self, value: Fraction | int, text: str | None = None) -> Amount:
        """Stated values are distinct, so that an equation's numbers point at one quantity each."""
        value = Fraction(value)
        require(value > 0 and value not in self.stated and (text or 100 % value.denominator == 0))
        self.stated.add(value)
        spelled = NUMBER_WORDS.get(value) if self._spells_numbers else None
        return Amount(Const(value), value, text or spelled or format_number(value))

    def number(self, low: int, high: int, step: Fraction | int = 1) -> Amount:
        """A multiple of `step`, from `low` to `high` steps."""
        draws = (Fraction(self.chance.randint(low, high) * step) for _ in range(8))
        return self.state(next((value for value in draws if value not in self.stated), 0))

    def money(self, amount: Amount) -> Amount:
        digits = str(amount.value) if amount.is_whole else f"{float(amount.value):.2f}"
        return replace(amount, text=self._currency.format(digits))

    def share(self, *, percent: bool | None = None) -> Amount:
        """A fraction or a percentage below one."""
        if self.sometimes(0.45) if percent is None else percent:
            points = self.pick((5, 10, 15, 20, 25, 30, 35, 40, 45, 60, 70, 75, 80))
            return self.state(Fraction(points, 100), self.settle(f"{points}[%|%|%| percent]"))
        value = self.pick(list(SHARE_WORDS))
        return self.state(value, self.pick((str(value), SHARE_WORDS[value])))

    def say(self, sentence: str) -> None:
        self.sentences.append(f"{sentence}.")

    def ask(self, question: str, amount: Amount, *, given: str = "", whole: bool = True) -> None:
        """Offer a question, with a last fact `given` for it alone. It is dropped unless its answer is sensible."""
        if amount.value > 0 and (amount.is_whole or not whole) and count_steps(amount.expr) <= _MAX_STEPS:
            self._questions.append((given, question, amount))

    def problems(self) -> Iterator[tuple[str, Amount]]:
        if self.sometimes(0.2):
            aside = self.pick(ASIDES).format(who=self.bystander.name, number=self.number(6, 45))
            self.sentences.insert(self.chance.randint(0, len(self.sentences)), aside)
        facts = [self.settle(sentence) for sentence in self.sentences]
        offered = [offer for offer in self._questions if not offer[2].unwritten & self.stated]
        for given, question, amount in self.chance.sample(offered, min(len(offered), _MAX_QUESTIONS)):
            yield _tidy(self.settle(self._pose(facts, given, question))), amount

    def _pose(self, facts: list[str], given: str, question: str) -> str:
        question = self.settle(question)
        if question.startswith("what is the ") and self.sometimes(0.4):
            question = f"[find|work out|calculate] {question.removeprefix('what is ')}."
        else:
            question += "?"
        if given:
            return " ".join([*facts, f"[{given}.|if {given},] {question}"])
        goes_first = self.sometimes(0.1) and not _POINTS_BACK.search(question)
        return " ".join([question, *facts] if goes_first else [*facts, question])


def _tidy(text: str) -> str:
    text = _ARTICLE_BEFORE_VOWEL.sub(r"\1n ", re.sub(r" +(?=[ ,.?])", "", text).strip())
    return _SENTENCE_START.sub(lambda letter: letter[0].upper(), text)
