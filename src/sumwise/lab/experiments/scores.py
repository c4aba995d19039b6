"""Tables of accuracy, beside the published figures."""

from collections.abc import Sequence
from functools import partial

from sumwise.lab.experiments import plots
from sumwise.lab.experiments.document import Block, Plot, Table
from sumwise.lab.experiments.experiment import Cell, Experiment
from sumwise.lab.experiments.stored import RunResult, Store
from sumwise.lab.experiments.summary import has_converged, mean_of, status, tested, validated

# Points under the published figure.
_SUSPECT_GAP = 10


def measured(experiment: Experiment, store: Store) -> dict[Cell, list[RunResult]]:
    """The cells that have runs. Those that count for a test score are never mixed with those that do not."""
    found = {cell: store.runs_of(cell.variant.name, cell.benchmark.sets()) for cell in experiment.cells}
    if experiment.scores_test:
        found = {cell: [run for run in runs if run.test] or runs for cell, runs in found.items()}
    return {cell: runs for cell, runs in found.items() if runs}


def accuracy_tables(experiment: Experiment, store: Store) -> list[Block]:
    results = measured(experiment, store)
    blocks: list[Block] = [_grid(experiment, results)]
    if results:
        curves = {f"{cell.variant.name} on {runs[0].data}": runs[0] for cell, runs in results.items()}
        caption = "Validation accuracy during each cell's first run"
        blocks += [
            _details(results, experiment.scores_test),
            Plot(f"{experiment.name}-curves", caption, partial(plots.learning_curves, curves)),
        ]
    if experiment.scores_test:
        blocks += [_suspicion(cell) for cell, runs in results.items() if _is_suspect(cell, runs)]
    return blocks


def _grid(experiment: Experiment, results: dict[Cell, list[RunResult]]) -> Table:
    entry = partial(_entry, experiment.scores_test)
    benchmarks = list(dict.fromkeys(cell.benchmark for cell in experiment.cells))
    entries = {(cell.variant, cell.benchmark): entry(cell, results.get(cell, [])) for cell in experiment.cells}
    rows = [
        [variant.title, *(entries.get((variant, benchmark), "") for benchmark in benchmarks)]
        for variant in dict.fromkeys(cell.variant for cell in experiment.cells)
    ]
    header = ["Model", *(benchmark.title for benchmark in benchmarks)]
    return Table(header, [row for row in rows if any(row[1:])], is_wide=True)


def _published(cell: Cell) -> str:
    if cell.published is None:
        return ""
    return cell.published.replace("±", " ± ") + " at full size" * cell.variant.is_reduced


def _entry(scores_test: bool, cell: Cell, runs: list[RunResult]) -> str:
    if not runs:
        if cell.variant.is_reduced:
            return ""
        return f"{_published(cell)} published only" if cell.published else "not run"
    score = (scores_test and tested(runs)) or f"{validated(runs)} on validation,"
    return f"{score} {status(runs)}" + f" (published: {_published(cell)})" * bool(cell.published)


def _details(results: dict[Cell, list[RunResult]], scores_test: bool) -> Table:
    header = ("Cell", "Runs", "Validation", "Test", "Without leaked rows", "Published", "Status")
    rows = []
    for cell, runs in results.items():
        unleaked = [(run, run.without_leaked or run.test) for run in runs]
        has_leaks = scores_test and any(run.without_leaked for run in runs)
        scores = validated(runs), scores_test and tested(runs), has_leaks and mean_of(unleaked)
        rows.append(
            (cell.name, _repeats(runs), *(str(score or "") for score in scores), _published(cell), status(runs))
        )
    filled = [column for column in range(len(header)) if any(row[column] for row in rows)]
    return Table([header[column] for column in filled], [[row[column] for column in filled] for row in rows])


def _repeats(runs: Sequence[RunResult]) -> str:
    folds, seeds = len({run.data for run in runs}), len({run.seed for run in runs})
    return f"{len(runs)} ({folds} folds, {seeds} seeds)" if min(folds, seeds) > 1 else str(len(runs))


def _is_suspect(cell: Cell, runs: Sequence[RunResult]) -> bool:
    score = tested(runs)
    if score is None or cell.published is None or cell.variant.is_reduced:
        return False
    return all(map(has_converged, runs)) and float(cell.published.partition("±")[0]) - score.value > _SUSPECT_GAP


def _suspicion(cell: Cell) -> str:
    return f"Suspected bug: `{cell.name}` has converged more than {_SUSPECT_GAP} points under its published figure."
