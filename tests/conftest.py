import io
import os
import re
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest
import torch
import toys
from hypothesis import settings

from sumwise import cli
from sumwise.bundle import Calibration, ModelFolder
from sumwise.settings import overlay
from sumwise.training import run

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")
torch.set_num_threads(1)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One process runs all the tests of the trained folder, which is slow to make."""
    for item in items:
        if "trained" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("trained"))


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return toys.write_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def toy_file(tmp_path_factory):
    return toys.write_jsonl(tmp_path_factory.mktemp("data") / "toys.jsonl", toys.problems())


@pytest.fixture(scope="session")
def toy_config(encoder):
    return {"model": {**toys.SMALL_MODEL, "encoder": {"name": str(encoder)}}, "training": toys.QUICK_TRAINING}


@pytest.fixture(scope="session")
def trained(tmp_path_factory, toy_file, toy_config):
    """A folder that has learned the toy problems, with torch weights and ONNX graphs."""
    out = tmp_path_factory.mktemp("trained")
    run.train(run.Order(out, str(toy_file), config=overlay(toy_config, {"training": {"epochs": 30}})), print)
    return out


@pytest.fixture(scope="session")
def confident(tmp_path_factory, trained):
    """The trained folder, with the threshold that its few validation rows could not give it."""
    out = shutil.copytree(trained, tmp_path_factory.mktemp("confident") / "model")
    ModelFolder(out).recalibrate(Calibration(threshold=0.5))
    return out


@pytest.fixture(scope="session")
def server(confident):
    """The address of `sumwise serve`, in a process of its own."""
    command = [sys.executable, "-m", "sumwise", "serve", "--port", "0", "--model", confident]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+", process.stderr.readline())[0]
        finally:
            process.terminate()
        assert "Traceback" not in process.stderr.read()


@pytest.fixture
def train(toy_file, toy_config, monkeypatch):
    """Train on the toy problems, skipping the slow export. Returns what was reported."""
    monkeypatch.setattr(run, "add_graphs", lambda folder: None)

    def train(out, *, model=None, training=None, **order):
        config = {"model": model or {}, "training": training or {}}
        base = {"training": toy_config["training"]} if "start_from" in order else toy_config
        lines = []
        run.train(run.Order(out, **{"data": str(toy_file), "config": overlay(base, config), **order}), lines.append)
        return "\n".join(lines)

    return train


@pytest.fixture
def sumwise(monkeypatch, capsys):
    """Run the command line in this process."""

    def invoke(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["sumwise", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            cli.main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code or 0, out=out, err=err)

    return invoke


@pytest.fixture(scope="session")
def public_data():
    if not os.environ.get("SUMWISE_DATA"):
        pytest.skip("needs the public data sets in SUMWISE_DATA")
