"""What sets each tree model and bottom-up reasoner apart. CogSolver and HMS's encoder are in test_tree_parts.py."""

import pytest
import torch
import toys
from torch.nn.functional import layer_norm

from sumwise.errors import UnusableRow
from sumwise.expr import parse_infix, walk
from sumwise.expr.canonical import to_form
from sumwise.lab import models
from sumwise.lab.data.equations.examples import TrainingRow
from sumwise.lab.data.rows import Row
from sumwise.lab.nn.beam import beam_search
from sumwise.lab.nn.words.entity_graph import EntityGraph
from sumwise.lab.nn.words.quantity_graphs import QuantityGraphs
from sumwise.lab.words.categories import Categories
from sumwise.settings import overlay
from sumwise.text import read_problem

STORY = "Bo has 2 pens, 3 cups and 5 figs. Cy has 7 pears. How many?"
EQUATIONS = ["(2 + 3 * 5) * (7 - (2 - 3))", "7", "(7 - 5) / (7 - 5 + 2)", "3 / 2", "-(5 ^ 2) + 1"]


def row(equation, text=STORY):
    return TrainingRow(Row("", text, "", "", equation=parse_infix(equation)))


ROWS = [*map(row, EQUATIONS), row("8 - 3", "Of 8, 3 go. How many?")]


@pytest.fixture
def untrained(encoder):
    def untrained(architecture, **changes):
        torch.manual_seed(0)
        pretrained, symbols = {"encoder": {"name": str(encoder)}}, {"symbols": {"least_count": 1}}
        settings = {
            "athena": pretrained | toys.SMALL_MODEL,
            "deductreasoner": pretrained | symbols | {"layers": {"width": 8}},
            "hms": toys.tree_config("hms", symbols)["model"],
        }.get(architecture, toys.SMALL_TREES | symbols)
        return models.architecture(architecture).create(overlay(settings, changes), ROWS).double().eval()

    with torch.no_grad():
        yield untrained


def encode(model, text=STORY):
    return model.encode([model.tokenizer(read_problem(text))])


def follow(decoding, symbols):
    """The log-probability of `symbols`, for a decoding of one problem."""
    total = 0
    for symbol in symbols:
        total += decoding.predict()[0, symbol].item()
        decoding.advance(torch.tensor([0]), torch.tensor([symbol]))
    return total


def goal_at(model, expression, node):
    """The goal of that node, in prefix order, when the model writes `expression` for the story."""
    trees = model.growing_trees(model.decoder, encode(model))
    follow(trees, model.symbols.prefix(parse_infix(expression))[:node])
    trees.predict()
    return trees.reading.goals


def differ(one, other):
    return bool((one - other).abs().max() > 1e-7)


def test_gts_makes_a_goal_from_its_parent_and_its_elder_siblings_whole_subtree(untrained):
    gts = untrained("gts")
    assert differ(goal_at(gts, "n0 + n1", 1), goal_at(gts, "n0 * n1", 1))
    last = goal_at(gts, "(n0 * n1) + n3", 4)
    for other in ("(n2 * n1) + n3", "(n0 * n2) + n3", "(n0 / n1) + n3", "(n0 * n1) - n3"):
        assert differ(last, goal_at(gts, other, 4))
    # A grandparent's operator comes down through the parent's goal.
    assert differ(goal_at(gts, "(n0 * n1) + n3", 2), goal_at(gts, "(n0 * n1) - n3", 2))


def test_hms_attends_to_clauses_and_then_to_the_words_in_each(untrained):
    hms = untrained("hms")
    reader, encoded = hms.decoder.reader, encode(hms)
    memory, goals, _ = hms.decoder.start(encoded)
    clauses, context = encoded.clauses[0], 0
    for number, weight in enumerate(reader.clauses(goals[0], reader.clauses.key(clauses)).softmax(0)):
        words = encoded.words[encoded.batch.clauses == number]
        context += weight * (clauses[number] + reader.words(goals[0], reader.words.key(words)).softmax(0) @ words)
    assert len(clauses) == 4
    torch.testing.assert_close(reader.read(memory, goals).context[0], context)


