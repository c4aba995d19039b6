"""A run's TensorBoard logs."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from torch.utils.tensorboard import SummaryWriter

LOGS = "logs"


@contextmanager
def open_log(folder: Path, first_step: int) -> Iterator[SummaryWriter]:
    """Whatever an earlier sitting logged from `first_step` on is dropped."""
    usual_hook = threading.excepthook

    def hush_the_writer(failure: threading.ExceptHookArgs) -> None:
        # Its thread would print a traceback for a full disk, which the next write raises here anyway.
        if not type(failure.thread).__module__.startswith("tensorboard."):
            usual_hook(failure)

    threading.excepthook = hush_the_writer
    try:
        with SummaryWriter(folder / LOGS, purge_step=first_step, flush_secs=20) as writer:
            yield writer
    finally:
        threading.excepthook = usual_hook


def validation_curve(out: Path) -> list[tuple[int, float]]:
    """The step and the accuracy after each epoch, and wherever a sitting stopped within one."""
    if not (out / LOGS).is_dir():
        return []
    logging.getLogger("tensorboard").setLevel(logging.ERROR)  # it warns of the steps that a resumed run took again
    logs = EventAccumulator(str(out / LOGS)).Reload()
    tags = [tag for tag in ("validation/mean", "interim/mean") if tag in logs.Tags()["scalars"]]
    return sorted({event.step: round(event.value, 4) for tag in tags for event in logs.Scalars(tag)}.items())
