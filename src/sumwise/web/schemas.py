"""The bodies of the HTTP API. They are public, like the fields of `--json`."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, Field, FiniteFloat, Strict, StrictInt, StrictStr

from sumwise.checking.verdicts import Verdict
from sumwise.solving.solution import Solution, Step

MAX_BATCH = 256
_EXAMPLE = "A baker has 3 trays of 12 rolls and sells 7. How many rolls are left?"


class Problem(BaseModel):
    text: StrictStr = Field(examples=[_EXAMPLE])


class Problems(BaseModel):
    texts: list[StrictStr] = Field(max_length=MAX_BATCH, examples=[[_EXAMPLE]])


Typed = StrictStr | StrictInt | Annotated[FiniteFloat, Strict()] | None


class AnsweredProblem(Problem):
    answer: Typed = Field(
        None, description='As it was written, such as "$3.50" or "1 1/2". A string keeps its rounding.', examples=["29"]
    )
    key: Typed = Field(None, description="The teacher's own answer, to mark against in place of the solver's.")


class AnsweredProblems(BaseModel):
    problems: list[AnsweredProblem] = Field(max_length=MAX_BATCH)


class Solutions(BaseModel):
    solutions: list[Solution]


@dataclass(frozen=True, kw_only=True)
class CheckedSolution(Solution):
    verdict: Verdict
    given: str | None
    note: str | None
    slip: str | None
    given_expression: str | None
    given_steps: tuple[Step, ...]
    pupil: str | None
    key: str | None
    key_verdict: Verdict | None


class CheckedSolutions(BaseModel):
    checks: list[CheckedSolution]


class Fault(BaseModel):
    detail: str
