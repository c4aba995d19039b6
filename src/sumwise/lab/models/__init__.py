"""One file a paper: its settings, and the wiring of shared parts."""

import os
from collections.abc import Mapping
from typing import Any

import torch

from sumwise.bundle import ModelFolder
from sumwise.errors import SumwiseError
from sumwise.lab.models.athena import Athena
from sumwise.lab.models.base import Model
from sumwise.lab.models.cogsolver import CogSolver
from sumwise.lab.models.deductreasoner import DeductReasoner
from sumwise.lab.models.dns import Dns
from sumwise.lab.models.graph2tree import Graph2Tree
from sumwise.lab.models.group_att import GroupAtt
from sumwise.lab.models.gts import Gts
from sumwise.lab.models.hms import Hms
from sumwise.lab.models.ka_s2t import KaS2t
from sumwise.lab.models.math_en import MathEn
from sumwise.lab.models.t_rnn import TRnn
from sumwise.lab.models.transformer import Transformer
from sumwise.lab.nn.devices import chosen_device

_MODELS: tuple[type[Model[Any]], ...] = (
    *(Athena, DeductReasoner),
    *(CogSolver, Hms, Gts, Graph2Tree, KaS2t),
    *(Dns, MathEn, GroupAtt, TRnn, Transformer),
)
_ARCHITECTURES = {model.architecture: model for model in _MODELS}

if hasattr(os, "register_at_fork"):  # a forked child would wait for ever for its parent's OpenMP threads
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def architecture(name: str) -> type[Model[Any]]:
    if name not in _ARCHITECTURES:
        raise SumwiseError(f"There is no architecture called {name!r}. Choose from: {', '.join(_ARCHITECTURES)}.")
    return _ARCHITECTURES[name]


def restore(folder: ModelFolder, changes: Mapping[str, Any] | None = None) -> Model[Any]:
    return architecture(folder.manifest.architecture).restore(folder, changes or {}).eval()


def for_solving(folder: ModelFolder) -> Model[Any]:
    return restore(folder).to(chosen_device())
