"""Several models as one solver: each text goes to the model of its language."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from threading import Lock
from typing import Any

from sumwise.errors import Refusal
from sumwise.solving.solution import Solution
from sumwise.solving.solver import Attempt, ModelSolver, as_texts, refused
from sumwise.text import language_of


class RoutingSolver:
    def __init__(self, load: Callable[[str], ModelSolver]) -> None:
        """`load` gives a language's solver when it is first needed, or raises `Refusal` if there is none."""
        self._load = load
        self._solvers: dict[str, ModelSolver] = {}
        self._loading = Lock()

    def solver(self, language: str) -> ModelSolver:
        if language not in self._solvers:
            with self._loading:  # a server's threads may meet a new language together
                if language not in self._solvers:
                    self._solvers[language] = self._load(language)
        return self._solvers[language]

    def solve(self, problems: Iterable[str]) -> list[Solution]:
        return [attempt.solution for attempt in self.attempt(problems)]

    def picture(self, text: str) -> dict[str, Any] | None:
        try:
            return self.solver(language_of(text)).picture(text)
        except Refusal:
            return None

    def attempt(self, problems: Iterable[str]) -> list[Attempt]:
        texts = as_texts(problems)
        attempts: dict[int, Attempt] = {}
        shares: dict[ModelSolver, list[int]] = defaultdict(list)
        for position, text in enumerate(texts):
            try:
                shares[self.solver(language_of(text))].append(position)
            except Refusal as refusal:
                attempts[position] = refused(refusal)
        for solver, positions in shares.items():
            attempts.update(zip(positions, solver.attempt([texts[position] for position in positions]), strict=True))
        return [attempts[position] for position in range(len(texts))]
