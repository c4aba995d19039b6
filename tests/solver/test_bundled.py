"""The bundled models, as a new user meets them. These problems are model-written, and none was trained on."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

import sumwise
from sumwise.bundle import ModelFolder
from sumwise.loading import solver_for

EVERYDAY = {
    "A baker has 3 trays of 12 rolls and sells 7. How many rolls are left?": "29",
    "My phone had 85 photos and I deleted 19. How many are on it now?": "66",
    "there are 14 ducks on the canal and 9 more land. how many ducks now": "23",
    "Six cousins split a bill of £81 equally. What does each pay?": "13.5",
    "A lift carries 8 people a trip. How many trips does it take to carry 96 people?": "12",
    "Noor is 7 years younger than her brother, who is 22. How old is Noor?": "15",
    "How much do 4 notebooks cost? Each one is $2.35.": "9.4",
    "A ferry has 1,200 seats and 875 are taken. How many are free?": "325",
    "Ravi buys 3 pies at $4 each and pays with $20. How much change does he get?": "8",
    "A kennel has 18 dogs and twice as many cats. How many cats are there?": "36",
    "What is 15% of 240?": "36",
    "A cyclist rides at 18 km/h for 2.5 hours. Find the distance she covers.": "45",
    "Two thirds of the 45 singers are girls. How many girls are there?": "30",
    "We picked 26 apples and 14 pears and put them in bags of 5. How many bags did we fill?": "8",
    "A tram had 31 riders. 12 got off and 8 got on. How many are on the tram now?": "27",
    "A rug is 6m long and 4m wide. What is its area?": "24",
    "After spending 35 euros, Greta has 48 euros. How much did she have at first?": "83",
    "Tariq, who is 9, has 17 stamps. Lena has 29 stamps. How many more stamps does Lena have?": "12",
    "If 5 tickets cost $60, how much do 7 tickets cost?": "84",
    "A JUG HOLDS 2 1/2 LITRES. HOW MUCH DO FOUR JUGS HOLD": "10",
}
EVERYDAY_CHINESE = {
    "面包师烤了3盘面包，每盘12个，卖掉7个，还剩多少个？": "29",
    "一双跑鞋原价２４０元，现在打七五折，现价是多少元": "180",
    "合唱队有45人，其中三分之二是女生。女生有多少人？": "30",
    "哥哥今年十五岁，妹妹比他小六岁，妹妹今年几岁？": "9",
    "一艘渡轮每小时行18千米，2.5小时能行多少千米？": "45",
    "一块地毯长6米，宽4米，它的面积是（ ）平方米。": "24",
    "5张门票共60元，照这样计算，7张门票要多少元？": "84",
    "阿姨用去35元后还剩48元，她原来有多少元？": "83",
    "一个圆形喷水池的半径是3米，求它的面积。": "28.26",
    "把96颗纽扣平均装进8个盒子，每盒装几颗？": "12",
}


@pytest.mark.parametrize("through_torch", [False, True])
@pytest.mark.parametrize(("model", "problems"), [("english", EVERYDAY), ("chinese", EVERYDAY_CHINESE)])
def test_solves_most_everyday_problems(model, problems, through_torch):
    if through_torch:
        pytest.importorskip("torch")
    solutions = solver_for(ModelFolder.named(model), through_torch=through_torch).solve(problems)
    right = [Fraction(s.answer) == Fraction(answer) for s, answer in zip(solutions, problems.values(), strict=True)]
    assert sum(right) >= 0.8 * len(right)


def test_no_digit_of_a_solution_depends_on_batch_mates_row_order_or_threads():
    texts, solver = [*EVERYDAY, *EVERYDAY_CHINESE], sumwise.load()
    alone = [sumwise.solve(text) for text in texts]
    with ThreadPoolExecutor(3) as threads:  # which also race to load the models
        forwards, backwards, some = threads.map(solver.solve, [texts, texts[::-1], texts[::3]])
    assert (forwards, backwards, some) == (alone, alone[::-1], alone[::3])


@pytest.mark.parametrize(
    "text", ["12 sweets are shared equally among 0 children. How many does each child get?", "What is 8 divided by 0?"]
)
def test_division_by_zero_is_refused(text):
    solution = sumwise.solve(text)
    assert (solution.status, "division by zero" in solution.reason) == ("refused", True)


def test_one_text_is_not_mistaken_for_a_list():
    with pytest.raises(TypeError, match="list of texts"):
        sumwise.load("english").solve("3 figs and 4")


@pytest.mark.parametrize(("model", "size"), [("english", 95_000_000), ("chinese", 50_000_000)])
def test_fits_its_size_and_trained_on_no_held_out_set(model, size):
    folder = ModelFolder.named(model)
    assert sum(path.stat().st_size for path in folder.path.iterdir()) < size
    sources = {source for record in folder.manifest.training for source in record.sources}
    assert not sources & {"asdiv-a", "mathwell", "edumath", "svamp", "svamp-1n"}


def run_without_torch(*arguments):
    blocked = ["torch", "transformers", "accelerate", "onnx", "safetensors", "pyarrow"]
    script = f"import sys; sys.modules.update(dict.fromkeys({blocked})); from sumwise.cli import main; main()"
    return subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=False)


def test_solves_without_the_train_extra():
    result = run_without_torch("solve", next(iter(EVERYDAY)), "--json")
    assert (json.loads(result.stdout)["expression"], result.stderr) == ("3 * 12 - 7", "")


def test_training_without_its_extra_says_how_to_get_it(tmp_path):
    result = run_without_torch("train", "--data", "written", "--out", str(tmp_path))
    assert (result.returncode, 'pip install ".[train]"' in result.stderr) == (2, True)


def test_an_explanation_runs_the_model_once(monkeypatch):
    solver, text, calls = solver_for(ModelFolder.named("english")), next(iter(EVERYDAY)), []
    alone, encode = solver.solve([text])[0], solver.model.encode
    monkeypatch.setattr(solver.model, "encode", lambda *inputs: calls.append(inputs) or encode(*inputs))
    attempt, picture = solver.explain(text)
    assert (attempt.solution, len(calls), bool(picture["depths"])) == (alone, 1, True)
