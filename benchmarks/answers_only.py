"""What it costs to train on answers alone: MAWPS fold 0 as a user's file, with and without its equations.

Usage: python benchmarks/answers_only.py OUT_FOLDER. Run it again to resume.
"""

import json
import sys
from contextlib import suppress
from pathlib import Path

from sumwise.bundle import ModelFolder
from sumwise.errors import UnusableRow
from sumwise.expr import format_number, to_infix
from sumwise.lab.data.catalog import open_data
from sumwise.lab.data.equations.examples import to_example
from sumwise.lab.data.rows import Row
from sumwise.lab.evaluation.scoring import attempt, summarize
from sumwise.lab.training.run import RunOptions, train
from sumwise.loading import solver_for
from sumwise.solving.steps import printed_quantities

CONFIG = {
    "model": {"encoder": {"name": "sentence-transformers/all-MiniLM-L6-v2"}},
    "training": {"epochs": 10, "encoder_learning_rate": 2e-4},
}


def record(row: Row, *, with_equation: bool) -> dict[str, str]:
    """The answer has four places at most, as a person would write it."""
    assert row.answer is not None
    fields = {"text": row.text, "answer": format_number(round(row.answer, 4))}
    if with_equation:
        with suppress(UnusableRow):
            example = to_example(row)
            fields["equation"] = to_infix(example.gold, printed_quantities(example.problem))
    return fields


def main() -> None:
    out, mawps = Path(sys.argv[1]), open_data("mawps")
    out.mkdir(parents=True, exist_ok=True)
    for name in ("equations", "answers"):
        records = (record(row, with_equation=name == "equations") for row in mawps.rows("train"))
        (data := out / f"{name}.jsonl").write_text("".join(json.dumps(fields) + "\n" for fields in records))
        train(RunOptions(out / name, str(data), config=CONFIG, resume=True), print)
        scores = summarize(list(attempt(solver_for(ModelFolder(out / name)), mawps.rows("test"))))
        print(f"From {name}: {scores['correct']} of {scores['rows']} test rows, {scores['accuracy']:.1%}", flush=True)


if __name__ == "__main__":
    main()
