"""The settings of a run, and the files that hold them."""

import json
import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, NonNegativeFloat

from sumwise.errors import SumwiseError
from sumwise.settings import Settings, overlay
from sumwise.worksheets.reading import read_text

_PRESETS = {path.stem: path for path in sorted(Path(__file__).with_name("presets").glob("*.toml"))}


class TrainingSettings(Settings):
    epochs: int = Field(10, ge=1)
    # A budget of training time, over all sittings. The run ends with it, and a linear schedule reaches zero by then.
    minutes: float | None = Field(None, gt=0)
    batch_size: int = Field(16, ge=1)
    seed: int = Field(0, ge=0, lt=2**32)
    # For each source, the share of its rows that an epoch sees (1 if not named). Rows take turns.
    mix: dict[str, NonNegativeFloat] = Field(default_factory=dict)
    # Batches of like length waste little on padding.
    group_by_length: bool = True

    learning_rate: float = Field(5e-4, gt=0)
    encoder_learning_rate: float = Field(5e-5, ge=0)
    # "adam" adds the decay to the gradient, as L2. "adamw" applies it apart, which at a small rate is much weaker.
    optimizer: Literal["adamw", "adam"] = "adamw"
    weight_decay: float = Field(1e-5, ge=0)
    # The largest gradient norm; 0 for no clipping.
    clip_norm: float = Field(1.0, ge=0)
    # With any, the embeddings are frozen too.
    frozen_layers: int = Field(0, ge=0)
    # Run the pretrained encoder in bfloat16 during training steps, on a CPU where that is faster.
    bfloat16: bool = True

    # "linear" falls to zero over the run; "step" multiplies by decay_factor every decay_epochs.
    schedule: Literal["linear", "step"] = "linear"
    warmup_steps: int = Field(50, ge=0)
    decay_epochs: int = Field(20, ge=1)
    decay_factor: float = Field(0.7, gt=0, le=1)
    # The mean of the weights after each of the last epochs is one more candidate for selection.
    average_epochs: int = Field(0, ge=0)

    # Validate on no more than this many rows of each source.
    validation_rows: int = Field(1000, ge=1)
    # Processes that share ATHENA's search, which otherwise keeps a GPU waiting. They do not change the result.
    workers: int = Field(0, ge=0, le=64)
    checkpoint_minutes: float = Field(5.0, ge=0)


class RunConfig(Settings):
    # Checked by the architecture that it is for.
    model: dict[str, Any] = Field(default_factory=dict)
    training: TrainingSettings = TrainingSettings()


def read_config(name: str) -> dict[str, Any]:
    """The tables of a TOML or JSON file, or of a preset. Its key `base` may name a preset to lay them over."""
    path = Path(name) if Path(name).is_file() else _PRESETS.get(name)
    if path is None:
        raise SumwiseError(f"{name} is neither a config file nor a preset. The presets are: {', '.join(_PRESETS)}.")
    try:
        text = read_text(path)
        tables = json.loads(text) if path.suffix.lower() == ".json" else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise SumwiseError(f"Cannot read the config {name} as TOML or JSON: {error}") from None
    if isinstance(tables, dict) and "base" in tables:
        if str(base := tables.pop("base")) not in _PRESETS:
            raise SumwiseError(
                f"The base of the config {name} is not a preset. The presets are: {', '.join(_PRESETS)}."
            )
        tables = overlay(read_config(str(_PRESETS[base])), tables)
    RunConfig.parse(tables, f"The config {name}")
    return tables
