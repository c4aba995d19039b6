"""Which of a table's other columns hold pupils' answers. No list holds every name, so the cells must show it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise, permutations

from sumwise.text.folding import fold_case
from sumwise.worksheets.reading.cues import is_answer
from sumwise.worksheets.reading.names import describes_the_problem, owner_of

_NUMBERED_PUPIL = re.compile(
    r"(?:pupil|student|child|learner|kid|candidate)[ _#-]*(?:\d+|[a-z])|[ps]\d\d+"
    r"|(?:学生|同学)(?:\d+|[a-z甲乙丙丁戊己庚辛])|\d+号",
    re.IGNORECASE,
)
# Both a child's name and a usual heading.
_EITHER = re.compile(r"(?:mark|max|page|star|min|price|day)|mark \w+\.?|max [a-z]\.?", re.IGNORECASE)
_NUMBER = re.compile(r"\d+(?:\.\d+)?")

Column = Sequence[str]


def find_pupils(columns: Mapping[str, Column], texts: Column, key: Column | None) -> list[str]:
    """A pupil's column often has the key's answer, another pupil's, or what two of the problem's numbers make."""
    candidates = {name: list(map(_gist, cells)) for name, cells in columns.items() if _may_be_answers(name, cells)}
    has_small_answers = bool(key) and _are_small(key or ())
    varied = {name: cells for name, cells in candidates.items() if not _is_a_scale(cells, has_small_answers)}
    votes = [Counter(cells[row] for cells in varied.values()) for row in range(len(texts))]
    likely = [
        ({_gist(key[row])} if key and key[row] else _one_step_results(text))
        | {answer for answer, count in votes[row].items() if count > 1}
        for row, text in enumerate(texts)
    ]

    def share_likely(name: str) -> float:
        hits = [answer in likely[row] for row, answer in enumerate(candidates[name]) if answer]
        return sum(hits) / max(len(hits), 1)

    sure = [name for name in candidates if _NUMBERED_PUPIL.fullmatch(name) or share_likely(name) > 0.5]
    if not sure and key:
        sure = [name for name in varied if share_likely(name) >= 1 / 3 and not _EITHER.fullmatch(name)]
    if not sure:
        return []
    order = {name: position for position, name in enumerate(candidates)}

    def is_classmate(name: str) -> bool:
        """One who was absent, or got most of them wrong."""
        if order[sure[0]] < order[name] < order[sure[-1]] and (name in varied or not _EITHER.fullmatch(name)):
            return True
        if not any(candidates[name]):
            return len(sure) > 1 and _is_a_name(name) and not _EITHER.fullmatch(name)
        near = [
            _is_near(answer, likely[row]) or answer in _one_step_results(texts[row])
            for row, answer in enumerate(candidates[name])
            if answer
        ]
        return name in varied and _is_a_name(name) and (sum(near) >= len(near) / 2 or share_likely(name) > 0)

    return [name for name in candidates if name in sure or is_classmate(name)]


def is_numbering(cells: Column) -> bool:
    numbers = [int(found[1]) for cell in cells if (found := re.fullmatch(r"\D{0,9}(\d{1,6})[.)、]?", cell))]
    return (
        len(numbers) == len(cells) > 0
        and numbers[0] <= len(cells) * 50
        and all(b == a + 1 for a, b in pairwise(numbers))
    )


def _may_be_answers(name: str, cells: Column) -> bool:
    if _NUMBERED_PUPIL.fullmatch(name):
        return True
    if describes_the_problem(owner_of(name)) and not _EITHER.fullmatch(name):
        return False
    written = [cell for cell in cells if cell]
    return sum(map(is_answer, written)) >= len(written) / 2 or all(map(_says_absent, written))


def _says_absent(cell: str) -> bool:
    return bool(re.fullmatch(r"[-–—/?]+|abs(?:ent)?|n/?a|缺[考席勤]|请假|未[交答做]", cell, re.IGNORECASE))


def _is_a_scale(cells: Column, has_small_answers: bool) -> bool:
    """Such as marks, levels or row numbers."""
    written = [cell for cell in cells if cell]
    is_regular = len(written) > 2 and (len(set(written)) == 1 or is_numbering(written))
    return is_regular or (len(written) > 1 and _are_small(written) and not has_small_answers)


def _are_small(cells: Column) -> bool:
    return all(cell in ("", "0", "1", "2", "3", "4", "5") for cell in cells)


def _is_a_name(name: str) -> bool:
    words = owner_of(name).split()
    return 0 < len(words) <= 4 and (len(words) == 1 or not any(word.islower() and len(word) > 3 for word in words))


def _gist(answer: str) -> str:
    """Enough to tell that "$3.50" and "3.5" are alike."""
    answer = fold_case(answer[:50]).replace(",", "")
    return " ".join(f"{float(number):.6g}" for number in _NUMBER.findall(answer)) or answer


def _one_step_results(text: str) -> set[str]:
    numbers = [float(number) for number in _gist_numbers(text)]
    results = [sum(numbers)] if len(numbers) > 2 else []
    for a, b in permutations(numbers, 2):
        results += [a + b, a - b, a * b, a / b if b else a]
    return {f"{result:.6g}" for result in results}


def _gist_numbers(text: str) -> list[str]:
    return _NUMBER.findall(fold_case(text[:1000]).replace(",", ""))[:6]


def _is_near(answer: str, likely: set[str]) -> bool:
    if not _NUMBER.fullmatch(answer):
        return len(answer) == 1  # an option's letter
    values = [float(other) for other in likely if _NUMBER.fullmatch(other)]
    return any(abs(float(answer) - value) <= max(2, value / 4) or abs(float(answer) - value) == 10 for value in values)
