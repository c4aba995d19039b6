"""One model as a `Solver`: it batches problems for the model, and calibrates its predictions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple, Protocol, runtime_checkable

from sumwise.bundle import Calibration
from sumwise.errors import Refusal
from sumwise.expansion.ranking import Prediction, Thinking
from sumwise.solving.attempt import Attempt, refused, unsure, worked_out
from sumwise.solving.confidence import calibrated
from sumwise.solving.picture import picture
from sumwise.solving.solution import Alternative, Solution, Solver
from sumwise.solving.steps import arranged, work_out
from sumwise.text import Problem, read_problem
from sumwise.text.language import LANGUAGES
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


class Explanation(NamedTuple):
    attempt: Attempt
    # Of its thought expansion, if it had one.
    picture: dict[str, Any] | None = None


class OpenSolver(Solver, Protocol):
    """A solver that also shows what its solutions were made from."""

    def attempt(self, problems: Iterable[str]) -> list[Attempt]: ...

    def explain(self, text: str) -> Explanation: ...


def as_texts(problems: Iterable[str]) -> list[str]:
    if isinstance(problems, str):
        raise TypeError("solve takes a list of texts; for one problem, pass [text]")
    texts = list(problems)
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"a problem must be a str, not {type(text).__name__}")
    return texts


class ModelSolver:
    def __init__(
        self, model: InferenceModel, calibration: Calibration, languages: Sequence[str] = tuple(LANGUAGES)
    ) -> None:
        self.languages = languages
        self.model = model
        self._calibration = calibration

    def solve(self, problems: Iterable[str]) -> list[Solution]:
        return [attempt.solution for attempt in self.attempt(problems)]

    def attempt(self, problems: Iterable[str]) -> list[Attempt]:
        return self.attempt_read([self._read(text) for text in as_texts(problems)])

    def explain(self, text: str) -> Explanation:
        return self.explain_read(self._read(text))

    def attempt_read(self, problems: Sequence[Problem | Attempt]) -> list[Attempt]:
        """What is an attempt already stays as it is."""
        items = dict(enumerate(map(self._tokens, problems)))
        attempts = {position: item for position, item in items.items() if isinstance(item, Attempt)}
        readable = {position: item for position, item in items.items() if not isinstance(item, Attempt)}
        for positions in _like_lengths(readable) if self.model.pads_batches else [list(readable)]:
            predictions = self.model.predict([readable[position] for position in positions])
            for position, ranked in zip(positions, predictions, strict=True):
                attempts[position] = self._judged(readable[position].problem, ranked)
        return [attempts[position] for position in items]

    def explain_read(self, problem: Problem | Attempt) -> Explanation:
        model = self.model
        if not isinstance(model, Thinker):
            return Explanation(self.attempt_read([problem])[0])
        if isinstance(tokens := self._tokens(problem), Attempt):
            return Explanation(tokens)
        thinking = model.think(tokens)
        attempt = self._judged(tokens.problem, thinking.predictions)
        return Explanation(attempt, picture(thinking, tokens, model.tokenizer))

    def _read(self, text: str) -> Problem | Attempt:
        try:
            return read_problem(text, self.languages)
        except Refusal as refusal:
            return refused(text, refusal)

    def _tokens(self, problem: Problem | Attempt) -> TokenizedProblem | Attempt:
        if isinstance(problem, Attempt):
            return problem
        if problem.language not in self.languages:
            name = LANGUAGES[problem.language]
            known = " and ".join(LANGUAGES.get(code, code) for code in self.languages)
            return refused(
                problem.text,
                f"The text is in {name}, and this model knows only {known}. Use a model trained on {name}.",
            )
        try:
            return self.model.tokenizer(problem)
        except Refusal as refusal:
            return refused(problem.text, refusal)

    def _judged(self, problem: Problem, predictions: list[Prediction]) -> Attempt:
        best, others = predictions[0], predictions[1 : 1 + _MAX_ALTERNATIVES]
        confidence = calibrated(best.probability, self._calibration)
        attempt = worked_out(problem, arranged(best.form, problem), confidence)._replace(predictions=predictions)
        if attempt.answer is None:
            return attempt
        alternatives = tuple(self._alternatives(problem, others, room=1 - confidence))
        attempt = attempt._replace(solution=replace(attempt.solution, alternatives=alternatives))
        doubt = None if attempt.is_doubtful else self._doubt(confidence)
        return unsure(attempt, doubt) if doubt else attempt

    def _alternatives(self, problem: Problem, predictions: list[Prediction], room: float) -> Iterator[Alternative]:
        """Their chances are scaled down, if need be, to fit in what the best guess leaves."""
        chances = [calibrated(prediction.probability, self._calibration) for prediction in predictions]
        scale = room / sum(chances) if sum(chances) > room else 1
        for prediction, chance in zip(predictions, chances, strict=True):
            expression, value, _ = work_out(prediction.form, problem)
            if isinstance(value, Fraction):
                yield Alternative(expression, str(value), chance * scale)

    def _doubt(self, confidence: float) -> str | None:
        threshold = self._calibration.threshold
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
