"""The solver's speed and memory on ASDiv-A's validation text, beside RoBERTa-base alone in fp32 PyTorch.

Usage: python benchmarks/speed.py [--model DIR] [--tenfold]. Needs Unix, the train extra and an otherwise idle machine.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

import torch
from transformers import AutoModel, AutoTokenizer, logging

import sumwise
from sumwise.lab.data.catalog import open_data

BASELINE = "FacebookAI/roberta-base"
FILE_ROWS = 1000
# A child's peak memory starts at its parent's, so a small process stands between this one and the command.
METER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(time.perf_counter() - started, peak / 1e6)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def warm_seconds(work: Callable[[str], object], texts: list[str]) -> list[float]:
    work(texts[0])
    seconds = []
    for text in texts:
        started = time.perf_counter()
        work(text)
        seconds.append(time.perf_counter() - started)
    return seconds


def baseline_seconds(texts: list[str]) -> list[float]:
    logging.set_verbosity_error()
    tokenizer, encoder = AutoTokenizer.from_pretrained(BASELINE), AutoModel.from_pretrained(BASELINE).eval()
    with torch.inference_mode():
        return warm_seconds(lambda text: encoder(**tokenizer(text, return_tensors="pt")), texts)


def command_cost(model: str | None, *arguments: str) -> Cost:
    command = [sys.executable, "-m", "sumwise", "solve", "--json", *(["--model", model] if model else []), *arguments]
    return Cost(*map(float, subprocess.check_output([sys.executable, "-c", METER, *command]).split()))


def file_cost(model: str | None, texts: list[str], rows: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "problems.jsonl")
        file.write_text("".join(json.dumps({"text": text}) + "\n" for text in islice(cycle(texts), rows)))
        return command_cost(model, "--file", str(file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="default: the bundled one")
    parser.add_argument("--tenfold", action="store_true", help="also solve a file of ten times the rows")
    arguments = parser.parse_args()
    model, texts = arguments.model, [row.text for row in open_data("suite/asdiv-a").rows("validation")]

    baseline = baseline_seconds(texts[::3])
    print(f"RoBERTa-base alone: {1 / fmean(baseline):.1f} a second, median {1000 * median(baseline):.0f} ms")
    file = file_cost(model, texts, FILE_ROWS)
    rate = FILE_ROWS / file.seconds
    print(f"{FILE_ROWS:,} rows: {rate:.1f} a second, {rate * fmean(baseline):.1f} x, peak {file.megabytes:.0f} MB")
    solver = sumwise.load(model)
    warm = median(warm_seconds(lambda text: solver.solve([text]), texts[::3]))
    print(f"One problem, warm: median {1000 * warm:.0f} ms, {warm / median(baseline):.2f} x")
    cold = sorted(command_cost(model, text) for text in texts[:5])[2]
    print(f"Start to answer: median {cold.seconds:.2f} s, peak {cold.megabytes:.0f} MB")
    if arguments.tenfold:
        long = file_cost(model, texts, 10 * FILE_ROWS)
        print(f"{10 * FILE_ROWS:,} rows: {long.seconds / file.seconds:.1f} times as long, peak {long.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
