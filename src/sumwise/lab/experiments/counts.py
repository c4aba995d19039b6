"""ATHENA's Tables 5 and 6, which are statistics of the data."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from statistics import fmean, stdev

from sumwise.errors import SumwiseError, UnusableRow
from sumwise.expansion.frontier import Search
from sumwise.expansion.settings import ExpansionSettings
from sumwise.expr import Const, format_number, walk
from sumwise.lab.data.catalog import open_data
from sumwise.lab.data.rows import Row
from sumwise.lab.data.sources import formats
from sumwise.lab.data.sources.public import ATHENA, read_files
from sumwise.lab.data.splits.one_to_many import by_context, one_to_many, original_splits
from sumwise.lab.expansion.oracle import Oracle, to_target
from sumwise.lab.experiments.document import Block, PublishedOnly, Table
from sumwise.lab.experiments.experiment import Experiment
from sumwise.lab.experiments.stored import Figures, Store
from sumwise.lab.training.config import read_config

_SPLIT_COUNTS = ("Original rows", "Contexts with one row", "Contexts with several", "One-to-many rows")
_THOUGHT_COUNTS = ("Candidates", "Thoughts on the path", "Candidates at the last depth", "Depths")

_PUBLISHED = {
    "SVAMP (1:N)": ("3138 / 0 / 1000", "438", "205", "3343 / 438 / 357"),
    "UnbiasedMWP (1:N)": ("2507 / 200 / 685", "45", "154", "2661 / 245 / 486"),
    "MAWPS": ("17 / 45.40 ± 0.46 / 192", "2 / 4.52 ± 0.03 / 12", "4 / 9.49 ± 0.08 / 48", "2 / 3.87 ± 0.03 / 11"),
    "ASDiv-A": ("16 / 26.86 ± 0.42 / 71", "3 / 4.10 ± 0.03 / 7", "6 / 9.65 ± 0.09 / 22", "1 / 3.46 ± 0.02 / 5"),
    "SVAMP": ("2 / 28.09 ± 0.44 / 70", "1 / 4.23 ± 0.03 / 7", "2 / 10.54 ± 0.10 / 22", "1 / 3.47 ± 0.03 / 5"),
    "Math23k": ("4 / 65.1 ± 0.31 / 939", "1 / 6.33 ± 0.02 / 29", "2 / 14.85 ± 0.06 / 108", "1 / 5.18 ± 0.01 / 41"),
    "UnbiasedMWP": ("5 / 47.0 ± 0.47 / 214", "1 / 5.18 ± 0.03 / 13", "2 / 11.67 ± 0.11 / 48", "1 / 4.44 ± 0.02 / 11"),
}

_SPLIT_SETS = {"SVAMP (1:N)": "svamp", "UnbiasedMWP (1:N)": "unbiasedmwp"}
# The paper does not say which rows it counts. These are the ones that give its figures.
_THOUGHT_FILES = {
    "MAWPS": [f"mawps/fold{fold}/test" for fold in range(5)],
    "ASDiv-A": [f"asdiv-a/fold{fold}/test" for fold in range(5)],
    "SVAMP": ["svamp/test"],
    "Math23k": [f"math23k/fold{fold}/test" for fold in range(5)],
    "UnbiasedMWP": [f"umwp/{split}" for split in ("train", "dev", "test")],
}
_LEFT_OUT_FILES = {"Math23k": ["math23k/test"]}


def count_splits() -> Figures:
    figures: Figures = {}
    for title, name in _SPLIT_SETS.items():
        original = original_splits(open_data(name))
        groups = by_context(original["test"]).values()
        lone = sum(len(group) == 1 for group in groups)
        before, after = ([float(len(rows)) for rows in one.values()] for one in (original, one_to_many(original, 0)))
        figures[title] = dict(zip(_SPLIT_COUNTS, (before, [lone], [len(groups) - lone], after), strict=True))
    return figures


def count_thoughts() -> Figures:
    """Over the numbers that the authors' files list, since sumwise's reader finds others."""
    figures: Figures = {}
    for title, files in _THOUGHT_FILES.items():
        try:
            left_out = {row.text for row in _authors_rows(_LEFT_OUT_FILES.get(title, ()), title)}
            rows = [row for row in _authors_rows(files, title) if row.text not in left_out]
            columns = zip(*expansion_sizes(rows), strict=True)
            figures[title] = {name: _spread(sizes) for name, sizes in zip(_THOUGHT_COUNTS, columns, strict=True)}
        except (ValueError, LookupError) as error:
            raise SumwiseError(f"The files of {title} cannot be read ({error!r}). Fetch them again.") from error
    return figures


def _authors_rows(files: Sequence[str], source: str) -> list[Row]:
    return read_files(formats.athena_csv, [f"{ATHENA}/{file}.csv" for file in files], source)


def _spread(sizes: Sequence[int]) -> list[float]:
    return [min(sizes), fmean(sizes), stdev(sizes) / math.sqrt(len(sizes)), max(sizes)]


def expansion_sizes(rows: Sequence[Row]) -> Iterator[tuple[int, int, int, int]]:
    """For each row, the four counts of an expansion that accepts just the thoughts of its equation."""
    written = {node.value for row in rows if row.equation for node in walk(row.equation) if isinstance(node, Const)}
    constants = [format_number(value) for value in sorted(written) if not (0 < value < 1 and 1 / value in written)]
    settings = ExpansionSettings(**read_config("athena-paper")["model"]["expansion"], constants=tuple(constants))
    for row in rows:
        with suppress(UnusableRow):
            if row.equation:
                oracle = Oracle(to_target(row.equation, settings, double_by_adding=True), settings)
                search = Search([row.numbers], [oracle], settings)
                while (candidates := search.propose()) is not None:
                    search.decide([0.0] * len(candidates.owners))
                trace = search.traces[0]
                depths = [thought.depth for thought in trace.thoughts]
                yield len(depths), len(trace.accepted), depths.count(depths[-1]), depths[-1] + 1


def split_table(experiment: Experiment, store: Store) -> list[Block]:
    return _beside_published(store.statistics(experiment.name), list(_SPLIT_SETS), _SPLIT_COUNTS)


def thought_table(experiment: Experiment, store: Store) -> list[Block]:
    return _beside_published(store.statistics(experiment.name), list(_THOUGHT_FILES), _THOUGHT_COUNTS)


def _beside_published(figures: Figures | None, titles: Sequence[str], counts: Sequence[str]) -> list[Block]:
    cells = [(title, *pair) for title in titles for pair in zip(counts, _PUBLISHED[title], strict=True)]
    if figures is None:
        return ["Nothing has been counted.", PublishedOnly([Table(("Data", "Count", "Published"), cells)])]
    rows, agreements = [], []
    for title, count, published in cells:
        measured = figures.get(title, {}).get(count, [])
        agreements += (agree := list(map(_rounds_to, measured, re.findall(r"[\d.]+", published))))
        rows.append((title, count, _printed(measured), published, "the same" if agree and all(agree) else "differs"))
    return [
        f"Of the paper's {len(agreements)} figures, {sum(agreements)} agree with ours.",
        Table(("Data", "Count", "Measured here", "Published", "Status"), rows),
    ]


def _rounds_to(figure: float, printed: str) -> bool:
    return f"{figure:.{len(printed.partition('.')[2])}f}" == printed


def _printed(figures: Sequence[float]) -> str:
    match figures:
        case least, mean, error, most:
            return f"{least:.0f} / {mean:.2f} ± {error:.2f} / {most:.0f}"
    return " / ".join(f"{figure:.0f}" for figure in figures)
