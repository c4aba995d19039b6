"""What each source and setting of a bundled model's recipe is worth: short runs of equal length, one change each.

Usage: python scripts/ablate.py english|chinese OUT_FOLDER STEPS [VARIANT...]. Run it again to resume.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from sumwise.lab.data.catalog import open_data
from sumwise.lab.evaluation.scoring import attempt, summarize
from sumwise.lab.training import run
from sumwise.lab.training.config import read_config
from sumwise.loading import solver_named
from sumwise.settings import overlay


def without(*sources: str) -> dict[str, Any]:
    return {"training": {"mix": dict.fromkeys(sources, 0)}}


ENGLISH = {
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
CHINESE = {"recipe": {}, "unpruned": {"model": {"encoder": {"layers": None, "vocabulary": None}}}}


class Study(NamedTuple):
    suite: str
    variants: dict[str, dict[str, Any]]
    training: dict[str, Any]


STUDIES = {
    "english": Study("suite", ENGLISH, {"batch_size": 64}),
    # Sized for a CPU.
    "chinese": Study("suite-zh", CHINESE, {"batch_size": 16, "learning_rate": 7e-4, "encoder_learning_rate": 7e-5}),
}


def short_config(recipe: str, variant: str, steps: int, sizes: Counter[str]) -> dict[str, Any]:
    """The variant as one epoch, with the sources' shares scaled to fill it."""
    config = overlay(read_config(recipe), STUDIES[recipe].variants[variant])
    training = config["training"] | STUDIES[recipe].training
    mix = {source: training["mix"].get(source, 1) for source in sizes}
    scale = steps * training["batch_size"] / sum(share * sizes[source] for source, share in mix.items())
    scaled = {source: share * scale for source, share in mix.items()}
    return config | {"training": training | {"epochs": 1, "warmup_steps": 60, "validation_rows": 10, "mix": scaled}}


def main() -> None:
    recipe, out, steps = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    out.mkdir(parents=True, exist_ok=True)
    sizes = Counter(row.source for row in open_data(recipe).rows("train"))
    rows = open_data(STUDIES[recipe].suite).rows("validation")
    for name in sys.argv[4:] or STUDIES[recipe].variants:
        if not (scores := out / f"{name}.scores.json").exists():
            config = short_config(recipe, name, steps, sizes)
            run.train(run.RunOptions(out / name, recipe, config=config, resume=True, export=False), print)
            scores.write_text(json.dumps(summarize(list(attempt(solver_named(out / name), rows)))))
        result = json.loads(scores.read_text())
        by_source = ", ".join(f"{source} {tally['accuracy']:.1%}" for source, tally in result["by_source"].items())
        print(f"{name}: mean {result['mean_accuracy']:.1%} ({by_source})", flush=True)


if __name__ == "__main__":
    main()
