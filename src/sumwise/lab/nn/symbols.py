"""What a decoder can write: operators, then constants, then the problem's quantities."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field

from sumwise.errors import UnusableRow
from sumwise.expr import Const, Expr, Neg, Op, Ref, format_number, walk
from sumwise.settings import Settings

Operator = Literal["+", "-", "*", "/", "^", "floor", "ceil", "remainder", "gcd", "lcm"]
_BASIC: tuple[str, ...] = ("+", "-", "*", "/")
_Constant = Annotated[
    str,
    Field(pattern=r"^-?\d{1,100}(\.\d{1,100}|/[1-9]\d{0,99})?$"),
    BeforeValidator(str),
    AfterValidator(lambda text: format_number(Fraction(text))),
]


class SymbolSettings(Settings):
    # Unset, these are + - * / and whatever else the training equations use.
    operators: Annotated[tuple[Operator, ...], Field(min_length=1)] | None = None
    constants: tuple[_Constant, ...] | None = None
    # A constant must be in this many training equations to be taken up.
    least_count: int = Field(2, ge=1)
    max_length: int = Field(45, ge=1, le=200)
    # 1 decodes greedily.
    beam: int = Field(3, ge=1, le=32)

    def fitted_to(self, equations: Sequence[Expr]) -> Self:
        """With whatever is unset taken from `equations`."""
        used = {node.operator for expr in equations for node in walk(expr) if isinstance(node, Op)}
        operators = self.operators or _BASIC + tuple(sorted(used.difference(_BASIC)))
        fitted = self.model_copy(update={"operators": operators})
        return fitted.with_constants_of(equations) if self.constants is None else fitted

    def with_constants_of(self, equations: Sequence[Expr]) -> Self:
        """New constants go last, so that the others keep their numbers."""
        counts = Counter(value for expr in equations for value in set(_constants(expr)))
        common = (format_number(value) for value in sorted(counts) if counts[value] >= self.least_count)
        return self.model_copy(update={"constants": tuple(dict.fromkeys([*(self.constants or ()), *common]))})


def _constants(expr: Expr) -> Iterator[Fraction]:
    return (node.value for node in _in_prefix_order(expr) if isinstance(node, Const))


def _in_prefix_order(expr: Expr) -> Iterator[Op | Const | Ref]:
    """-x is written 0 - x."""
    node = Op("-", Const(Fraction(0)), expr.operand) if isinstance(expr, Neg) else expr
    yield node
    if isinstance(node, Op):
        yield from _in_prefix_order(node.left)
        yield from _in_prefix_order(node.right)


class Symbols:
    """Numbers the symbols."""

    def __init__(self, settings: SymbolSettings) -> None:
        self.operators: tuple[str, ...] = settings.operators or _BASIC
        self.constants = tuple(map(Fraction, settings.constants or ()))
        self.first_quantity = len(self.operators) + len(self.constants)
        self.max_length = settings.max_length

    def prefix(self, expr: Expr) -> list[int]:
        """Raises `UnusableRow`."""
        symbols = [self._number(node) for node in _in_prefix_order(expr)]
        if len(symbols) > self.max_length:
            raise UnusableRow("the equation is longer than max_length")
        return symbols

    def _number(self, node: Op | Const | Ref) -> int:
        if isinstance(node, Ref):
            return self.first_quantity + node.index
        if isinstance(node, Op) and node.operator in self.operators:
            return self.operators.index(node.operator)
        if isinstance(node, Const) and node.value in self.constants:
            return len(self.operators) + self.constants.index(node.value)
        raise UnusableRow(
            f"the equation uses {'an operator' if isinstance(node, Op) else 'a constant'} the model lacks"
        )

    def leaf(self, symbol: int) -> Const | Ref:
        if symbol >= self.first_quantity:
            return Ref(symbol - self.first_quantity)
        return Const(self.constants[symbol - len(self.operators)])

    def from_prefix(self, symbols: Sequence[int]) -> Expr:
        operands: list[Expr] = []
        for symbol in reversed(symbols):
            if symbol < len(self.operators):
                operands.append(Op(self.operators[symbol], operands.pop(), operands.pop()))
            else:
                operands.append(self.leaf(symbol))
        (expr,) = operands
        return expr
