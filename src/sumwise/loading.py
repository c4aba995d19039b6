"""From a model folder to a solver, on whichever runtime the folder allows."""

from functools import cache
from os import PathLike
from pathlib import Path

from sumwise.bundle import ModelFolder
from sumwise.errors import needing_train_extra
from sumwise.solving.solution import Solution, Solver
from sumwise.solving.solver import Guesser, ModelSolver


def load(model: str | PathLike[str] | None = None) -> Solver:
    """The solver in a model folder; by default, or as "english", the bundled one.

    Raises:
        ModelError: The folder is missing, damaged or from a newer release.
        SumwiseError: The model solves through torch, and the train extra is not installed.
    """
    return solver_for(ModelFolder.named(None if model is None else Path(model)))


def solve(text: str) -> Solution:
    """Solve one problem with the bundled model, which is loaded on the first call and then kept."""
    return _bundled().solve([text])[0]


@cache
def _bundled() -> Solver:
    return load()


def solver_for(folder: ModelFolder, *, through_torch: bool = False) -> ModelSolver:
    return ModelSolver(open_model(folder, through_torch=through_torch), folder.manifest.calibration)


def open_model(folder: ModelFolder, *, through_torch: bool = False) -> Guesser:
    if folder.manifest.architecture == "athena" and folder.has("quantized") and not through_torch:
        from sumwise.runtime.athena import OnnxAthena

        return OnnxAthena(folder)
    with needing_train_extra(f"Running the model in {folder.path} through torch"):
        from accelerate import PartialState

        from sumwise import models
    return models.restore(folder).to(PartialState().device)
