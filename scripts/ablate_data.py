"""Which training sources help the suite: short runs of equal length from one model, each without one source.

Usage: python scripts/ablate_data.py OUT_FOLDER [START_MODEL]. Run it again to resume; finished runs are skipped.
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

from sumwise.data.catalog import open_data
from sumwise.training.config import read_config

PROBLEMS_SEEN = 6400
LEFT_OUT = {
    "nothing": (),
    "written": ("written",),
    "generated": ("generated",),
    "no-answer": ("unanswerable", "incomplete"),
}


def sumwise(*arguments: object) -> str:
    command = [sys.executable, "-m", "sumwise", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def config_without(sources: tuple[str, ...], sizes: Counter[str]) -> dict[str, object]:
    """The recipe as one epoch, with the other sources' shares scaled up to fill it."""
    config = read_config("english-broad")
    mix = config["training"]["mix"] | dict.fromkeys(sources, 0)
    scale = PROBLEMS_SEEN / sum(share * sizes[source] for source, share in mix.items())
    scaled = {source: share * scale for source, share in mix.items()}
    # With so few validation rows the starting weights do not compete, and the last ones are kept.
    config["training"] |= {"epochs": 1, "average_epochs": 0, "validation_rows": 10, "mix": scaled}
    return config


def main() -> None:
    out, start = Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else "english"
    out.mkdir(parents=True, exist_ok=True)
    sizes = Counter(row.source for row in open_data("english").rows("train"))
    for name, sources in LEFT_OUT.items():
        run, config, scores = out / name, out / f"{name}.config.json", out / f"{name}.scores.json"
        if not scores.exists():
            config.write_text(json.dumps(config_without(sources, sizes)))
            sumwise("train", "--from", start, "--data", "english", "--config", config, "--out", run, "--resume")
            scores.write_text(sumwise("evaluate", "--data", "suite", "--model", run, "--json"))
        result = json.loads(scores.read_text())
        by_source = ", ".join(f"{source} {tally['accuracy']:.1%}" for source, tally in result["by_source"].items())
        print(f"Without {name}: mean {result['mean_accuracy']:.1%} ({by_source})", flush=True)


if __name__ == "__main__":
    main()
