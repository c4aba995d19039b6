"""The training loop, for every architecture."""

import gc
import math
import platform
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from sumwise.bundle import Calibration, TrainingRecord
from sumwise.errors import SumwiseError
from sumwise.lab.data.rows import Row
from sumwise.lab.evaluation.scoring import validate
from sumwise.lab.models.base import Model
from sumwise.lab.training.checkpoint import Progress, RunState, Selection, Weights, read_tensors, save_checkpoint
from sumwise.lab.training.logs import open_log
from sumwise.lab.training.processes import Processes
from sumwise.lab.training.saving import save_model
from sumwise.lab.training.schedule import Schedule
from sumwise.lab.training.training_set import TrainingSet

# Fewer validation rows than this cannot overrule what is known of the model that a run starts from.
_ENOUGH_VALIDATION_ROWS = 200


@contextmanager
def _without_collecting() -> Iterator[None]:
    """A search makes many small objects and no cycles, so looking for garbage among them is time lost."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Trainer:
    """Keeps `out` a usable model folder, holding the best weights so far and the latest checkpoint."""

    def __init__(
        self,
        model: Model[Any],
        training_set: TrainingSet,
        validation: Sequence[Row],
        state: RunState,
        out: Path,
        report: Callable[[str], None],
        processes: Processes,
    ) -> None:
        self.state = state
        self._model, self._training_set, self._validation, self._out, self._report = (
            model,
            training_set,
            validation,
            out,
            report,
        )
        self._settings = settings = state.request.config.training
        self._schedule = Schedule(
            settings, training_set.sources, [len(instance.tokens.ids) for instance in training_set.instances]
        )
        if not self._schedule.epoch_steps:
            raise SumwiseError("The mix leaves no rows to train on.")
        self._processes, self._accelerator = processes, processes.accelerator
        if settings.batch_size < processes.count:
            raise SumwiseError(f"{processes.count} processes share each batch, so set batch_size to that or more.")
        if self._accelerator.device.type == "cuda":
            torch.set_float32_matmul_precision("high")
        if settings.frozen_layers:
            if not model.encoder:
                raise SumwiseError("This model has no pretrained encoder to freeze. Set frozen_layers to 0.")
            model.encoder.freeze(settings.frozen_layers)
        may_round = settings.bfloat16 and self._accelerator.device.type == "cpu"
        self._bfloat16_encoder = (
            model.encoder if may_round and model.encoder and model.encoder.is_faster_in_bfloat16 else None
        )
        self._network = self._accelerator.prepare(model)
        self._trainable = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
        self._optimizer = self._accelerator.prepare(self._new_optimizer())
        self._best: Weights = {}
        self._average: Weights = {}

    @property
    def is_finished(self) -> bool:
        return self._schedule.fraction_done(self.state.progress.step, self.state.progress.seconds) >= 1

    def _new_optimizer(self) -> torch.optim.Adam:
        settings, in_encoder = self._settings, set(self._model.encoder.parameters() if self._model.encoder else ())
        groups = [
            {"params": [w for w in self._trainable.values() if (w in in_encoder) == wanted], "peak_rate": rate}
            for wanted, rate in ((False, settings.learning_rate), (True, settings.encoder_learning_rate))
        ]
        kind = torch.optim.AdamW if settings.optimizer == "adamw" else torch.optim.Adam
        return kind(groups, weight_decay=settings.weight_decay, fused=True)

    def start(self) -> None:
        if self._processes.is_first:
            self._checkpoint()
            self._publish(self._unvalidated(), self._snapshot())

    def resume(self) -> None:
        groups = read_tensors(self._out)
        self._load(groups["weights"])
        self._best, self._average = groups["best"], groups["average"]
        self._model.notes = groups["notes"]
        if self.state.progress.step // self._schedule.epoch_steps <= self._schedule.first_averaged_epoch:
            self._average = {}  # more epochs have moved the stretch that is averaged
            self._update(epochs_averaged=0)
        for key, moment in groups["optimizer"].items():
            name, _, kind = key.rpartition("/")
            self._optimizer.state[self._trainable[name]][kind] = moment.to(self._accelerator.device)
        torch.set_rng_state(groups["random"]["cpu"])
        device = self._accelerator.device
        if device.type != "cpu" and device.type in groups["random"]:
            torch.get_device_module(device).set_rng_state(groups["random"][device.type])

    def run(self, time_limit: float = math.inf) -> None:
        """Train until the last epoch, or for `time_limit` seconds."""
        with self._model.with_workers(self._settings.workers):
            if self._processes.is_first:
                self._lead(time_limit)
            else:
                for _ in self._steps(time_limit):
                    pass

    def _lead(self, time_limit: float) -> None:
        schedule, first_step = self._schedule, self.state.progress.step
        redraw = 1 if sys.stderr.isatty() else 30  # seconds; a log file keeps every redraw
        self._report(f"Training on {self._hardware()}: {self._settings.epochs} epochs of {schedule.epoch_steps} steps.")
        with (
            open_log(self._out, first_step + 1) as self._log,
            tqdm(
                total=schedule.total_steps, initial=first_step, unit="step", mininterval=redraw, smoothing=0.02
            ) as bar,
        ):
            if not first_step and self.state.inherited and len(self._validation) >= _ENOUGH_VALIDATION_ROWS:
                self._consider(self._snapshot(), "Before training")  # so that training on cannot publish a worse model
            saved = time.monotonic()
            for loss, is_last in self._steps(time_limit):
                step = self.state.progress.step
                self._log.add_scalar("train/loss", loss, step)
                self._log.add_scalar("train/learning_rate", self._optimizer.param_groups[0]["lr"], step)
                bar.set_postfix(loss=f"{loss:.4f}", refresh=False)
                bar.update()
                epochs_done, into_epoch = divmod(step, schedule.epoch_steps)
                if not into_epoch:
                    self._end_epoch(epochs_done)
                if not into_epoch or is_last or time.monotonic() - saved >= 60 * self._settings.checkpoint_minutes:
                    self._log.flush()  # a resumed run does not log these steps again
                    self._checkpoint()
                    saved = time.monotonic()
            self._publish_outcome()

    def _steps(self, time_limit: float) -> Iterator[tuple[float, bool]]:
        """Take each step, and give its loss and whether it is the sitting's last."""
        started = time.monotonic()
        for batch in self._remaining_batches():
            loss = self._step(batch)
            is_last = self._processes.mean(time.monotonic() - started) >= time_limit or self.is_finished
            yield loss, is_last
            if is_last:
                return

    def _remaining_batches(self) -> Iterator[list[int]]:
        first_epoch, done = divmod(self.state.progress.step, self._schedule.epoch_steps)
        for epoch in () if self.is_finished else range(first_epoch, self._settings.epochs):
            yield from self._schedule.batches(epoch)[done if epoch == first_epoch else 0 :]

    def _step(self, batch: list[int]) -> float:
        self._accelerator.wait_for_everyone()  # waiting for the first process to validate is not training time
        started, before = time.monotonic(), self.state.progress
        self._processes.seed_step(self._settings.seed, before.step)
        for group in self._optimizer.param_groups:
            group["lr"] = group["peak_rate"] * self._schedule.rate_factor(before.step, before.seconds)
        self._network.train()
        with _without_collecting(), self._bfloat16_encoder.in_bfloat16() if self._bfloat16_encoder else nullcontext():
            loss = self._network([self._training_set.instances[position] for position in self._processes.shard(batch)])
        # Read before the backward pass, so that a GPU can finish that while the next batch is set up.
        value = self._processes.mean(loss.item())
        if not math.isfinite(value):
            raise SumwiseError(f"The loss became {value} at step {before.step + 1}. Lower the learning rate.")
        self._accelerator.backward(loss)
        if self._settings.clip_norm:
            self._accelerator.clip_grad_norm_(self._trainable.values(), self._settings.clip_norm)
        self._optimizer.step()
        self._optimizer.zero_grad()
        seconds = before.seconds + self._processes.mean(time.monotonic() - started)
        self._update(
            progress=Progress(step=before.step + 1, problems_seen=before.problems_seen + len(batch), seconds=seconds)
        )
        return value

    def _end_epoch(self, epochs_done: int) -> None:
        self._model.end_epoch()
        weights = self._snapshot()
        self._consider(weights, f"Epoch {epochs_done}")
        if epochs_done > self._schedule.first_averaged_epoch:
            self._update(epochs_averaged=self.state.epochs_averaged + 1)
            weight = 1 / self.state.epochs_averaged
            self._average = {name: self._average.get(name, w).lerp(w, weight) for name, w in weights.items()}
        if self.is_finished and self.state.epochs_averaged > 1:
            self._consider(
                {name: w.clone() for name, w in self._average.items()},
                f"Mean of {self.state.epochs_averaged} epochs",
                tag="averaged",
            )

    def _consider(self, weights: Weights, name: str, tag: str = "validation") -> None:
        selection = self._validate(weights, name, tag)
        if self._beats_best(selection):
            self._best = weights
            self._update(best=selection)
            self._publish(selection, weights)

    def _publish_outcome(self) -> None:
        """Weights from the middle of an epoch may fill the folder, but do not count in a resumed run's selection."""
        selection, weights = self.state.best, self._best
        if self.state.progress.step % self._schedule.epoch_steps:
            latest = self._snapshot()
            if self._beats_best(interim := self._validate(latest, "At the time limit", "interim")):
                selection, weights = interim, latest
        assert selection is not None
        if not selection.progress.step:
            self._report("Training has not beaten the starting weights on validation, so the folder holds those.")
        self._publish(selection, weights)

    def _beats_best(self, selection: Selection) -> bool:
        best = self.state.best
        return best is None or (selection.accuracy or 0) >= (best.accuracy or 0)

    def _unvalidated(self) -> Selection:
        calibration = self.state.inherited_calibration or Calibration()
        return Selection(progress=self.state.progress, accuracy=None, calibration=calibration)

    def _validate(self, weights: Weights, name: str, tag: str) -> Selection:
        progress = self.state.progress
        if not self._validation:
            return self._unvalidated()
        with self._holding(weights):
            scores, calibration = validate(self._model.eval(), self._validation)
        if len(self._validation) < _ENOUGH_VALIDATION_ROWS:
            calibration = self.state.inherited_calibration or calibration
        accuracies = {source: tally["accuracy"] for source, tally in scores["by_source"].items()}
        for source, accuracy in {"mean": scores["mean_accuracy"], **accuracies}.items():
            self._log.add_scalar(f"{tag}/{source}", accuracy, progress.step)
        parts = ", ".join(f"{source} {accuracy:.1%}" for source, accuracy in accuracies.items())
        self._report(f"{name}: validation accuracy {scores['mean_accuracy']:.1%} ({parts})")
        return Selection(progress=progress, accuracy=scores["mean_accuracy"], calibration=calibration)

    def _publish(self, selection: Selection, weights: Weights) -> None:
        data = self.state.request.data
        record = TrainingRecord(
            data=Path(data).name if Path(data).is_absolute() else data,  # a shared model must not reveal paths
            sources={
                name: len(members)
                for name, members in self._training_set.sources.items()
                if self._settings.mix.get(name, 1)
            },
            settings=self._settings.model_dump(),
            steps=selection.progress.step,
            problems_seen=selection.progress.problems_seen,
            minutes=round(selection.progress.seconds / 60, 2),
            hardware=self._hardware(),
            validation_accuracy=selection.accuracy,
        )
        with self._holding(weights):
            history = (*self.state.inherited, record)
            save_model(self._model, self._out, selection.calibration, history, self._training_set)

    def _checkpoint(self) -> None:
        device = self._accelerator.device
        random = {"cpu": torch.get_rng_state()}
        if device.type != "cpu":
            random[device.type] = torch.get_device_module(device).get_rng_state()
        optimizer = {
            f"{name}/{kind}": moment
            for name, weight in self._trainable.items()
            for kind, moment in self._optimizer.state.get(weight, {}).items()
        }
        groups = {"best": self._best, "average": self._average, "optimizer": optimizer, "random": random}
        save_checkpoint(self._out, self.state, {"weights": dict(self._trainable), "notes": self._model.notes, **groups})

    def _update(self, **changes: object) -> None:
        self.state = self.state.model_copy(update=changes)

    def _snapshot(self) -> Weights:
        return {name: weight.detach().to("cpu", copy=True) for name, weight in self._trainable.items()}

    @torch.no_grad()
    def _load(self, weights: Weights) -> None:
        for name, weight in self._trainable.items():
            weight.copy_(weights[name])

    @contextmanager
    def _holding(self, weights: Weights) -> Iterator[None]:
        current = self._snapshot()
        self._load(weights)
        yield
        self._load(current)

    def _hardware(self) -> str:
        device, count = self._accelerator.device, self._processes.count
        several = f"{count} processes, each on " * (count > 1)
        if device.type == "cpu":
            precision = ", bfloat16" if self._bfloat16_encoder else ""
            return f"{several}CPU ({platform.machine()}, {torch.get_num_threads()} threads{precision})"
        return several + (torch.cuda.get_device_name(device) if device.type == "cuda" else device.type)
