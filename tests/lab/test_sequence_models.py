"""The sequence decoders: what defines each, and what they share."""

import math
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
import torch
import toys
from hypothesis import given
from hypothesis import strategies as st

import sumwise as api
from sumwise.bundle import ModelFolder
from sumwise.errors import UnusableRow
from sumwise.expr import Const, Op, Ref, parse_infix, to_postfix
from sumwise.lab import models
from sumwise.lab.data.equations.examples import TrainingRow
from sumwise.lab.data.rows import Row
from sumwise.lab.nn.sequences.notations import CLOSE, END, FIRST_OPERATOR, OPEN, Infix, Postfix
from sumwise.lab.nn.sequences.writing import Writing
from sumwise.lab.nn.symbols import Symbols, SymbolSettings
from sumwise.lab.training import run
from sumwise.lab.training.config import read_config
from sumwise.settings import overlay
from sumwise.text import read_problem

ARCHITECTURES = ["dns", "math-en", "group-att", "t-rnn", "transformer"]
FIXTURES = Path(__file__).parents[1] / "fixtures" / "sequences-1"
STORY = "Ada has 3 pens, Bo has 5 cups. Cy finds 7 figs. How many in all?"


def row(equation, text=STORY):
    return TrainingRow(Row("1", text, "", "", equation=parse_infix(equation)))


def untrained(architecture, rows=(), **settings):
    torch.manual_seed(0)
    settings = overlay(toys.SMALL_TREES, settings)
    return models.architecture(architecture).create(settings, rows or [row("3 + 5")] * 2).eval()


def batch_of(model, *texts):
    return model.batch_of([model.tokenizer(read_problem(text)) for text in texts])


def tokens_of(model, equation):
    return torch.tensor([model.notation.write(parse_infix(equation))])


def train(out, rows, architecture, model=None, passes=10, **options):
    data = toys.write_jsonl(out.with_suffix(".jsonl"), rows)
    config = toys.tree_config("gts", model, mix={data.name: passes}, encoder_learning_rate=3e-3)
    run.train(run.RunOptions(out, str(data), architecture, config=config, **options), print)
    return api.load(out)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_format_1_still_solves_and_odd_texts_get_an_answer(architecture):
    known = [text.format(name="Bo", things="figs", a=24, b=6) for text, _ in toys.STORIES]
    odd = ["Zyx quuxes 12 blorps per 4 snarks?", "7", "3 + 4", " and ".join(map(str, range(11, 31)))]
    answers = [solution.answer for solution in api.load(FIXTURES / architecture).solve(known + odd)]
    assert (answers[:4], all(answers)) == (["30", "18", "144", "4"], True)


def test_dns_rules_out_tokens_by_those_before_them():
    model = untrained("dns")
    batch, notation = batch_of(model, STORY), model.notation
    writing = Writing(model.decoder, notation, model.encode(batch), batch.quantities)
    operators, quantities = (
        {*range(FIRST_OPERATOR, FIRST_OPERATOR + 4)},
        {notation.first_quantity + n for n in range(3)},
    )
    operand, inside, outside = {OPEN, *quantities}, {CLOSE, *operators}, {END, *operators}
    tokens = notation.write(parse_infix("(n0 + n1) * n2"))
    for token, expected in zip(
        tokens, [operand, operand, inside, operand, inside, outside, operand, outside], strict=True
    ):
        assert set(writing.predict()[0].isfinite().nonzero()[:, 0].tolist()) == expected
        writing.advance(torch.tensor([0]), torch.tensor([token]))


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_all_but_dns_attend_to_the_words(architecture):
    model = untrained(architecture)
    memory = model.encode(batch_of(model, STORY))
    seen, blind = (
        model.decoder(torch.tensor([[END]]), model.decoder.start(one))[0]
        for one in (memory, memory._replace(states=0 * memory.states))
    )
    assert torch.equal(seen, blind) == (architecture == "dns")


def test_math_en_trains_on_one_form_of_each_equation():
    zeros = "Ada has 3 pens, 5 cups and 0 figs. How many?"
    targets = {
        row("7 + (5 + 3)"): "n0 n1 + n2 +",
        row("7 - 3 + 5"): "n1 n0 - n2 +",
        row("3 * 5 + 3 * 7"): "n0 n1 n2 + *",
        row("(7 + 5) * 3"): "n0 n1 n2 + *",
        row("5 + 7 - 7"): "n1",
        row("5"): "n1",
        row("gcd(3, 5)"): "n0 n1 gcd",
        row("gcd(5, 7)"): "n1 n2 gcd",
        # The first would stand for the second, but for its zero.
        row("3 / (5 / 7 + 7)"): "n0 n1 n2 / n2 + /",
        row("3 * 0 / (5 + 0 * 0)", zeros): "n0 n2 * n1 n2 n2 * + /",
    }
    model = untrained("math-en", list(targets))
    model.read_ahead(list(targets))
    assert [to_postfix(model.notation.read(model.prepare(one).label)) for one in targets] == list(targets.values())


