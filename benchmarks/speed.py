"""Problems a second: `sumwise solve --file`, whole process, beside RoBERTa-base alone in fp32 PyTorch.

Usage: python benchmarks/speed.py [MODEL_FOLDER]. Needs the train extra, and an otherwise idle machine.
"""

import json
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer, logging

from sumwise.data.catalog import open_data

BASELINE = "FacebookAI/roberta-base"
FILE_ROWS = 1000


def baseline_rate(texts: list[str]) -> float:
    """One problem at a time, already loaded and warm."""
    logging.set_verbosity_error()
    tokenizer, encoder = AutoTokenizer.from_pretrained(BASELINE), AutoModel.from_pretrained(BASELINE).eval()
    with torch.inference_mode():
        encoder(**tokenizer(texts[0], return_tensors="pt"))
        started = time.perf_counter()
        for text in texts:
            encoder(**tokenizer(text, return_tensors="pt"))
    return len(texts) / (time.perf_counter() - started)


def seconds_to_solve(*arguments: str) -> float:
    model = ["--model", sys.argv[1]] if len(sys.argv) > 1 else []
    started = time.perf_counter()
    command = [sys.executable, "-m", "sumwise", "solve", "--json", *model, *arguments]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def main() -> None:
    texts = [row.text for row in open_data("suite/asdiv-a").rows("validation")]
    baseline = baseline_rate(texts[::3])
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "problems.jsonl")
        file.write_text("".join(json.dumps({"text": text}) + "\n" for text in islice(cycle(texts), FILE_ROWS)))
        rate = FILE_ROWS / seconds_to_solve("--file", str(file))
    print(f"RoBERTa-base alone: {baseline:.1f} problems a second")
    print(f"sumwise, a file of {FILE_ROWS}: {rate:.1f} problems a second, {rate / baseline:.1f} times the baseline")
    print(f"sumwise, start to one answer: {seconds_to_solve(texts[0]):.2f} s")


if __name__ == "__main__":
    main()
