"""What the figures and case studies need of a trained model, taken once so that the model need not be kept."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from sumwise.bundle import ModelFolder
from sumwise.errors import SumwiseError
from sumwise.expr import evaluate
from sumwise.lab.data.rows import Row, is_right
from sumwise.lab.data.sources.word_pairs import PAIR_SOURCES, common_sense_pairs
from sumwise.lab.data.splits.one_to_many import by_context, context_of
from sumwise.lab.evaluation.scoring import Outcome
from sumwise.lab.experiments.examples import Example
from sumwise.lab.experiments.stored import Attention, Case, Copying, Knowledge, OperatorWords, Recall, Retention
from sumwise.lab.knowledge import stored as knowledge
from sumwise.lab.knowledge.explanation import explain
from sumwise.lab.knowledge.graph import KnowledgeGraph
from sumwise.lab.knowledge.history import History
from sumwise.lab.knowledge.recall import Reference
from sumwise.lab.knowledge.trace import trace_decoding
from sumwise.solving.solver import ModelSolver

_TOP_WORDS = 5
_COMMON_WORDS = 500


def case(solver: ModelSolver, example: Example) -> Case:
    solution, _, problem, *_ = solver.attempt([example.text])[0]
    trace = trace_decoding(solver, problem) if problem else None
    steps = explain(trace)["steps"] if trace else []
    return Case(expression=solution.expression, right=example.is_solved_by(solution.answer), steps=steps)


def attention(solver: ModelSolver, text: str) -> Attention | None:
    """As in the paper, a negation or a reciprocal on the way is not shown."""
    picture = solver.explain(text).picture
    if picture is None:
        return None
    thoughts = {
        thought["expression"]: thought["attention"]
        for depth in picture["depths"]
        for thought in depth["thoughts"]
        if thought["is_answer"] or (thought["on_the_way"] and not depth["depth"] % 2)
    }
    return Attention(words=picture["words"], thoughts=thoughts)


def copying(outcomes: Sequence[Outcome], training: Sequence[Row]) -> Copying | None:
    """A trained question counts if it has the same context and count of numbers, and gives another value."""
    trained, wrong, copied = by_context(training), 0, 0
    for outcome in (outcome for outcome in outcomes if not outcome.right):
        row, answer = outcome.row, outcome.solution.answer
        if row.answer is None:
            continue
        values = [
            evaluate(sibling.equation, row.numbers)
            for sibling in trained.get(context_of(row), ())
            if sibling.equation and len(sibling.numbers) == len(row.numbers)
        ]
        trained_values = [value for value in values if isinstance(value, Fraction) and not is_right(value, row.answer)]
        wrong += bool(trained_values)
        copied += answer is not None and any(is_right(Fraction(answer), value) for value in trained_values)
    return Copying(wrong=wrong, copied=copied) if wrong else None


def common_sense(folder: ModelFolder, graph: KnowledgeGraph) -> Reference:
    language = folder.manifest.languages[0]
    return Reference.of(PAIR_SOURCES[language], common_sense_pairs(language), graph)


def learned(folder: ModelFolder, report: Callable[[str], None]) -> Knowledge | None:
    if not folder.has(knowledge.ROLE):
        return None
    stored = knowledge.StoredKnowledge.read(folder)
    graph = KnowledgeGraph(stored.legend, stored.kept)
    try:
        recall = Recall(**common_sense(folder, graph).recall(graph))
    except SumwiseError as error:
        report(f"Warning: the recall of common-sense pairs is left out. {error}")
        recall = None
    operators = {
        operator: OperatorWords(related=len(links), top=[link.word for link in links[:_TOP_WORDS]])
        for operator, links in ((operator, graph.words_of(operator)) for operator in graph.operators)
    }
    return Knowledge(operators=operators, recall=recall, retention=_retention(History(stored).graphs[0], graph))


def _retention(first: KnowledgeGraph, kept: KnowledgeGraph) -> Retention:
    common = {word for _, word in sorted(zip(kept.counts, kept.words, strict=True), reverse=True)[:_COMMON_WORDS]}
    before, after = (
        len(common & {link.word for operator in graph.operators for link in graph.words_of(operator)})
        for graph in (first, kept)
    )
    return Retention(words=len(common), before=before, after=after)
