"""From a model folder to a solver, on whichever runtime the folder allows."""

from functools import cache, partial
from os import PathLike
from pathlib import Path

from sumwise.bundle import BUNDLED, ModelFolder
from sumwise.checking.verdicts import Check, check_all
from sumwise.errors import Refusal, needing_train_extra
from sumwise.solving.routing import RoutingSolver
from sumwise.solving.solution import Solution, Solver
from sumwise.solving.solver import InferenceModel, ModelSolver, OpenSolver
from sumwise.text.language import LANGUAGES


def load(model: str | PathLike[str] | None = None) -> Solver:
    """The solver in a model folder, or the bundled model named "english" or "chinese".

    By default, each text goes to the bundled model of its language, which is loaded when it is first needed.

    Raises:
        ModelError: The folder is missing, damaged or from a newer release.
        SumwiseError: The model solves through torch, and the train extra is not installed.
    """
    return solver_named(None if model is None else Path(model))


def solve(text: str) -> Solution:
    """Solve one problem with the bundled model of its language, which is loaded on first use and then kept."""
    return _bundled().solve([text])[0]


def check(text: str, given: str | float | None, key: str | float | None = None) -> Check:
    """Mark `given` against `key`, or without one against the bundled model's answer to `text`."""
    return check_all(_bundled(), [(text, given, key)])[0]


@cache
def _bundled() -> OpenSolver:
    return solver_named(None)


def solver_named(model: str | Path | None, *, through_torch: bool = False, evaluates_sums: bool = True) -> OpenSolver:
    if model is None:
        return RoutingSolver(partial(_bundled_for, through_torch=through_torch), evaluates_sums=evaluates_sums)
    solver = solver_for(ModelFolder.named(model), through_torch=through_torch)
    return RoutingSolver(lambda _: solver, solver.languages, evaluates_sums=evaluates_sums)


def _bundled_for(language: str, *, through_torch: bool) -> ModelSolver:
    if not BUNDLED[language].is_dir():
        name = LANGUAGES[language]
        raise Refusal(f"The text is in {name}, and this install has no {name} model. Name one with --model.")
    return solver_for(ModelFolder(BUNDLED[language]), through_torch=through_torch)


def solver_for(folder: ModelFolder, *, through_torch: bool = False) -> ModelSolver:
    manifest = folder.manifest
    return ModelSolver(open_model(folder, through_torch=through_torch), manifest.calibration, manifest.languages)


def open_model(folder: ModelFolder, *, through_torch: bool = False) -> InferenceModel:
    if folder.manifest.architecture == "athena" and folder.has("quantized") and not through_torch:
        from sumwise.expansion.onnx_scorer import OnnxAthena

        return OnnxAthena(folder)
    with needing_train_extra(f"Running the model in {folder.path} through torch"):
        from sumwise.lab import models
    return models.for_solving(folder)
