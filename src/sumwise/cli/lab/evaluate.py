"""`sumwise evaluate`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sumwise.atomic import replacing
from sumwise.bundle import BUNDLED, ModelFolder, TrainingRecord
from sumwise.cli.options import JsonOption, ModelOption, check_output
from sumwise.cli.terminal import plain, show, show_table, warn
from sumwise.errors import SumwiseError
from sumwise.loading import solver_named

if TYPE_CHECKING:
    from sumwise.lab.data.rows import Row
    from sumwise.lab.evaluation.scoring import Outcome


def evaluate(
    data: Annotated[str, typer.Option(metavar="SET_OR_FILE", help="A data set, or a file with text and answer.")],
    model: ModelOption = None,
    split: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: test for a benchmark, validation for the suite.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="F", help="Write each prediction here, as JSON Lines.")] = None,
    against: Annotated[
        str | None, typer.Option(metavar="DIR", help="Compare with this model, by a paired significance test.")
    ] = None,
    through_torch: Annotated[bool, typer.Option("--torch", help="Run the model in torch rather than ONNX.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Score a model strictly: every row counts."""
    from sumwise.lab.data.catalog import open_data
    from sumwise.lab.data.sources.public import PUBLIC_SETS
    from sumwise.lab.data.splits.audit import seen_before
    from sumwise.lab.evaluation.overlap import trained_on
    from sumwise.lab.evaluation.scoring import is_labelled, summarize, tally_unleaked
    from sumwise.lab.evaluation.significance import compare

    if out:
        check_output(out, Path(data))
    data_set = open_data(data)
    split = split or data_set.scored_split
    rows = data_set.rows(split)
    unlabelled = [row for row in rows if not is_labelled(row)]
    if len(unlabelled) == len(rows):
        raise SumwiseError(f"No row of {data} has an answer or an equation to score against.")
    if unlabelled:
        warn(f"Warning: {len(unlabelled)} rows have no readable answer and count as wrong.")
        for row in unlabelled[:10]:
            warn(f"  Row {row.id}: {row.fault or 'it has no answer'}.")
    for name, one in [("this model", model), *[(against, against)] * bool(against)]:
        if overlap := trained_on(_training(one, rows), data_set.name, split, rows):
            warn(f"Warning: {name} has trained on {', '.join(overlap)}, so this is not a held-out score.")
    seen = seen_before(data_set, split) if data_set.name in PUBLIC_SETS else []

    outcomes = _outcomes(model, rows, through_torch)
    if out:
        with replacing(out) as scratch:
            scratch.write_text("".join(json.dumps(outcome.to_dict()) + "\n" for outcome in outcomes), "utf-8")
    scores = summarize(outcomes)
    if unleaked := tally_unleaked(outcomes, seen):
        scores["without_leaked"] = unleaked
    if against:
        rivals = _outcomes(against, rows, through_torch)
        comparison = compare(*([outcome.right for outcome in side] for side in (outcomes, rivals)))
        scores["against"] = {"model": against, "accuracy": summarize(rivals)["accuracy"], **comparison._asdict()}
    if as_json:
        print(json.dumps({"data": data_set.name, "split": split, **scores}))
    else:
        _show_scores(f"{data_set.name} ({split})", scores)


def _outcomes(model: str | None, rows: list["Row"], through_torch: bool) -> list["Outcome"]:
    from tqdm import tqdm

    from sumwise.lab.evaluation.scoring import attempt

    attempts = attempt(solver_named(model, through_torch=through_torch, evaluates_sums=False), rows)
    return list(tqdm(attempts, total=len(rows), unit="problem", disable=None, leave=False))


def _training(model: str | None, rows: list["Row"]) -> list[TrainingRecord]:
    """Of the model, or of the bundled ones that will solve `rows`."""
    from sumwise.lab.data.equations.examples import TrainingRow, readable_problems
    from sumwise.lab.data.languages import main_languages

    if model:
        return list(ModelFolder.named(model).manifest.training)
    bundled = (BUNDLED[language] for language in main_languages(readable_problems(map(TrainingRow, rows))))
    return [record for path in bundled if path.is_dir() for record in ModelFolder(path).manifest.training]


def _show_scores(name: str, scores: dict[str, Any]) -> None:
    show(
        plain(f"{name}: {scores['accuracy']:.1%} right, {scores['correct']:,} of {scores['rows']:,}", "bold"), plain("")
    )
    _show_groups("Steps", scores["by_steps"] | {"all": scores})
    if len(scores["by_source"]) > 1:
        show(plain(""))
        _show_groups("Set", scores["by_source"])
        show(plain(f"Mean over the sets: {scores['mean_accuracy']:.1%}"))
    if rest := scores.get("without_leaked"):
        leaked = f"the {scores['rows'] - rest['rows']:,} rows that repeat one of the set's training problems"
        show(plain(""), plain(f"Without {leaked}: {rest['accuracy']:.1%}, {rest['correct']:,} of {rest['rows']:,}"))
    if "against" in scores:
        _show_comparison(scores["against"])


def _show_comparison(rival: dict[str, Any]) -> None:
    verdict = "significant" if rival["p_value"] < 0.05 else "not significant"
    show(
        plain(""),
        plain(f"Against {rival['model']}, which gets {rival['accuracy']:.1%} right", "bold"),
        plain(
            f"Difference: {100 * rival['difference']:+.1f} points, standard error {100 * rival['standard_error']:.1f}"
        ),
        plain(f"Rows that only one gets right: {rival['only_first']:,} this model, {rival['only_second']:,} the other"),
        plain(f"McNemar's exact test: p = {rival['p_value']:.2g}, {verdict} at the 5% level"),
    )


def _show_groups(title: str, groups: dict[str, dict[str, Any]]) -> None:
    show_table(
        (title, "Rows", "Right", "Solved", "Right when solved", "Refused"),
        (
            (
                name,
                f"{tally['rows']:,}",
                f"{tally['accuracy']:.1%}",
                f"{tally['solved'] / tally['rows']:.1%}",
                f"{tally['solved_correct'] / tally['solved']:.1%}" if tally["solved"] else "-",
                tally["refused"],
            )
            for name, tally in groups.items()
        ),
    )
