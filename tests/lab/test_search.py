"""Thought expansion without a network."""

from collections import Counter
from fractions import Fraction
from statistics import fmean
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumwise.errors import UnusableRow
from sumwise.expansion.expansion import Expansion
from sumwise.expansion.frontier import Search
from sumwise.expansion.hints import NO_HINT, value_hints
from sumwise.expansion.settings import ExpansionSettings
from sumwise.expansion.thresholds import Thresholds
from sumwise.expr import Op, Ref, evaluate, parse_infix
from sumwise.expr.canonical import to_expr, to_form
from sumwise.expr.tree import FUNCTIONS
from sumwise.lab.data.catalog import open_data
from sumwise.lab.expansion.oracle import Oracle, to_target

PAPER = ExpansionSettings(
    transforms=("negate", "invert", "sqrt", "halve"), identity="literal", answers_from="accepted", max_kept=64
)
WITH_FUNCTIONS = ExpansionSettings(transforms=("negate", "invert", *FUNCTIONS), max_depth=3)
PRIMES = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71]


class Calculator:
    """A scorer and tokenizer in one. A thought's vector is its value, and its scores are functions of that."""

    def __init__(self, settings, reason=lambda value: -9, answer=lambda value: -9):
        self.settings, self.score_reason, self.score_answer = settings, reason, answer
        self.memories, self.goals, self.merge_calls = [], [], 0

    def expand(self, quantities, policies):
        batch = [
            SimpleNamespace(
                problem=SimpleNamespace(values=[Fraction(value) for value in values]),
                ids=[-1, *values, -2, -3],
                quantity_positions=range(1, len(values) + 1),
                question_positions=range(len(values) + 1, len(values) + 3),
            )
            for values in quantities
        ]
        search = Search([item.problem.values for item in batch], policies, self.settings)
        with np.errstate(all="ignore"):
            Expansion(self, self, self.settings, batch).run(search, search.note_answers)
        return search

    def pad(self, batch):
        return np.array([item.ids + [0] * (24 - len(item.ids)) for item in batch]), None

    def encode(self, ids, mask):
        return np.array([*ids.flatten(), *self.settings.constant_values], float)

    def hint(self, thoughts, classes):
        return thoughts

    def transform(self, x):
        results = {"negate": -x, "invert": 1 / x, "sqrt": np.sqrt(x), "halve": x / 2}
        return np.stack([results.get(name, x) for name in self.settings.transforms], 1).flatten()

    def merge(self, left, right):
        self.merge_calls += 1
        return np.stack([left + right, left * right], 1).flatten()

    def reason(self, thoughts, memory, memory_mask):
        self.memories.append(memory[memory_mask.dense()[0]].tolist())
        return np.array([self.score_reason(value) for value in thoughts]), thoughts

    def answer(self, thoughts, memory, memory_mask):
        self.goals.append(memory[memory_mask.dense()[0]].tolist())
        return np.array([self.score_answer(value) for value in thoughts])

    def take(self, array, rows):
        return array[np.array(rows, int)]

    join = staticmethod(np.concatenate)
    floats = staticmethod(list)


def follow(gold, quantities, settings, mistakes=0, **scores):
    calculator = Calculator(settings, **scores)
    oracle = Oracle(to_target(gold, settings), settings, mistakes)
    return calculator.expand([PRIMES[:quantities]], [oracle]).traces[0], calculator


def solve(quantities, settings, **scores):
    return Calculator(settings, **scores).expand([quantities], [Thresholds(settings)]).traces[0]


@pytest.mark.parametrize(
    ("gold", "quantities", "counts"),
    [
        ("n0 - n1", 2, [2, 8, 12]),
        ("n0 + n1 + n2", 3, [3, 12, 12, 4, 8]),
        ("(n0 + n2) * (n1 + n3) - n0 * n1", 4, [4, 16, 20, 12, 52, 8, 18]),
    ],
)
def test_candidates_at_each_depth_match_the_paper(gold, quantities, counts):
    trace, _ = follow(parse_infix(gold), quantities, PAPER)
    assert list(Counter(thought.depth for thought in trace.thoughts).values()) == counts
    assert to_target(parse_infix(gold), PAPER).depth == len(counts) - 1


