"""Readers for the English supplements. Each yields the rows that pass its checks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from sumwise.lab.data.equations.unknowns import solve_in_order
from sumwise.lab.data.rows import Row
from sumwise.lab.data.sources import gsm8k
from sumwise.lab.data.sources.formats import read_records
from sumwise.lab.data.sources.labels import parse_answer, value_of
from sumwise.lab.data.sources.programs import returned_formula
from sumwise.lab.data.splits.cuts import story_of
from sumwise.lab.data.splits.likeness import TermIndex
from sumwise.lab.data.supplements.algebra import solved_row
from sumwise.lab.data.supplements.vetting import school_example, spare_quantities

# A cosine. Low on purpose: a wrong link costs a row only if that story is held out.
_RETELLS = 0.4
# A number, or the start of a word, which stands for its stem.
_TERM = re.compile(r"\b([a-z]{1,5}|\d+(?:[.,/]\d+)*)")
_HEADING = re.compile(r"\A[-`\s]*(?:(?:Student|Question|Problem)[^:.?]{0,8}:\s*)?")
_FUNCTION = re.compile(r"^[ \t]*def \w+\([^\n]*\n(.*?^[ \t]*return\b[^\n]*)", re.DOTALL | re.MULTILINE)
_NO_CALCULATION = re.compile(r'""".*?"""|' + r"'''.*?'''|^[ \t]*(?:import|from) [^\n]*", re.DOTALL | re.MULTILINE)
_COUNTS_THINGS = re.compile(r"how many", re.IGNORECASE)
_DEFINITION = re.compile(r"\[\[var (.*?)\]\]")
_WANTED = re.compile(r"\[\[question \w+ = \['([^']*)'\]\]\]")
_LOOKS_BACK = re.compile(r"\b(?:previous|original|continuing|scenario|problem|question)", re.IGNORECASE)
_ENDS_IN_A_QUESTION = re.compile(r"\?$|\b[Ff]ind [^.?]*\.$")
# Dolphin's equations for these reach the answer, but not by a method that holds for other numbers.
_NO_PLAIN_WORKING = re.compile(r"common|probabil|chance|odds|sequence|next|\b[ap]\.?m\b", re.IGNORECASE)
_LAST_QUESTION = re.compile(r"(?<=\.)\s+(?:How|What)\b[^.?\d]*\?\s*\Z")


def gsm8k_aug(paths: Sequence[Path], source: str) -> Iterator[Row]:
    """From GSM8K's training split, a slice in JSON, and one in lines of `question||steps #### answer`."""
    originals, listed, lines = paths
    problems = [(item["question"], " ".join(item["steps"]), item["answer"]) for item in read_records(listed)]
    problems += re.findall(r"^(.+)\|\|(.*)####(.*)$", lines.read_text("utf-8"), re.MULTILINE)
    rows = (
        Row(f"{source}:{index}", text, source, story_of(text), parse_answer(answer), gsm8k.equation(text, working))
        for index, (text, working, answer) in enumerate(problems)
    )
    return _with_gsm8k_stories(filter(school_example, rows), originals)


def tinygsm(paths: Sequence[Path], source: str) -> Iterator[Row]:
    """From GSM8K's training split and the samples. They hold no answers, so those are the programs' values."""
    originals, *samples = paths
    rows = []
    for index, record in enumerate(record for path in samples for record in read_records(path)):
        text = _HEADING.sub("", record["user"].strip())
        equation = returned_formula(_tidy_function(record["assistant"]), with_rounding=True)
        rows.append(Row(f"{source}:{index}", text, source, story_of(text), value_of(equation), equation))
    return _with_gsm8k_stories((row for row in rows if _has_tidy_answer(row) and school_example(row)), originals)


def _tidy_function(reply: str) -> str:
    """The last function in `reply`, indented afresh: one model's code has no indentation."""
    bodies = _FUNCTION.findall(_NO_CALCULATION.sub("", reply))
    return "\n ".join(["def solution():", *map(str.strip, bodies[-1].splitlines())]) if bodies else ""


def _has_tidy_answer(row: Row) -> bool:
    """With nothing to check it against, a part of a thing or an endless decimal is the best sign of a slip."""
    steps_in_one = 1 if _COUNTS_THINGS.search(row.text) else 100
    return row.answer is not None and row.answer > 0 and (row.answer * steps_in_one).denominator == 1


def _with_gsm8k_stories(rows: Iterable[Row], gsm8k_file: Path) -> Iterator[Row]:
    """A row that retells a GSM8K problem takes its story, so that it is held out whenever that one is."""
    index = TermIndex([_terms(record["question"]) for record in read_records(gsm8k_file)])
    for row in rows:
        cosines = index.cosines(_terms(row.text))
        yield replace(row, story=f"gsm8k:{cosines.argmax()}") if cosines.max() >= _RETELLS else row


def _terms(text: str) -> set[str]:
    return set(_TERM.findall(text.lower()))


def mathcamps(paths: Sequence[Path], source: str) -> Iterator[Row]:
    """Each problem, and its story joined to the follow-up that adds a fact. Those that change a fact are left out."""
    for original, *follow_ups in (group for path in paths for group in read_records(path)):
        statement = original["statement"]
        if not school_example(row := _mathcamps_row(source, original, statement)):
            continue
        yield row
        story, has_plain_question = _LAST_QUESTION.subn("", statement)
        for record in follow_ups[:has_plain_question]:
            if record["tag"] == "additional information follow up" and not _LOOKS_BACK.search(record["statement"]):
                longer = _mathcamps_row(source, record, f"{story} {record['statement']}")
                # A number to spare means that the follow-up tells the story again, or gives away a step.
                if (example := school_example(longer)) and not spare_quantities(example):
                    yield replace(longer, story=row.story)


def _mathcamps_row(source: str, record: dict[str, str], text: str) -> Row:
    structure = record["symbolic-struct"]
    wanted = _WANTED.search(structure)
    equation = solve_in_order(_DEFINITION.findall(structure), wanted[1]) if wanted else None
    return Row(f"{source}:{record['id']}", text, source, story_of(text), parse_answer(record["answer"]), equation)


def dolphin(paths: Sequence[Path], source: str) -> Iterator[Row]:
    """Forum posts, of which only those that end in their question are taken to be whole."""
    for record in (record for path in paths for record in read_records(path)):
        text, equations = " ".join(record["text"].split()), re.findall(r"equ:(.*)", record["equations"])
        if _ENDS_IN_A_QUESTION.search(text) and not _NO_PLAIN_WORKING.search(text):
            answers = re.split(r";|\||\bor\b", record["ans"])
            yield from solved_row(source, record["id"], text, equations, answers, most_spare=0)


def draw(paths: Sequence[Path], source: str) -> Iterator[Row]:
    """DRAW-1K and ALG514."""
    for index, record in enumerate(record for path in paths for record in read_records(path)):
        yield from solved_row(source, index, record["original_text"], record["equation"].split(";"), record["ans"])
