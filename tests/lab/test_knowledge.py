"""`sumwise knowledge`."""

import csv
import json
from itertools import combinations
from pathlib import Path

import networkx
import numpy as np
import pytest
import toys
from fontTools.ttLib import TTFont
from matplotlib import font_manager
from matplotlib.image import imread

from sumwise.bundle import Calibration, FolderWriter, ModelFolder
from sumwise.lab import models
from sumwise.lab.data.sources.word_pairs import common_sense_pairs
from sumwise.lab.knowledge import graph, graph_picture, pictures
from sumwise.lab.knowledge.stored import ROLE, Legend, Semantics, StoredKnowledge
from sumwise.lab.training import run
from sumwise.lab.words.vocabulary import RESERVED, Vocabulary
from sumwise.text import read_problem

FIXTURES = Path(__file__).parents[1] / "fixtures" / "trees-1"
STORED = FIXTURES / "cogsolver"
LOST = "Bo had 24 zorbs but lost 6. How many are left?"


@pytest.fixture
def planted(tmp_path, monkeypatch):
    """Words on a line, with + at 0 and - at 20. Two words are related when less than 2.15 apart."""
    monkeypatch.setattr(graph, "_BLOCK", 2)
    places = {"total": 0, "more": 1, "=cmd": 10, "$<b>\\": 10.5, "lost": 20, "sell": 21.5}

    def semantics(places):
        words = np.array([[50.0]] * len(RESERVED) + [[place] for place in places.values()], np.float32)
        return Semantics(words, np.array([[0], [20]], np.float32), np.array([3], np.float32))

    vocabulary = Vocabulary().grown([list(places)], 1)
    legend = Legend(vocabulary=vocabulary, operators=("+", "-"), word_threshold=0.7, operator_threshold=0.9)
    history = {0: semantics({"total": 0, "more": 9, "=cmd": 10, "$<b>\\": 10.5}), 5: semantics(places)}
    writer = FolderWriter(tmp_path / "model")
    writer.add(ROLE, ".safetensors", StoredKnowledge(legend, semantics(places), history).write)
    writer.commit(ModelFolder(STORED).manifest.model_copy(update={"calibration": Calibration()}))
    return tmp_path / "model"


@pytest.fixture
def ask(sumwise):
    def ask(model, *arguments):
        result = sumwise("knowledge", "--model", model, "--json", *arguments)
        assert result.status == 0, result.err
        return json.loads(result.out)

    return ask


def test_the_graph_that_is_shown_is_the_one_that_is_applied():
    folder = ModelFolder(STORED)
    model, stored = models.restore(folder), StoredKnowledge.read(folder)
    shown = graph.KnowledgeGraph(stored.legend, stored.kept)
    tokens = model.tokenizer(read_problem(" ".join(row["text"] for row in toys.problems()[::7])))
    word_word, word_operator = (table[0].detach().numpy() for table in model.encode([tokens]).relations)
    real = np.flatnonzero(np.array(tokens.ids) >= len(RESERVED))
    positions = np.array([shown.positions[tokens.words[word]] for word in real])
    between, to_operators = shown.between(positions[:, None], positions), shown.word_operator[positions]
    assert ((between > 0.7) & (positions[:, None] != positions)).any()
    np.testing.assert_allclose(word_word[real][:, real], between * (between > 0.7), atol=1e-5)
    np.testing.assert_allclose(word_operator[real], to_operators * (to_operators > 0.3), atol=1e-5)


def test_operators_neighbours_and_changes(ask, planted, sumwise):
    overview = ask(planted)["overview"]
    assert overview["word_relations"] == 3
    assert [[link["word"] for link in one["top"]] for one in overview["operators"]] == [
        ["total", "more"],
        ["lost", "sell"],
    ]
    (word,) = ask(planted, "--word", "Total")["words"]
    assert word["top"] == [{"word": "more", "strength": pytest.approx(0.8808, abs=1e-4)}]
    assert [link["word"] for link in word["operators"]] == ["+"]

    changes = ask(planted, "--changes", "--top", 1)["changes"]
    tracks = {(track["word"], track["other"]): track["strengths"] for track in changes["tracks"]}
    assert changes["epochs"] == [0, 5]
    assert list(tracks)[:2] == [("total", "more"), ("more", "=cmd")]
    assert tracks["lost", "-"] == [None, pytest.approx(1)]
    assert "total 1.00, more 1.00" in sumwise("knowledge", "--model", planted).out


def test_recall_beside_chance(ask, planted, tmp_path):
    pairs = tmp_path / "pairs.csv"
    pairs.write_text("total,more\nMore\ttotal\nlost,sell\n\ntotal,lost\nmore,sell,note\nlost,lost\nyak,total\n")
    expected = {"source": "pairs.csv", "listed": 5, "known": 4, "recall": 0.5, "random_recall": 0}
    assert ask(planted, "--pairs", pairs)["recall"] == expected


def test_the_common_sense_pairs(public_data, ask):
    assert ("chocolate", "food") in common_sense_pairs("en")
    assert ("石块", "石头") in common_sense_pairs("zh")
    assert 0 < ask(STORED, "--recall")["recall"]["known"] < 100


