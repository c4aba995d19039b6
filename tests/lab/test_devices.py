"""MPS is used only when it is asked for. The accelerators here are pretended."""

from types import SimpleNamespace

import pytest
import torch
from processes import MODEL

from sumwise.errors import SumwiseError
from sumwise.lab.models.athena import Athena
from sumwise.lab.training import processes
from sumwise.loading import solver_named


@pytest.fixture
def machine(monkeypatch):
    def machine(accelerator, wanted):
        monkeypatch.setattr(
            torch.accelerator, "current_accelerator", lambda **_: accelerator and torch.device(accelerator)
        )
        monkeypatch.setenv("SUMWISE_DEVICE", wanted)

    return machine


@pytest.mark.parametrize(
    ("accelerator", "wanted", "used"),
    [("mps", "", "cpu"), ("mps", "MPS", "mps"), ("cuda", "", "cuda"), ("cuda", "cpu", "cpu"), (None, "", "cpu")],
)
def test_the_device_for_training_and_for_solving(machine, monkeypatch, accelerator, wanted, used):
    machine(accelerator, wanted)
    moves = []
    monkeypatch.setattr(Athena, "to", lambda model, device: moves.append(device.type) or model)
    solver_named(MODEL, through_torch=True)
    assert moves == [used]
    monkeypatch.setattr(
        processes, "Accelerator", lambda cpu, **_: SimpleNamespace(cpu=cpu, num_processes=1, is_main_process=True)
    )
    assert processes.Processes().accelerator.cpu == (used == "cpu")


def test_a_device_that_is_absent_is_an_error(machine):
    machine(None, "mps")
    with pytest.raises(SumwiseError, match="SUMWISE_DEVICE is 'mps', and torch finds only cpu"):
        processes.Processes()
