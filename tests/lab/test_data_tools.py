import json
import math
from dataclasses import replace

import pytest
import toys

from sumwise.cli.lab import evaluate
from sumwise.lab.data.catalog import open_data
from sumwise.lab.data.sources.public import PUBLIC_SETS
from sumwise.lab.data.splits.one_to_many import context_of
from sumwise.lab.evaluation.significance import compare

QUESTIONS = [
    ("How many in all?", "{} + {}"),
    ("How many more figs?", "{} - {}"),
    ("How many times as many?", "{} / {}"),
]


def asked(name, figs, questions=3):
    return [
        {"text": f"{name} has {figs} figs and 2 cups. {question}", "equation": equation.format(figs, 2)}
        for question, equation in QUESTIONS[:questions]
    ]


def lines(output):
    return [json.loads(line) for line in output.splitlines()]


def test_a_one_to_many_split_trains_on_one_question_of_each_context(sumwise, tmp_path):
    chinese = [{"text": f"小明有8个苹果，吃了3个。{ask}", "answer": 5} for ask in ("还剩多少个？", "还有几个？")]
    rows = [*asked("Ada", 8), *asked("Bo", 6, 1), *asked("Bo", 4)[1:], *asked("Cy", 9, 1), *chinese, {"answer": 1}]
    data = toys.write_jsonl(tmp_path / "rows.jsonl", rows)
    draws = set()
    for seed in range(4):
        done = sumwise("data", "split", data, "--out", tmp_path / str(seed), "--seed", seed)
        assert "1 rows are left out" in done.err
        train, test = (open_data(str(tmp_path / str(seed))).rows(split) for split in ("train", "test"))
        assert len(train) == len({context_of(row) for row in train}) == 4
        assert {context_of(row) for row in test} < {context_of(row) for row in train}
        assert sorted(row.text for row in train + test) == sorted(row["text"] for row in rows[:-1])
        draws.add(tuple(row.text for row in train))
    assert len(draws) > 1


def test_a_split_with_training_rows_validates_on_lone_contexts_and_trains(sumwise, tmp_path):
    (tmp_path / "set").mkdir()
    toys.write_jsonl(tmp_path / "set" / "train.jsonl", toys.problems()[:4])
    toys.write_jsonl(tmp_path / "set" / "test.jsonl", [*asked("Ada", 8), *asked("Cy", 9, 1)])
    sumwise("data", "split", tmp_path / "set", "--out", tmp_path / "split")
    data = open_data(str(tmp_path / "split"))
    assert [len(data.rows(split)) for split in data.splits] == [5, 1, 2]
    (tmp_path / "config.json").write_text(json.dumps(toys.tree_config("gts", epochs=1)))
    flags = ("--arch", "gts", "--config", tmp_path / "config.json", "--out", tmp_path / "model")
    assert (
        "5 of 5 training rows are usable; 1 more validate" in sumwise("train", "--data", tmp_path / "split", *flags).err
    )


def test_splitting_refuses_lone_contexts_and_a_used_folder(sumwise, tmp_path):
    data = toys.write_jsonl(tmp_path / "rows.jsonl", asked("Ada", 8, 1) + asked("Bo", 8, 1))
    assert "No two problems share a context" in sumwise("data", "split", data, "--out", tmp_path / "new").err
    assert "not an empty folder" in sumwise("data", "split", data, "--out", tmp_path).err
    assert "a folder without train.jsonl" in sumwise("data", "inspect", tmp_path).err


def test_overlap_tells_a_copy_from_other_numbers_and_another_question(sumwise, tmp_path):
    copy, renumbered = {"text": "ada has 8.0 figs and 2 cups . how many in all ?"}, asked("Ada", 5)[0]
    test = toys.write_jsonl(tmp_path / "test.jsonl", [copy, renumbered, asked("Ada", 8)[1], asked("Bo", 8)[0]])
    train = toys.write_jsonl(tmp_path / "train.jsonl", asked("Ada", 8, 1))
    (found,) = lines(sumwise("data", "overlap", test, "--against", train, "--json").out)
    assert found == {"split": "all", "rows": 4, "text": ["1"], "wording": ["1", "2"], "story": ["1", "2", "3"]}
    assert lines(sumwise("data", "overlap", tmp_path, "--json").out)[-1] == found | {"split": "test"}
    assert "--against" in sumwise("data", "overlap", test).err


def test_mismatches_lists_the_equations_that_miss(sumwise, tmp_path):
    labels = [("8 + 2", 10), ("8 - 2", 10), ("8 / 3", 2.66667), ("8 / 0", 1), ("n0 * n1", 16), ("n0 * n7", 16)]
    rows = [{"text": "Ada has 8 figs and 2 cups.", "equation": one, "answer": answer} for one, answer in labels]
    found = lines(sumwise("data", "mismatches", toys.write_jsonl(tmp_path / "a.jsonl", rows), "--json").out)
    assert [(one["id"], one["equation_gives"][:9]) for one in found] == [
        ("2", "6"),
        ("4", "undefined"),
        ("6", "undefined"),
    ]


@pytest.mark.parametrize(("wins", "losses", "p_value"), [(0, 0, 1), (3, 3, 1), (6, 0, 2 / 64), (2, 8, 112 / 1024)])
def test_the_paired_test_counts_only_the_rows_that_differ(wins, losses, p_value):
    first, second = [True] * wins + [False] * losses, [False] * wins + [True] * losses
    for agreed in (1, 5000):
        comparison = compare(first + [True] * agreed, second + [True] * agreed)
        assert comparison.p_value == pytest.approx(p_value)
        assert comparison.difference == pytest.approx((wins - losses) / (wins + losses + agreed))


def test_the_paired_test_takes_a_large_set():
    comparison = compare([True] * 5100 + [False] * 4900, [False] * 5100 + [True] * 4900)
    assert comparison.p_value == pytest.approx(math.erfc(1.99 / math.sqrt(2)), rel=0.01)
    assert comparison.standard_error == pytest.approx(0.01, rel=0.01)


def test_evaluate_compares_two_models_and_scores_without_leaks(sumwise, tmp_path, monkeypatch):
    toys.write_jsonl(tmp_path / "train.jsonl", asked("Ada", 5, 1))
    toys.write_jsonl(tmp_path / "test.jsonl", [*asked("Ada", 8), *asked("Bo", 8, 1)])
    benchmark = replace(open_data(str(tmp_path)), name="mawps")
    monkeypatch.setitem(PUBLIC_SETS, "mawps", benchmark)
    monkeypatch.setattr("sumwise.lab.data.catalog.KNOWN_SETS", {"mawps": benchmark})
    monkeypatch.setattr(evaluate, "_training", lambda model, rows: [])
    monkeypatch.setattr(evaluate, "solver_named", lambda model, **_: toys.told((model, 0.9)))
    command = ("evaluate", "--data", "mawps", "--model", "n0 + n1", "--against", "n0 - n1")
    scores = json.loads(sumwise(*command, "--json").out)
    assert (scores["correct"], scores["without_leaked"]["correct"], scores["without_leaked"]["rows"]) == (2, 1, 3)
    assert [scores["against"][key] for key in ("accuracy", "only_first", "only_second")] == [0.25, 2, 1]
    assert "p = 1, not significant" in sumwise(*command).out
