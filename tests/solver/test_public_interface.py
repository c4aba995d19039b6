"""What programs may rely on. Add to these lists; never remove from them or rename."""

import dataclasses
import inspect
from importlib.resources import files

import pytest
import toys
import typer.main

import sumwise
from sumwise import cli
from sumwise.web.app import create_app

COMMANDS = {
    "solve": "--file --model --out --explain --json",
    "check": "--model --out --json",
    "serve": "--port --host --model --allow-host --allow-origin",
    "train": "--out --data --arch --encoder --epochs --time-limit --seed --config --from --resume",
    "evaluate": "--data --model --split --out --against --torch --json",
    "export": "--model --out --calibrate",
    "knowledge": "--model --word --top --changes --recall --pairs --explain --graph --histogram --history --export "
    "--json",
    "reproduce": "--preset --out --only --fold --seed --minutes --encoder --config --validation --estimate --report",
    "data list": "",
    "data fetch": "",
    "data inspect": "",
    "data overlap": "--against --json",
    "data mismatches": "--json",
    "data split": "--out --seed",
}
FIELDS = "status answer value expression steps confidence quantities alternatives reason"
ITEM_FIELDS = {
    "steps": "expression answer",
    "quantities": "text value start end",
    "alternatives": "expression answer confidence",
}


def missing(wanted, present):
    return set(wanted.split()) - set(present)


def test_the_library():
    assert not missing("ModelError Solution Solver SumwiseError check load solve", sumwise.__all__)
    assert not missing(" ".join(sumwise.__all__), dir(sumwise))
    assert issubclass(sumwise.ModelError, sumwise.SumwiseError)
    assert inspect.signature(sumwise.solve).bind(text="")
    assert inspect.signature(sumwise.load).bind(model="")
    assert inspect.signature(sumwise.check).bind(text="", given="", key="")
    assert inspect.signature(sumwise.load).bind()
    assert sumwise.load().solve(problems=[]) == []
    assert files("sumwise").joinpath("py.typed").is_file()


def test_a_solutions_fields():
    (solution,) = toys.told(("n0 + n1", 0.6), ("n0 - n1", 0.3)).solve(["Bo has 5 figs and gets 2. How many now?"])
    assert not missing(FIELDS, (field.name for field in dataclasses.fields(sumwise.Solution)))
    assert not missing(FIELDS, solution.to_dict())
    for name, fields in ITEM_FIELDS.items():
        assert not missing(fields, solution.to_dict()[name][0])


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_and_its_flags(name):
    command = typer.main.get_command(cli.app)
    for word in name.split():
        command = command.commands[word]
    assert not missing(COMMANDS[name], (flag for parameter in command.params for flag in parameter.opts))


def test_the_routes():
    paths = create_app(toys.told()).openapi()["paths"]
    routes = (f"{method}:{path}" for path, methods in paths.items() for method in methods)
    assert not missing(
        "post:/api/solve post:/api/solve/batch post:/api/check post:/api/check/batch get:/api/health", routes
    )
