"""The file in which a model shows its knowledge. It can be read without torch or a parser."""

import json
from pathlib import Path
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from sumwise.bundle.folder import ModelFolder
from sumwise.errors import SumwiseError
from sumwise.lab.words.vocabulary import Vocabulary
from sumwise.settings import Settings

ROLE = "knowledge"
_KEPT = "kept"

Floats = NDArray[np.floating]


class Semantics(NamedTuple):
    """All that relations follow from, at one time. Words that the vocabulary gained later are missing from its end."""

    words: Floats  # [words, E]
    operators: Floats  # [operators, E]
    mean_distance: Floats  # [1]


class Legend(Settings):
    format_version: Literal[1] = 1
    vocabulary: Vocabulary
    operators: tuple[str, ...]
    word_threshold: float
    operator_threshold: float


class StoredKnowledge(NamedTuple):
    legend: Legend
    # Of the weights in the folder.
    kept: Semantics
    # By the number of epochs trained, over all runs.
    history: dict[int, Semantics]

    def write(self, path: Path) -> None:
        times = {_KEPT: self.kept} | {str(epoch): semantics for epoch, semantics in self.history.items()}
        arrays = {f"{time}/{name}": array for time, one in times.items() for name, array in one._asdict().items()}
        path.write_bytes(save(arrays, {"legend": self.legend.model_dump_json()}))

    @classmethod
    def read(cls, folder: ModelFolder) -> Self:
        if not folder.has(ROLE):
            raise SumwiseError(
                f"The {folder.manifest.architecture} model in {folder.path} stores no relations. "
                "Train one that does with: sumwise train --arch cogsolver"
            )
        path = folder.file(ROLE)
        try:
            with safe_open(path, "np") as file:
                legend = Legend.parse(json.loads(file.metadata()["legend"]), path.name)
                times = {
                    time: Semantics(*(file.get_tensor(f"{time}/{name}") for name in Semantics._fields))
                    for time in {key.partition("/")[0] for key in file.keys()}  # noqa: SIM118 (it is no dict)
                }
            kept = times.pop(_KEPT)
            history = {int(time): times[time] for time in sorted(times, key=int)}
        except (SafetensorError, SumwiseError, KeyError, TypeError, ValueError) as error:
            raise folder.damaged(f"its knowledge cannot be read ({error})") from None
        if (len(kept.words), len(kept.operators)) != (len(legend.vocabulary.words), len(legend.operators)):
            raise folder.damaged("its knowledge does not match its vocabulary")
        return cls(legend, kept, history)
