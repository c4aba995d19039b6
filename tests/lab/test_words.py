"""Words, clauses and dependency trees."""

import os
import shutil
from pathlib import Path

import pytest
import toys

import sumwise as api
from sumwise.bundle import ModelFolder
from sumwise.lab.training import run
from sumwise.lab.words.cutting import NUMBER, split_words
from sumwise.lab.words.syntax import ClauseParser, ParsingSettings, cache, parser
from sumwise.lab.words.syntax.pipelines import installed_pipeline
from sumwise.lab.words.syntax.trees import flat_tree, heights, is_tree
from sumwise.lab.words.vocabulary import Vocabulary
from sumwise.text import read_problem

FIXTURES = Path(__file__).parents[1] / "fixtures" / "trees-1"
CLAUSE = ("tom", "has", NUMBER, "red", "apples", ".")
PARSE = (1, 1, 4, 4, 1, 1)


@pytest.fixture(autouse=True)
def cache_file(tmp_path, monkeypatch):
    path = tmp_path / "cache" / "parses.sqlite"
    monkeypatch.setattr(cache, "cache_file", lambda: path)
    return path


@pytest.fixture
def spacy():
    if not (os.environ.get("REQUIRE_PARSER") or (installed_pipeline("en") and installed_pipeline("zh"))):
        pytest.skip("needs spaCy's English and Chinese pipelines")


def pretending(monkeypatch, pipeline):
    """A parser whose English pipeline is the function `pipeline`."""
    monkeypatch.setattr(parser, "installed_pipeline", lambda language: "en_core_web_sm 3.8.0")
    monkeypatch.setattr(parser, "run_pipeline", lambda language, clauses: [pipeline(clause) for clause in clauses])
    return ClauseParser(ParsingSettings().chosen_for(["en"]))


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("Tom's cat didn't eat 1,200.5 figs; how many?", "tom 's cat did n't eat # figs ; | how many ?"),
        ("A hat is $4... What is 15% of that", "a hat is $ # . . . | what is # % of that ?"),
        ("Is <number> 3?", "is < number > # ?"),
        ("小明有3/4千克苹果，吃了二十个。还剩多少？", "小明 有 # 千克 苹果 ， | 吃 了 # 个 。 | 还 剩 多少 ？"),
        ("小明 有 12.5 千克 苹果、梨, 还剩多少?", "小明 有 # 千克 苹果 、 梨 ， | 还 剩 多少 ？"),
    ],
)
def test_words_and_clauses(text, clauses):
    wording = split_words(read_problem(text))
    assert " | ".join(map(" ".join, wording.clauses)).replace(NUMBER, "#") == clauses
    assert wording.words[wording.question[-1]] in "?？"


def test_a_vocabulary_only_grows_at_its_end():
    first = Vocabulary().grown([["b", "a", "a", "rare"], ["b", "a"]], least_count=2)
    second = first.grown([["new", "new", "b"]], least_count=1)
    assert dict(zip(second.words, second.counts, strict=True)) == {
        **{"<padding>": 0, "<unknown>": 1, NUMBER: 0},
        **{"a": 3, "b": 3, "new": 2},
    }
    assert second.words[:-1] == first.words


def test_trees():
    assert flat_tree(CLAUSE) == (5, 2, 5, 2, 2, 5)
    assert heights(PARSE) == [0, 2, 0, 0, 1, 0]
    assert is_tree(PARSE, 6)
    assert not any(is_tree(heads, 3) for heads in [(0, 1, 1), (1, 2, 0), (0, 2, 1), (0, 0, 3), (0, 0)])


def test_spacy_parses_both_languages(spacy):
    real = ClauseParser(ParsingSettings(parser="spacy").chosen_for(["en", "zh"]))
    two_sentences = ("he", "ran", "home", "!", "she", "sat", "down")
    english, joined = real.parse("en", [CLAUSE, two_sentences])
    assert english == PARSE
    assert joined != flat_tree(two_sentences)
    assert real.parse("zh", [("小明", "有", NUMBER, "千克", "苹果", "，")]) == [(1, 1, 4, 2, 1, 1)]


def test_a_model_trained_on_parses_insists_on_its_parser(spacy, toy_file, tmp_path, monkeypatch, cache_file):
    lines, out = [], tmp_path / "out"
    config = toys.tree_config("hms", {"parsing": {"parser": "auto"}}, epochs=1)
    run.train(run.RunOptions(out, str(toy_file), "hms", config=config), lines.append)
    assert "parsed by spaCy's en_core_web_sm" in "".join(lines)
    assert ModelFolder(out).manifest.settings["parsing"]["used"] == {"en": installed_pipeline("en")}
    assert b"friends" not in cache_file.read_bytes()
    assert api.load(out).solve(["Zed has 3 yaks and finds 4. How many?"])[0].answer

    for installed, cause in [("en_core_web_sm 9.0.0", "9.0.0 is installed"), (None, "spacy download")]:
        monkeypatch.setattr(parser, "installed_pipeline", lambda language, installed=installed: installed)
        with pytest.raises(api.ModelError, match=cause):
            api.load(out)
    flat = toys.tree_config("hms", epochs=1)
    run.train(run.RunOptions(tmp_path / "flat", str(toy_file), start_from=str(out), config=flat), print)
    assert ModelFolder(tmp_path / "flat").manifest.settings["parsing"]["used"] == {"en": "flat"}


def test_without_a_parser_the_fallback_is_announced_and_kept(monkeypatch):
    monkeypatch.setattr(parser, "installed_pipeline", lambda language: None)
    with pytest.raises(api.SumwiseError, match="pipeline is missing"):
        ParsingSettings(parser="spacy").chosen_for(["en"])
    settings = ParsingSettings().chosen_for(["en"])
    assert "No English parser is installed" in settings.describe()[0]
    pretending(monkeypatch, lambda clause: PARSE)
    assert ClauseParser(settings.chosen_for(["en"])).parse("en", [CLAUSE]) == [flat_tree(CLAUSE)]


def test_a_failed_parse_costs_only_its_own_clause(monkeypatch):
    def pipeline(clause):
        if "fails" in clause:
            raise ValueError
        return PARSE if clause == CLAUSE else (0, 1)

    clauses = [("it", "fails"), CLAUSE, ("two", "roots")]
    assert pretending(monkeypatch, pipeline).parse("en", clauses) == [(1, 1), PARSE, (1, 1)]


@pytest.mark.parametrize("stored", ["fresh", "format 1", "damaged"])
def test_parses_are_cached(monkeypatch, cache_file, stored):
    cache_file.parent.mkdir()
    if stored == "fresh":
        pretending(monkeypatch, lambda clause: PARSE).parse_ahead("en", [CLAUSE])
    elif stored == "format 1":
        shutil.copy(FIXTURES / "parses-1.sqlite", cache_file)
    else:
        cache_file.write_text("not a database" * 50)
    later = pretending(monkeypatch, lambda clause: (0,) * len(clause))
    later.parse_ahead("en", [CLAUSE])
    assert later.parse("en", [CLAUSE]) == [(0,) * 6 if stored == "damaged" else PARSE]
