"""What must hold for any bytes, in the three readers. test_fuzzing.py tries a few; atheris tries many:

pip install atheris
python tests/fuzzing.py text -max_total_time=600 -timeout=5    # or expression, or file
"""

import io
import sys
import tempfile
import zipfile
from contextlib import nullcontext, suppress
from fractions import Fraction
from functools import partial
from pathlib import Path

from sheets import FIGS, PEARS, as_csv, as_docx, as_ods, as_pdf, as_xlsx

if __name__ == "__main__":
    import atheris

with atheris.instrument_imports(include=["sumwise"]) if __name__ == "__main__" else nullcontext():
    from sumwise.errors import Refusal, SumwiseError
    from sumwise.expr import ExpressionError, Undefined, evaluate, parse_infix, parse_postfix, parse_prefix, to_prefix
    from sumwise.lab.data.sources.labels import parse_answer, parse_equation
    from sumwise.text import read_problem
    from sumwise.text.masking import MASK, mask_quantities
    from sumwise.worksheets.reading import Worksheet

SUFFIXES = ["", ".txt", ".csv", ".tsv", ".json", ".jsonl", ".xml", ".gift", ".xlsx", ".docx", ".ods", ".pdf", ".xls"]
SHEET = "xl/worksheets/sheet1.xml"
BODY = "word/document.xml"


def read_text(content):
    text = content.decode(errors="ignore")
    with suppress(Refusal):
        problem = read_problem(text, ["en", "zh"])
        edges = [edge for quantity in problem.quantities for edge in (quantity.start, quantity.end)]
        assert edges == sorted(edges)
        assert all(text[one.start : one.end] == one.text for one in problem.quantities)
        assert mask_quantities(problem, lowercase=True).text.count(MASK) == len(problem.quantities)


def read_expression(content):
    text, values = content.decode(errors="ignore"), [Fraction(number, 2) for number in range(1000)]
    assert isinstance(parse_answer(text), Fraction | None)
    for parse in (parse_infix, parse_prefix, parse_postfix, parse_equation):
        try:
            expr = parse(text)
        except ExpressionError:
            continue
        assert isinstance(evaluate(expr, values), Fraction | Undefined)
        assert to_prefix(expr)


def read_file(content):
    """The first byte picks the suffix. A packed format's bytes are its main part, or a change would fail a checksum."""
    suffix, content = SUFFIXES[sum(content[:1]) % len(SUFFIXES)], content[1:]
    with suppress(SumwiseError):
        worksheet = Worksheet(f"a{suffix}", io.BytesIO(PACKERS.get(suffix, bytes)(content)), checking=True)
        rows = list(worksheet)
        assert len(rows) == worksheet.size
        assert all(row.text or row.fault for row in rows)
        assert all(worksheet.notices)


def parts_of(packed):
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def with_part(parts, name, content):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for member, part in (parts | {name: content}).items():
            archive.writestr(member, part)
    return packed.getvalue()


WORKBOOK = parts_of(as_xlsx(Sums=[["text", "answer", "Amy"], [FIGS, (18, "0%"), 18]]))
DOCUMENT = parts_of(as_docx(lambda document: document.add_paragraph(FIGS, style="List Number")))
with_sheet = partial(with_part, WORKBOOK, SHEET)
PACKERS = {
    ".xlsx": with_sheet,
    ".docx": partial(with_part, DOCUMENT, BODY),
    ".ods": lambda content: as_ods(content.decode(errors="ignore")),
    ".pdf": lambda content: as_pdf([content.decode(errors="ignore")]),
}


def as_file(suffix, text):
    return bytes([SUFFIXES.index(suffix)]) + text.encode()


# By name: the check, and sound inputs to change.
TARGETS = {
    "text": (
        read_text,
        [
            "3. Al has 1,250 figs, 2 1/2 dozen plums and $3.50. What is 15% of two-thirds of it, less −4½?".encode(),
            b"One and a half million, 1.2k, \\frac{7}{8} or three hundred and forty-two at 3:30 pm on 12/25/2024?",
            "（1）原价1.5万元，打八五折，又减去百分之二十和二又三分之一，上午8:30还剩一半的1(1/2)多少万元".encode(),
        ],
    ),
    "expression": (
        read_expression,
        [b"x = (n0 + 3.5) * -2 ^ 2 / 15% - ceil(7 / 2) + gcd(4, 6, pi)", b"+ n0 neg * 3/4 2", b"$1,250 1/2 figs"],
    ),
    "file": (
        read_file,
        [
            as_file(
                ".txt", "Week 3\n\n1. Al has 9 figs and eats 2.\nHow many are left?\nAnswer: 7\n\n2) What is 3 + 4?\n"
            ),
            as_file(".csv", 'id;text;answer;equation\r\n1;"Al has 9 figs; he eats 2. How many?";7,50;9 - 2\r\n'),
            as_file(".tsv", "Question\tNumbers\tEquation\nAl eats number1 of number0.\t9 2\t- number0 number1\n"),
            as_file(
                ".json", '{"rows": [{"sQuestion": "What is 9 - 2?", "lSolutions": [7.0], "lEquations": ["x=9-2"]}]}'
            ),
            as_file(
                ".jsonl", '{"question": "What is 9 - 2?", "answer": "It is <<9-2=7>>7.\\n#### 7"}\n{"text": "3"}\n'
            ),
            as_file(
                ".xml", '<a><p ID="1"><Body>Al has 9.</Body><Question>Half?</Question><Answer>4.5</Answer></p></a>'
            ),
            as_file(".xlsx", WORKBOOK[SHEET].decode()),
            as_file(".txt", f"1、{PEARS}\nA. 30 B. 60\n答：____\n2.{FIGS}\n(a) Why?\n\nAnswers\n1. A 2. 18\n"),
            as_file(".csv", as_csv(["No", "题目", "Key", "Amy", "Ben"], [1, PEARS, 30, 30, 3], ["Total", "", 30])),
            as_file(".csv", as_csv(["Question", "A", "B", "Answer"], [FIGS, 18, 30, "A"], [PEARS, 3, 30, 2])),
            as_file(".csv", as_csv(["Name", FIGS, PEARS], ["Key", 18, 30], ["Amy", 17, ""])),
            as_file(".gift", f"::Q1::{FIGS}{{#\n=%100%18:0#Yes}}\n\n{PEARS}{{~3 =30}}"),
            as_file(".docx", DOCUMENT[BODY].decode()),
            as_file(
                ".ods",
                f"<table:table-row><table:table-cell><text:p>{FIGS}</text:p></table:table-cell></table:table-row>",
            ),
            as_file(".pdf", f"BT /F 11 Tf 50 700 Td (1. {FIGS}) Tj 0 -15 Td (Answer: 18) Tj ET 50 600 9 9 re S"),
            as_file(".xls", "") + (Path(__file__).parent / "solver" / "files" / "excel-97.xls").read_bytes(),
        ],
    ),
}

if __name__ == "__main__":
    check, samples = TARGETS[sys.argv[1]]
    with tempfile.TemporaryDirectory() as corpus:
        for number, sample in enumerate(samples):
            Path(corpus, str(number)).write_bytes(sample)
        atheris.Setup([sys.argv[0], corpus, *sys.argv[2:]], check)
        atheris.Fuzz()