def test_athena_judges_later_thoughts_against_the_earlier_ones_that_it_accepted(untrained):
    """The premise grows: the same weights, made to keep the first one, score the same instance otherwise."""
    athena, unchanging = (untrained("athena", expansion={"reasoning": mode}) for mode in ("full", "no_update"))
    assert athena.settings == untrained("athena").settings
    instances = [athena.prepare(row("(2 + 3) * 5"))]
    assert differ(athena(instances), unchanging(instances))


def test_graph2tree_knows_which_number_is_the_larger_and_which_words_go_with_it(untrained):
    model, text = untrained("graph2tree"), "Zed got {} blorps then went to town with {} snarks so count blorps now ?"
    rising, scaled, falling = (encode(model, text.format(*pair)) for pair in ((2, 9), (30, 31), (9, 2)))
    assert not differ(rising.words, scaled.words)
    assert differ(rising.words, falling.words)
    # Unknown words share an id, so only the cell graph can tell that the question repeats one.
    other = encode(model, text.format(2, 9).replace("count blorps", "count quuxes"))
    assert torch.equal(rising.batch.ids, other.batch.ids)
    assert differ(rising.words, other.words)

    graphs = QuantityGraphs.of([model.tokenizer(read_problem(text.format(2, 9)))], rising.batch)
    assert all(graph[0].diagonal().all() for graph in graphs)
    assert graphs.comparison[0].fill_diagonal_(False).nonzero().tolist() == [[9, 2]]
    assert torch.equal(graphs.cells, graphs.cells.mT)
    assert graphs.cells[0].triu(1).nonzero().tolist() == [[1, 2], [2, 3], [2, 9], [3, 13], [8, 9], [9, 10], [9, 12]]


def test_ka_s2t_joins_words_through_the_categories_that_they_share(untrained):
    model, text = untrained("ka-s2t"), "{} and 3 pears and 4 pears and 5 dogs"
    attended = []
    model.entity_encoder.transformer.register_forward_pre_hook(lambda _, inputs: attended.append(inputs[0][0]))
    fruit, other = (encode(model, text.format(word)) for word in ("plums", "blorps"))
    assert torch.equal(fruit.batch.ids, other.batch.ids)
    assert differ(fruit.words, other.words)
    assert [word for word in range(10) if differ(attended[0][word], attended[1][word])] == [0, 3, 6]

    edges = EntityGraph.of([model.tokenizer(read_problem(text.format("plums")))], fruit.batch, model.categories).edges()
    fruit_node = fruit.words.shape[1]
    assert torch.equal(edges, edges.mT)
    assert edges[0].triu(1).nonzero().tolist() == [[0, fruit_node], [3, 6], [3, fruit_node], [6, fruit_node]]
    model.categories = Categories()
    assert not differ(*(encode(model, text.format(word)).words for word in ("plums", "blorps")))


def test_ka_s2t_makes_a_goal_from_states_that_have_passed_over_the_tree_so_far(untrained):
    model, expression = untrained("ka-s2t"), "(n0 * n1) + (n2 - n3)"
    goals, trees = model.decoder.goals, model.growing_trees(model.decoder, encode(model))
    vectors = torch.cat([model.decoder.table, encode(model).words[0, encode(model).batch.quantities[0]]])
    parents, states, nodes = [0, 0, 1, 1, 0, 4, 4], vectors[:0], []
    for node, symbol in enumerate(model.symbols.prefix(parse_infix(expression))[:-1]):
        follow(trees, [symbol])
        nodes.append(torch.cat([trees.reading.goals[0], trees.reading.context[0], vectors[symbol]]))
        states, edges = torch.cat([states, vectors[[symbol]]]), torch.eye(node + 1).double()
        for child, parent in enumerate(parents[: node + 1]):
            edges[child, parent] = edges[parent, child] = 1
        for layer in goals.passes:
            states = layer(edges / edges.sum(1, keepdim=True) @ states).relu()
        parent = parents[node + 1]
        seed = goals.seeds(nodes[parent]).tanh().chunk(2)[parent != node]
        torch.testing.assert_close(goal_at(model, expression, node + 1)[0], goals.child_goal(states[parent], seed))


