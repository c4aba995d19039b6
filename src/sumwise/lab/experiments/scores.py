"""Tables of accuracy, beside the published figures."""

from collections.abc import Collection, Sequence
from functools import partial

from sumwise.lab.experiments import plots
from sumwise.lab.experiments.document import NOT_RUN, Block, Plot, PublishedOnly, Table
from sumwise.lab.experiments.experiment import Cell, Experiment
from sumwise.lab.experiments.setups import by_setup, form_and_width, problems_seen
from sumwise.lab.experiments.stored import RunResult, Store
from sumwise.lab.experiments.summary import has_converged, mean_of, status, tested, validated

# Points under the published figure.
_SUSPECT_GAP = 10
_HEADER = (
    *("Model", "Data", "Setup", "Problems a run", "Runs", "Validation"),
    *("Test, strict", "Test, lenient", "Strict, without leaked rows", "Published", "Status"),
)
_PAGE_ONLY = ("Setup", "Runs", "Strict, without leaked rows")


def runs_of(cell: Cell, store: Store) -> list[RunResult]:
    return store.runs_of(cell.variant.in_preset(store.preset).name, cell.benchmark.sets())


def _setups(experiment: Experiment, store: Store) -> dict[Cell, list[list[RunResult]]]:
    """The cells that have runs. Those that count for a test score are never mixed with those that do not."""
    found = {cell: runs_of(cell, store) for cell in experiment.cells}
    if experiment.scores_test:
        found = {cell: [run for run in runs if run.test] or runs for cell, runs in found.items()}
    return {cell: by_setup(runs) for cell, runs in found.items() if runs}


def measured(experiment: Experiment, store: Store) -> dict[Cell, list[RunResult]]:
    """For each cell that has runs, those of the setup that trained longest."""
    return {cell: setups[0] for cell, setups in _setups(experiment, store).items()}


def accuracy_tables(experiment: Experiment, store: Store) -> list[Block]:
    results, longest = _setups(experiment, store), measured(experiment, store)
    unmeasured = _published_grid(experiment.cells, results)
    if not results:
        return [NOT_RUN, *unmeasured]
    rows = [_row(cell, runs, experiment.scores_test) for cell, setups in results.items() for runs in setups]
    curves = {f"{cell.variant.name} on {runs[0].data}": runs[0] for cell, runs in longest.items()}
    caption = "Validation accuracy during each cell's first run"
    return [
        Table(_HEADER, rows, _PAGE_ONLY).without_empty_columns(),
        Plot(f"{experiment.name}-curves", caption, partial(plots.learning_curves, curves)),
        *(_suspicion(cell) for cell, runs in longest.items() if experiment.scores_test and _is_suspect(cell, runs)),
        *unmeasured,
    ]


def _row(cell: Cell, runs: list[RunResult], scores_test: bool) -> tuple[str, ...]:
    has_leaks, has_lenient = any(run.without_leaked for run in runs), all(run.lenient for run in runs)
    test_scores = (
        tested(runs),
        has_lenient and mean_of([(run, run.lenient) for run in runs]),
        has_leaks and mean_of([(run, run.without_leaked or run.test) for run in runs]),
    )
    return (
        *(cell.variant.title, cell.benchmark.title, form_and_width(runs[0]), f"{problems_seen(runs):,.0f}"),
        *(
            _repeats(runs),
            str(validated(runs)),
            *(str(score) if score and scores_test else "" for score in test_scores),
        ),
        *(_published(cell), status(runs)),
    )


def _published_grid(cells: Sequence[Cell], done: Collection[Cell]) -> list[Block]:
    figures = {
        (cell.variant, cell.benchmark): _published(cell)
        for cell in cells
        if cell.published and cell not in done and not cell.variant.is_reduced
    }
    left = {benchmark for _, benchmark in figures}
    benchmarks = list(dict.fromkeys(cell.benchmark for cell in cells if cell.benchmark in left))
    rows = [
        [variant.title, *(figures.get((variant, benchmark), "") for benchmark in benchmarks)]
        for variant in dict.fromkeys(variant for variant, _ in figures)
    ]
    return [PublishedOnly([Table(["Model", *(benchmark.title for benchmark in benchmarks)], rows)])] if rows else []


def _published(cell: Cell) -> str:
    if cell.published is None:
        return ""
    return cell.published.replace("±", " ± ") + " at full size" * cell.variant.is_reduced


def _repeats(runs: Sequence[RunResult]) -> str:
    folds, seeds = len({run.data for run in runs}), len({run.seed for run in runs})
    return f"{len(runs)} ({folds} folds, {seeds} seeds)" if min(folds, seeds) > 1 else str(len(runs))


def _is_suspect(cell: Cell, runs: Sequence[RunResult]) -> bool:
    """Only the published model can be held to the published figure."""
    score = tested(runs)
    if score is None or cell.published is None or cell.variant.is_reduced:
        return False
    if runs[0].config.get("model") != cell.variant.config("paper", runs[0].data).get("model"):
        return False
    return all(map(has_converged, runs)) and float(cell.published.partition("±")[0]) - score.value > _SUSPECT_GAP


def _suspicion(cell: Cell) -> str:
    return f"Suspected bug: `{cell.name}` has converged more than {_SUSPECT_GAP} points under its published figure."
