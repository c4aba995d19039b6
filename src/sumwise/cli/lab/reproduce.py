"""`sumwise reproduce`."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sumwise.cli.terminal import plain, show, show_table, warn
from sumwise.errors import SumwiseError, needing_train_extra
from sumwise.settings import overlay

if TYPE_CHECKING:
    from sumwise.lab.experiments.document import Block
    from sumwise.lab.experiments.planning import Run
    from sumwise.lab.experiments.stored import Store

_SOME_FAILED = 1


def reproduce(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="EXPERIMENT...", help="Leave it out to list the experiments.")
    ] = None,
    preset: Annotated[str, typer.Option(metavar="NAME", help="two-core (the default) or paper.")] = "two-core",
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The results' folder. Default: runs/PRESET.")] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="MODEL:DATA", help="Run just these cells; * stands for anything.")
    ] = None,
    fold: Annotated[list[int] | None, typer.Option(metavar="N", min=0, max=4, help="May be repeated.")] = None,
    seed: Annotated[list[int] | None, typer.Option(metavar="N", min=0, help="May be repeated.")] = None,
    minutes: Annotated[float | None, typer.Option(metavar="M", help="Cut each run short, for a trial.")] = None,
    encoder: Annotated[str | None, typer.Option(metavar="NAME", help="For the models that have one.")] = None,
    config: Annotated[str | None, typer.Option(metavar="FILE", help="Settings to lay over every run's.")] = None,
    validation: Annotated[bool, typer.Option("--validation", help="Leave the test splits unscored.")] = False,
    estimate: Annotated[bool, typer.Option("--estimate", help="Print the runs and their time, and stop.")] = False,
    report: Annotated[bool, typer.Option("--report", help="Run nothing; write the page from stored results.")] = False,
) -> None:
    """Run a paper's table or figure. Start it again to go on after a stop."""
    with needing_train_extra("Reproducing an experiment"):
        from sumwise.lab.experiments import campaign, catalog, page, planning, stored, variants
        from sumwise.lab.training.config import read_config
        from sumwise.lab.training.processes import is_launched

    if preset not in variants.PRESETS:
        raise SumwiseError(f"There is no preset called {preset!r}. Choose from: {', '.join(variants.PRESETS)}.")
    if is_launched():
        raise SumwiseError("Start reproduce without a launcher. Give each machine its own --only, --fold or --seed.")
    if not (names or report):
        show_table(
            ("Name", "What it is"), [(one.name, one.title) for one in catalog.EXPERIMENTS.values()], numeric=False
        )
        show(plain('"core" names the main ones together, and "all" every one.'))
        return
    experiments, store = catalog.experiments_named(names or []), stored.Store(out or Path("runs", preset))
    failures = []
    if not report:
        budget = {} if minutes is None else variants.training(minutes=minutes)
        tables = overlay(read_config(config) if config else {}, budget)
        options = planning.PlanOptions(preset, only or (), fold or (), seed or (), tables, encoder, not validation)
        runs = planning.plan(experiments, options)
        waiting = campaign.still_to_do(runs, store, warn)
        _show_estimate(waiting, len(runs) - len(waiting), store)
        if estimate:
            return
        try:
            failures = campaign.work_through(experiments, waiting, store, warn)
        except KeyboardInterrupt:
            warn("Stopped. The same command goes on from the last checkpoint.")
            raise
    parts = page.write_page(store, warn)
    for experiment in experiments:
        show(plain(""), plain(experiment.title, "bold"))
        _show_blocks(parts[experiment.name], store)
    show(plain(""), plain(f"The page of all results is {store.path / stored.PAGE}."))
    for failure in failures:
        warn(f"Failed: {failure}")
    if failures:
        raise typer.Exit(_SOME_FAILED)


def _show_estimate(runs: Sequence["Run"], finished: int, store: "Store") -> None:
    from sumwise.lab.experiments.estimate import duration, estimates, without_fold

    if not runs:
        show(plain(f"Nothing to train: all {finished} runs have finished." if finished else "Nothing to train."))
        return
    times, by_cell = estimates(runs, store), defaultdict(list)
    for run, time in zip(runs, times, strict=True):
        by_cell[f"{run.variant.name}:{without_fold(run.data)}"].append(time.minutes)
    show_table(("Cell", "Runs", "Training"), ((cell, len(each), duration(sum(each))) for cell, each in by_cell.items()))
    total = duration(sum(time.minutes for time in times))
    show(plain(f"Runs to do: {len(runs):,}. Finished: {finished:,}. Estimated training time: {total}.", "bold"))
    show(plain("Loading, validating and scoring come on top."))
    if any(time.is_rough for time in times):
        show(plain("A model that has not yet run in this folder is reckoned at the rough speed of two CPU cores."))


def _show_blocks(blocks: Sequence["Block"], store: "Store") -> None:
    from sumwise.lab.experiments.document import Plot, Table

    for block in blocks:
        if isinstance(block, Plot):
            show(plain(f"{block.caption}: {store.path / block.file}"))
        elif isinstance(block, str):
            show(plain(block))
        elif isinstance(block, Table):
            narrow = block.without(block.page_only)
            show_table(narrow.header, narrow.rows, numeric=False)
