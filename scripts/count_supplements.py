"""How many rows each supplement adds to a corpus, and for Chinese how often an equation found by precedent is right.

Usage: python scripts/count_supplements.py english|chinese
"""

import sys
from collections import Counter
from contextlib import suppress

from sumwise.errors import UnusableRow
from sumwise.lab.data.catalog import open_data
from sumwise.lab.data.equations.examples import Example, to_example
from sumwise.lab.data.equations.precedents import behaviour, equations_by_precedent
from sumwise.lab.data.rows import Row
from sumwise.lab.data.supplements.chinese import precedents
from sumwise.lab.data.supplements.sets import SUPPLEMENTS
from sumwise.lab.models.athena import AthenaSettings
from sumwise.lab.training.config import read_config


def usable(rows: list[Row], settings: AthenaSettings) -> list[Example]:
    examples = []
    for row in rows:
        with suppress(UnusableRow):
            example = to_example(row, settings.expansion.constant_values)
            if settings.target(example).depth <= (settings.expansion.max_depth or 0):
                examples.append(example)
    return examples


def show_precision(name: str, examples: list[Example]) -> None:
    """With the rows' own equations hidden from the search."""
    equations = equations_by_precedent(precedents(), [(example.problem, example.answer) for example in examples])
    agree = [
        behaviour(equation, example.problem) == behaviour(example.gold, example.problem)
        for example, equation in zip(examples, equations, strict=True)
        if equation
    ]
    print(f"{name}: {len(agree):,} of {len(examples):,} get an equation, and {sum(agree):,} of those the row's own")


def main(corpus: str) -> None:
    settings = AthenaSettings.parse(read_config(corpus)["model"], corpus)
    rows = open_data(corpus).rows("train")
    kept = Counter(row.source for row in rows)
    examples = usable([row for row in rows if row.source in SUPPLEMENTS], settings)
    for name, count in Counter(example.source for example in examples).items():
        checked = len(SUPPLEMENTS[name].rows("all"))
        print(f"{name}: {checked:,} pass the checks, {kept[name]:,} are in the corpus, {count:,} are usable")
    others = sum(count for source, count in kept.items() if source not in SUPPLEMENTS)
    print(f"{len(examples):,} usable rows are added to {others:,} others", flush=True)
    if corpus == "chinese":
        show_precision("cm17k", [example for example in examples if example.source == "cm17k"])
        show_precision("ape210k", usable([row for row in rows if row.source == "ape210k"], settings))


if __name__ == "__main__":
    main(sys.argv[1])
