"""Readers for the public data sets. Each maps one layout's fields to rows."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from sumwise.expr import PI, Const, Ref
from sumwise.expr.tree import map_leaves
from sumwise.lab.data.rows import Row
from sumwise.lab.data.sources.labels import parse_answer, try_equation, value_of
from sumwise.lab.data.sources.programs import returned_formula
from sumwise.lab.data.splits.cuts import story_of

_FINAL_ANSWER = re.compile(r"The final answer is(.*)\Z", re.DOTALL)
# A plus as a sign, and a last factor that only says how to write the result.
_APE210K_IDLE = re.compile(r"(?<=[=*/(])\+|\*100%$")
_MATH23K_PI = Const(Fraction("3.1416"))


def read_records(path: Path) -> list[Any]:
    """A well-formed CSV, JSON or JSON Lines file."""
    with path.open(encoding="utf-8", newline="") as lines:
        if path.suffix == ".csv":
            return list(csv.DictReader(lines))
        return [json.loads(line) for line in lines] if path.suffix == ".jsonl" else json.load(lines)


def _row(source: str, key: object, text: str, answer: object, equation: str, story: str | None = None) -> Row:
    return Row(f"{source}:{key}", text, source, story or story_of(text), parse_answer(answer), try_equation(equation))


def athena_csv(path: Path, source: str) -> Iterator[Row]:
    for index, record in enumerate(read_records(path)):
        yield Row(
            id=f"{source}:{path.parent.name}/{path.stem}/{index}",
            text=record["Text"],
            source=source,
            story=story_of(record["Text"]),
            answer=parse_answer(record["Answer"]),
            equation=try_equation(record["Equation"]),
            numbers=tuple(map(_listed_number, record["Numbers"].split())),
            context=_context(record),
        )


def _context(record: dict[str, str]) -> str | None:
    question = record.get("Question", "").strip()
    return record["Problem"].strip().removesuffix(question).strip() if question else None


@lru_cache(maxsize=4096)  # a few hundred numbers make up most of a large file's
def _listed_number(written: str) -> Fraction:
    return parse_answer(written) or Fraction(0)


def math23k(path: Path, source: str) -> Iterator[Row]:
    """The files split the text into words, and name pi 3.1416 although their answers take it as 3.14."""
    for row, record in zip(athena_csv(path, source), read_records(path), strict=True):
        # A reference says no more than its value: of equal numbers it is always the first.
        equation = row.equation and map_leaves(row.equation, partial(_math23k_number, row.numbers))
        text = "".join(row.text.split())
        yield replace(row, text=text, answer=Fraction(record["Answer"]), equation=equation, numbers=())


def _math23k_number(numbers: tuple[Fraction, ...], leaf: Ref | Const) -> Const:
    if isinstance(leaf, Ref):
        return Const(numbers[leaf.index])
    return Const(PI) if leaf == _MATH23K_PI else leaf


def ape210k(path: Path, source: str) -> Iterator[Row]:
    """JSON Lines, despite the file's name. Some answers are left as a calculation."""
    for record in map(json.loads, path.read_bytes().splitlines()):
        text, answer = record["original_text"], value_of(try_equation(record["ans"]))
        equation = try_equation(_APE210K_IDLE.sub("", record["equation"]))
        yield Row(f"{source}:{record['id']}", text, source, story_of(text), answer, equation)


def mawps(path: Path, source: str) -> Iterator[Row]:
    """MAWPS and ParaMAWPS. A paraphrase's id ends in that of the problem it rewords."""
    for record in read_records(path):
        key = int(record["id"])
        yield _row(source, key, record["original_text"], record["ans"], record["equation"], f"mawps:{key % 10000}")


def allarith(path: Path, source: str) -> Iterator[Row]:
    for record in read_records(path):
        yield _row(source, record["iIndex"], record["sQuestion"], record["lSolutions"][0], record["lEquations"][0])


def noise(path: Path, source: str) -> Iterator[Row]:
    for key, equation, answer, _, text in read_records(path):
        yield _row(source, key, text, answer, equation)


def written(path: Path, source: str) -> Iterator[Row]:
    for index, record in enumerate(read_records(path)):
        story = f"{source}:{path.stem}/{record['story']}"
        key, text = f"{path.stem}/{index}", record["text"]
        if "unanswerable" in record:
            yield Row(f"{source}:{key}", text, source, story, unanswerable=record["unanswerable"])
        else:
            yield _row(source, key, text, record["answer"], record["equation"], story)


def math23k_english(texts: Path, equations: Path, source: str) -> Iterator[Row]:
    """Rows carry Math23k's own ids. The files hold no answers, so those are the equations' values."""
    pairs = zip(read_records(texts), read_records(equations), strict=True)
    for key, (text, (equation,)) in enumerate(pairs, start=1):
        expr = try_equation(equation)
        yield Row(f"{source}:{key}", text, source, f"{source}:{key}", value_of(expr), expr)


def mathwell(path: Path, source: str) -> Iterator[Row]:
    for index, record in enumerate(read_records(path)):
        answer = parse_answer(record["answer"])
        if _passed_review(record) and answer is not None:
            text = record["question"]
            yield Row(f"{source}:{index}", text, source, story_of(text), answer, returned_formula(record["solution"]))


def mathwell_unsolvable(path: Path, source: str) -> Iterator[Row]:
    for index, record in enumerate(read_records(path)):
        if parse_answer(record["solvability"]) == 0:
            text = record["question"]
            yield Row(f"{source}:{index}", text, source, story_of(text), unanswerable="unsolvable")


def edumath(path: Path, source: str) -> Iterator[Row]:
    """Only problems with one question, whose solution ends in one number that it worked out."""
    for index, record in enumerate(read_records(path)):
        text, solution = record["question"], record["solution"]
        final = _FINAL_ANSWER.search(solution)
        answer = parse_answer(final[1]) if final else None
        results = [parse_answer(result) for result in re.findall(r"=\s*(\$?\d[\d,./]*(?: \d+/\d+)?)", solution)]
        if _passed_review(record) and answer is not None and answer in results and text.count("?") <= 1:
            yield Row(f"{source}:{index}", text, source, story_of(text), answer)


def _passed_review(record: dict[str, str]) -> bool:
    return parse_answer(record["accuracy"]) == parse_answer(record["solvability"]) == 1
