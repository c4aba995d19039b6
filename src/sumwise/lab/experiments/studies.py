"""The experiments that show more than an accuracy."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from sumwise.bundle import ModelFolder
from sumwise.errors import SumwiseError
from sumwise.lab.experiments import plots
from sumwise.lab.experiments.document import NOT_RUN, Block, Plot, PublishedOnly, Table
from sumwise.lab.experiments.examples import EXAMPLES, PLAYGROUND, Example
from sumwise.lab.experiments.experiment import Cell, Experiment
from sumwise.lab.experiments.probes import common_sense
from sumwise.lab.experiments.scores import measured
from sumwise.lab.experiments.setups import described, problems_seen, setup_of
from sumwise.lab.experiments.stored import Attention, Knowledge, RunResult, Store, Tally
from sumwise.lab.experiments.summary import Mean, mean_of, status, tested
from sumwise.lab.knowledge import graph_picture, pictures
from sumwise.lab.knowledge.graph import KnowledgeGraph
from sumwise.lab.knowledge.history import History
from sumwise.lab.knowledge.stored import StoredKnowledge

_WORDS_DRAWN = 8
# The count of related words and the top two, as CogSolver's slides give them; for Math23k, in translation.
_PUBLISHED_WORDS = {
    "math23k": {"+": "3: total, add", "-": "121: minus, remainder", "*": "16: per, each", "/": "7: divide, average"},
    "mawps-2373": {"+": "569: total, more", "-": "5: lost, sell", "*": "60: group, percent", "/": "8: half, split"},
}


def cases(experiment: Experiment, store: Store) -> list[Block]:
    results, blocks, unmeasured = measured(experiment, store), list[Block](), list[str | Table]()
    for example in EXAMPLES[experiment.cells[0].benchmark.name]:
        text = f"{example.label}: {example.text} `{example.equation}`"
        solved = {cell: runs for cell, runs in results.items() if all(example.label in run.cases for run in runs)}
        if solved:
            header = ("Cell", "Setup", "First run", "Runs right", "Published", "Status")
            blocks += [text, Table(header, [_case_row(example, cell, runs) for cell, runs in solved.items()])]
        for cell, runs in solved.items():
            if steps := runs[0].cases[example.label].steps:
                columns = (f"Symbol of {cell.name}", "Attends to", "Words related to the operator")
                blocks.append(Table(columns, [_step_row(step) for step in steps]))
        others = [cell for cell in experiment.cells if cell not in solved and cell.name in example.published]
        if others:
            rows = [(cell.name, _published_case(example, cell)) for cell in others]
            unmeasured += [text, Table(("Cell", "Published"), rows)]
    return [*(blocks or [NOT_RUN]), *([PublishedOnly(unmeasured)] if unmeasured else [])]


def _case_row(example: Example, cell: Cell, runs: Sequence[RunResult]) -> tuple[str, ...]:
    found = [run.cases[example.label] for run in runs]
    first, right = _judged(found[0].expression, found[0].right), f"{sum(case.right for case in found)} of {len(found)}"
    return cell.name, described(runs), first, right, _published_case(example, cell), status(runs)


def _published_case(example: Example, cell: Cell) -> str:
    expression = example.published.get(cell.name)
    return _judged(expression, example.is_solved_by(expression)) if expression else ""


def _judged(expression: str | None, right: bool) -> str:
    return f"{expression or 'no answer'} ({'right' if right else 'wrong'})"


def _step_row(step: dict[str, Any]) -> tuple[str, ...]:
    attended = ", ".join(f"{word['word']} {word['attention']:.2f}" for word in step["words"])
    return (
        step["symbol"],
        attended,
        ", ".join(f"{one['word']} {one['applied']:.2f}" for one in step["operator_relations"]),
    )


def gains(experiment: Experiment, store: Store) -> list[Block]:
    """Each one-to-many cell against its control, over the folds and seeds that both have in one setup."""
    results, rows = {cell.name: (cell, runs) for cell, runs in measured(experiment, store).items()}, []
    pairs: dict[str, dict[str, tuple[Mean, Mean]]] = {}
    for name, (cell, runs) in results.items():
        _, controls = results.get(f"{name}/control", (None, []))
        alike = (run for run in controls if run.test and setup_of(run) == setup_of(runs[0]))
        by_draw = {(run.data.replace("/control", ""), run.seed): run for run in alike}
        paired = [run for run in runs if run.test and (run.data, run.seed) in by_draw]
        controls = [by_draw[run.data, run.seed] for run in paired]
        if (before := tested(controls)) and (after := tested(paired)):
            pairs.setdefault(cell.benchmark.title, {})[cell.variant.title] = before, after
            change = f"{after.value - before.value:+.1f}"
            setup = f"{described(paired)}; the control, {problems_seen(controls):,.0f}"
            rows.append((name, setup, str(before), str(after), change, status([*paired, *controls])))
    if not rows:
        return [NOT_RUN]
    return [
        Table(("Cell", "Setup", "Without the added questions", "With them", "Change", "Status"), rows),
        Plot(experiment.name, "Accuracy with and without one question on each context", partial(plots.gains, pairs)),
    ]


def copied(experiment: Experiment, store: Store) -> list[Block]:
    rates: dict[str, dict[str, Mean]] = {}
    rows = []
    for cell, runs in measured(experiment, store).items():
        tallies = [(run, Tally(rows=run.copying.wrong, correct=run.copying.copied)) for run in runs if run.copying]
        if rate := mean_of(tallies):
            rates.setdefault(cell.benchmark.title, {})[cell.variant.title] = rate
            wrong = sum(tally.rows for _, tally in tallies)
            rows.append((cell.name, described(runs), f"{wrong:,}", str(rate), status(runs)))
    if not rows:
        return [NOT_RUN]
    return [
        Table(("Cell", "Setup", "Wrong answers", "Percent that repeat the trained equation", "Status"), rows),
        Plot(experiment.name, "Wrong answers that repeat the trained equation", partial(plots.rates, rates)),
    ]


def attention(experiment: Experiment, store: Store) -> list[Block]:
    drawn: list[Block] = [
        Plot(
            f"{experiment.name}-{run.variant}-{run.data}",
            f"The thoughts behind the {_verdict(run.attention)} answer of {cell.name} ({described([run])})",
            partial(plots.attention, run.attention),
        )
        for cell, (run, *_) in measured(experiment, store).items()
        if run.attention
    ]
    return drawn or [NOT_RUN]


def _verdict(picture: Attention) -> str:
    """The deepest thought is the answer."""
    return "right" if PLAYGROUND[2].is_solved_by(next(reversed(picture.thoughts), None)) else "wrong"


def knowledge(experiment: Experiment, store: Store) -> list[Block]:
    results, blocks = measured(experiment, store), list[Block]()
    unmeasured: list[tuple[str, str, str]] = []
    for cell in experiment.cells:
        title, published = cell.benchmark.title, _PUBLISHED_WORDS[cell.benchmark.name]
        run = next((run for run in results.get(cell, ()) if run.knowledge), None)
        if not (run and run.knowledge):
            unmeasured += [(title, operator, words) for operator, words in published.items()]
            continue
        found = {name: f"{own.related}: {', '.join(own.top)}" for name, own in run.knowledge.operators.items()}
        blocks += [
            " ".join([f"On {title} ({described([run])}, {status([run])}).", *_findings(run.knowledge)]),
            Table(("Operator", "Related words", "Published"), [(o, found.get(o, ""), w) for o, w in published.items()]),
            *_knowledge_plots(f"{experiment.name}-{run.data}", title, run, store),
        ]
    published_only = [PublishedOnly([Table(("Data", "Operator", "Related words"), unmeasured)])] if unmeasured else []
    return [*(blocks or [NOT_RUN]), *published_only]


def _findings(learned: Knowledge) -> Iterator[str]:
    if recall := learned.recall:
        yield (
            f"It relates {recall.recall:.1%} of the {recall.known:,} pairs of {recall.source} whose words it knows, "
            f"and {recall.random_recall:.1%} of as many random pairs."
        )
    if kept := learned.retention:
        yield (
            f"Of its {kept.words:,} commonest words, {kept.before:,} were related to an operator before training, and "
            f"{kept.after:,} are after it."
        )


def _knowledge_plots(name: str, title: str, run: RunResult, store: Store) -> list[Plot]:
    """These need every word's vector, which only the model's folder stores."""
    kinds = {"graph": "The knowledge graph", "strengths": "Strengths of relations", "history": "Relations by epoch"}
    named = [Plot(f"{name}-{kind}", f"{caption}, on {title}", None) for kind, caption in kinds.items()]
    try:
        folder = ModelFolder(store.model_folder(run.variant, run.data, run.seed))
        stored = StoredKnowledge.read(folder)
    except SumwiseError:
        return [plot for plot in named if (store.path / plot.file).exists()]
    graph, reference = KnowledgeGraph(stored.legend, stored.kept), None
    with suppress(SumwiseError):  # reported when the run was scored
        reference = common_sense(folder, graph)
    drawings = (
        partial(graph_picture.draw_graph, graph, (), _WORDS_DRAWN),
        partial(pictures.draw_histogram, graph, reference),
        partial(pictures.draw_history, History(stored), graph, (), reference),
    )
    return [plot._replace(draw=draw) for plot, draw in zip(named, drawings, strict=True)]
