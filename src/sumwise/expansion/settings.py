"""How thoughts are made, kept and stopped."""

from fractions import Fraction
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, field_validator

from sumwise.expr import Const, format_number, parse_postfix
from sumwise.expr.parsing import ExpressionError
from sumwise.settings import Settings

Transform = Literal["negate", "invert", "sqrt", "halve", "floor", "ceil", "remainder", "gcd", "lcm"]
MERGES = ("+", "*")


def _exact_number(written: object) -> str:
    try:
        number = parse_postfix(str(written))
    except ExpressionError:
        number = None
    if not isinstance(number, Const):
        raise ValueError(f"{written!r} is not a number")
    return format_number(number.value)


class ExpansionSettings(Settings):
    transforms: tuple[Transform, ...] = Field(("negate", "invert"), min_length=1)
    # Unwritten numbers. Left unset, they are collected from the training set.
    constants: tuple[Annotated[str, BeforeValidator(_exact_number)], ...] | None = None
    # Left unset, it is the depth of the deepest gold expression in the training set.
    max_depth: int | None = Field(None, ge=0, le=100)

    reasoning: Literal["full", "no_update", "none"] = "full"
    # What the reasoning vector starts as.
    context: Literal["first_token", "text"] = "first_token"
    goal: Literal["last_token", "question"] = "last_token"
    reason_threshold: float = Field(0.5, ge=0, le=1)
    answer_threshold: float = Field(0.95, ge=0, le=1)

    # "algebraic" also takes -(-a) for a and -(a + b) for -a + -b, and teaches every order of a sum or product.
    identity: Literal["literal", "algebraic"] = "algebraic"
    # Which thoughts the answer scorer sees and chooses from.
    answers_from: Literal["accepted", "candidates"] = "candidates"
    # Tell the network each thought's sign and rough size, and whether it is whole.
    value_hints: bool = True
    # Tell it how many quantities a thought leaves out, and let the answer scorer attend to those.
    usage_hints: bool = False

    # These two bound the work for any text and any weights.
    max_kept: int = Field(16, ge=1, le=64)
    max_thoughts: int = Field(4000, ge=100, le=20_000)

    @field_validator("transforms", "constants")
    @classmethod
    def _distinct(cls, values: tuple[str, ...] | None) -> tuple[str, ...] | None:
        if values and len(set(values)) < len(values):
            raise ValueError("a value is repeated")
        return values

    @property
    def constant_values(self) -> list[Fraction]:
        return [Fraction(constant) for constant in self.constants or ()]
