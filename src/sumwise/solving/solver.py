"""The one `Solver`: it reads texts, batches them for a model, and words the model's predictions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple, Protocol, runtime_checkable

from sumwise.bundle import Calibration
from sumwise.errors import Refusal
from sumwise.expansion.ranking import Prediction, Thinking
from sumwise.expr import Undefined
from sumwise.solving.confidence import calibrated
from sumwise.solving.picture import picture
from sumwise.solving.solution import Alternative, Quantity, Solution, Solver
from sumwise.solving.steps import work_out
from sumwise.text import Problem, read_problem
from sumwise.text.language import LANGUAGES
from sumwise.text.signs import rules_out_negatives
from sumwise.text.tokens import AnyTokenizer, ProblemTokenizer, TokenizedProblem

_BATCH_TOKENS = 640
_BATCH_PROBLEMS = 16
_MAX_ALTERNATIVES = 3


class InferenceModel(Protocol):
    """A model, on any runtime."""

    @property
    def tokenizer(self) -> AnyTokenizer: ...

    @property
    def pads_batches(self) -> bool:
        """If so, a batch should be small and of like lengths."""

    def predict(self, batch: Sequence[TokenizedProblem]) -> list[list[Prediction]]:
        """For each problem, at least one prediction, the best first."""


@runtime_checkable
class Thinker(Protocol):
    """A model that works by thought expansion, and can show it."""

    tokenizer: ProblemTokenizer

    def think(self, tokens: TokenizedProblem) -> Thinking: ...


class Attempt(NamedTuple):
    """A solution, with what it was made from. A text that was refused unread has neither problem nor predictions."""

    solution: Solution
    problem: Problem | None = None
    predictions: Sequence[Prediction] = ()


class OpenSolver(Solver, Protocol):
    """A solver that also shows what its solutions were made from."""

    def attempt(self, problems: Iterable[str]) -> list[Attempt]: ...

    def picture(self, text: str) -> dict[str, Any] | None: ...


def as_texts(problems: Iterable[str]) -> list[str]:
    if isinstance(problems, str):
        raise TypeError("solve takes a list of texts; for one problem, pass [text]")
    texts = list(problems)
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"a problem must be a str, not {type(text).__name__}")
    return texts


def refused(refusal: Refusal) -> Attempt:
    return Attempt(Solution(status="refused", reason=str(refusal)))


class ModelSolver:
    def __init__(
        self, model: InferenceModel, calibration: Calibration, languages: Sequence[str] = tuple(LANGUAGES)
    ) -> None:
        self._languages = languages
        self.model = model
        self._calibration = calibration

    def solve(self, problems: Iterable[str]) -> list[Solution]:
        return [attempt.solution for attempt in self.attempt(problems)]

    def picture(self, text: str) -> dict[str, Any] | None:
        """The text's thought expansion; None if the text is refused unread, or the model has none."""
        try:
            tokens = self._tokens(text)
        except Refusal:
            return None
        model = self.model
        return picture(model.think(tokens), tokens, model.tokenizer) if isinstance(model, Thinker) else None

    def attempt(self, problems: Iterable[str]) -> list[Attempt]:
        attempts: dict[int, Attempt] = {}
        readable: dict[int, TokenizedProblem] = {}
        for position, text in enumerate(as_texts(problems)):
            try:
                readable[position] = self._tokens(text)
            except Refusal as refusal:
                attempts[position] = refused(refusal)
        for positions in _like_lengths(readable) if self.model.pads_batches else [list(readable)]:
            predictions = self.model.predict([readable[position] for position in positions])
            for position, ranked in zip(positions, predictions, strict=True):
                problem = readable[position].problem
                attempts[position] = Attempt(self._word(problem, ranked), problem, ranked)
        return [attempts[position] for position in range(len(attempts))]

    def _tokens(self, text: str) -> TokenizedProblem:
        problem = read_problem(text, self._languages)
        if problem.language not in self._languages:
            name, known = (
                LANGUAGES[problem.language],
                " and ".join(LANGUAGES.get(code, code) for code in self._languages),
            )
            raise Refusal(f"The text is in {name}, and this model knows only {known}. Use a model trained on {name}.")
        return self.model.tokenizer(problem)

    def _word(self, problem: Problem, predictions: list[Prediction]) -> Solution:
        quantities = tuple(Quantity(q.text, str(q.value), q.start, q.end) for q in problem.quantities)
        expression, value, steps = work_out(predictions[0].form, problem)
        if isinstance(value, Undefined):
            reason = f"The problem leads to {expression}, which involves {value.cause}. Check its numbers."
            return Solution(status="refused", quantities=quantities, reason=reason)
        confidence = calibrated(predictions[0].probability, self._calibration)
        solution = Solution(
            status="solved",
            answer=str(value),
            value=float(value),
            expression=expression,
            steps=steps,
            confidence=confidence,
            quantities=quantities,
            alternatives=tuple(
                self._alternatives(problem, predictions[1 : 1 + _MAX_ALTERNATIVES], room=1 - confidence)
            ),
        )
        doubt = self._doubt(problem, value, confidence)
        return replace(solution, status="unsure", reason=doubt) if doubt else solution

    def _alternatives(self, problem: Problem, predictions: list[Prediction], room: float) -> Iterator[Alternative]:
        """Their chances are scaled down, if need be, to fit in what the best guess leaves."""
        chances = [calibrated(prediction.probability, self._calibration) for prediction in predictions]
        scale = room / sum(chances) if sum(chances) > room else 1
        for prediction, chance in zip(predictions, chances, strict=True):
            expression, value, _ = work_out(prediction.form, problem)
            if isinstance(value, Fraction):
                yield Alternative(expression, str(value), chance * scale)

    def _doubt(self, problem: Problem, value: Fraction, confidence: float) -> str | None:
        threshold = self._calibration.threshold
        if problem.out_of_scope:
            return problem.out_of_scope
        if not problem.question_count:
            return "No question was found, so this is a guess at what is wanted. Add the question."
        if problem.question_count > 1:
            return "The text asks more than one question, and this guess is for the last. Ask one at a time."
        if value < 0 and rules_out_negatives(problem):
            return "The answer is below zero, which an amount cannot be. Check that the numbers fit the story."
        if threshold is None:
            return "This model's validation showed no confidence at which it is reliable. Check the steps."
        if confidence < threshold:
            return (
                f"The confidence is below the {threshold:.0%} needed to call it solved. "
                "Check the steps, or reword the problem in short, plain sentences."
            )
        return None


def _like_lengths(items: dict[int, TokenizedProblem]) -> Iterator[list[int]]:
    """Batches of positions that waste little on padding."""
    batch: list[int] = []
    for position in sorted(items, key=lambda position: len(items[position].ids)):
        if batch and (len(batch) == _BATCH_PROBLEMS or (len(batch) + 1) * len(items[position].ids) > _BATCH_TOKENS):
            yield batch
            batch = []
        batch.append(position)
    if batch:
        yield batch
