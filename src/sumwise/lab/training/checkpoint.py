"""A run's whole state in one safetensors file, replaced atomically."""

import json
from collections import defaultdict
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from sumwise.atomic import replacing
from sumwise.bundle import Calibration, TrainingRecord
from sumwise.errors import SumwiseError
from sumwise.lab.training.config import RunConfig
from sumwise.settings import Settings

CHECKPOINT = "checkpoint.safetensors"
FORMAT_VERSION = 1

Weights = dict[str, Tensor]


class Request(Settings):
    """What was asked of a run."""

    architecture: str
    data: str
    start_from: str | None = None
    config: RunConfig


class Progress(Settings):
    step: int = 0
    problems_seen: int = 0
    seconds: float = 0.0


class Selection(Settings):
    """A set of weights, as validation scored it."""

    progress: Progress
    # None when there is nothing to validate on.
    accuracy: float | None
    calibration: Calibration


class RunState(Settings):
    format_version: int = FORMAT_VERSION
    request: Request
    # Of the rows, so that a resumed run cannot go on with other data.
    fingerprint: str
    # From the model that the run started from, if any.
    inherited: tuple[TrainingRecord, ...] = ()
    inherited_calibration: Calibration | None = None
    progress: Progress = Progress()
    best: Selection | None = None
    epochs_averaged: int = 0


def save_checkpoint(folder: Path, state: RunState, groups: dict[str, Weights]) -> None:
    tensors = {f"{group}/{name}": tensor for group, named in groups.items() for name, tensor in named.items()}
    with replacing(folder / CHECKPOINT) as scratch:
        save_tensors(tensors, scratch, {"state": state.model_dump_json()})


def save_tensors(tensors: Weights, path: Path, metadata: dict[str, str] | None = None) -> None:
    try:
        save_file({name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}, path, metadata)
    except SafetensorError as error:
        raise SumwiseError(f"Cannot write to {path.parent}: {error}") from error


def read_state(folder: Path) -> RunState | None:
    path = folder / CHECKPOINT
    if not path.exists():
        return None
    try:
        with safe_open(path, "pt") as checkpoint:
            stored = json.loads(checkpoint.metadata()["state"])
        is_newer = stored["format_version"] > FORMAT_VERSION
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise SumwiseError(f"{path} is damaged ({error}). Start a new run with --from {folder}.") from None
    if is_newer:
        raise SumwiseError(f"{path} was written by a newer sumwise. Upgrade to resume it.")
    return RunState.parse(stored, str(path))


def read_tensors(folder: Path) -> dict[str, Weights]:
    """By group; a group that was not stored is empty."""
    groups: dict[str, Weights] = defaultdict(dict)
    for key, tensor in load_file(folder / CHECKPOINT).items():
        group, _, name = key.partition("/")
        groups[group][name] = tensor.clone()  # release the file, which the next checkpoint replaces
    return groups
