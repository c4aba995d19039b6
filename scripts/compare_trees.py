"""Train CogSolver, its variants, HMS and GTS on the same data and budget, and print their scores side by side.

Usage: python scripts/compare_trees.py OUT [--data SET ...] [--minutes M] [--width H] [--test] VARIANT ...

Run it again to go on after a stop, or to print the table: finished runs are not repeated. Choose between variants by
the validation column, and add --test only for the final figures.
"""

import argparse
from pathlib import Path
from typing import Any

import sumwise
from sumwise.bundle import ModelFolder
from sumwise.data.catalog import open_data
from sumwise.data.splits import story_of
from sumwise.evaluation.scoring import attempt
from sumwise.settings import overlay
from sumwise.training import run
from sumwise.training.config import read_config

SLIDES = {
    "random-start": {"words": {"start": "random"}, "store": {"operator_start": "random"}},
    "free-gates": {"apply": {"gate_floor": 0}},
    "plain-messages": {"apply": {"messages": "plain"}},
    "pairwise-proposals": {"apply": {"proposals": "pairwise"}},
    "separate-passes": {"apply": {"shared_passes": False}},
}
ABLATIONS = {
    "no-relations": {"store": {"relations": False}},
    "no-rule": {"store": {"rule_weight": 0}},
    "fixed-semantics": {"apply": {"semantics": False}},
    "fixed-relations": {"apply": {"relations": False}},
    "no-update": {"update": {"relations": False}},
}
OTHERS = {"random-operators": {"store": {"operator_start": "random"}}, "flat": {"parsing": {"parser": "flat"}}}
# Each is a CogSolver's [model] table.
VARIANTS: dict[str, dict[str, Any]] = SLIDES | ABLATIONS | OTHERS
GROUPS = {"slides": list(SLIDES), "ablations": list(ABLATIONS)}
ARCHITECTURES = ("cogsolver", "hms", "gts")


def train(name: str, data: str, arguments: argparse.Namespace) -> ModelFolder:
    out = arguments.out / data.replace("/", "-") / name
    config = overlay(read_config(arguments.config), {"model": VARIANTS.get(name, {})})
    if arguments.minutes:
        config = overlay(config, {"training": {"minutes": arguments.minutes}})
    if arguments.width:
        config = overlay(config, {"model": {"layers": {"width": arguments.width}}})
    run.train(run.Order(out, data, name if name in ARCHITECTURES else "cogsolver", config=config, resume=True), print)
    return ModelFolder(out)


def test_scores(folder: ModelFolder, data: str) -> str:
    """On all test rows, and on those whose story is not among the training rows."""
    data_set = open_data(data)
    outcomes = list(attempt(sumwise.load(folder.path), data_set.rows("test")))
    seen = {story_of(row.text) for row in data_set.rows("train")}
    unseen = [outcome for outcome in outcomes if story_of(outcome.row.text) not in seen]
    return "".join(f" {sum(one.right for one in part) / len(part):.1%} of {len(part)} |" for part in (outcomes, unseen))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("variants", nargs="+", choices=[*ARCHITECTURES, *GROUPS, *VARIANTS])
    parser.add_argument("--data", nargs="+", default=["mawps-2373/0"])
    parser.add_argument("--config", default="trees-cpu")
    parser.add_argument("--minutes", type=float, help="of training, for each run")
    parser.add_argument("--width", type=int)
    parser.add_argument("--test", action="store_true")
    arguments = parser.parse_args()

    header = ["Data", "Model", "Kept at step", "Minutes by then", "Validation"]
    header += ["Test", "Test, unseen stories"] * arguments.test
    lines = [f"| {' | '.join(header)} |", "|---" * len(header) + "|"]
    for data in arguments.data:
        for name in (name for given in arguments.variants for name in GROUPS.get(given, [given])):
            try:
                folder = train(name, data, arguments)
            except sumwise.SumwiseError as error:  # a variant that diverges must not stop the others
                lines.append(f"| {data} | {name} | failed: {error} |")
                continue
            record = folder.manifest.training[-1]
            line = f"| {data} | {name} | {record.steps:,} | {record.minutes:.0f} | {record.validation_accuracy:.1%} |"
            lines.append(line + (test_scores(folder, data) if arguments.test else ""))
    print("", *lines, sep="\n")


if __name__ == "__main__":
    main()
