import os

import pytest
import torch
import toys
from encoders import write_encoder

from sumwise.lab.data.supplements import cache
from sumwise.lab.training import run
from sumwise.settings import overlay

torch.set_num_threads(1)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One process runs all the tests of the trained folder, which is slow to make."""
    for item in items:
        if "trained" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("trained"))


@pytest.fixture
def empty_row_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path / "rows")


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def toy_file(tmp_path_factory):
    return toys.write_jsonl(tmp_path_factory.mktemp("data") / "toys.jsonl", toys.problems())


@pytest.fixture(scope="session")
def new_toy_file(tmp_path_factory):
    """Toy problems whose stories are not in `toy_file`, since they count other things."""
    others = dict(zip(toys.THINGS, ("bags", "friends", "total"), strict=True))
    rows = [row | {"text": " ".join(others.get(w, w) for w in row["text"].split())} for row in toys.problems()]
    return toys.write_jsonl(tmp_path_factory.mktemp("data") / "new.jsonl", rows)


@pytest.fixture(scope="session")
def toy_config(encoder):
    return {"model": {**toys.SMALL_MODEL, "encoder": {"name": str(encoder)}}, "training": toys.QUICK_TRAINING}


@pytest.fixture(scope="session")
def trained(tmp_path_factory, toy_file, toy_config):
    """A folder that has learned the toy problems, with torch weights and ONNX graphs."""
    out = tmp_path_factory.mktemp("trained")
    run.train(run.RunOptions(out, str(toy_file), config=overlay(toy_config, {"training": {"epochs": 30}})), print)
    return out


@pytest.fixture
def train(toy_file, toy_config, monkeypatch):
    """Train on the toy problems, skipping the slow export. Returns what was reported."""
    monkeypatch.setattr(run, "add_graphs", lambda folder: None)

    def train(out, *, model=None, training=None, **options):
        config = {"model": model or {}, "training": training or {}}
        base = {"training": toy_config["training"]} if "start_from" in options else toy_config
        lines = []
        run.train(
            run.RunOptions(out, **{"data": str(toy_file), "config": overlay(base, config), **options}), lines.append
        )
        return "\n".join(lines)

    return train


@pytest.fixture(scope="session")
def public_data():
    if not os.environ.get("SUMWISE_DATA"):
        pytest.skip("needs the public data sets in SUMWISE_DATA")
