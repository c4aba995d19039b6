"""A torch model as a model folder."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from sumwise.bundle import Calibration, FolderWriter, Manifest, TrainingRecord
from sumwise.lab.models.base import Model
from sumwise.lab.training.checkpoint import save_tensors


def save_model(
    model: Model[Any], out: Path, calibration: Calibration, training: Sequence[TrainingRecord], languages: Sequence[str]
) -> None:
    writer = FolderWriter(out)
    model.write_shape(writer)
    writer.add("weights", ".safetensors", partial(save_tensors, model.state_dict()))
    writer.commit(
        Manifest(
            architecture=model.architecture,
            language="+".join(languages),
            settings=model.settings.model_dump(mode="json"),
            tokens=model.tokenizer.settings,
            calibration=calibration,
            training=tuple(training),
        )
    )
