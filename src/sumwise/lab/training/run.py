"""Setting up a run: new, from an earlier model, or resumed."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from accelerate.utils import set_seed

from sumwise.atomic import is_vacant
from sumwise.bundle import Calibration, ModelFolder
from sumwise.errors import SumwiseError
from sumwise.lab import models
from sumwise.lab.data.catalog import KNOWN_SETS, holds_protected_rows, open_data
from sumwise.lab.data.equations.examples import TrainingRow, readable_problems
from sumwise.lab.evaluation.overlap import SeenStories
from sumwise.lab.training.answers_only import FOUND_EQUATIONS, lacks_equation, read_found, with_equations, write_found
from sumwise.lab.training.checkpoint import CHECKPOINT, Request, RunState, read_state
from sumwise.lab.training.export import ExportError, add_graphs
from sumwise.lab.training.held_out import seen_stories
from sumwise.lab.training.languages import check_encoder
from sumwise.lab.training.loop import Trainer
from sumwise.lab.training.processes import Processes
from sumwise.lab.training.training_set import TrainingSet, fingerprint, split_rows
from sumwise.settings import overlay
from sumwise.solving.solver import ModelSolver
from sumwise.text.reading import READING_VERSION

_UNUSABLE_ROWS = "unusable.csv"


@dataclass(frozen=True)
class RunOptions:
    """What the user gave. A resumed run takes whatever is left out from its checkpoint."""

    out: Path
    data: str | None = None
    architecture: str | None = None
    start_from: str | None = None
    config: dict[str, Any] = field(default_factory=dict)
    resume: bool = False
    time_limit: float = math.inf  # seconds
    # Whether to add the graphs that solve without torch.
    export: bool = True


def train(options: RunOptions, report: Callable[[str], None]) -> None:
    processes = Processes()
    if not processes.is_first:
        report = _say_nothing
    stored = _stored_state(options)
    request = _request(options, stored)
    # A run that was killed before its first step has nothing to keep.
    resumed = stored if stored and stored.progress.step else None
    parent = ModelFolder.named(request.start_from) if request.start_from and not resumed else None
    if parent and parent.manifest.architecture != request.architecture:
        raise SumwiseError(f"{parent.path} holds a {parent.manifest.architecture} model, not {request.architecture}.")
    architecture = models.architecture(request.architecture)

    settings = request.config.training
    data = open_data(request.data)
    if holds_protected_rows(data):
        report(f"Note: {data.name} holds rows of the suite, so this model's suite scores will not be held-out ones.")
    training, validation = split_rows(data, settings.validation_rows)
    digest = fingerprint([*training, *validation])
    if resumed and resumed.fingerprint != digest:
        raise SumwiseError(f"The data has changed since this run began. {_start_anew(options)}")
    if unknown := settings.mix.keys() - {row.source for row in training}:
        raise SumwiseError(f"The mix names sources that the data lacks: {', '.join(sorted(unknown))}.")
    set_seed(settings.seed)
    earlier = ModelFolder(options.out) if resumed else parent
    model = models.restore(earlier, {} if resumed else request.config.model) if earlier else None
    as_given = training
    # The known sets lack an equation only where a solution could not be read, and then an answer alone misleads.
    if answers_only := request.data.lower() not in KNOWN_SETS and sum(map(lacks_equation, training)):
        teacher = ModelSolver(model.eval(), Calibration()) if model and parent else None
        training = (read_found(training, options.out) if resumed else None) or with_equations(training, teacher)
        found = sum(
            old.equation is None and new.equation is not None for old, new in zip(as_given, training, strict=True)
        )
        report(f"Found equations for {found:,} of the {answers_only:,} rows that have only an answer.")
    rows = [TrainingRow(row) for row in training]
    if model and parent:
        model = model.grown(rows)
    model = model or architecture.create(request.config.model, rows)
    if model.pretrained_tokenizer:
        check_encoder(model.pretrained_tokenizer, readable_problems(rows))
    for line in model.describe():
        report(line)

    # A run keeps the reading that it began with. A new one, even from an older model, has the latest.
    reading_version = earlier.manifest.reading_version if earlier and resumed else READING_VERSION
    seen = seen_stories(earlier) if earlier else SeenStories()
    training_set = TrainingSet(model, rows, reading_version, seen.with_rows([*training, *validation]))
    _describe(training_set, len(validation), report)
    options.out.mkdir(parents=True, exist_ok=True)
    if resumed:
        state = resumed.model_copy(update={"request": request})
    else:
        state = RunState(
            request=request,
            fingerprint=digest,
            inherited=parent.manifest.training if parent else (),
            inherited_calibration=parent.manifest.calibration if parent else None,
        )
    trainer = Trainer(model, training_set, validation, state, options.out, report, processes)
    if resumed:
        trainer.resume()
    else:
        trainer.start()
    if not processes.is_first:
        trainer.run(options.time_limit)
        return
    if answers_only:
        write_found(as_given, training, options.out)
        report(f"The equations that were found are in {options.out / FOUND_EQUATIONS}.")
    if training_set.unusable:
        training_set.write_unusable(options.out / _UNUSABLE_ROWS)
        report(f"Every skipped row is listed in {options.out / _UNUSABLE_ROWS}.")
    trainer.run(options.time_limit)

    try:
        if options.export:
            add_graphs(ModelFolder(options.out))
    except ExportError as error:
        report(f"{error} The model solves through torch instead.")
    more = "" if trainer.is_finished else " The time limit was reached; add --resume to go on."
    report(f"The model is in {options.out}.{more}")


def _say_nothing(line: str) -> None:
    """The first process reports for all."""


def _start_anew(options: RunOptions) -> str:
    return f"A new run with --from {options.out} starts from its best validated weights, not from its checkpoint."


def _stored_state(options: RunOptions) -> RunState | None:
    stored = read_state(options.out) if options.resume else None
    if stored is None and not is_vacant(options.out):
        if options.resume:
            raise SumwiseError(f"{options.out} has no checkpoint to resume. To train on from a model, use --from.")
        advice = "Add --resume to continue its run, or choose" if (options.out / CHECKPOINT).exists() else "Choose"
        raise SumwiseError(f"{options.out} is not an empty folder. {advice} another --out.")
    return stored


def _request(options: RunOptions, stored: RunState | None) -> Request:
    data = options.data
    if data and data.lower() not in KNOWN_SETS:
        data = str(Path(data).resolve())  # so that the run resumes from any directory
    given = {
        "architecture": options.architecture,
        "data": data,
        "start_from": options.start_from,
        "config": options.config,
    }
    given = {name: value for name, value in given.items() if value is not None}
    if stored is None:
        if data is None:
            missing = f"{options.out} has no checkpoint to resume. " if options.resume else ""
            raise SumwiseError(f"{missing}Name the training data with --data.")
        inherited = ModelFolder.named(options.start_from).manifest.architecture if options.start_from else "athena"
        name = options.architecture or inherited
        defaults = {"architecture": name, "config": {"training": dict(models.architecture(name).training_defaults)}}
        return Request.parse(overlay(defaults, given), "The run's settings")
    request = Request.parse(overlay(stored.request.model_dump(), given), "The run's settings")
    # The data is checked by its content, so its file may move. More epochs lengthen a run.
    free = {"data": True, "config": {"training": {"epochs", "minutes", "workers", "checkpoint_minutes"}}}
    if request.model_dump(exclude=free) != stored.request.model_dump(exclude=free):  # type: ignore[arg-type]
        raise SumwiseError(
            f"A resumed run keeps its settings, apart from its length and workers. {_start_anew(options)}"
        )
    return request


def _describe(training_set: TrainingSet, validation_rows: int, report: Callable[[str], None]) -> None:
    total = len(training_set.instances) + len(training_set.unusable)
    report(f"{len(training_set.instances):,} of {total:,} training rows are usable; {validation_rows:,} more validate.")
    for line in training_set.describe_unusable():
        report(f"  {line}")
    if not training_set.instances:
        raise SumwiseError(
            "No row can be trained on. Each needs a text, and an answer or an equation such as 3 * 12 - 7."
        )
    if not validation_rows:
        report("There are too few stories to hold any out, so the last epoch's weights are kept.")
