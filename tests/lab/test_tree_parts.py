"""The batched word encoder, tree decoder and beam search, each against a plain version of itself."""

import math

import pytest
import torch
import toys
from torch import nn
from torch.nn.functional import leaky_relu, normalize, relu

from sumwise.expr import parse_infix
from sumwise.lab import models
from sumwise.lab.data.equations.examples import TrainingRow
from sumwise.lab.data.rows import Row
from sumwise.lab.nn.beam import beam_search
from sumwise.lab.nn.trees.growing import GrowingTrees
from sumwise.settings import overlay

ROWS = [
    TrainingRow(Row(str(number), text, "toys", text, equation=parse_infix(equation)))
    for number, (text, equation) in enumerate(
        [
            ("Add 2 figs to 3, then take 5 figs. Times 7, over 11. What is it?", "((2 + 3) - 5) * 7 / 11"),
            ("What is 9?", "9"),
            ("A disc has a radius of 4 feet and 6 holes; what is left of it?", "3.14 * 4 ^ 2 - 6"),
            ("Bo has 2 pens, 3 cups and 5 figs, and 7 hats. How many?", "(2 + 3 * 5) * (7 + (2 - (3 + 5)))"),
            ("Bo has 8 pens and lost 3. How many?", "8 - 3"),
        ]
    )
]
SLIDES = {"gate_floor": 0, "messages": "plain", "proposals": "pairwise", "shared_passes": False}
ABLATIONS = [
    {"store": {"relations": False}},
    {"store": {"rule_weight": 0}},
    {"apply": {"semantics": False}},
    {"apply": {"relations": False}},
    {"update": {"relations": False}},
]
VARIANTS = [("gts", {}), ("gts", {"layers": {"cell": "lstm"}}), ("hms", {})]
VARIANTS += [("cogsolver", settings) for settings in ({}, {"apply": SLIDES}, *ABLATIONS)]


def untrained(architecture, settings=None):
    torch.manual_seed(0)
    base = {"words": {"least_count": 1}, "symbols": {"least_count": 1, "max_length": 15}}
    config = toys.tree_config(architecture, overlay(base | {"layers": {"depth": 2, "width": 16}}, settings or {}))
    model = models.architecture(architecture).create(config["model"], ROWS).double().eval()
    return model, [model.prepare(row) for row in ROWS]


@pytest.mark.parametrize(("architecture", "settings"), VARIANTS)
@torch.no_grad()
def test_training_in_waves_scores_a_tree_as_decoding_it_alone_does(architecture, settings):
    model, instances = untrained(architecture, settings)
    losses = []
    for row, instance in zip(ROWS, instances, strict=True):
        trees = GrowingTrees(model.decoder, model.encode([instance.tokens]))
        for symbol in model.symbols.prefix(model.read(row)[1].gold):
            predicted = trees.predict()[0]
            assert predicted.exp().sum() <= 1 + 1e-9
            losses.append(-predicted[symbol].item())
            has_ended = trees.advance(torch.tensor([0]), torch.tensor([symbol]))
        assert has_ended
    assert model.teacher_force(instances).symbol_loss().item() == pytest.approx(sum(losses) / len(losses), abs=1e-9)


@pytest.mark.parametrize("architecture", ["gts", "hms", "cogsolver"])
def test_a_beam_does_not_depend_on_its_batch(architecture):
    model, instances = untrained(architecture, {"symbols": {"beam": 12}})
    model.symbols.max_length = 7
    batch = [instance.tokens for instance in instances]
    for tokens, together in zip(batch, model.decode(batch), strict=True):
        (alone,) = model.decode([tokens])
        assert [one.symbols for one in alone] == [one.symbols for one in together]
        assert [one.log_probability for one in alone] == pytest.approx([one.log_probability for one in together])
        assert 3 <= max(len(one.symbols) for one in alone) <= 7