@pytest.mark.parametrize(("transforms", "expected"), [(4, (16, 26.86, 71)), (2, (12, 21.58, 59))])
def test_candidates_on_asdiv_match_table_6(public_data, transforms, expected):
    settings = PAPER.model_copy(update={"transforms": PAPER.transforms[:transforms]})
    rows = [row for fold in range(5) for row in open_data(f"asdiv-a/{fold}").rows("test")]
    totals = [len(follow(row.equation, len(row.numbers), settings)[0].thoughts) for row in rows]
    assert (min(totals), round(fmean(totals), 2), max(totals)) == expected


golds = st.recursive(
    st.builds(Ref, st.integers(0, 3)), lambda inner: st.builds(Op, st.sampled_from("+-*/"), inner, inner), max_leaves=6
)


@given(golds, st.sampled_from([PAPER, ExpansionSettings(max_kept=2)]), st.integers(0, 2))
def test_the_oracle_always_reaches_its_target(gold, settings, mistakes):
    trace, _ = follow(gold, 4, settings, mistakes, reason=lambda value: 9)
    target = to_target(gold, settings)
    (reached,) = [thought for thought in trace.accepted if thought.form == target.form]
    assert reached.depth <= target.depth
    if isinstance(value := evaluate(gold, list(map(Fraction, PRIMES))), Fraction):
        assert reached.value == value


def test_a_batch_goes_through_each_layer_together_and_keeps_its_vectors_apart():
    settings = ExpansionSettings(constants=("60",))
    calculator = Calculator(settings, reason=lambda value: value)
    oracles = [Oracle(to_target(parse_infix(gold), settings), settings) for gold in ("n1 / 60", "(n0 - n2) * n1")]
    search = calculator.expand([[4, 90], [7, 3, 2]], oracles)
    assert calculator.merge_calls == 2
    for trace in search.traces:
        assert [t.reason_logit for t in trace.thoughts] == pytest.approx([float(t.value) for t in trace.thoughts])


@pytest.mark.parametrize(
    ("gold", "rewritten"),
    [
        ("n0 * 1", ("n", 0)),
        ("1 / n0", ("invert", ("n", 0))),
        ("n0 / 2", ("halve", ("n", 0))),
        ("n0 ^ 0.5", ("sqrt", ("n", 0))),
        ("n0 * 2", ("+", ("n", 0), ("n", 0))),
        ("n0 ^ 3", ("*", ("n", 0), ("n", 0), ("n", 0))),
        ("n0 * 0.01", ("*", ("invert", ("c", 100, 1)), ("n", 0))),
    ],
)
def test_gold_is_rewritten_as_in_the_paper(gold, rewritten):
    settings = PAPER.model_copy(update={"constants": ("100",)})
    assert to_target(parse_infix(gold), settings, double_by_adding=True).form == rewritten
    assert evaluate(to_expr(rewritten), [Fraction(9)]) == evaluate(parse_infix(gold), [Fraction(9)])


@pytest.mark.parametrize("gold", ["n0 ^ n1", "n0 ^ 0.5"])
def test_what_cannot_be_expressed_is_reported(gold):
    with pytest.raises(UnusableRow):
        to_target(parse_infix(gold), ExpansionSettings())


@pytest.mark.parametrize(
    "gold",
    ["ceil(n3 / n0)", "floor((n3 + n2) * n1 / n4) * n0", "n2 - remainder(n3 * n1 / n2)", "lcm(n0, n1, n2) / n1"],
)
def test_functions_are_reached_by_transforming_a_product(gold):
    trace, _ = follow(parse_infix(gold), 5, WITH_FUNCTIONS)
    (reached,) = [t for t in trace.accepted if t.form == to_target(parse_infix(gold), WITH_FUNCTIONS).form]
    assert reached.value == evaluate(parse_infix(gold), list(map(Fraction, PRIMES)))


