"""What every registered architecture must do. A new one is taken up without being named here."""

import pytest
import toys

from sumwise.bundle import ModelFolder
from sumwise.lab import models
from sumwise.lab.training import run
from sumwise.loading import solver_for
from sumwise.settings import overlay

# Of different lengths, so that a batch pads them. The last has more clauses and quantities than the rest.
TEXTS = [text.format(name="Bo", things="figs", a=24, b=6) for text, _ in toys.STORIES]
STRANGER = "Ada has 3 pens, 4 cups and 5 figs. Cy lost 2, but finds 9 bags. How many are left in all?"


def small_config(architecture, encoder):
    """Those of the tiny settings that the architecture has."""
    defaults = models.architecture(architecture).settings_type().model_dump()
    small = overlay(toys.SMALL_TREES, toys.SMALL_MODEL) | {"parsing": {"parser": "flat"}}
    small["encoder"] = {"name": str(encoder)}
    model = {
        table: {key: value for key, value in values.items() if key in defaults[table]}
        for table, values in small.items()
        if defaults.get(table)
    }
    training = toys.learning(architecture)["training"] | {"encoder_learning_rate": 3e-3}
    return {"model": model, "training": training}


@pytest.fixture(params=models._ARCHITECTURES)
def folder(request, tmp_path, toy_file, encoder):
    if request.param == "athena":  # other tests need it trained too
        return request.getfixturevalue("trained")
    run.train(
        run.RunOptions(tmp_path, str(toy_file), request.param, config=small_config(request.param, encoder)), print
    )
    return tmp_path


def test_it_overfits_and_once_reloaded_solves_alike_alone_or_in_a_batch(folder):
    solver, texts = solver_for(ModelFolder(folder), through_torch=True), [*TEXTS, STRANGER]
    together = solver.attempt(texts)
    assert [attempt.solution.answer for attempt in together[:-1]] == ["30", "18", "144", "4"]
    for text, batched in zip(texts, together, strict=True):
        (alone,) = solver.attempt([text])
        assert alone.solution.expression == batched.solution.expression
        # By ratio, since padding that leaks in hardly moves a chance that is near 1.
        probabilities = [[prediction.probability for prediction in attempt.predictions] for attempt in (alone, batched)]
        assert probabilities[0] == pytest.approx(probabilities[1], rel=1e-3)
