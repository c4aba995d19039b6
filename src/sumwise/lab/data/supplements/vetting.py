"""Whether a row from an unreviewed set is a school problem, with a working that gives its answer."""

import re
from fractions import Fraction

from sumwise.errors import UnusableRow
from sumwise.expr import Ref, count_steps, evaluate, walk
from sumwise.lab.data.equations.examples import Example, to_example
from sumwise.lab.data.rows import Row

_MOST_STEPS = 10
_LEFT_OUT = {
    "above grade 6": (
        r"\b(?:equations?|polynomial|slope|quadratic|logarithm|compound(?:ed)?|accelerat\w+|velocity|momentum|joules?"
        r"|newtons?|moles?|molar\w*|ohms?|voltage|friction|torque|deviation|variance|hypotenuse|square root|radians?"
        r"|varies|variation|permutations?|f\(x\))\b|函数|(?<![用列])方程|不等式|有理数|相反数|绝对值|数轴|坐标|余角|补角"
    ),
    "algebra or a bare sum": r"(?<![a-z])[xy](?![a-z-])(?! ?\d)|\^|[\d)] [-+*] \(?\d.*\bexpression|\(\d[\d.]* [-+*/] ",
    "a missing figure or a choice": (
        r"\b(?:diagram|(?:figure|table|graph|shown) (?:below|above)|of the following)\b|(?<!\w)\(?b\) "
        r"|如图|[下右左上]图|图中|[如下]表|表中|下列"
    ),
}
_IS_LEFT_OUT = re.compile("|".join(_LEFT_OUT.values()), re.IGNORECASE)


def school_example(row: Row) -> Example | None:
    """None unless the row asks for one number, and reaches it from its text without going below zero."""
    if row.answer is None or _IS_LEFT_OUT.search(row.text):
        return None
    try:
        example = to_example(row)
    except UnusableRow:
        return None
    problem, gold = example.problem, example.gold
    asks_one_number = not problem.out_of_scope and len(problem.questions) <= 1
    is_working = spare_quantities(example) < len(problem.quantities) and 0 < count_steps(gold) <= _MOST_STEPS
    values = (evaluate(node, problem.values) for node in walk(gold))
    stays_positive = all(isinstance(value, Fraction) and value >= 0 for value in values)
    return example if asks_one_number and is_working and stays_positive else None


def spare_quantities(example: Example) -> int:
    """How many of the text's quantities the working leaves out."""
    return len(example.problem.quantities) - len({node for node in walk(example.gold) if isinstance(node, Ref)})