@pytest.mark.parametrize(
    ("group", "seen"),
    [(0, [{0, 1, 2, 3}] * 2), (1, [{0}, {3}]), (2, [{0, 1, 2}, {0, 1, 2, 3}]), (3, [{0, 3}, {0, 1, 2, 3}])],
)
def test_each_pair_of_group_atts_heads_sees_its_own_clauses(group, seen):
    """`seen` has the clauses that reach the first word and the last, whose own always do by the residual path."""
    model = untrained("group-att")
    batch, words = batch_of(model, STORY), []
    model.groups.layer.self_attn.out_proj.weight.data[:, torch.arange(32) // 8 != group] = 0
    model.word_encoder.register_forward_hook(lambda _, __, encoded: words.append(encoded.words))
    states = model.encode(batch).states
    slopes = (torch.autograd.grad(states[0, word, 0], words, retain_graph=True)[0] for word in (0, -1))
    assert [set(batch.clauses[slope.any(2)].tolist()) for slope in slopes] == seen


def test_t_rnn_writes_a_template_and_chooses_each_operator_from_its_subtree():
    model = untrained("t-rnn")
    batch, gold = batch_of(model, STORY), tokens_of(model, "(n0 - n1 * n2) / (n1 + n2)")
    first_stage = [model.decoder.logits.weight, model.vectors.weight]
    slopes = [
        torch.autograd.grad(model.loss(batch, tokens), [*first_stage, model.recursive.join.weight])
        for tokens in (gold, tokens_of(model, "(n0 + n1 / n2) * (n1 - n2)"))
    ]
    assert list(map(torch.equal, *slopes)) == [True, True, False]

    leaves = torch.randn(1, 3, 16)
    by_hand, join = leaves[0].unbind(), lambda *operands: model.recursive.join(torch.cat(operands)).tanh()
    root = join(join(by_hand[0], join(*by_hand[1:])), join(*by_hand[1:]))
    torch.testing.assert_close(model.recursive(leaves, gold)[0, -2], model.recursive.logits(root))


def test_the_transformer_knows_the_order_of_words_and_sees_no_later_token():
    model = untrained("transformer")

    def logits(text, equation):
        return model.decoder(tokens_of(model, equation), model.decoder.start(model.encode(batch_of(model, text))))[0][0]

    plain, swapped = logits(STORY, "n0 + n1"), logits(STORY.replace("Ada has", "has Ada"), "n0 + n1")
    assert not torch.allclose(plain, swapped, atol=1e-4)
    assert torch.isclose(plain, logits(STORY, "n0 + n2")).all(1).tolist() == [True, True, False, False]


def test_a_pretrained_encoder_is_the_transformers_whole_encoder(tmp_path, encoder):
    source = shutil.copytree(encoder, tmp_path / "encoder")
    train(tmp_path / "out", toys.problems(), "transformer", {"encoder": {"name": str(source)}})
    shutil.rmtree(source)
    (solution,) = api.load(tmp_path / "out").solve(["Bo had 24 figs but lost 6. How many are left?"])
    assert solution.answer == "18"
    model = models.restore(ModelFolder(tmp_path / "out"))
    batch = batch_of(model, STORY)
    model.ordinals.weight.data.zero_()
    pieces = model.encoder(batch.pieces, torch.ones_like(batch.pieces))
    torch.testing.assert_close(model.encode(batch).states, model.resize(pieces))


@pytest.mark.parametrize("pretrained", [False, True])
def test_each_quantity_is_a_word_of_its_own(encoder, pretrained):
    model = untrained("t-rnn", encoder={"name": str(encoder)} if pretrained else None)
    model.loss(batch_of(model, STORY, "Bo has 2."), tokens_of(model, "n0").expand(2, -1)).backward()
    assert model.ordinals.weight.grad.any(1).tolist() == [True] * 3 + [False] * 17


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_decoding_gives_the_chances_that_training_raises(architecture):
    model = untrained(architecture, layers={"depth": 2}, symbols={"max_length": 3, "beam": 8})
    batch = batch_of(model, STORY)
    with torch.no_grad():
        beam = model.decode(batch)[0]
    assert max(len(hypothesis.symbols) for hypothesis in beam) > 2
    for tokens, log_probability in beam:
        gold = torch.tensor([tokens])
        loss = model.loss(batch, gold).item()
        if architecture == "t-rnn":  # which takes one mean over tokens, and one over operators
            of_template = super(type(model), model).loss(batch, model.notation.blanked(gold)).item()
            total = of_template * len(tokens) + (loss - of_template) * (len(tokens) // 2 - 1)
        else:
            total = loss * len(tokens)
        assert -total == pytest.approx(log_probability, abs=1e-4)


def test_without_forcing_the_decoder_reads_its_own_choices():
    model, read = untrained("math-en", forcing=0, symbols={"beam": 1}).train(), []
    batch, gold = batch_of(model, STORY), tokens_of(model, "n2 / (n1 - n0)")
    own = model.decode(batch)[0][0].symbols
    model.decoder.register_forward_pre_hook(lambda _, inputs: read.append(inputs[0][0].tolist()))
    model.loss(batch, gold)
    assert read[-1] == [END, *own, *[END] * 6][:6] != [END, *gold[0, :-1].tolist()]


OPERATORS = ("+", "-", "*", "/", "^", "floor", "gcd")
LEAVES = st.sampled_from([Ref(0), Ref(19), Const(Fraction(60))])


@given(st.recursive(LEAVES, lambda inner: st.builds(Op, st.sampled_from(OPERATORS), inner, inner), max_leaves=8))
def test_notations_read_what_they_write(expr):
    symbols = Symbols(SymbolSettings(operators=OPERATORS, constants=["60"]))
    assert [notation.read(notation.write(expr)) for notation in (Infix(symbols), Postfix(symbols))] == [expr] * 2


@pytest.mark.parametrize(("kind", "max_length", "ways"), [(Postfix, 7, 1 + 1 + 2 + 5), (Postfix, 2, 1), (Infix, 6, 8)])
def test_the_rules_allow_every_expression_that_fits_and_lead_to_no_dead_end(kind, max_length, ways):
    notation, rows, ended = kind(Symbols(SymbolSettings(operators=["-"], max_length=max_length))), [[]], []
    while rows:
        allowed = notation.allowed(torch.tensor(rows, dtype=torch.long), torch.ones(len(rows)))
        assert allowed.any(1).all()
        longer = [[*rows[number], token] for number, token in allowed.nonzero().tolist()]
        ended += [notation.read(tokens) for tokens in longer if tokens[-1] == END]
        rows = [tokens for tokens in longer if tokens[-1] != END]
    assert len(ended) == ways
    with pytest.raises(UnusableRow, match="longer than max_length"):
        notation.write(parse_infix("n0 - (n0 - (n0 - (n0 - n0)))"))


def test_chinese_is_learned_and_training_on_adds_words_and_constants(tmp_path):
    stories = {"小明有{}个苹果，吃了2个，还剩几个？": "{} - 2", "一节课上了{}小时，是多少分钟？": "{} * 60"}
    rows = [{"text": text.format(n), "equation": how.format(n)} for text, how in stories.items() for n in range(3, 9)]
    texts = [text.format(12) for text in stories]
    first = train(tmp_path / "first", rows[:6], "t-rnn", passes=20)
    assert first.solve(texts)[0].answer == "10"
    second = train(tmp_path / "second", rows, "t-rnn", passes=20, start_from=str(tmp_path / "first"))
    assert [solution.answer for solution in second.solve(texts)] == ["10", "720"]


@pytest.mark.parametrize("part", ["decoder", "recursive"])
def test_damaged_weights_are_named(part):
    model = untrained("t-rnn")
    getattr(model, part).logits.weight.data.fill_(math.nan)
    with pytest.raises(api.ModelError, match="weights are damaged"):
        model.predict([model.tokenizer(read_problem(STORY))])


@pytest.mark.parametrize(("architecture", "width"), [("math-en", 33), ("group-att", 36), ("transformer", 36)])
def test_a_width_that_cannot_be_shared_out_is_named(architecture, width):
    with pytest.raises(api.SumwiseError, match=r"layers.*multiple of"):
        untrained(architecture, layers={"width": width})


@pytest.mark.parametrize(
    ("preset", "width"), list(zip([*ARCHITECTURES, "r-transformer"], [512, 1024, 512, 512, 128, 768], strict=True))
)
def test_presets_have_the_published_width(preset, width):
    settings_type = models.architecture(preset.removeprefix("r-")).settings_type
    assert settings_type.parse(read_config(f"{preset}-paper")["model"], preset).layers.width == width
