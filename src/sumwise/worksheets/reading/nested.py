"""JSON, JSON Lines and XML."""

import json
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import zip_longest
from typing import Any
from xml.etree import ElementTree

from sumwise.errors import SumwiseError
from sumwise.worksheets.reading.decoding import whole_text
from sumwise.worksheets.reading.names import is_header
from sumwise.worksheets.reading.records import UNREAD, Found, Record, Skipped, quoted

_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*(?:"|$)|\s*\[\s*"')
_BETWEEN_VALUES = re.compile(r"[\s,]*")
# Numbers stay as they were written, so that they stay exact.
_DECODER = json.JSONDecoder(parse_float=Decimal, parse_constant=str, strict=False)
_UNREADABLE = (ValueError, ArithmeticError, RecursionError)


def is_json(sample: list[str], suffix: str) -> bool:
    return suffix in (".json", ".jsonl", ".ndjson") or bool(_JSON_START.match("".join(sample[:5])))


def is_xml(sample: list[str], suffix: str) -> bool:
    return suffix == ".xml" or "".join(sample[:5]).lstrip().startswith(("<?xml", "<Machine-Reading"))


def json_records(sample: list[str], lines: Iterable[str], name: str) -> Iterator[Found]:
    filled = [line.strip() for line in sample if line.strip()]
    opens_a_block = filled and (filled[0].startswith("[") or filled[0].endswith(("{", "[")))
    if len(filled) > 1 and not opens_a_block and any(isinstance(_line_value(line), dict) for line in filled[:10]):
        return _one_a_line(lines)
    return _held_whole(whole_text(lines, name), name)


def _line_value(line: str) -> Any:
    try:
        return _DECODER.decode(re.sub(r",\s*\}$", "}", line.strip().removesuffix(",")))
    except _UNREADABLE as error:
        return error


def _one_a_line(lines: Iterable[str]) -> Iterator[Found]:
    for number, line in enumerate(lines, 1):
        if line.lstrip().startswith(("//", "#")):
            yield Skipped(f"line {number} ({quoted(line)})")
        elif line.strip():
            record = _record(number, _line_value(line))
            yield record._replace(cells={UNREAD: line.strip()}) if record.fault else record


def _held_whole(text: str, name: str) -> Iterator[Record]:
    """An array, an object that holds one, or objects one after another, as Math23k has them."""
    values, position = [], 0
    while (gap := _BETWEEN_VALUES.match(text, position)) and gap.end() < len(text):
        try:
            value, position = _DECODER.raw_decode(text, gap.end())
        except _UNREADABLE as error:
            cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
            raise SumwiseError(f"{name} is not valid JSON: {cause}.") from None
        values += _unwrapped(value)
    return (_record(number, value) for number, value in enumerate(values, 1))


def _unwrapped(value: Any) -> list[Any]:
    """The problems in a value: a list's items, itself, an object's lists of objects, or its lists taken as columns."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or any(is_header([key]) and isinstance(held, str) for key, held in value.items()):
        return [value]
    lists = {key: held for key, held in value.items() if isinstance(held, list) and held}
    if objects := [item for held in lists.values() if isinstance(held[0], dict) for item in held]:
        return objects
    if is_header(lists):
        return [dict(zip(lists, cells, strict=True)) for cells in zip_longest(*lists.values())]
    return [value]


def _record(number: int, value: Any) -> Record:
    if isinstance(value, dict | str):
        return Record(str(number), value if isinstance(value, dict) else {"text": value})
    fault = "the line is not valid JSON" if isinstance(value, Exception) else "the row is not a JSON object"
    return Record(str(number), {}, fault=fault)


def xml_records(text: str, name: str) -> Iterator[Record]:
    """Each element whose children hold a problem's text, as in ASDiv."""
    if "<!ENTITY" in text:
        raise SumwiseError(f"{name} defines XML entities, which are not read. Write their text out.")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise SumwiseError(f"{name} is not valid XML: {error}.") from None
    problems = (element for element in root.iter() if is_header(child.tag for child in element if not len(child)))
    for number, element in enumerate(problems, 1):
        yield Record(str(number), element.attrib | {child.tag: (child.text or "").strip() for child in element})