@pytest.mark.parametrize("architecture", ["graph2tree", "ka-s2t"])
def test_a_batch_of_gold_trees_is_scored_as_decoding_each_alone_does(untrained, architecture):
    model = untrained(architecture)
    instances, golds = [model.prepare(one) for one in ROWS], [model.symbols.prefix(model.read(r)[1].gold) for r in ROWS]
    alone = [model.growing_trees(model.decoder, model.encode([instance.tokens])) for instance in instances]
    assert model(instances).item() == pytest.approx(-sum(map(follow, alone, golds)) / sum(map(len, golds)), abs=1e-9)


@pytest.mark.parametrize("loss", ["softmax", "gap"])
def test_deductreasoner_scores_every_pair_of_a_pool_that_each_result_joins_and_refreshes(untrained, loss):
    model = untrained("deductreasoner", loss=loss, symbols={"beam": 1})
    layers, instances, losses = model.reasoner, [model.prepare(ROWS[2]), model.prepare(ROWS[-1])], []
    relate = torch.cat([layers.first.weight, layers.second.weight, layers.product.weight], dim=1)
    for tokens, steps in instances:
        states = model.encoder(torch.tensor([tokens.ids]), torch.ones(1, len(tokens.ids)))[0]
        pool = [*model.constants, *model.projection(states[tokens.quantity_positions])]
        for step in steps:
            results, scores = [], []
            for a, b in ((a, b) for last, b in enumerate(pool) for a in pool[: last + 1]):
                related = layer_norm((relate @ torch.cat([a, b, a * b]) + layers.first.bias).view(-1, 8).relu(), [8])
                operands = layers.item_score(a) + layers.item_score(b)
                results += related
                scores.append(layers.relation_score(related) + layers.stop_scores(related) + operands)
            scores, result = torch.cat(scores).flatten(), results[step // 2]
            losses.append((scores.max() if loss == "gap" else scores.logsumexp(0)) - scores[step])
            pool = [result, *(layers.rationalizer(item, result) for item in pool)]
    torch.testing.assert_close(model(instances), sum(losses) / 2)


def test_deductreasoner_works_a_repeated_part_once_and_reads_its_steps_back(untrained):
    model = untrained("deductreasoner")
    labels = [model.prepare(one).label for one in ROWS[:5]]
    assert [[step % 2 for step in label] for label in labels] == [[0] * n + [1] for n in (4, 0, 2, 0, 2)]
    written = [
        "(n0 + n2 * n1) * (n3 - (n0 - n1))",
        "1 * n3",
        "(n3 - n2) / (n3 - n2 + n0)",
        "n1 / n0",
        "0 - n2 ^ n0 + 1",
    ]
    for label, expression in zip(labels, written, strict=True):
        assert to_form(model.steps.to_expr(label, 4)) == to_form(parse_infix(expression))
    with pytest.raises(UnusableRow, match="max_steps"):
        untrained("deductreasoner", max_steps=4).prepare(ROWS[0])


def test_a_deductreasoner_that_would_never_stop_keeps_to_its_limits(untrained):
    model = untrained("deductreasoner", max_steps=12, symbols={"max_length": 5, "beam": 2})
    model.reasoner.stop_scores[-1].bias[1] = -1000
    (beam,) = beam_search(model.begin([model.prepare(ROWS[3]).tokens]), 1, 2, torch.device("cpu"))
    assert [len(one.symbols) for one in beam] == [12, 12]
    expressions = [model.steps.to_expr(one.symbols[:end], 4) for one in beam for end in range(1, 13)]
    assert max(len(list(walk(expression))) for expression in expressions) == 5
