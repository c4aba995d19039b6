"""One file a paper: its settings, and the wiring of shared parts."""

from collections.abc import Mapping
from typing import Any

from sumwise.bundle import ModelFolder
from sumwise.errors import SumwiseError
from sumwise.models.athena import Athena
from sumwise.models.base import Model

_ARCHITECTURES: dict[str, type[Model[Any]]] = {Athena.architecture: Athena}


def architecture(name: str) -> type[Model[Any]]:
    if name not in _ARCHITECTURES:
        raise SumwiseError(f"There is no architecture called {name!r}. Choose from: {', '.join(_ARCHITECTURES)}.")
    return _ARCHITECTURES[name]


def restore(folder: ModelFolder, changes: Mapping[str, Any] | None = None) -> Model[Any]:
    return architecture(folder.manifest.architecture).restore(folder, changes or {}).eval()
