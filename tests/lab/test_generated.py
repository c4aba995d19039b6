"""The problem generator."""

import pytest

from sumwise.expr import count_steps
from sumwise.lab.data.equations.examples import to_example
from sumwise.lab.data.sources.generated import generate


def test_a_seed_fixes_the_problems():
    assert generate(50, seed=1) == generate(50, seed=1) != generate(50, seed=2)


@pytest.mark.parametrize("seed", range(3))
def test_every_problem_reads_back_and_reaches_its_answer(seed):
    for row in generate(500, seed):
        example = to_example(row, constants=None)  # raises unless the equation gives the answer
        assert (len(example.problem.questions), example.problem.out_of_scope) == (1, None), row.text
        assert row.answer > 0
        assert not set(row.text) & set("[]|_{}"), row.text


def test_problems_vary_in_topic_length_and_words():
    rows = generate(1000)
    assert len({row.id.partition("/")[0] for row in rows}) == 12
    assert {count_steps(row.equation) for row in rows} == set(range(7))
    assert len({row.text for row in rows}) > 990
