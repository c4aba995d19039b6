import numpy as np
import pytest
import torch
import toys
from encoders import write_encoder

from sumwise.bundle import ModelFolder
from sumwise.errors import Refusal, SumwiseError
from sumwise.expansion.scorer import MemoryMask
from sumwise.expr import parse_infix
from sumwise.lab.data.equations.examples import TrainingRow
from sumwise.lab.data.rows import Row
from sumwise.lab.data.sources.user_files import read_rows
from sumwise.lab.models.athena import Athena
from sumwise.lab.nn.blocks import Blocks
from sumwise.lab.nn.encoder import EncoderSettings, PretrainedEncoder
from sumwise.lab.nn.thoughts import LayerSettings, Merge, ScoringHead
from sumwise.lab.training.config import read_config
from sumwise.settings import overlay
from sumwise.text import read_problem


@pytest.fixture
def build(toy_config, toy_file):
    def build(*changes, rows=None):
        torch.manual_seed(0)
        settings = {}
        for change in (*changes[:-1], toy_config["model"], *changes[-1:]):
            settings = overlay(settings, change)
        rows = [TrainingRow(row) for row in rows or read_rows(toy_file)[::8]]
        model = Athena.create(settings, rows)
        return model, [model.prepare(row) for row in rows]

    return build


def test_merging_is_commutative():
    merge, (a, b) = Merge(LayerSettings(width=8, inner_width=8, heads=2)).eval(), torch.randn(2, 5, 8)
    torch.testing.assert_close(merge(a, b), merge(b, a))


@pytest.mark.parametrize("seed", range(5))
def test_attending_problem_by_problem_equals_one_mask(seed):
    chance = np.random.default_rng(seed)
    judge = ScoringHead(LayerSettings(width=8, inner_width=8, heads=2)).eval()
    memory_owners = np.concatenate([np.arange(6), chance.integers(6, size=14)])
    quantities = np.concatenate([np.zeros(6, int), 1 << chance.integers(3, size=14)])
    memory_mask = MemoryMask(chance.integers(1, 5, size=17), chance.integers(8, size=17), memory_owners, quantities)
    thoughts, memory = torch.randn(17, 8), torch.randn(20, 8)
    masked = judge(thoughts, memory, torch.from_numpy(memory_mask.dense()))
    torch.testing.assert_close(judge(thoughts, memory, Blocks.of(memory_mask, thoughts.device)), masked)


@pytest.mark.parametrize(
    "variant",
    [
        {},
        {"reasoning": "no_update"},
        {"reasoning": "none"},
        {"goal": "question", "context": "text", "usage_hints": True},
    ],
    ids=str,
)
@pytest.mark.parametrize("preset", [{}, read_config("athena-paper")["model"]], ids=["default", "paper"])
def test_each_variant_learns_and_solves_a_batch_as_it_would_alone(build, preset, variant):
    model, instances = build(preset, {"expansion": variant, "layers": {"dropout": 0}})
    optimizer = torch.optim.AdamW(model.parameters(), 3e-3)
    for _ in range(120):
        optimizer.zero_grad()
        model.train()(instances).backward()
        optimizer.step()
    together = [predictions[0] for predictions in model.eval().predict([instance.tokens for instance in instances])]
    assert [best.form for best in together] == [instance.label.form for instance in instances]
    alone = [model.predict([instance.tokens])[0][0].probability for instance in instances]
    assert alone == pytest.approx([best.probability for best in together], abs=1e-4)


def test_learns_to_round_up_and_to_believe_in_no_answer_where_there_is_none(build, toy_file):
    rows = [
        *read_rows(toy_file)[::8],
        Row("up", "Bo fills bags of 8 with 50 figs. How many bags?", "toys", "up", None, parse_infix("ceil(50 / 8)")),
        Row("none", "Di has 4 pens and 9 cups. How many figs?", "toys", "none", unanswerable="unrelated"),
    ]
    model, instances = build({"expansion": {"transforms": ["negate", "invert", "ceil"]}}, rows=rows)
    optimizer = torch.optim.AdamW(model.parameters(), 3e-3)
    for _ in range(120):
        optimizer.zero_grad()
        model.train()(instances).backward()
        optimizer.step()
    *_, rounded, unanswered = (
        predictions[0] for predictions in model.eval().predict([instance.tokens for instance in instances])
    )
    assert (rounded.form, rounded.probability > 0.5) == (("ceil", ("n", 1), ("n", 0)), True)
    assert unanswered.probability < 0.1
    assert model(instances[-1:]).isfinite()


@pytest.mark.parametrize("workers", [2, 3])
def test_workers_give_the_same_loss_as_one_process(build, toy_file, workers):
    none = Row("none", "Di has 4 pens and 9 cups. How many figs?", "toys", "none", unanswerable="unrelated")
    model, instances = build({"expansion": {"usage_hints": True}}, rows=[*read_rows(toy_file)[::8], none])
    batches = [instances, instances[:1], instances[::-1]]
    alone = [model.eval()(batch).item() for batch in batches]
    with model.with_workers(workers):
        assert [model(batch).item() for batch in batches] == alone


