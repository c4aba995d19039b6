"""Toy problems, small configs, and a model that says what it is told to."""

import json
import random
from types import SimpleNamespace

from sumwise.bundle import Calibration
from sumwise.expansion.ranking import Prediction
from sumwise.expr import parse_infix
from sumwise.expr.canonical import to_form
from sumwise.settings import overlay
from sumwise.solving.solver import ModelSolver

STORIES = [
    ("{name} has {a} {things} and finds {b}. How many in all?", "{a} + {b}"),
    ("{name} had {a} {things} but lost {b}. How many are left?", "{a} - {b}"),
    ("{name} fills {a} bags with {b} {things} each. What is the total?", "{a} * {b}"),
    ("{name} shares {a} {things} among {b} friends. What does each get?", "{a} / {b}"),
]
NAMES = ["Ada", "Bo", "Cy", "Di", "Eli"]
THINGS = ["pens", "figs", "cups"]

SMALL_MODEL = {"layers": {"width": 32, "inner_width": 32, "heads": 2}}
SMALL_TREES = {"words": {"width": 16, "start": "random"}, "layers": {"width": 32, "depth": 1, "dropout": 0.0}}
QUICK_TRAINING = {"batch_size": 8, "learning_rate": 3e-3, "encoder_learning_rate": 3e-3}


def problems():
    numbers = random.Random(0)
    rows = []
    for text, equation in STORIES:
        for name in NAMES:
            for things in THINGS:
                b = numbers.randint(3, 9)
                words = {"name": name, "things": things, "a": b * numbers.randint(3, 9), "b": b}
                rows.append({"text": text.format(**words), "equation": equation.format(**words)})
    return rows


def tree_config(architecture, model=None, **training):
    """A small goal-driven model that needs no parser."""
    parsing = {} if architecture == "gts" else {"parsing": {"parser": "flat"}}
    training = {"epochs": 2, "batch_size": 12, "learning_rate": 0.005, "warmup_steps": 0} | training
    return {"model": overlay(SMALL_TREES | parsing, model or {}), "training": training}


def learning(architecture, model=None, **training):
    """Enough training for the toy problems, in few epochs, since each ends with a validation and a save."""
    passes = 5 if architecture == "cogsolver" else 10
    return tree_config(architecture, model, mix={"toys.jsonl": passes}, **training)


def told(*predictions, threshold=0.8):
    """A solver whose model gives these (expression, probability) predictions for any text."""
    model = SimpleNamespace(
        pads_batches=True,
        tokenizer=lambda problem: SimpleNamespace(problem=problem, ids=[0]),
        predict=lambda batch: (
            [[Prediction(to_form(parse_infix(expr)), probability) for expr, probability in predictions]] * len(batch)
        ),
    )
    return ModelSolver(model, Calibration(threshold=threshold))


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path
