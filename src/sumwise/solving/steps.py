"""Writing a guess out as a person would work it."""

from fractions import Fraction
from typing import NamedTuple

from sumwise.expr import Expr, Neg, Op, Ref, Value, evaluate, format_number, to_infix, walk
from sumwise.expr.canonical import Form, Part, chain, to_expr
from sumwise.expr.normalising import first_mention
from sumwise.solving.solution import Step
from sumwise.text import Kind, Problem


class Working(NamedTuple):
    expression: str
    value: Value
    steps: tuple[Step, ...]


def work_out(form: Form, problem: Problem) -> Working:
    return write_out(arranged(form, problem), problem)


def arranged(form: Form, problem: Problem) -> Expr:
    values = problem.values
    return to_expr(form, lambda operator, parts: _arrange(operator, parts, values))


def printed_quantities(problem: Problem) -> list[str]:
    return [str(one.value) if one.kind is Kind.FRACTION else format_number(one.value) for one in problem.quantities]


def write_out(expr: Expr, problem: Problem) -> Working:
    values, numbers = problem.values, printed_quantities(problem)
    used = (problem.quantities[node.index] for node in walk(expr) if isinstance(node, Ref))
    in_fractions = any(quantity.kind is Kind.FRACTION for quantity in used)

    def as_number(operand: Expr) -> Expr:
        if not isinstance(operand, Op | Neg):
            return operand
        result = evaluate(operand, values)
        assert isinstance(result, Fraction)
        numbers.append(str(result) if in_fractions else format_number(result))
        return Ref(len(numbers) - 1)

    value = evaluate(expr, values)
    operations = [node for node in walk(expr) if isinstance(node, Op | Neg)] if isinstance(value, Fraction) else []
    steps = []
    for node in operations:
        step: Expr
        if isinstance(node, Op):
            step = Op(node.operator, as_number(node.left), as_number(node.right))
        else:
            step = Neg(as_number(node.operand))
        steps.append(Step(to_infix(step, numbers), str(evaluate(node, values))))
    return Working(to_infix(expr, numbers), value, tuple(steps))


def _arrange(operator: str, parts: list[Part], values: list[Fraction]) -> list[Part]:
    """The story's order, unless that subtracts below zero or leaves whole numbers on the way."""
    in_story_order = sorted(parts, key=lambda part: first_mention(part[0]))
    running = [evaluate(chain(operator, in_story_order[:size]), values) for size in range(1, len(parts))]
    if not in_story_order[0][1] and all(
        isinstance(value, Fraction) and (value >= 0 if operator == "+" else value.denominator == 1) for value in running
    ):
        return in_story_order
    return sorted(in_story_order, key=lambda part: part[1])
