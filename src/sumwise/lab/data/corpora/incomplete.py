"""Texts without an answer, made by taking a needed fact out of a problem that has one."""

import random
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from sumwise.errors import UnusableRow
from sumwise.expr import Op, Ref, walk
from sumwise.lab.data.equations.examples import Example, to_example
from sumwise.lab.data.rows import Row
from sumwise.text.chinese.measures import CLASSIFIER, MEASURE
from sumwise.text.problem import Quantity

SOURCE = "incomplete"
_VAGUE = ("some", "several", "a few", "many", "a number of", "lots of")
_PLURAL_FOLLOWS = re.compile(r" (?!times\b|is\b|was\b|has\b|less\b|as\b)[a-z]+s\b")
_VAGUE_ZH = ("一些", "若干", "若干", "几", "好几", "许多")
_MEASURE_FOLLOWS = re.compile(MEASURE)
_NOUN_FOLLOWS = re.compile(r"(?![的后时共就需要可能是比和还多])[^\W\d]{2}")
_CLAUSE = re.compile(r".+?(?:[，。．；？！;?!]|[,.](?!\d)|(?<!\d)[,.]|$)", re.DOTALL)
# An ordinal or an estimate cannot be made vague, and "每 100 千克" would still read as a rate.
_NO_PLAIN_COUNT = ("第", "每", "这", "那", "前", "后", "约", "各", "的", "：", ":", "、")
_SENTENCE = re.compile(r"\S.*?[.?!](?:\s+|$)", re.DOTALL)


def incomplete_rows(rows: Sequence[Row]) -> Iterator[Row]:
    """At most one for each row. It keeps the row's story, so that the two stay on one side of a split."""
    chance = random.Random(0)
    for row in rows:
        with suppress(UnusableRow):
            example = to_example(row)
            # A text left with one number is too plainly short of a fact to be worth training on.
            if len(example.problem.quantities) > 2 or chance.random() < 0.3:
                if example.problem.language == "zh":
                    texts = [*_made_vague_zh(example, chance.choice(_VAGUE_ZH)), *_without_a_factor(example, _CLAUSE)]
                else:
                    texts = [*_made_vague(example, chance.choice(_VAGUE)), *_without_a_factor(example, _SENTENCE)]
                if texts:
                    yield Row(f"{SOURCE}:{row.id}", chance.choice(texts), SOURCE, row.story, unanswerable="missing")


def _stated_once(example: Example, nodes: Sequence[object]) -> list[Quantity]:
    """The quantities among `nodes` whose value the text does not give a second time."""
    problem = example.problem
    indexes = sorted({node.index for node in nodes if isinstance(node, Ref)})
    used = [problem.quantities[index] for index in indexes if len(problem.quantities) > 1]
    return [quantity for quantity in used if problem.values.count(quantity.value) == 1]


def _made_vague(example: Example, vague: str) -> Iterator[str]:
    text = example.problem.text
    for quantity in _stated_once(example, list(walk(example.gold))):
        if (
            text[: quantity.start].endswith(" ")
            and quantity.text.isalnum()
            and _PLURAL_FOLLOWS.match(text, quantity.end)
        ):
            yield text[: quantity.start] + vague + text[quantity.end :]


def _made_vague_zh(example: Example, vague: str) -> Iterator[str]:
    text = example.problem.text
    for quantity in _stated_once(example, list(walk(example.gold))):
        before, measure = text[: quantity.start], _MEASURE_FOLLOWS.match(text, quantity.end)
        if not measure or not quantity.text.isdecimal() or quantity.value == 1 or before.endswith(_NO_PLAIN_COUNT):
            continue
        if vague not in ("一些", "许多"):
            # 几 also asks, so it is kept out of the question.
            yield before + (vague if quantity.end <= example.problem.question[0] else "若干") + text[quantity.end :]
        elif _NOUN_FOLLOWS.match(text, measure.end()) and re.fullmatch(CLASSIFIER, measure[0]):
            yield before + vague + text[measure.end() :]  # these two take no measure word
        else:
            yield before + "若干" + text[quantity.end :]


def _without_a_factor(example: Example, parts: re.Pattern[str]) -> Iterator[str]:
    """Only a factor's sentence or clause goes: without a term of a sum, the story would just be another problem."""
    problem = example.problem
    products = [node for node in walk(example.gold) if isinstance(node, Op) and node.operator in ("*", "/")]
    operands = [operand for product in products for operand in (product.left, product.right)]
    for quantity in _stated_once(example, operands):
        if quantity.unit or quantity.value < 1:
            continue  # nor is a discount or a share missed when it is gone
        for sentence in parts.finditer(problem.text, 0, problem.question[0]):
            held = [other for other in problem.quantities if sentence.start() <= other.start < sentence.end()]
            if held == [quantity] and sentence.start():
                yield problem.text[: sentence.start()] + problem.text[sentence.end() :]
