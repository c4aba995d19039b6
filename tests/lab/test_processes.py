import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
import toys
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from sumwise.bundle import ModelFolder
from sumwise.lab.training import checkpoint, run
from sumwise.settings import overlay

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or torch.accelerator.is_available(), reason="the two processes fork, and run on the CPU"
)

# Two stories in three have longer equations, so that the processes' shards of a batch differ in their terms.
ROWS = [
    row | {"equation": row["equation"] + " + 7" * (number % 3), "text": "Add 7. " + row["text"]}
    for number, row in enumerate(toys.problems()[::5])
]
# Of the 11 rows that train, each epoch's last batch holds one: too few to share.
TRAINING = {"epochs": 2, "batch_size": 5, "group_by_length": False}


@pytest.fixture(scope="module")
def jobs(tmp_path_factory, toy_config):
    data = str(toys.write_jsonl(tmp_path_factory.mktemp("data") / "rows.jsonl", ROWS))
    without_chance = {"layers": {"dropout": 0}, "teaching": {"hint_dropout": 0}}
    configs = {
        "athena": ("athena", overlay(toy_config, {"model": without_chance, "training": TRAINING})),
        "cogsolver": ("cogsolver", toys.tree_config("cogsolver", {"store": {"rule_weight": 1}}, **TRAINING)),
        "dropout": ("gts", toys.tree_config("gts", {"layers": {"dropout": 0.3}}, **TRAINING)),
    }
    return {name: {"data": data, "architecture": kind, "config": config} for name, (kind, config) in configs.items()}


@pytest.fixture(scope="module")
def launched(tmp_path_factory, jobs):
    folder = tmp_path_factory.mktemp("launched")
    sittings = [{"out": name, **job} for name, job in jobs.items()]
    sittings += [{"out": "resumed", **jobs["dropout"], "time_limit": 0}, {"out": "resumed", "resume": True}]
    (folder / "jobs.json").write_text(json.dumps(sittings))
    command = [sys.executable, Path(__file__).with_name("launched.py"), folder]
    settings = {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("The model is in") == len(sittings)
    return folder


def losses(out):
    return [event.value for event in EventAccumulator(str(out / "logs")).Reload().Scalars("train/loss")]


@pytest.mark.parametrize("name", ["athena", "cogsolver"])
def test_two_processes_have_the_loss_of_one_at_every_step(launched, jobs, tmp_path, name):
    run.train(run.RunOptions(tmp_path, **jobs[name], export=False), print)
    assert len(losses(tmp_path)) == 6
    assert losses(launched / name) == pytest.approx(losses(tmp_path), rel=1e-4)
    alone, shared = (ModelFolder(out).manifest.training[-1] for out in (tmp_path, launched / name))
    assert (shared.problems_seen, shared.validation_accuracy) == (alone.problems_seen, alone.validation_accuracy)
    assert shared.hardware.startswith("2 processes")


def test_each_row_of_a_batch_goes_to_one_process(launched):
    first, second = (json.loads((launched / f"shards-{rank}.json").read_text()) for rank in (0, 1))
    assert {len(batch) for batch, _ in first} == {1, 5}
    for (batch, one), (same_batch, other) in zip(first, second, strict=True):
        assert batch == same_batch
        assert sorted(one + other) == sorted(batch) if len(batch) > 1 else one == other == batch
    assert checkpoint.read_state(launched / "resumed").progress.problems_seen == 2 * 11


def test_two_processes_resume_exactly(launched):
    whole, resumed = (checkpoint.read_tensors(launched / name) for name in ("dropout", "resumed"))
    torch.testing.assert_close(whole, resumed, rtol=0, atol=0)
    assert losses(launched / "resumed") == losses(launched / "dropout")
