"""Readers for the Chinese supplements. Each yields the rows that pass its checks."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

from sumwise.errors import Refusal, UnusableRow
from sumwise.expr import Const, format_number, walk
from sumwise.lab.data.equations.examples import Example, to_example
from sumwise.lab.data.equations.precedents import equations_by_precedent
from sumwise.lab.data.rows import Row
from sumwise.lab.data.sources import gsm8k
from sumwise.lab.data.sources.formats import read_records
from sumwise.lab.data.sources.labels import parse_answer, try_equation
from sumwise.lab.data.sources.own import WRITTEN_ZH
from sumwise.lab.data.sources.public import PUBLIC_SETS
from sumwise.lab.data.splits.cuts import story_of
from sumwise.lab.data.supplements.algebra import solved_row
from sumwise.lab.data.supplements.comparisons import asks_to_compare
from sumwise.lab.data.supplements.vetting import school_example
from sumwise.text import read_problem
from sumwise.text.chinese.measures import MEASURE

_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_LONE_DIGIT = re.compile(r"(?<![\d./:：^a-zA-Z-])[1-9](?=[\u4e00-\u9fff])(?![月日号])")
_NUMERALS = " 一两三四五六七八九"
_DIGIT_IN_A_WORD = re.compile(r"(?<![\d.])(?:1(?=[共半起样])|2(?=[地站城车队])|3(?=角形))")
_DISCOUNT = re.compile(r"0\.(\d)(\d?)折")
# A percentage or a fraction that has been turned into a decimal.
_BARE_DECIMAL = re.compile(rf"(?<!\d)0\.\d++(?!{MEASURE}|万|[a-z])|\.\d{{4}}")


def gsm8k_chinese(paths: Sequence[Path], source: str) -> Iterator[Row]:
    """From GSM8K's training split, and parallel lines of its questions in English and in Chinese."""
    originals, english, chinese = paths
    by_wording = {_letters(record["question"]): (at, record) for at, record in enumerate(read_records(originals))}
    for question, text in zip(_lines(english), _lines(chinese), strict=True):
        index, record = by_wording[_letters(question)]
        working, _, answer = record["answer"].rpartition("####")
        equation = gsm8k.equation(record["question"], working)
        row = Row(f"{source}:{index}", text, source, f"gsm8k:{index}", parse_answer(answer), equation)
        if (example := school_example(row)) and _keeps_its_numbers(question, row, example):
            yield row


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8").rstrip("\n").split("\n")


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())


def _keeps_its_numbers(english: str, row: Row, translated: Example) -> bool:
    """A number that the translation lost would otherwise pass for a constant."""
    written = set(map(Fraction, _NUMBER.findall(english)))
    kept = {*translated.problem.values, *map(Fraction, _NUMBER.findall(row.text))}
    return not {node.value for node in walk(translated.gold) if isinstance(node, Const)} & (written - kept)


def ccf(paths: Sequence[Path], source: str) -> Iterator[Row]:
    with paths[0].open(encoding="utf-8", newline="") as lines:
        records = list(csv.reader(lines))
    return _with_equations(
        Row(f"{source}:{key}", text, source, story_of(text), parse_answer(answer)) for key, text, answer in records
    )


def nlpcc(paths: Sequence[Path], source: str) -> Iterator[Row]:
    """The file splits the text into words, and writes every number as a decimal, even the 一 of 一个."""
    rows = []
    for record in read_records(paths[0]):
        text = _NUMBER.sub(lambda number: format_number(Fraction(number[0])), record["ori_text"])
        text = _with_numerals("".join(text.split()), keep=set(map(Fraction, range(2, 10))))
        if not _BARE_DECIMAL.search(text):
            rows.append(Row(f"{source}:{record['id']}", text, source, story_of(text), parse_answer(record["answer"])))
    return _with_equations(rows)


@cache
def precedents() -> list[Example]:
    """The solved problems whose equations are tried on rows that have none."""
    examples = []
    for row in (*PUBLIC_SETS["math23k"].rows("train"), *WRITTEN_ZH.rows("all")):
        with suppress(UnusableRow):
            examples.append(to_example(row))
    return examples


def _with_equations(rows: Iterable[Row]) -> Iterator[Row]:
    questions = {}
    for row in rows:
        with suppress(Refusal):
            if row.answer:
                questions[row] = read_problem(row.text), row.answer
    equations = equations_by_precedent(precedents(), [*questions.values()])
    for (row, (problem, _)), equation in zip(questions.items(), equations, strict=True):
        solved = replace(row, equation=equation, numbers=tuple(problem.values))
        if school_example(solved):
            yield solved


def dqgf(paths: Sequence[Path], source: str) -> Iterator[Row]:
    """Generated questions, which often do not fit their equation. The seeds, with long ids, are UnbiasedMWP's."""
    for record in read_records(paths[0]):
        text, equation = record["original_text"], try_equation(record["output_original"])
        row = Row(f"{source}:{record['id']}", text, source, story_of(text), parse_answer(record["ans"]), equation)
        if record["id"].isdecimal() and (example := school_example(row)) and asks_to_compare(example):
            yield row


def cm17k(paths: Sequence[Path], source: str) -> Iterator[Row]:
    for record in (record for path in paths for record in read_records(path)):
        yield from solved_row(source, record["id"], record["raw_text"], record["equation"].split(";"), record["ans"])


def hmwp(paths: Sequence[Path], source: str) -> Iterator[Row]:
    """The file splits the text into words, and has digits for its numerals, even inside words."""
    for index, record in enumerate(read_records(paths[0])):
        text = _DISCOUNT.sub(r"\1\2折", "".join(record["original_text"].split()))
        text = _with_numerals(text, keep=set(map(Fraction, _NUMBER.findall(record["equation"]))) - {Fraction(1)})
        yield from solved_row(source, index, text, record["equation"].split(";"), record["ans"])


def _with_numerals(text: str, keep: set[Fraction]) -> str:
    """With 一, 两, 三... for lone digits whose values are not in `keep`."""
    text = _DIGIT_IN_A_WORD.sub(lambda digit: _NUMERALS[int(digit[0])], re.sub("100分(?=[之率比数])", "百分", text))
    return _LONE_DIGIT.sub(lambda digit: digit[0] if int(digit[0]) in keep else _NUMERALS[int(digit[0])], text)
