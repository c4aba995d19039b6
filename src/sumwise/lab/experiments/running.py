"""Training and scoring one run."""

from collections.abc import Callable, Sequence
from importlib.metadata import version
from typing import Any

from sumwise.bundle import ModelFolder
from sumwise.lab.data.catalog import open_data
from sumwise.lab.data.rows import DataSet
from sumwise.lab.data.splits.audit import seen_before
from sumwise.lab.evaluation.lenient import lenient_marks
from sumwise.lab.evaluation.scoring import attempt, tally_unleaked
from sumwise.lab.experiments import probes
from sumwise.lab.experiments.examples import EXAMPLES, PICTURED
from sumwise.lab.experiments.planning import Run
from sumwise.lab.experiments.stored import RunResult, Store, Tally
from sumwise.lab.nn.devices import cpu_model
from sumwise.lab.training import run as training
from sumwise.lab.training.checkpoint import read_state
from sumwise.lab.training.logs import validation_curve
from sumwise.loading import solver_for
from sumwise.solving.solver import ModelSolver


def complete(run: Run, store: Store, report: Callable[[str], None]) -> RunResult:
    """From wherever it stopped. A run whose result lacks only the test score is not trained again."""
    out, result = store.model_folder(*run.key), store.runs.get(run.key)
    if not out.is_dir():
        result = None
    if result is None:
        options = training.RunOptions(
            out, run.data, run.variant.architecture, config=run.config, resume=True, export=False
        )
        training.train(options, report)
    folder, data = ModelFolder(out), open_data(run.data)
    solver = solver_for(folder, through_torch=True)
    result = result or _validated(run, folder, solver, data, report)
    if run.scores_test:
        result = result.model_copy(update=_test_scores(solver, data))
    store.add(result)
    return result


def _tally(marks: Sequence[bool]) -> Tally:
    return Tally(rows=len(marks), correct=sum(marks))


def _validated(
    run: Run, folder: ModelFolder, solver: ModelSolver, data: DataSet, report: Callable[[str], None]
) -> RunResult:
    state, benchmark = read_state(folder.path), run.data.partition("/")[0]
    assert state is not None
    manifest = folder.manifest
    parsers = (manifest.settings.get("parsing") or {}).get("used", {})
    return RunResult(
        preset=run.preset,
        variant=run.variant.name,
        data=run.data,
        seed=run.seed,
        config=run.config,
        sumwise_version=version("sumwise"),
        reading_version=manifest.reading_version,
        width=manifest.settings["layers"]["width"],
        parser=", ".join(parsers.values()) or None,
        hardware=manifest.training[-1].hardware,
        cpu=cpu_model(),
        minutes=state.progress.seconds / 60,
        steps=state.progress.step,
        problems_seen=state.progress.problems_seen,
        curve=validation_curve(folder.path),
        validation=_tally([outcome.right for outcome in attempt(solver, data.rows("validation"))]),
        cases={example.label: probes.case(solver, example) for example in EXAMPLES.get(benchmark, ())},
        attention=probes.attention(solver, PICTURED[benchmark]) if benchmark in PICTURED else None,
        knowledge=probes.learned(folder, report),
    )


def _test_scores(solver: ModelSolver, data: DataSet) -> dict[str, Any]:
    outcomes, trained = list(attempt(solver, data.rows("test"))), data.rows("train")
    marks, lenient = [outcome.right for outcome in outcomes], lenient_marks(outcomes, trained)
    rest = tally_unleaked(outcomes, seen_before(data, "test"))
    is_one_to_many = data.name.partition("/")[0].endswith("-1n")
    return {
        "test": _tally(marks),
        "marks": "".join(str(int(mark)) for mark in marks),
        "lenient": _tally(lenient) if lenient else None,
        "without_leaked": Tally(rows=rest["rows"], correct=rest["correct"]) if rest else None,
        "copying": probes.copying(outcomes, trained) if is_one_to_many else None,
    }
