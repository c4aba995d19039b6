"""The solver that users get. It reads each text once: a bare sum is evaluated, and a story goes to its model."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from threading import Lock

from sumwise.errors import Refusal
from sumwise.solving.attempt import Attempt, refused, worked_out
from sumwise.solving.solution import Solution
from sumwise.solving.solver import Explanation, ModelSolver, as_texts
from sumwise.text import Problem, language_of, read_in
from sumwise.text.arithmetic import read_arithmetic
from sumwise.text.language import LANGUAGES

_UNPARSED = "The text has no words, and is not a sum that can be worked out, so this is a guess. Check its signs."


class RoutingSolver:
    def __init__(
        self,
        load: Callable[[str], ModelSolver],
        languages: Collection[str] = tuple(LANGUAGES),
        *,
        evaluates_sums: bool = True,
    ) -> None:
        """`load` gives a language's solver when it is first needed, or raises `Refusal` if there is none."""
        self._load, self._languages, self._evaluates_sums = load, languages, evaluates_sums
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

    def attempt(self, problems: Iterable[str]) -> list[Attempt]:
        attempts: dict[int, Attempt] = {}
        waiting: dict[ModelSolver, dict[int, Problem]] = defaultdict(dict)
        for position, routed in enumerate(map(self._route, as_texts(problems))):
            if isinstance(routed, Attempt):
                attempts[position] = routed
            else:
                waiting[routed[0]][position] = routed[1]
        for solver, own in waiting.items():
            attempts.update(zip(own, solver.attempt_read(list(own.values())), strict=True))
        return [attempts[position] for position in range(len(attempts))]

    def explain(self, text: str) -> Explanation:
        routed = self._route(text)
        return Explanation(routed) if isinstance(routed, Attempt) else routed[0].explain_read(routed[1])

    def _route(self, text: str) -> Attempt | tuple[ModelSolver, Problem]:
        try:
            language = language_of(text, self._languages)
            if self._evaluates_sums and (arithmetic := read_arithmetic(text, language)):
                # A sum that can be read in two ways is as likely meant in the other.
                return worked_out(*arithmetic, confidence=0.5 if arithmetic.problem.out_of_scope else 1.0)
            problem = read_in(language, text)
            if self._evaluates_sums and not any(char.isalpha() and char not in "xX" for char in text):
                problem = replace(problem, out_of_scope=_UNPARSED)
            return self.solver(language), problem
        except Refusal as refusal:
            return refused(text, refusal)