@pytest.mark.parametrize("gold", ["remainder(n0 / n1 / n2)", "gcd(n0 + n1, n2)"])
def test_functions_that_a_product_cannot_hold_are_reported(gold):
    with pytest.raises(UnusableRow):
        to_target(parse_infix(gold), WITH_FUNCTIONS)


@pytest.mark.parametrize(
    ("quantities", "offered"), [([7, 2], {"floor": 3, "ceil": 4, "remainder": 1}), ([8, 2], {"remainder": 0})]
)
def test_only_an_uneven_division_is_rounded(quantities, offered):
    quotient = quantities[0] / quantities[1]
    trace = solve(quantities, WITH_FUNCTIONS, reason=lambda value: 9 if value in (*quantities, 0.5, quotient) else -9)
    of_quotient = [t for t in trace.thoughts if t.form[0] in FUNCTIONS and t.form[1:] == (("n", 0), ("n", 1))]
    assert {thought.form[0]: thought.value for thought in of_quotient} == offered


def test_only_algebraic_identity_accepts_other_orders():
    gold, other = parse_infix("n0 - n1 - n2"), to_form(parse_infix("n1 + n2"))
    assert other in to_target(gold, ExpansionSettings()).reasonable
    assert other not in to_target(gold, PAPER).reasonable


@pytest.mark.parametrize(("reasoning", "last"), [("full", [-1, 2, 3, -3]), ("no_update", [-1])])
def test_the_reasoning_vector_grows_with_accepted_thoughts(reasoning, last):
    _, calculator = follow(parse_infix("n0 - n1"), 2, PAPER.model_copy(update={"reasoning": reasoning}))
    assert (calculator.memories[0], calculator.memories[-1]) == ([-1], last)


@pytest.mark.parametrize(("goal", "tokens"), [("last_token", [-3]), ("question", [-2, -3])])
def test_the_goal_comes_from_the_question(goal, tokens):
    _, calculator = follow(parse_infix("n0 - n1"), 2, PAPER.model_copy(update={"goal": goal}))
    assert calculator.goals[-1] == tokens


def test_the_answer_scorer_sees_the_quantities_that_a_thought_leaves_out():
    settings = PAPER.model_copy(update={"usage_hints": True})
    _, calculator = follow(parse_infix("n0 - n2"), 3, settings)
    assert calculator.goals[-1] == [-3, 3]


@given(st.fractions(-5000, 5000, max_denominator=60), st.fractions(-5000, 5000, max_denominator=60))
def test_hints_from_estimates_are_those_of_the_exact_values(left, right):
    for thought in solve([left, right], ExpansionSettings(max_depth=2), reason=lambda value: 9).thoughts:
        expected = NO_HINT
        if isinstance(value := thought.value, Fraction) and value:
            shape = 0 if value.denominator == 1 else 1 if 10_000 % value.denominator == 0 else 2
            size = (abs(value) >= 1) + sum(abs(value) > bound for bound in (1, 10, 100))
            expected = 1 + (value < 0) + 2 * shape + 6 * size
        if not expected or Fraction(1, 100) < abs(value) < 10_000:
            assert value_hints(np.array([thought.estimate])) == [expected]


def test_stops_at_the_answer_threshold_or_else_the_depth_limit():
    settings = ExpansionSettings(max_depth=5)
    for logit, depth in ((3.0, 2), (2.9, 5)):  # either side of 0.95
        trace = solve([2, 3], settings, reason=lambda value: 1, answer=lambda value, x=logit: x if value == 6 else -9)
        assert trace.thoughts[-1].depth == depth


def test_keeps_every_initial_thought_when_none_is_reasonable():
    trace = solve([2, 3], ExpansionSettings(max_depth=50))
    assert [thought.value for thought in trace.accepted] == [2, 3]
    assert trace.thoughts[-1].depth == 2


def test_a_model_that_accepts_everything_stays_within_the_budget():
    settings = ExpansionSettings(max_depth=100)
    assert len(solve(PRIMES, settings, reason=lambda value: 9).thoughts) == settings.max_thoughts
