"""Reading a run's TensorBoard logs back."""

import logging
from pathlib import Path

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

LOGS = "logs"


def validation_curve(out: Path) -> list[tuple[int, float]]:
    """The step and the accuracy after each epoch, and wherever a sitting stopped within one."""
    if not (out / LOGS).is_dir():
        return []
    logging.getLogger("tensorboard").setLevel(logging.ERROR)  # it warns of the steps that a resumed run took again
    logs = EventAccumulator(str(out / LOGS)).Reload()
    tags = [tag for tag in ("validation/mean", "interim/mean") if tag in logs.Tags()["scalars"]]
    return sorted({event.step: round(event.value, 4) for tag in tags for event in logs.Scalars(tag)}.items())
