"""Problems a second in training, beside the machine's matrix-multiply rate.

ATHENA trains on SVAMP with RoBERTa-base, as in the two-core preset; any other at its paper's size on Math23k.
Usage: python benchmarks/training_speed.py [--minutes 3] [ARCHITECTURE ...]. Needs the train extra and an idle machine.
It times the steps of a real run: batching, both passes and the optimiser, but not parsing, validation or saving.
"""

import argparse
import tempfile
import time
from pathlib import Path

import torch

from sumwise.lab.experiments.variants import ATHENA
from sumwise.lab.training import run
from sumwise.lab.training.checkpoint import read_state
from sumwise.lab.training.config import read_config
from sumwise.settings import overlay


def gigaflops(seconds: float = 3) -> float:
    inputs, weights = torch.randn(640, 768), torch.randn(3072, 768)
    torch.nn.functional.linear(inputs, weights)
    started, products = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - started) < seconds:
        torch.nn.functional.linear(inputs, weights)
        products += 1
    return products * 2 * len(inputs) * weights.numel() / elapsed / 1e9


def training_rate(architecture: str, minutes: float) -> tuple[float, int]:
    """Problems a second, and how many were timed."""
    # Neither word2vec nor validation changes the time that a step takes.
    if architecture == "athena":
        data, config = "svamp", ATHENA.config("two-core", "svamp")
    else:
        data = "math23k"
        config = overlay(read_config(f"{architecture}-paper"), {"model": {"words": {"word2vec_epochs": 1}}})
    config = overlay(config, {"training": {"validation_rows": 1}})
    with tempfile.TemporaryDirectory() as folder:
        run.train(
            run.RunOptions(Path(folder), data, architecture, config=config, time_limit=60 * minutes, export=False),
            print,
        )
        progress = read_state(Path(folder)).progress
    return progress.problems_seen / progress.seconds, progress.problems_seen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("architectures", nargs="*", default=["athena", "cogsolver"])
    parser.add_argument("--minutes", type=float, default=3, help="of training, for each architecture")
    arguments = parser.parse_args()
    rates = {name: training_rate(name, arguments.minutes) for name in arguments.architectures}
    print(f"\nA 640 x 768 x 3072 product in fp32, {torch.get_num_threads()} threads: {gigaflops():.0f} GFLOP/s")
    for name, (rate, problems) in rates.items():
        print(f"{name}: {rate:.1f} problems a second, over {problems:,} problems")


if __name__ == "__main__":
    main()
