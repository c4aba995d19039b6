"""The papers' example problems, retold, and what they report of them."""

from typing import NamedTuple

from sumwise.lab.data.sources.labels import try_equation, value_of


class Example(NamedTuple):
    label: str
    text: str
    equation: str
    # The expression that each model predicted, by cell.
    published: dict[str, str]

    def is_solved_by(self, expression: str | None) -> bool:
        return value_of(try_equation(expression or "")) == value_of(try_equation(self.equation))


# ATHENA's paper takes this story from UnbiasedMWP, and prints it in English only.
_PLAYGROUND = "学校操场原来长80米，宽40米。后来学校改建，长增加了10米，宽增加了15米。"
_PLAYGROUND_IN_ENGLISH = (
    "A playground used to be 80 meters long and 40 meters wide. Builders then added 10 meters to its length and 15 "
    "meters to its width. By how many square meters did its area grow?"
)
_NEW_AREA = "(80 + 10) * (40 + 15)"
_INCREASE = f"{_NEW_AREA} - 80 * 40"
_CELLS = [
    f"{model}-large:{data}" for model in ("deductreasoner", "athena") for data in ("unbiasedmwp", "unbiasedmwp-1n")
]


def _playground(label: str, question: str, equation: str, *predicted: str) -> Example:
    return Example(label, _PLAYGROUND + question, equation, dict(zip(_CELLS, predicted, strict=True)))


PLAYGROUND = (
    _playground("Q0", "原来操场的长是宽的几倍？", "80 / 40", _INCREASE, "80 / 40", "(80 + 10) * (40 - 15)", "80 / 40"),
    _playground("Q1", "现在操场的面积是多少平方米？", _NEW_AREA, _INCREASE, "80 * 40", _NEW_AREA, _NEW_AREA),
    _playground("Q2", "现在操场的面积比原来增加了多少平方米？", _INCREASE, _INCREASE, "80 * 40", _INCREASE, _INCREASE),
)

# CogSolver's slides print these with n1, n2 and n3, so the numbers are ours.
KITTENS_AND_CANDIES = (
    Example(
        "Problem 1",
        "Omar found homes for some kittens. He gave 3 to Lena and 6 to Ruth, and he still has 8. "
        "How many kittens did he have at first?",
        "3 + 6 + 8",
        {"cogsolver:mawps-2373": "3 + 6 + 8", "graph2tree:mawps-2373": "3 + 8"},
    ),
    Example(
        "Problem 2",
        "Nina bought 36 candies and 7 pears. She shares the candies among 9 cousins. "
        "How many candies does each cousin receive?",
        "36 / 9",
        {"cogsolver:mawps-2373": "36 / 9", "graph2tree:mawps-2373": "36 - 9"},
    ),
)

# By the data that a model was trained on, without its fold.
EXAMPLES = {"unbiasedmwp": PLAYGROUND, "unbiasedmwp-1n": PLAYGROUND, "mawps-2373": KITTENS_AND_CANDIES}
PICTURED = {"unbiasedmwp": PLAYGROUND[2].text, "svamp": _PLAYGROUND_IN_ENGLISH}
