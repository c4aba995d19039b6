"""An expression as a row of tokens, and which token may come next."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from sumwise.errors import UnusableRow
from sumwise.expr import Expr
from sumwise.lab.nn.symbols import Symbols
from sumwise.text.problem import MAX_QUANTITIES

# END also stands before the first token. Only infix has brackets.
END, OPEN, CLOSE, FIRST_OPERATOR = range(4)
# In a template, any operator.
WILDCARD = FIRST_OPERATOR
NO_TOKEN = -1

# How tightly an operator binds. Functions are written between their operands, and bind as * does.
_LEVELS = {"+": 1, "-": 1, "^": 3}
_PRODUCT = 2


class Notation(ABC):
    """After the operators come a token for each quantity that a problem may have, and last the constants."""

    def __init__(self, symbols: Symbols) -> None:
        self.symbols = symbols
        self.first_quantity = FIRST_OPERATOR + len(symbols.operators)
        self.first_constant = self.first_quantity + MAX_QUANTITIES
        self.size = self.first_constant + len(symbols.constants)
        # In the order of `symbols`.
        self._tokens = [
            *range(FIRST_OPERATOR, self.first_quantity),
            *range(self.first_constant, self.size),
            *range(self.first_quantity, self.first_constant),
        ]

    def write(self, expr: Expr) -> list[int]:
        """Ends with END. Raises `UnusableRow`."""
        tokens = self._from_prefix(self._tokens[symbol] for symbol in self.symbols.prefix(expr))
        if len(tokens) > self.symbols.max_length:
            raise UnusableRow("the equation is longer than max_length")
        return [*tokens, END]

    def read(self, tokens: Sequence[int]) -> Expr:
        """`tokens` must be well formed, and end with END."""
        prefixes: list[list[int]] = []
        for token in self._to_postfix(tokens[:-1]):
            first_operand = len(prefixes) - (2 if token < self.first_quantity else 0)
            operands = [symbol for prefix in prefixes[first_operand:] for symbol in prefix]
            prefixes[first_operand:] = [[self._tokens.index(token), *operands]]
        return self.symbols.from_prefix(prefixes[0])

    def allowed(self, written: Tensor, quantity_counts: Tensor) -> Tensor:
        """[N, T], [N] -> [N, S]: the next tokens with which each row can still end well formed, within max_length."""
        end, opening, closing, operator, leaf = self._next_kinds(written, self.symbols.max_length - written.shape[1])
        is_quantity = torch.arange(MAX_QUANTITIES, device=written.device) < quantity_counts[:, None]
        return torch.cat(
            [
                torch.stack([end, opening, closing], dim=1),
                operator[:, None].expand(-1, len(self.symbols.operators)),
                leaf[:, None] & is_quantity,
                leaf[:, None].expand(-1, len(self.symbols.constants)),
            ],
            dim=1,
        )

    def is_operator(self, tokens: Tensor) -> Tensor:
        return (tokens >= FIRST_OPERATOR) & (tokens < self.first_quantity)

    @abstractmethod
    def _from_prefix(self, prefix: Iterator[int]) -> list[int]: ...

    @abstractmethod
    def _to_postfix(self, tokens: Sequence[int]) -> Sequence[int]: ...

    @abstractmethod
    def _next_kinds(self, written: Tensor, room: int) -> tuple[Tensor, ...]:
        """[N] five times: whether END, OPEN, CLOSE, an operator and a leaf may follow, with `room` tokens left."""


class Postfix(Notation):
    def depths(self, tokens: Tensor) -> Tensor:
        """[N, T] -> [N, T]: the operands that wait for an operator after each token."""
        return self._growth(tokens).cumsum(1)

    def _growth(self, tokens: Tensor) -> Tensor:
        return (tokens >= self.first_quantity).long() - self.is_operator(tokens).long()

    def _from_prefix(self, prefix: Iterator[int]) -> list[int]:
        token = next(prefix)
        if token >= self.first_quantity:
            return [token]
        return [*self._from_prefix(prefix), *self._from_prefix(prefix), token]

    def _to_postfix(self, tokens: Sequence[int]) -> Sequence[int]:
        return tokens

    def _next_kinds(self, written: Tensor, room: int) -> tuple[Tensor, ...]:
        waiting = self._growth(written).sum(1)
        never = torch.zeros_like(waiting, dtype=torch.bool)
        return waiting == 1, never, never, waiting >= 2, waiting < room


class Template(Postfix):
    """Postfix, of which a decoder writes only WILDCARD for an operator."""

    def blanked(self, tokens: Tensor) -> Tensor:
        return tokens.masked_fill(self.is_operator(tokens), WILDCARD)

    def allowed(self, written: Tensor, quantity_counts: Tensor) -> Tensor:
        allowed = super().allowed(written, quantity_counts)
        allowed[:, WILDCARD + 1 : self.first_quantity] = False
        return allowed


class Infix(Notation):
    """Operators of one level are worked from left to right, ^ included."""

    def _level(self, operator: int) -> int:
        return _LEVELS.get(self.symbols.operators[operator - FIRST_OPERATOR], _PRODUCT)

    def _from_prefix(self, prefix: Iterator[int], least_level: int = 0) -> list[int]:
        token = next(prefix)
        if token >= self.first_quantity:
            return [token]
        level = self._level(token)
        tokens = [*self._from_prefix(prefix, level), token, *self._from_prefix(prefix, level + 1)]
        return [OPEN, *tokens, CLOSE] if level < least_level else tokens

    def _to_postfix(self, tokens: Sequence[int]) -> Sequence[int]:
        """The shunting-yard algorithm."""
        postfix, waiting = [], [OPEN]
        for token in [*tokens, CLOSE]:
            if token >= self.first_quantity:
                postfix.append(token)
            elif token == OPEN:
                waiting.append(token)
            else:
                while waiting[-1] != OPEN and (token == CLOSE or self._level(waiting[-1]) >= self._level(token)):
                    postfix.append(waiting.pop())
                waiting = waiting[:-1] if token == CLOSE else [*waiting, token]
        return postfix

    def _next_kinds(self, written: Tensor, room: int) -> tuple[Tensor, ...]:
        unclosed, last = (written == OPEN).sum(1) - (written == CLOSE).sum(1), written[:, -1:]
        after_operand, spare = ((last >= self.first_quantity) | (last == CLOSE)).any(1), room - unclosed
        return (
            after_operand & (unclosed == 0),
            ~after_operand & (spare >= 3),
            after_operand & (unclosed > 0),
            after_operand & (spare >= 2),
            ~after_operand,
        )