@torch.no_grad()
def test_the_encoder_reads_clause_by_clause_and_up_each_tree():
    model, instances = untrained("hms")
    encoder, tokens = model.word_encoder, instances[0].tokens
    gru, state, words = nn.GRU(16, 16, 2, bidirectional=True).double(), None, []
    for suffix, layers in (("", encoder.words.forwards), ("_reverse", encoder.words.backwards)):
        for depth, layer in enumerate(layers):
            for name, weight in layer.named_parameters():
                getattr(gru, f"{name[:-1]}{depth}{suffix}").copy_(weight)
    vectors = model.embed(model.encode([tokens]).batch)[0]
    for clause in range(tokens.clauses[-1] + 1):
        outputs, state = gru(vectors[torch.tensor(tokens.clauses) == clause], state)
        words += sum(outputs.chunk(2, dim=1))

    def fuse(fusion, query, items):
        weights = fusion.attention(query, fusion.attention.key(items)).softmax(0)
        return leaky_relu(fusion.out(torch.cat([weights @ items, query])))

    def up_to(word):
        below = [up_to(other) for other, head in enumerate(tokens.heads) if head == word != other]
        return fuse(encoder.dependents, words[word], torch.stack(below)) if below else words[word]

    roots = torch.stack([up_to(word) for word, head in enumerate(tokens.heads) if word == head])
    roots += encoder.positions[: len(roots)]
    encoded = model.encode([instance.tokens for instance in instances])
    torch.testing.assert_close(encoded.words[0, : len(words)], torch.stack(words))
    torch.testing.assert_close(encoded.problem[0], fuse(encoder.clauses, roots[-1], roots))


@torch.no_grad()
def test_the_knowledge_aware_module_follows_its_formulas():
    model, instances = untrained("cogsolver", {"store": {"word_threshold": 0.5, "operator_threshold": 0.22}})
    reader, encoded = model.decoder.reader, model.encode([instances[2].tokens])
    memory, goals, _ = model.decoder.start(encoded)
    h, o, q, (_, ww, arcs, wo) = memory.words[0], memory.operators[0], goals[0], (e[0] for e in memory.own.edges)
    reading = reader.read(memory, goals)
    settled, interim = reader.settle(reading)

    def keep(gate, old, new):
        return gate.sigmoid().clamp(min=0.99) * old + (1 - gate.sigmoid()) * relu(new)

    def update(layer, old, message):
        return keep(layer.gate(torch.cat([old, message], -1)), old, layer.new(message))

    def hear(h):
        return torch.cat([normalize(ww @ reader.from_related(h)), normalize(arcs @ reader.from_arcs(h))], 1)

    wg = reading.weights[0]
    source = normalize(wg[:, None] * reader.from_goal(q))
    gate = reader.gate_word(h) + reader.gate_source(source) + reader.gate_messages(hear(h))
    h = keep(gate, h, reader.down_source(source) + reader.down_messages(hear(h)))
    o = update(reader.operator_update, o, wo.T @ reader.from_words(h) / (wo > 0).sum(0).clamp(min=1)[:, None])
    layer = reader.relation_update
    gate, proposed = (layer.words(normalize(h)) + layer.operators(normalize(o).flatten())).chunk(2, 1)
    gate = gate.sigmoid().clamp(min=0.99)
    wo = gate * wo + (1 - gate) * relu(layer.proposal(torch.cat([wo, proposed], 1))).softmax(1)
    passed = relu(reader.down_source(normalize(wo @ reader.from_operators(o))) + reader.down_messages(hear(h)))
    expected = h, o, wo, update(reader.goal_update, q, wg @ passed / len(h))
    actual = settled.words[0], settled.operators[0], settled.own.edges.word_operator[0], interim[0]
    torch.testing.assert_close(actual, expected)


