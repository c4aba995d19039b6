"""The mistakes that pupils make, as small changes to the right expression."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from sumwise.expr import Expr, Op, Ref, to_infix, walk
from sumwise.expr.tree import WHOLE_DIVISIONS

_DOING = {"+": "adding", "-": "subtracting", "*": "multiplying", "/": "dividing"}
_DOING_WHOLE = {"floor": "rounding down", "ceil": "rounding up", "remainder": "taking the remainder"}
_NAMES = _DOING | _DOING_WHOLE | {"gcd": "taking the common factor", "lcm": "taking the common multiple"}


class Slip(NamedTuple):
    kind: str
    detail: str
    expr: Expr


def slips(right: Expr, numbers: list[str]) -> Iterator[Slip]:
    """Each expression one mistake away from `right`, the commonest kinds first. `numbers` print the quantities."""
    places = list(_places(right, lambda whole: whole))
    operations = [(node, put) for node, put in places if isinstance(node, Op)]
    used = {node for node in walk(right) if isinstance(node, Ref)}
    unused = [Ref(index) for index in range(len(numbers)) if Ref(index) not in used]

    for node, put in operations:
        for kept, lost in ((node.left, node.right), (node.right, node.left)):
            if len(operations) > 1 and (kept is node.left or node.operator in "+*"):
                yield Slip("a step missed", f"{_doing(node.operator)} with {to_infix(lost, numbers)}", put(kept))
    for node, put in operations:
        for operator in _confused_with(node.operator):
            detail = f"{_doing(operator)} instead of {_doing(node.operator)} in {to_infix(node, numbers)}"
            yield Slip("wrong operation", detail, put(Op(operator, node.left, node.right)))
    for node, put in operations:
        if node.operator in ("-", "/"):
            turned = Op(node.operator, node.right, node.left)
            detail = f"{to_infix(turned, numbers)} instead of {to_infix(node, numbers)}"
            yield Slip("operands reversed", detail, put(turned))
    for extra in unused:
        swapped = [put(extra) for node, put in places if isinstance(node, Ref)]
        for expr in (*swapped, *(Op(operator, right, extra) for operator in _DOING)):
            yield Slip("an irrelevant number used", f"{numbers[extra.index]} is not needed", expr)


def _doing(operator: str) -> str:
    return _NAMES.get(operator, "raising to a power")


def _confused_with(operator: str) -> list[str]:
    if operator in ("gcd", "lcm"):
        return ["lcm" if operator == "gcd" else "gcd", "*"]
    others = (*WHOLE_DIVISIONS, "/") if operator in WHOLE_DIVISIONS else _DOING
    return [other for other in others if other != operator]


def _places(node: Expr, put: Callable[[Expr], Expr]) -> Iterator[tuple[Expr, Callable[[Expr], Expr]]]:
    """Each node, from the root down, with a function that gives the whole tree with that node replaced."""
    yield node, put
    if isinstance(node, Op):
        yield from _places(node.left, lambda new: put(Op(node.operator, new, node.right)))
        yield from _places(node.right, lambda new: put(Op(node.operator, node.left, new)))
