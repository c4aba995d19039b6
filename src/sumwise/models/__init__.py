"""One file a paper: its settings, and the wiring of shared parts."""

from collections.abc import Mapping
from typing import Any

from sumwise.bundle import ModelFolder
from sumwise.errors import SumwiseError
from sumwise.models.athena import Athena
from sumwise.models.base import Model
from sumwise.models.cogsolver import CogSolver
from sumwise.models.deductreasoner import DeductReasoner
from sumwise.models.dns import Dns
from sumwise.models.graph2tree import Graph2Tree
from sumwise.models.group_att import GroupAtt
from sumwise.models.gts import Gts
from sumwise.models.hms import Hms
from sumwise.models.ka_s2t import KaS2t
from sumwise.models.math_en import MathEn
from sumwise.models.t_rnn import TRnn
from sumwise.models.transformer import Transformer

_MODELS: tuple[type[Model[Any]], ...] = (
    *(Athena, DeductReasoner),
    *(CogSolver, Hms, Gts, Graph2Tree, KaS2t),
    *(Dns, MathEn, GroupAtt, TRnn, Transformer),
)
_ARCHITECTURES = {model.architecture: model for model in _MODELS}


def architecture(name: str) -> type[Model[Any]]:
    if name not in _ARCHITECTURES:
        raise SumwiseError(f"There is no architecture called {name!r}. Choose from: {', '.join(_ARCHITECTURES)}.")
    return _ARCHITECTURES[name]


def restore(folder: ModelFolder, changes: Mapping[str, Any] | None = None) -> Model[Any]:
    return architecture(folder.manifest.architecture).restore(folder, changes or {}).eval()
