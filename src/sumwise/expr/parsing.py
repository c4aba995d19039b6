"""Text to expression. `n0`, `n1`... are a problem's quantities, and `neg` is prefix and postfix negation."""

import re
from fractions import Fraction

from sumwise.errors import SumwiseError
from sumwise.expr.tree import COMMON_PARTS, FUNCTIONS, PI, Const, Expr, Neg, Op, Ref

# These keep every recursion over a parsed tree far from Python's limit.
_MAX_TOKENS = 300
_MAX_NESTING = 50

_DIGITS = r"\d{1,300}(?!\d)"
_NUMBER = rf"(?:{_DIGITS}(?:\.{_DIGITS})?|\.{_DIGITS})(?![.\d])"
_LEAF = re.compile(rf"n\d{{1,3}}(?!\d)|pi|{_NUMBER}")
_SIGNED_RATIO = re.compile(rf"-?(?:{_DIGITS}/[1-9]\d{{0,299}}|{_NUMBER})")
_INFIX_TOKEN = re.compile("|".join([*FUNCTIONS, _LEAF.pattern, r"\S"]))
_SPELLINGS = str.maketrans(
    {"×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "[": "(", "]": ")", "π": "pi", "²": "^2", "³": "^3"}
)
_OPERATORS = frozenset([*"+-*/^", *FUNCTIONS])


class ExpressionError(SumwiseError):
    """The text is not an expression."""


class ExpressionTooLarge(ExpressionError):
    """It is past a limit."""


def parse_infix(text: str) -> Expr:
    tokens = _INFIX_TOKEN.findall(text.translate(_SPELLINGS).replace("**", "^"))
    parser = _InfixParser(_bounded(tokens))
    expr = parser.sum()
    if parser.tokens:
        raise ExpressionError(f"unexpected {parser.tokens[-1]!r} in the expression")
    return expr


def parse_postfix(text: str) -> Expr:
    return _reduce(text.split(), top_is_left=False)


def parse_prefix(text: str) -> Expr:
    return _reduce(text.split()[::-1], top_is_left=True)


def _bounded(tokens: list[str]) -> list[str]:
    if len(tokens) > _MAX_TOKENS:
        raise ExpressionTooLarge(f"the expression has more than {_MAX_TOKENS} symbols")
    return tokens


def _leaf(token: str) -> Expr:
    if _SIGNED_RATIO.fullmatch(token):
        return Const(Fraction(token))
    if not _LEAF.fullmatch(token):
        raise ExpressionError(f"unexpected {token[:20]!r} in the expression")
    return Const(PI) if token == "pi" else Ref(int(token[1:]))


def _reduce(tokens: list[str], *, top_is_left: bool) -> Expr:
    stack: list[Expr] = []
    for token in _bounded(tokens):
        operands = 2 if token in _OPERATORS else 1 if token == "neg" else 0
        if len(stack) < operands:
            raise ExpressionError(f"{token!r} lacks an operand")
        if operands == 2:
            top, below = stack.pop(), stack.pop()
            stack.append(Op(token, top, below) if top_is_left else Op(token, below, top))
        else:
            stack.append(Neg(stack.pop()) if operands else _leaf(token))
    if len(stack) != 1:
        raise ExpressionError("the expression lacks an operator" if stack else "the expression is empty")
    return stack[0]


class _InfixParser:
    """Recursive descent, one method for each level of precedence."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens[::-1]
        self.nesting = 0

    def take(self, *symbols: str) -> str | None:
        return self.tokens.pop() if self.tokens and self.tokens[-1] in symbols else None

    def sum(self) -> Expr:
        expr = self.product()
        while operator := self.take("+", "-"):
            expr = Op(operator, expr, self.product())
        return expr

    def product(self) -> Expr:
        expr = self.signed()
        while operator := self.take("*", "/"):
            expr = Op(operator, expr, self.signed())
        return expr

    def signed(self) -> Expr:
        if self.take("-"):
            operand = self.signed()
            return Const(-operand.value) if isinstance(operand, Const) else Neg(operand)
        base = self.atom()
        if self.take("%"):
            base = Const(base.value / 100) if isinstance(base, Const) else Op("/", base, Const(Fraction(100)))
        return Op("^", base, self.signed()) if self.take("^") else base

    def atom(self) -> Expr:
        if not self.tokens:
            raise ExpressionError("the expression ends too soon")
        function = self.take(*FUNCTIONS)
        if not self.take("("):
            if function:
                raise ExpressionError(f"{function} needs brackets")
            return _leaf(self.tokens.pop())
        self.nesting += 1
        if self.nesting > _MAX_NESTING:
            raise ExpressionTooLarge(f"the expression has brackets more than {_MAX_NESTING} deep")
        expr = self.call(function) if function else self.sum()
        if not self.take(")"):
            raise ExpressionError("a bracket is not closed")
        self.nesting -= 1
        return expr

    def call(self, function: str) -> Expr:
        expr = self.sum()
        if function not in COMMON_PARTS:
            if not (isinstance(expr, Op) and expr.operator == "/"):
                raise ExpressionError(f"{function} takes a division, as in {function}(7 / 2)")
            return Op(function, expr.left, expr.right)
        if self.tokens[-1:] != [","]:
            raise ExpressionError(f"{function} takes two or more numbers, as in {function}(4, 6)")
        while self.take(","):
            expr = Op(function, expr, self.sum())
        return expr