def test_transforms_can_be_added_to_a_trained_model_and_dropped(trained):
    before = Athena.restore(ModelFolder(trained), {})
    after = Athena.restore(ModelFolder(trained), {"expansion": {"transforms": ["ceil", "invert"]}})
    assert list(after.transforms) == ["ceil", "invert"]
    torch.testing.assert_close(after.transforms["invert"].state_dict(), before.transforms["invert"].state_dict())


def test_the_papers_loss_is_the_mean_over_candidates_and_accepted_thoughts(build):
    model, instances = build(read_config("athena-paper")["model"], {})
    for judge in (model.reason, model.answer):
        torch.nn.init.zeros_(judge.score.weight)
        torch.nn.init.ones_(judge.score.bias)
    # a - b has 22 candidates, of which 4 are reasonable and accepted, and 1 is the answer.
    positive, negative = torch.nn.functional.softplus(torch.tensor([-1.0, 1.0]))
    torch.testing.assert_close(model([instances[2]]), (5 * positive + 21 * negative) / 26)


def test_constants_and_depth_come_from_the_training_rows(build, tmp_path):
    rows = [
        {"text": "How many cents are $3?", "equation": "3 * 100"},
        {"text": "How many dollars are 40 cents and 7 cents?", "equation": "(40 + 7) * 0.01"},
    ]
    model, instances = build(rows=read_rows(toys.write_jsonl(tmp_path / "a.jsonl", rows)))
    assert (model.settings.expansion.constants, model.settings.expansion.max_depth) == (("100",), 4)
    model(instances).backward()
    assert model.constants.grad.abs().sum() > 0


@pytest.mark.parametrize("kind", ["bert", "distilbert", "modernbert"])
def test_other_encoders_train_save_and_solve(kind, tmp_path, train, sumwise):
    encoder = {"name": str(write_encoder(tmp_path / kind, kind)), "layers": 1}
    train(tmp_path / "out", model={"encoder": encoder}, training={"epochs": 1, "frozen_layers": 1})
    assert sumwise("solve", "A [MASK] has 3 pens and 4 figs. How many?", "--model", tmp_path / "out").status == 0


def test_tokens_point_at_quantities_and_the_question(encoder):
    _, tokenizer = PretrainedEncoder.download(EncoderSettings(name=str(encoder)))
    tokens = tokenizer(read_problem("A <mask> has 3 pens. How many are left? It lost two."))
    words = [tokenizer.tokenizer.id_to_token(token).lstrip("Ġ") for token in tokens.ids]
    assert [words[position] for position in tokens.quantity_positions] == ["<mask>"] * 2
    assert [words[position] for position in tokens.question_positions] == ["how", "many", "are", "left", "?"]
    with pytest.raises(Refusal, match="limit is 128"):
        tokenizer(read_problem("3 " + "pens " * 130))


def test_each_kind_of_number_starts_as_a_copy_of_the_mask(encoder):
    network, tokenizer = PretrainedEncoder.download(EncoderSettings(name=str(encoder), number_kinds=True))
    tokens = tokenizer(read_problem("Of 9 figs, 4 go, 5 come, 4 go and half rot. How many?"))
    largest, four, five, four_again, half = (tokens.ids[position] for position in tokens.quantity_positions)
    assert (four == five, len({largest, four, four_again, half})) == (True, 4)
    table = network.transformer.get_input_embeddings().weight
    assert torch.equal(table[half], table[tokenizer.tokenizer.token_to_id("<mask>")])


@pytest.mark.parametrize(("numbers", "spared"), [((2, 2), True), ((5, 3), False)])
def test_another_way_to_the_answers_value_can_be_spared(build, numbers, spared):
    row = Row("a", "Di has {} pens and gets {}. How many?".format(*numbers), "toys", "a", None, parse_infix("n0 + n1"))
    (plain, instances), (sparing, _) = (build({"teaching": {"spare_equals": on}}, rows=[row]) for on in (False, True))
    assert (plain.eval()(instances) != sparing.eval()(instances)) == spared


def test_a_pruned_vocabulary_keeps_its_vectors_and_reads_any_word(encoder):
    full, full_tokenizer = PretrainedEncoder.download(EncoderSettings(name=str(encoder)))
    pruned, tokenizer = PretrainedEncoder.download(EncoderSettings(name=str(encoder), vocabulary=280))
    ids = tokenizer(read_problem("Zoë shares 3 pens")).ids
    full_ids = [full_tokenizer.tokenizer.token_to_id(tokenizer.tokenizer.id_to_token(token)) for token in ids]
    table, full_table = (model.transformer.get_input_embeddings().weight for model in (pruned, full))
    assert len(table) == 280
    assert torch.equal(table[ids], full_table[full_ids])


def test_a_folder_that_is_no_encoder_is_a_clear_error(tmp_path):
    with pytest.raises(SumwiseError, match="Cannot load the encoder"):
        PretrainedEncoder.download(EncoderSettings(name=str(tmp_path)))
