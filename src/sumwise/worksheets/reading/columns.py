"""Which column is what. Chosen once for a table, so that a blank cell never falls back on another column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sumwise.worksheets.reading import names
from sumwise.worksheets.reading.choices import Numbering, listed_options, numbering_of, split_options, without_label
from sumwise.worksheets.reading.cues import is_answer
from sumwise.worksheets.reading.fields import text_of
from sumwise.worksheets.reading.pupils import find_pupils
from sumwise.worksheets.reading.records import Record, Table, filled, quoted

# What stands in a column called "Correct?" or "Result" that holds marks rather than answers.
_TICK = re.compile(r"[01yntfx✓✔√✗✘×对错是否]|yes|no|true|false|(?:in)?correct|right|wrong|正确|错误", re.IGNORECASE)
_LISTED_NAMES = 8
# Marks the solver's columns, so that they never clash with the user's, and a second run replaces them.
OURS = "sumwise_"


@dataclass(frozen=True)
class Columns:
    text: tuple[str, ...] = ()
    # Answers to mark. Several are equally named ones, unless `is_class`.
    given: tuple[str, ...] = ()
    is_class: bool = False
    key: str | None = None
    # Holds the pupil's name, in a file with a row for each problem and pupil.
    pupil: str | None = None
    # A column for each option, or one for them all.
    options: tuple[str, ...] = ()
    numbering: dict[str, Numbering] = field(default_factory=dict)
    unused: tuple[str, ...] = ()

    def options_of(self, record: Record) -> list[str]:
        if len(self.options) == 1:
            return listed_options(record.cells.get(self.options[0]))
        options = [without_label(filled(record.cells.get(name))) for name in self.options]
        return options if any(options) else split_options(text_of(record))[1]

    def describe(self) -> str:
        parts = {
            "problems": self.text,
            "options": self.options,
            "names": (self.pupil,) if self.pupil else (),
            "pupils" if self.is_class else "answers": self.given,
            "key": (self.key,) if self.key else (),
            "not used": self.unused,
        }
        return "; ".join(f"{part} {_listed(columns)}" for part, columns in parts.items() if columns)


def _listed(columns: Sequence[str]) -> str:
    more = len(columns) - _LISTED_NAMES
    return ", ".join(quoted(name, 30) for name in columns[:_LISTED_NAMES]) + f" and {more:,} more" * (more > 0)


def choose_columns(table: Table, every: Sequence[str], sample: Sequence[Record], *, checking: bool) -> Columns:
    """Without `checking`, `given` is the column of right answers."""
    cells = {name: [filled(record.cells.get(name)) for record in sample] for name in every if not name.startswith(OURS)}
    text = (table.text,) if table.text else tuple(filter(names.is_text, cells))
    rest = {name: column for name, column in cells.items() if name not in text}
    roles = {name: None if name in table.pupils else names.role_of(name) for name in rest}
    columns = Columns(text, options=_option_columns(roles, rest))

    def having(role: names.Role) -> list[str]:
        found = [name for name in rest if roles[name] == role]
        return found if role in ("answer", "given") else [name for name in found if not _holds_ticks(name, rest[name])]

    plain, given, keys, perhaps = having("answer"), having("given"), having("key"), having("perhaps")
    if plain:
        # Beside "answer", these may be an id or a worked solution.
        keys, perhaps = ([name for name in found if _holds_answers(rest[name])] for found in (keys, perhaps))
    if not checking:
        columns = replace(columns, given=tuple(plain or keys[:1] or perhaps[:1] or given))
    else:
        solution = [name for name in perhaps if names.plain_name(name).startswith("solution")]
        if table.is_prose and keys and not any(any(rest[name]) for name in plain):
            plain = []  # a sheet whose blanks are all empty is the teacher's copy
        key = next(iter(keys or (solution if plain and not given else []) or plain or solution), None)
        # "Amy's answer", "Answer (Amy)"
        owned = [name for name in (plain if len(plain) > 1 else []) + perhaps if _has_an_owner(name)]
        pupils = list(table.pupils) or _pupils(table, columns, rest, roles, sample, key, owned)
        columns = _with_marking(columns, key, given, plain, perhaps, pupils, is_form=bool(table.pupils))
        columns = replace(columns, pupil=None if columns.is_class else _name_column(having("name"), rest, sample))
    used = {*text, *columns.given, *columns.options, columns.key, columns.pupil}
    unused = [name for name in rest if name not in used and any(rest[name]) and names.plain_name(name) not in names.ID]
    return replace(columns, numbering=_numberings(columns, sample), unused=tuple(unused) if checking else ())


def _with_marking(
    columns: Columns,
    key: str | None,
    given: list[str],
    plain: list[str],
    perhaps: list[str],
    pupils: list[str],
    *,
    is_form: bool,
) -> Columns:
    if is_form or (len(pupils) > 1 and not given):
        return replace(columns, given=tuple(pupils), is_class=True, key=None if key in pupils else key)
    if given:
        key = key or next((name for name in perhaps if not _has_an_owner(name)), None)
        return replace(columns, given=tuple(given), key=key)
    if marked := (plain if key not in plain else []) or [name for name in pupils if name != key]:
        return replace(columns, given=tuple(marked), key=key)
    return replace(columns, given=tuple(plain or ([key] if key else perhaps[:1])))


def _pupils(
    table: Table,
    columns: Columns,
    cells: dict[str, list[str]],
    roles: dict[str, names.Role | None],
    sample: Sequence[Record],
    key: str | None,
    owned: list[str],
) -> list[str]:
    if not table.names:
        return []
    unknown = {
        name: column
        for name, column in cells.items()
        if (roles[name] in (None, "option", "name") or name in owned)
        and name not in (*columns.options, *table.hidden)
        and (name in table.names or not key)
        and names.plain_name(name) not in (*names.ID, *names.EQUATION)
    }
    texts = [text_of(record) for record in sample]
    found = find_pupils(unknown, texts, cells[key] if key and key not in owned else None)
    named = [name for name in owned if re.search("['’的]", name)]
    return [name for name in cells if name in found or name in named]


def _has_an_owner(name: str) -> bool:
    owner = names.owner_of(name)
    is_a_kind = re.fullmatch(r"final|short|numeri\w+|exact|rounded|full|the|an?|最终|[\W\d]*", owner, re.IGNORECASE)
    return owner != name and not is_a_kind


def _holds_ticks(name: str, cells: list[str]) -> bool:
    written = [cell for cell in cells if cell]
    may_be_marks = names.plain_name(name) in (
        "correct",
        "right",
        "result",
        "results",
        "teacher",
        "结果",
        "老师",
        "教师",
    )
    return may_be_marks and (all(map(_TICK.fullmatch, written)) or not any(map(is_answer, written)))


def _holds_answers(cells: list[str]) -> bool:
    written = [cell for cell in cells if cell]
    answers = [cell for cell in written if is_answer(cell) and not re.search(r"=|^[A-Za-z]+[-_]?\d+$", cell)]
    return len(answers) > len(written) / 2


def _option_columns(roles: dict[str, names.Role | None], cells: dict[str, list[str]]) -> tuple[str, ...]:
    each = [name for name in roles if roles[name] == "option"]
    if len(each) < 2:
        return tuple(name for name in roles if roles[name] == "options")[:1]
    # Pupils may be called A, B and C too. They often give the same answer, which options never do.
    rows = [[cell for cell in row if cell] for row in zip(*(cells[name] for name in each), strict=True)]
    repeats = sum(len(set(row)) < len(row) for row in rows)
    if repeats > len(rows) / 3 and not re.search("opt|choice|选项", each[0], re.IGNORECASE):
        return ()
    return tuple(sorted(each, key=names.plain_name))


def _name_column(found: list[str], cells: dict[str, list[str]], sample: Sequence[Record]) -> str | None:
    """One pupil's name on every row does not make a class, and "name" may be a problem's."""
    repeats = len({text_of(record) for record in sample}) < len(sample)
    several = (name for name in found if len(set(cells[name]) - {""}) > 1)
    return next((name for name in several if repeats or names.plain_name(name) != "name"), None)


def _numberings(columns: Columns, sample: Sequence[Record]) -> dict[str, Numbering]:
    options = [columns.options_of(record) for record in sample]
    # A program's list of options may count from 0.
    is_list = any(isinstance(record.cells.get(name), list) for record in sample for name in columns.options)

    def numbering(group: Sequence[str]) -> dict[str, Numbering]:
        rows = list(zip(sample, options, strict=True))
        answers = [(filled(record.cells.get(name)), listed) for record, listed in rows for name in group]
        return dict.fromkeys(group, numbering_of(answers, may_be_from_0=is_list))

    return numbering(columns.given) | numbering([columns.key] if columns.key else [])
