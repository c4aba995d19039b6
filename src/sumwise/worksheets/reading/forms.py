"""A class as online forms export it: the problems along the top, and a row for each pupil."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from sumwise.worksheets.reading import cues, names
from sumwise.worksheets.reading.grid import Grid, Row, check_cells, check_columns, distinct
from sumwise.worksheets.reading.labels import split_label
from sumwise.worksheets.reading.records import Found, Record, Skipped, Table, quoted

# A quiz's own marks and comments, in columns that repeat the problem.
_ABOUT_AN_ANSWER = re.compile(
    r"^(?:points|feedback|score|分数|得分|反馈)\s*[-–:]|[\[(（](?:score|feedback|得分|分数|反馈)[\])）]$", re.IGNORECASE
)
_MOODLE = re.compile(r"(?i)(?:(question|问题|试题)|(response|回答|答题)|(right answer|正确答案)) ?(\d+)")
_POINTS = re.compile(r"points( possible)?|max(imum)? (?:marks?|points|score)|分值|满分", re.IGNORECASE)
_ACCOUNT = re.compile(r"e-?mail|user|login|(?:student|pupil).?(?:id|n)|学号|邮箱|昵称|提交[人者]", re.IGNORECASE)


def records(grid: Grid, top: Sequence[Row], rest: Iterable[Row]) -> Iterator[Found] | None:
    """None if the table is not laid out so."""
    numbered = [found for name in top[0].texts if (found := _MOODLE.fullmatch(name))] if top else []
    if any(found[1] for found in numbered) and any(found[2] for found in numbered):
        return _as_moodle_lists_them(grid, top[0], chain(top[1:], rest))
    position = next((position for position, row in enumerate(top) if _problem_places(row)), None)
    if position is None:
        return None
    places, below = _problem_places(top[position]), top[position + 1 :]
    if any(cues.is_problem(row.text_at(place)) and len(row.text_at(place)) > 30 for row in below for place in places):
        return None
    has_names = any(names.role_of(text) == "name" or _ACCOUNT.search(text[:40]) for text in top[position].texts)
    has_answers = any(cues.is_answer(row.text_at(place)) for row in below for place in places)
    if not (has_names and top[position].width > len(places)) and not (len(places) > 1 and has_answers):
        return None
    return _by_problem(grid, top[:position], top[position], chain(below, rest))


def _as_moodle_lists_them(grid: Grid, header: Row, rows: Iterable[Row]) -> Iterator[Found]:
    """Each pupil's row has its own "Question 1", "Response 1" and "Right answer 1", since quizzes may be shuffled."""
    groups: dict[str, dict[str, int]] = {}
    for place, name in enumerate(header.texts):
        if found := _MOODLE.fullmatch(name):
            column = "question" if found[1] else "response" if found[2] else "right answer"
            groups.setdefault(found[4], {})[column] = place
    table = Table(grid.title, ("pupil", *next(iter(groups.values()))))
    places = [place for group in groups.values() for place in group.values()]
    for row in rows:
        pupil = " ".join(map(row.text_at, _name_places(header, [row], places))) or f"row {row.number}"
        for number, group in groups.items():
            yield Record(number, {"pupil": pupil} | {name: row.text_at(place) for name, place in group.items()}, table)


def _problem_places(row: Row) -> list[int]:
    return [
        place for place, text in enumerate(row.texts) if cues.is_problem(text) and not _ABOUT_AN_ANSWER.search(text)
    ]


def _by_problem(grid: Grid, above: Sequence[Row], header: Row, rows: Iterable[Row]) -> Iterator[Found]:
    places, held = _problem_places(header), list[Row]()
    for row in rows:
        held.append(row)
        check_columns(len(held))
        check_cells(len(held) * len(header.cells))
    naming = _name_places(header, held, places)
    key, pupils = None, []
    yield from map(grid.skipping, above)
    for row in held:
        name = " ".join(filter(None, map(row.text_at, naming)))
        label = name or next((text for place, text in enumerate(row.texts) if text and place not in places), "")
        is_nobody = not name and not any(cues.is_answer(row.text_at(place)) for place in places)
        if key is None and len(label) > 1 and names.role_of(label) in ("key", "answer"):
            key = row
        elif is_nobody or cues.is_total(label) or _POINTS.fullmatch(label):
            yield grid.skipping(row)
        else:
            pupils.append((name or f"row {row.number}", row))
    for place, text in enumerate(header.texts):
        if text and place not in (*places, *naming) and not _ABOUT_AN_ANSWER.search(text):
            yield Skipped(f"the column {quoted(text)}")
    own = ["question", *(["key"] if key else [])]
    columns = distinct([*own, *(name for name, _ in pupils)])
    table = Table(grid.title, tuple(columns), "question", pupils=tuple(columns[len(own) :]))
    sources = [*([key] if key else []), *(row for _, row in pupils)]
    for number, place in enumerate(places, 1):
        label_found = split_label(header.texts[place], after=number - 1)
        exercise, text = (label_found.name, label_found.rest) if label_found else (str(number), header.texts[place])
        cells = [text, *(row.cells[place] if place < len(row.cells) else None for row in sources)]
        yield Record(exercise, dict(zip(columns, cells, strict=True)), table, exercise=exercise)


def _name_places(header: Row, rows: Sequence[Row], problems: list[int]) -> list[int]:
    """The columns that say who answered: a name, a first and a last name, an account, or else any words."""
    others = [
        place for place in range(len(header.cells)) if place not in problems and any(row.text_at(place) for row in rows)
    ]
    named = [place for place in others if names.role_of(header.texts[place].lstrip("0123456789.、 ")) == "name"]
    parts = [place for place in named if re.search("first|last|sur|given|family", header.texts[place], re.IGNORECASE)]
    accounts = [place for place in others if _ACCOUNT.search(header.texts[place][:40])]
    worded = [
        place
        for place in others
        if not names.describes_the_problem(header.texts[place])
        and any(row.text_at(place)[:1].isalpha() for row in rows)
    ]
    # An anonymous form has an empty or constant "Name" of its own, beside the one that the teacher asked for.
    named.sort(key=lambda place: -len({row.text_at(place) for row in rows}))
    return parts[:2] if len(parts) > 1 else (named or accounts or worded)[:1]
