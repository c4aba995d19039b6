"""Bringing back a stored model: its settings, its weights and its records."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from torch import nn

from sumwise.bundle import ModelFolder
from sumwise.errors import SumwiseError
from sumwise.lab.models.base import stored_weights
from sumwise.settings import Settings, overlay

CONFIG = "The [model] config"

Record = TypeVar("Record", bound=Settings)


def stored_settings(folder: ModelFolder, kind: type[Record]) -> Record:
    try:
        return kind.parse(folder.manifest.settings, "its manifest")
    except SumwiseError as error:
        raise folder.damaged(str(error)) from None


def changed_settings(
    folder: ModelFolder, stored: Record, changes: Mapping[str, Any], changeable: tuple[str, ...]
) -> Record:
    """The folder's `stored` settings with `changes`, which may touch only the `changeable` keys or tables."""
    settings = stored.parse(overlay(folder.manifest.settings, changes), CONFIG)
    differing = _differences(stored.model_dump(), settings.model_dump())
    if fixed := [key for key in differing if not key.startswith(changeable)]:
        raise SumwiseError(f"These settings are fixed by the weights in {folder.path}: {', '.join(fixed)}.")
    return settings


def _differences(one: Mapping[str, Any], other: Mapping[str, Any]) -> Iterator[str]:
    for key, value in one.items():
        if isinstance(value, dict) and isinstance(other.get(key), dict):
            yield from (f"{key}.{inner}" for inner in _differences(value, other[key]))
        elif value != other.get(key):
            yield key


def load_weights(model: nn.Module, folder: ModelFolder) -> None:
    try:
        model.load_state_dict(stored_weights(folder))
    except RuntimeError:
        raise folder.damaged("its weights do not match its settings") from None


def read_record(folder: ModelFolder, role: str, kind: type[Record]) -> Record:
    stored = folder.file(role).read_bytes()
    try:
        return kind.parse(json.loads(stored), f"its {role} file")
    except (SumwiseError, ValueError) as error:
        raise folder.damaged(str(error)) from None
