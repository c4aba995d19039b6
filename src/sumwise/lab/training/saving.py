"""A torch model as a model folder."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from sumwise.bundle import Calibration, FolderWriter, Manifest, TrainingRecord
from sumwise.lab.evaluation.overlap import SEEN_STORIES
from sumwise.lab.models.base import Model
from sumwise.lab.training.checkpoint import save_tensors
from sumwise.lab.training.training_set import TrainingSet


def save_model(
    model: Model[Any],
    out: Path,
    calibration: Calibration,
    training: Sequence[TrainingRecord],
    training_set: TrainingSet,
) -> None:
    writer = FolderWriter(out)
    model.write_shape(writer)
    writer.add("weights", ".safetensors", partial(save_tensors, model.state_dict()))
    writer.add_text(SEEN_STORIES, ".json", training_set.seen.model_dump_json())
    writer.commit(
        Manifest(
            architecture=model.architecture,
            language="+".join(training_set.languages),
            reading_version=training_set.reading_version,
            settings=model.settings.model_dump(mode="json"),
            tokens=model.tokenizer.settings,
            calibration=calibration,
            training=tuple(training),
        )
    )
