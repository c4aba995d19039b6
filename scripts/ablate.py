"""What each source and setting of the English recipe is worth: short runs of equal length, each with one change.

Usage: python scripts/ablate.py OUT_FOLDER STEPS [VARIANT...]. Run it again to resume; finished runs are skipped.
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from sumwise.data.catalog import open_data
from sumwise.settings import overlay
from sumwise.training.config import read_config

BATCH = 64


def without(*sources: str) -> dict[str, Any]:
    return {"training": {"mix": dict.fromkeys(sources, 0)}}


VARIANTS = {
    "recipe": {},
    "seed-1": {"training": {"seed": 1}},
    "no-written": without("written"),
    "no-generated": without("generated"),
    "no-unanswerable": without("unanswerable", "incomplete"),
    "no-mawps": without("mawps-2373", "allarith", "noise", "paramawps"),
    "no-gsm8k": without("gsm8k"),
    "no-gsm8k-steps": without("gsm8k-steps"),
    "no-math23k": without("math23k-en"),
    "no-usage-hints": {"model": {"expansion": {"usage_hints": False}}},
    "no-number-kinds": {"model": {"encoder": {"number_kinds": False}}},
    "paper-memories": {"model": {"expansion": {"context": "first_token", "goal": "last_token"}}},
}


def sumwise(*arguments: object) -> str:
    command = [sys.executable, "-m", "sumwise", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def short_config(variant: str, steps: int, sizes: Counter[str]) -> dict[str, Any]:
    """The variant as one epoch, with the sources' shares scaled to fill it."""
    config = overlay(read_config("english"), VARIANTS[variant])
    mix = config["training"]["mix"]
    scale = steps * BATCH / sum(share * sizes[source] for source, share in mix.items())
    scaled = {source: share * scale for source, share in mix.items()}
    config["training"] |= {"epochs": 1, "batch_size": BATCH, "warmup_steps": 60, "validation_rows": 10, "mix": scaled}
    return config


def main() -> None:
    out, steps = Path(sys.argv[1]), int(sys.argv[2])
    out.mkdir(parents=True, exist_ok=True)
    sizes = Counter(row.source for row in open_data("english").rows("train"))
    for name in sys.argv[3:] or VARIANTS:
        run, config, scores = out / name, out / f"{name}.config.json", out / f"{name}.scores.json"
        if not scores.exists():
            config.write_text(json.dumps(short_config(name, steps, sizes)))
            sumwise("train", "--data", "english", "--config", config, "--out", run, "--resume")
            scores.write_text(sumwise("evaluate", "--data", "suite", "--model", run, "--torch", "--json"))
        result = json.loads(scores.read_text())
        by_source = ", ".join(f"{source} {tally['accuracy']:.1%}" for source, tally in result["by_source"].items())
        print(f"{name}: mean {result['mean_accuracy']:.1%} ({by_source})", flush=True)


if __name__ == "__main__":
    main()