@torch.no_grad()
def test_the_commutative_loss_swaps_the_operands_of_sums_only():
    model, instances = untrained("cogsolver")
    assert model.teacher_force(instances[4:]).commutative_loss() == 0
    instance = model.prepare(
        TrainingRow(Row("", "Bo has 8 pens and 3. How many?", "", "", equation=parse_infix("8 + 3")))
    )
    trees, first = GrowingTrees(model.decoder, model.encode([instance.tokens])), model.symbols.first_quantity
    readings = []
    for symbol in (0, first, first + 1):
        trees.predict()
        readings.append(trees.reading)
        trees.advance(torch.tensor([0]), torch.tensor([symbol]))
    plus, left, right = readings
    parent = torch.cat([model.decoder.reader.settle(plus)[1], plus.context, plus.memory.operators[:, 0]], 1)
    swapped = model.decoder.goals.right(parent, right.memory.words[:, instance.tokens.quantity_positions[1]])
    distance = (swapped - left.goals).norm()
    torch.testing.assert_close(model.teacher_force([instances[4], instance]).commutative_loss(), distance)
    torch.testing.assert_close(model([instance]), model.teacher_force([instance]).symbol_loss() + 0.001 * distance)


@pytest.mark.parametrize("ablation", [{}, *ABLATIONS])
def test_each_ablation_removes_its_mechanism_and_no_other(ablation):
    model, instances = untrained("cogsolver", ablation)
    encoded = model.encode([instances[0].tokens])
    before, goals, _ = model.decoder.start(encoded)
    after = model.decoder.reader.read(before, goals).memory
    loss = model(instances)
    loss.backward()
    torch.optim.SGD(model.parameters(), lr=1).step()
    relations = [before.own.edges.word_operator, model.encode([instances[0].tokens]).relations.word_operator]
    model, instances = untrained("cogsolver", ablation)
    present = [
        any(table.any() for table in encoded.relations),
        bool(loss != model.teacher_force(instances).symbol_loss()),
        not torch.equal(before.words, after.words) or not torch.equal(before.operators, after.operators),
        not torch.equal(relations[0], after.own.edges.word_operator),
        not torch.equal(*relations),
    ]
    without_relations = ABLATIONS[3:] if ablation == ABLATIONS[0] else []
    assert present == [one != ablation and one not in without_relations for one in ABLATIONS]
    assert all(weight.isfinite().all() for weight in model.parameters())


def test_pointing_at_an_equal_number_is_right():
    model, _ = untrained("gts")
    instance = model.prepare(TrainingRow(Row("", "Of 4, 5 and 4, what is first?", "", "", equation=parse_infix("4"))))
    with torch.no_grad():
        chances = GrowingTrees(model.decoder, model.encode([instance.tokens])).predict()[0].exp()
    torch.testing.assert_close(model([instance]), -(chances[-3] + chances[-1]).log())


class Spelling:
    """Symbol 0 ends a word. The likeliest first letter leads to the less likely words."""

    def __init__(self, problems):
        self.words = [()] * problems
        self.chances = {(): [0.1, 0.5, 0.4], (1,): [0.4, 0.35, 0.25], (2,): [0.9, 0.1, 0]}

    def predict(self):
        return torch.tensor([self.chances.get(word, [1.0, 0, 0]) for word in self.words]).log()

    def advance(self, rows, symbols):
        self.words = [(*self.words[row], s) for row, s in zip(rows.tolist(), symbols.tolist(), strict=True) if s]
        return symbols == 0


@pytest.mark.parametrize(
    ("width", "expected"),
    [
        (1, {(1, 0): 0.2}),
        (2, {(2, 0): 0.36, (1, 0): 0.2}),
        (9, {(2, 0): 0.36, (1, 0): 0.2, (1, 1, 0): 0.175, (1, 2, 0): 0.125, (0,): 0.1, (2, 1, 0): 0.04}),
    ],
)
def test_beam_search(width, expected):
    for beam in beam_search(Spelling(2), 2, width, torch.device("cpu")):
        assert [tuple(one.symbols) for one in beam] == list(expected)
        assert [math.exp(one.log_probability) for one in beam] == pytest.approx(list(expected.values()))
