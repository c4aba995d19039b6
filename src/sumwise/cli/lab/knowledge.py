"""`sumwise knowledge`."""

import json
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from sumwise.atomic import replacing
from sumwise.bundle import ModelFolder
from sumwise.cli.describe import describe
from sumwise.cli.lab.knowledge_tables import SECTIONS
from sumwise.cli.options import JsonOption, check_output
from sumwise.cli.terminal import plain, show, warn
from sumwise.errors import SumwiseError, needing_train_extra
from sumwise.loading import solver_for

_REFUSED = 1


def _file(purpose: str) -> Any:
    return typer.Option(metavar="F", help=purpose)


def knowledge(
    model: Annotated[str, typer.Option(metavar="DIR", help="A CogSolver's model folder.")],
    word: Annotated[
        list[str] | None, typer.Option(metavar="W", help="Show a word's neighbours and operators. May be repeated.")
    ] = None,
    top: Annotated[int, typer.Option(metavar="N", min=1, max=1000, help="How many words to list for each.")] = 6,
    changes: Annotated[bool, typer.Option("--changes", help="Show how relations moved over training.")] = False,
    recall: Annotated[bool, typer.Option("--recall", help="Score on common-sense pairs, and on random ones.")] = False,
    pairs: Annotated[Path | None, _file("Score on your own pairs instead: two words a line.")] = None,
    explain: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Solve a problem, with the words and relations of each step.")
    ] = None,
    graph: Annotated[Path | None, _file("Draw the graph, as .png, .svg or .pdf.")] = None,
    histogram: Annotated[Path | None, _file("Draw a histogram of the relations' strengths.")] = None,
    history: Annotated[Path | None, _file("Draw how relations moved over training.")] = None,
    export: Annotated[Path | None, _file("Write every relation, as .csv or .graphml.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Show, query and export what a CogSolver has learned."""
    with needing_train_extra("Showing knowledge"):
        from sumwise.lab.data.sources.word_pairs import PAIR_SOURCES, common_sense_pairs, read_pairs
        from sumwise.lab.knowledge import graph_picture, pictures, reports
        from sumwise.lab.knowledge.export import WRITERS
        from sumwise.lab.knowledge.graph import KnowledgeGraph
        from sumwise.lab.knowledge.history import History
        from sumwise.lab.knowledge.recall import Reference
        from sumwise.lab.knowledge.stored import StoredKnowledge

    for path in (graph, histogram, history):
        _check(path, pictures.SUFFIXES, pairs)
    _check(export, WRITERS, pairs)
    folder, words = ModelFolder.named(model), word or []
    stored, language = StoredKnowledge.read(folder), folder.manifest.languages[0]
    kept, past = KnowledgeGraph(stored.legend, stored.kept), History(stored)
    reference = None
    if pairs:
        reference = Reference.of(pairs.name, read_pairs(pairs), kept)
    elif recall:
        reference = Reference.of(PAIR_SOURCES[language], common_sense_pairs(language), kept)

    report: dict[str, Any] = {}
    if words:
        report["words"] = [reports.about_word(kept, one, top) for one in words]
    if changes:
        report["changes"] = reports.changes(past, kept, words, top)
    if reference:
        report["recall"] = reference.recall(kept)
    if explain is not None:
        report["explanation"] = _explanation(folder, explain, as_json)
    _print(report or {"overview": reports.overview(kept, top)}, as_json)

    if "zh" in folder.manifest.languages and (graph or histogram or history) and not pictures.chinese_fonts():
        warn("Warning: no Chinese font was found, so characters will be drawn as boxes. Install Noto Sans CJK.")
    drawings = (
        (graph, partial(graph_picture.draw_graph, kept, words, min(top, graph_picture.MOST_DRAWN))),
        (histogram, partial(pictures.draw_histogram, kept, reference)),
        (history, partial(pictures.draw_history, past, kept, words, reference)),
    )
    for path, draw in drawings:
        if path:
            with replacing(path) as scratch:
                pictures.save(draw, scratch, path.suffix.lower())
            warn(f"The picture is in {path}.")
    if export:
        with replacing(export) as scratch:
            WRITERS[export.suffix.lower()](kept, scratch)
        warn(f"The relations are in {export}.")
    if explain is not None and report["explanation"]["solution"]["status"] == "refused":
        raise typer.Exit(_REFUSED)


def _check(path: Path | None, suffixes: Collection[str], source: Path | None) -> None:
    if path:
        check_output(path, source)
        if path.suffix.lower() not in suffixes:
            raise SumwiseError(f"Cannot write {path}: end its name in {' or '.join(suffixes)}.")


def _explanation(folder: ModelFolder, text: str, as_json: bool) -> dict[str, Any]:
    from sumwise.lab.knowledge.explanation import explain
    from sumwise.lab.knowledge.trace import trace_decoding

    solver = solver_for(folder)
    solution, _, problem, *_ = solver.attempt([text])[0]
    if not as_json:
        show(*describe(solution), plain(""))
    trace = trace_decoding(solver, problem) if problem else None
    return {"solution": solution.to_dict(), **(explain(trace) if trace else {})}


def _print(report: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print(json.dumps(report))
        return
    for position, (name, section) in enumerate(report.items()):
        show(*[plain("")] * bool(position))
        SECTIONS[name](section)
