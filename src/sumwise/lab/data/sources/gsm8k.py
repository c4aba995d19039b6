"""GSM8K: one equation from each solution's steps, and its sub-questions as further problems."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations
from pathlib import Path

from sumwise.errors import Refusal, needing_train_extra
from sumwise.expr import Const, Expr, Op, Ref, apply, map_leaves
from sumwise.lab.data.rows import Row
from sumwise.lab.data.sources.formats import read_records
from sumwise.lab.data.sources.labels import parse_answer, try_equation, value_of
from sumwise.text import Problem, read_problem

_STEP = re.compile(r"<<([^<>=]+)=[^<>]*>>")
# Numbers that a solution may take from common knowledge: days in a week, legs on a cow.
_WELL_KNOWN = {1, 2, 3, 4, 5, 7, 10, 12, 24, 30, 52, 60, 100, 365, 1000}


def problems(path: Path, source: str) -> Iterator[Row]:
    for index, record in enumerate(read_records(path)):
        working, _, answer = record["answer"].rpartition("####")
        text = record["question"]
        yield Row(f"{source}:{index}", text, source, f"gsm8k:{index}", parse_answer(answer), equation(text, working))


def equation(text: str, working: str) -> Expr | None:
    steps = _Steps(_readable(text))
    equations = [steps.inline(step) for step in _STEP.findall(working)]
    return equations[-1] if equations else None


def sub_questions(path: Path, source: str) -> Iterator[Row]:
    """The story with the question of each step but the last, which the problem itself already asks."""
    with needing_train_extra(f"Reading {source}"):
        from pyarrow import parquet
    for index, record in enumerate(parquet.read_table(path).to_pylist()):
        problem = _readable(record["question"])
        if problem is None:
            continue
        begin, end = problem.question
        if any(begin <= quantity.start < end for quantity in problem.quantities):
            continue  # replacing this question would remove a fact
        steps = _Steps(problem)
        for number, line in enumerate(record["answer"].splitlines()[:-2]):
            question, _, working = line.partition("**")
            equations = [steps.inline(step) for step in _STEP.findall(working)]
            if len(equations) == 1 and isinstance(equations[0], Op) and question.strip().endswith("?"):
                text = problem.text[:begin] + question.strip() + problem.text[end:]
                yield Row(
                    f"{source}:{index}/{number}", text, source, f"gsm8k:{index}", value_of(equations[0]), equations[0]
                )


def _readable(text: str) -> Problem | None:
    try:
        return read_problem(text)
    except Refusal:
        return None


class _Steps:
    """Puts the expression of each earlier step in place of its result."""

    def __init__(self, problem: Problem | None) -> None:
        self._stated = problem.values if problem else []
        self._unused_stated = list(self._stated)
        self._unused_steps: dict[Fraction, list[Expr]] = {}
        self._steps: dict[Fraction, Expr] = {}

    def inline(self, step: str) -> Expr | None:
        parsed = try_equation(step)
        expr = map_leaves(parsed, self._resolve) if parsed else None
        value = value_of(expr)
        if isinstance(expr, Op) and value is not None:
            self._unused_steps.setdefault(value, []).append(expr)
            self._steps[value] = expr
        return expr

    def _resolve(self, leaf: Ref | Const) -> Expr:
        if isinstance(leaf, Ref):
            return leaf
        if self._unused_steps.get(leaf.value):
            return self._unused_steps[leaf.value].pop()
        if leaf.value in self._unused_stated:
            self._unused_stated.remove(leaf.value)
            return leaf
        return self._steps.get(leaf.value) or self._unwritten_step(leaf.value) or leaf

    def _unwritten_step(self, value: Fraction) -> Expr | None:
        """The one operation that gives a number which the solution worked out in its prose."""
        shares = [stated for stated in self._stated if stated.denominator > 1]
        parts = {part for share in shares for part in (share.numerator, share.denominator, 100 * share)}
        if value < 1 or value in {*_WELL_KNOWN, *self._stated, *parts}:
            return None
        known = [*((stated, Const(stated)) for stated in self._stated), *self._steps.items()]
        ways = {
            (operator, left, right): Op(operator, left_expr, right_expr)
            for (left, left_expr), (right, right_expr) in permutations(known, 2)
            for operator in ("+-*/" if left >= right else "/")
            if apply(operator, left, right) == value and {left, right} & {*self._unused_stated}
        }
        if len(ways) != 1:
            return None
        (((_, *operands), step),) = ways.items()
        for operand in {*operands} & {*self._unused_stated}:
            self._unused_stated.remove(operand)
        self._steps[value] = step
        return step
