"""The processes that `torchrun` or `accelerate launch` has started for one run; without a launcher, just this one."""

import os
import random
from collections.abc import Sequence

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs

from sumwise.lab.nn.devices import chosen_device


def is_launched() -> bool:
    return int(os.environ.get("WORLD_SIZE", "1")) > 1


class Processes:
    """They share each batch, and hold the same weights. The first alone validates, reports and writes."""

    def __init__(self) -> None:
        # Which layers a step uses depends on its equations.
        wrapping = DistributedDataParallelKwargs(find_unused_parameters=True)
        self.accelerator = Accelerator(cpu=chosen_device().type == "cpu", kwargs_handlers=[wrapping])
        self.count: int = self.accelerator.num_processes
        self.is_first: bool = self.accelerator.is_main_process

    def shard(self, batch: Sequence[int]) -> Sequence[int]:
        """A batch too small to go round is taken whole by all. Gradients are averaged, so its rows still count once."""
        return batch if len(batch) < self.count else batch[self.accelerator.process_index :: self.count]

    def seed_step(self, seed: int, step: int) -> None:
        """Each process needs dropout of its own, and a checkpoint holds only the first one's random state."""
        if self.count > 1:
            torch.manual_seed(random.Random(f"{seed} {step} {self.accelerator.process_index}").getrandbits(63))

    def mean(self, value: float) -> float:
        """The same in every process, so that all take the same decisions."""
        if self.count == 1:
            return value
        return self.accelerator.reduce(torch.tensor(value, device=self.accelerator.device), "mean").item()