def test_exports_keep_words_as_text(ask, planted, tmp_path):
    ask(planted, "--export", tmp_path / "k.csv")
    rows = list(csv.reader((tmp_path / "k.csv").read_text("utf-8-sig").splitlines()))
    assert rows[:2] == [["kind", "word", "other", "strength"], ["operator", "total", "add", "1.0"]]
    assert ["word", "'=cmd", "$<b>\\", "0.9241"] in rows
    ask(planted, "--export", tmp_path / "k.graphml")
    network = networkx.read_graphml(tmp_path / "k.graphml")
    assert network.number_of_edges() == len(rows) - 1 == 7
    assert network.edges["word:=cmd", "word:$<b>\\"]["weight"] == 0.9241


@pytest.mark.parametrize("focus", [(), ("--word", "=cmd")])
def test_pictures(ask, planted, tmp_path, focus):
    graph, histogram, history = tmp_path / "graph.svg", tmp_path / "histogram.png", tmp_path / "history.pdf"
    others = () if focus else ("--histogram", histogram, "--history", history)
    ask(planted, "--graph", graph, *others, *focus)
    assert ("$&lt;b&gt;" if focus else "total") in graph.read_text("utf-8")
    if others:
        assert imread(histogram).std() > 0.05
        assert history.read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(("threshold", "focus", "least"), [(0.3, (), 30), (1, ("quadrilateral0",), 1)])
def test_no_label_of_the_graph_hides_another_or_leaves_the_picture(threshold, focus, least):
    vocabulary = Vocabulary().grown([[f"quadrilateral{number}" for number in range(40)]], 1)
    vectors = np.random.default_rng(0).normal(size=(len(vocabulary.words), 4)).astype(np.float32)
    legend = Legend(vocabulary=vocabulary, operators=("+", "-"), word_threshold=threshold, operator_threshold=threshold)
    known = graph.KnowledgeGraph(legend, Semantics(vectors, vectors[:2], np.array([3], np.float32)))
    figure = graph_picture.draw_graph(known, focus, graph_picture.MOST_DRAWN)
    figure.draw_without_rendering()
    frames = [label.get_bbox_patch().get_window_extent() for label in figure.axes[0].texts]
    assert len(frames) >= least
    assert not any(one.overlaps(other) for one, other in combinations(frames, 2))
    assert all(figure.bbox.contains(*corner) for frame in frames for corner in frame.corners())


def test_a_font_installed_after_the_first_picture_is_found(tmp_path, monkeypatch):
    with TTFont(font_manager.findfont("DejaVu Sans")) as font:
        for record in font["name"].names:
            record.string = "New CJK"
        font.save(tmp_path / "new.ttf")
    (tmp_path / "broken.ttf").write_text("not a font")
    monkeypatch.setattr(font_manager.fontManager, "ttflist", [])
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [str(path) for path in tmp_path.glob("*.ttf")])
    pictures._add_new_fonts.cache_clear()
    assert pictures.chinese_fonts() == ["New CJK"]


def test_an_operator_starts_near_the_words_that_predict_it(tmp_path, toy_file):
    config = toys.tree_config("cogsolver", {"words": {"width": 128}}, epochs=1)
    run.train(run.RunOptions(tmp_path, str(toy_file), "cogsolver", config=config), print)
    stored = StoredKnowledge.read(ModelFolder(tmp_path))
    untrained = graph.KnowledgeGraph(stored.legend, stored.history[0])
    for operator, (story, _) in zip("+-*/", toys.STORIES, strict=True):
        assert untrained.words_of(operator)[0].word in story.lower()


def test_each_step_is_explained(ask, sumwise):
    explanation = ask(STORED, "--explain", LOST)["explanation"]
    assert explanation["solution"]["expression"] == "24 - 6"
    assert [step["symbol"] for step in explanation["steps"]] == ["-", "24", "6"]
    assert explanation["unknown_words"] == ["zorbs"]
    related = {link["word"]: link["strength"] for link in ask(STORED, "--top", 99)["overview"]["operators"][1]["top"]}
    relations = [one for one in explanation["steps"][0]["operator_relations"] if one["word"] in related]
    assert relations
    assert [one["stored"] for one in relations] == pytest.approx([related[one["word"]] for one in relations], abs=1e-4)
    assert "Related to -: " in sumwise("knowledge", "--model", STORED, "--explain", LOST).out
    refused = sumwise("knowledge", "--model", STORED, "--explain", "No numbers here?")
    assert (refused.status, "No numbers were found" in refused.out) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--model", FIXTURES / "hms"), "stores no relations"),
        (("--word", "frends"), "Try: friends"),
        (("--graph", "graph.txt"), ".png or .svg or .pdf"),
        (("--export", "missing/k.csv"), "a folder that exists"),
        (("--pairs", "one.csv"), "Line 1"),
        (("--pairs", "unknown.csv"), "does not know both words"),
        (("--pairs", "one.csv", "--export", "one.csv"), "would overwrite"),
    ],
)
def test_wrong_calls(sumwise, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    Path("one.csv").write_text("lonely\n")
    Path("unknown.csv").write_text("yak,gnu\n")
    result = sumwise("knowledge", "--model", STORED, *arguments)
    assert (result.status, result.out, cause in result.err, result.err.count("\n")) == (2, "", True, 1)
