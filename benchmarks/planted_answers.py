"""How `check` fares on the suite's validation half, given each right answer and one planted wrong answer.

Usage: python benchmarks/planted_answers.py [MODEL_FOLDER]

Where a row has an equation, half of the wrong answers are a pupil's slip in it. The rest are errors of calculation.
"""

import random
import sys
from collections import Counter, defaultdict
from fractions import Fraction

from sumwise.bundle import ModelFolder
from sumwise.checking.given import Written
from sumwise.checking.slips import slips
from sumwise.checking.verdicts import check
from sumwise.errors import UnusableRow
from sumwise.expr import evaluate, format_number
from sumwise.lab.data.catalog import open_data
from sumwise.lab.data.equations.examples import to_example
from sumwise.lab.data.rows import Row, is_right
from sumwise.loading import solver_for
from sumwise.solving.rows import attempt_rows
from sumwise.solving.steps import printed_quantities


def slipped(row: Row) -> list[Fraction]:
    try:
        example = to_example(row)
    except UnusableRow:
        return []
    problem = example.problem
    values = (evaluate(slip.expr, problem.values) for slip in slips(example.gold, printed_quantities(problem)))
    return [value for value in values if isinstance(value, Fraction) and value > 0]


def planted(row: Row, answer: Fraction, chance: random.Random) -> Fraction:
    miscalculated = [answer + error for error in (1, 2, 10, -1, -2, -10) if answer + error > 0] + [answer * 10]
    pools = ([value for value in pool if not is_right(value, answer)] for pool in (slipped(row), miscalculated))
    return chance.choice(chance.choice([pool for pool in pools if pool] or [[answer + 1]]))


def main() -> None:
    solver = solver_for(ModelFolder.named(sys.argv[1] if len(sys.argv) > 1 else "english"))
    rows, chance = open_data("suite").rows("validation"), random.Random(0)
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for row, attempt in zip(rows, attempt_rows(solver, rows), strict=True):
        assert row.answer is not None
        for kind, answer in (("right", row.answer), ("wrong", planted(row, row.answer, chance))):
            verdict = check(attempt, Written(format_number(answer))).verdict
            for group in (row.source, "all"):
                tallies[group].update([kind, f"{kind} {verdict}"])
    print("| Set | Wrong, caught | Wrong, passed | Right, called wrong | Right, confirmed |\n|---|---|---|---|---|")
    for group, tally in sorted(tallies.items()):
        outcomes = ("wrong disagrees", "wrong agrees", "right disagrees", "right agrees")
        print(f"| {group} | {' | '.join(f'{tally[outcome] / tally[outcome[:5]]:.1%}' for outcome in outcomes)} |")


if __name__ == "__main__":
    main()
