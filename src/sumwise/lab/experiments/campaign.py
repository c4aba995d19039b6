"""Working through experiments, whatever earlier sittings left undone."""

from collections.abc import Callable, Sequence

from sumwise.errors import SumwiseError
from sumwise.lab.experiments.experiment import Experiment
from sumwise.lab.experiments.planning import Run
from sumwise.lab.experiments.running import complete
from sumwise.lab.experiments.stored import Store


def still_to_do(runs: Sequence[Run], store: Store, report: Callable[[str], None]) -> list[Run]:
    if other := {result.preset for result in store.runs.values()} - {run.preset for run in runs} if runs else None:
        raise SumwiseError(f"{store.path} holds results of the {min(other)} preset. Choose another --out.")
    for run in runs:
        if run.key in store.runs and store.runs[run.key].config != run.config:
            report(
                f"Warning: {run} has finished with other settings, and is kept. "
                "To run it again, delete its result and its model, or use another --out."
            )
    return [run for run in runs if not run.is_done(store)]


def work_through(
    experiments: Sequence[Experiment], runs: Sequence[Run], store: Store, report: Callable[[str], None]
) -> list[str]:
    """Gives a line for each failure, since one must not stop the rest."""
    store.create()
    failures = []
    for experiment in experiments:
        if experiment.count and store.statistics(experiment.name) is None:
            report(f"Counting for {experiment.name}, which takes up to a minute.")
            try:
                store.add_statistics(experiment.name, experiment.count())
            except SumwiseError as error:
                failures.append(f"{experiment.name}: {error}")
    for number, run in enumerate(runs, start=1):
        report(f"Run {number} of {len(runs)}: {run}.")
        try:
            result = complete(run, store, report)
        except SumwiseError as error:
            report(f"Failed: {error}")
            failures.append(f"{run}: {error}")
        else:
            report(
                f"Validation {result.validation.rate:.1%}" + (f", test {result.test.rate:.1%}." if result.test else ".")
            )
    return failures
