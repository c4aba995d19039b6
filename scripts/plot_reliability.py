"""A reliability plot, from the predictions that `sumwise evaluate --out` writes.

Usage: python scripts/plot_reliability.py PREDICTIONS.jsonl PLOT.png
"""

import json
import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

BINS = 10


def main() -> None:
    rows = [json.loads(line) for line in Path(sys.argv[1]).read_text("utf-8").splitlines()]
    answered = sorted((row for row in rows if row["answer"] is not None), key=lambda row: -row["confidence"])
    confidence, right = (np.array([row[field] for row in answered], float) for field in ("confidence", "correct"))
    solved = [row["correct"] for row in rows if row["status"] == "solved"]

    figure = Figure(figsize=(9, 4), layout="constrained")
    left, by_rank = figure.subplots(1, 2)
    stated, observed = ([part.mean() for part in np.array_split(values, BINS)] for values in (confidence, right))
    left.plot([0, 1], [0, 1], "--", color="grey", label="Perfect calibration")
    left.plot(stated, observed, "o-", label="A tenth of the answers each")
    left.set(xlabel="Stated confidence", ylabel="Right")

    ranks = np.arange(1, len(right) + 1)
    by_rank.plot(ranks / len(rows), right.cumsum() / ranks, label="The most confident answers")
    by_rank.plot(len(solved) / len(rows), np.mean(solved), "o", label="Those called solved")
    by_rank.set(xlabel=f"Share of the {len(rows):,} problems", ylabel="Right")
    for axes in (left, by_rank):
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.grid(alpha=0.3)
        axes.legend()
    figure.savefig(sys.argv[2], dpi=100)
    print(f"Mean gap between confidence and accuracy: {np.abs(np.subtract(stated, observed)).mean():.1%}")


if __name__ == "__main__":
    main()
