"""Chinese encoders, the language of a model, and the choice of a model for each text."""

import json
import string

import pytest
import toys
from encoders import write_encoder
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

from sumwise import SumwiseError, load, loading
from sumwise.bundle import BUNDLED, ModelFolder
from sumwise.lab.nn.encoder import EncoderSettings, PretrainedEncoder
from sumwise.lab.training import run
from sumwise.text import read_problem

ENGLISH = "Ada has 12 pens and finds 3. How many in all?"
CHINESE = "小明有12个桃，又买来3个，一共有多少个？"


@pytest.fixture(scope="module")
def chinese_encoder(tmp_path_factory):
    """Laid out as BERT's is: unused slots first, and a continuing form of every character."""
    path = tmp_path_factory.mktemp("chinese_encoder")
    pieces = [*string.ascii_lowercase, *string.digits, *map(chr, range(0x4E00, 0x9FA6))]
    specials = {"pad_token": "[PAD]", "unk_token": "[UNK]", "cls_token": "[CLS]", "sep_token": "[SEP]"}
    specials["mask_token"] = "[MASK]"
    tokens = ["[unused1]", *specials.values(), *"%，。？（）", *pieces, *(f"##{piece}" for piece in pieces)]
    tokenizer = Tokenizer(models.WordPiece({token: row for row, token in enumerate(tokens)}, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 4), ("[CLS]", 3))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **specials).save_pretrained(path)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    AutoModel.from_config(
        AutoConfig.for_model("bert", vocab_size=len(tokens), pad_token_id=1, **sizes)
    ).save_pretrained(path)
    return str(path)


@pytest.fixture(scope="module")
def chinese_file(tmp_path_factory):
    rows = [
        {"text": f"小{name}有{count}个{thing}，又买来3个，一共有多少个？", "equation": f"{count} + 3"}
        for count, name in enumerate("明红华丽", start=5)
        for thing in "桃梨球"
    ]
    return str(toys.write_jsonl(tmp_path_factory.mktemp("data") / "chinese.jsonl", rows))


@pytest.fixture(scope="module")
def chinese_model(tmp_path_factory, chinese_encoder, chinese_file):
    out = tmp_path_factory.mktemp("chinese")
    model = {**toys.SMALL_MODEL, "encoder": {"name": chinese_encoder, "vocabulary": 4000}}
    config = {"model": model, "training": toys.QUICK_TRAINING | {"epochs": 1}}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(run, "add_graphs", lambda folder: None)  # slow, and the bundled model has graphs
        run.train(run.RunOptions(out, chinese_file, config=config), print)
    return out


def test_pruning_keeps_the_common_characters_and_their_embeddings(chinese_encoder):
    whole, before = PretrainedEncoder.download(EncoderSettings(name=chinese_encoder))
    pruned, after = PretrainedEncoder.download(EncoderSettings(name=chinese_encoder, vocabulary=4500))
    vocabulary = after.tokenizer.get_vocab()
    assert len(vocabulary) == 4500
    assert {"座", "橘", "##s"} <= vocabulary.keys()
    assert not {"##座", "蘋", "[unused1]"} & vocabulary.keys()
    problem = read_problem("Tom有12个橘子，吃了25%，还剩几个")
    old, new = (encoder.transformer.get_input_embeddings().weight for encoder in (whole, pruned))
    assert old[before(problem).ids].equal(new[after(problem).ids])


def test_tokens_of_unspaced_text(chinese_encoder):
    _, tokenizer = PretrainedEncoder.download(EncoderSettings(name=chinese_encoder, lowercase=False))
    problem = read_problem("[MASK]有十二个，剩几个")
    tokens = tokenizer(problem)
    assert len(tokens.quantity_positions) == 1
    assert [tokenizer.tokenizer.id_to_token(tokens.ids[at]) for at in tokens.question_positions] == list("剩几个？")
    words = dict(tokenizer.words(problem))
    assert list(words) == ["（", "MASK", "）", "有", "十二", "个", "，", "剩", "几", "？"]
    assert words["十二"] == tokens.quantity_positions


def test_a_model_refuses_the_language_that_it_was_not_trained_on(chinese_model, trained):
    assert [ModelFolder(path).manifest.language for path in (trained, chinese_model)] == ["en", "zh"]
    english, chinese, bare = load(chinese_model).solve([ENGLISH, CHINESE, "12 + 3"])
    assert "knows only Chinese" in english.reason
    assert chinese.answer and bare.answer
    assert "knows only English" in load(trained).solve([CHINESE])[0].reason


def test_the_encoder_must_know_the_language_of_the_data(train, tmp_path, chinese_file, chinese_encoder):
    with pytest.raises(SumwiseError, match="problems in Chinese"):
        train(tmp_path / "bytes", data=chinese_file)
    wordpiece = str(write_encoder(tmp_path / "bert", "bert"))
    with pytest.raises(SumwiseError, match="problems in Chinese"):
        train(tmp_path / "unknowns", data=chinese_file, model={"encoder": {"name": wordpiece}})
    with pytest.raises(SumwiseError, match="problems in English"):
        train(tmp_path / "english", model={"encoder": {"name": chinese_encoder}})


def test_each_text_goes_to_the_bundled_model_of_its_language(monkeypatch, sumwise, tmp_path, trained, chinese_model):
    monkeypatch.setitem(BUNDLED, "en", trained)
    monkeypatch.setitem(BUNDLED, "zh", chinese_model)
    opened, open_model = [], loading.open_model
    monkeypatch.setattr(loading, "open_model", lambda folder, **how: opened.append(folder.path) or open_model(folder))
    solver = load()
    (chinese,) = solver.solve([CHINESE])
    assert opened == [chinese_model]
    mixed = solver.solve([ENGLISH, "", CHINESE])
    assert opened == [chinese_model, trained]
    assert [one.answer for one in mixed] == ["15", None, chinese.answer]
    assert "桃" in solver.explain(CHINESE).picture["words"]

    file = toys.write_jsonl(tmp_path / "mixed.jsonl", [{"text": CHINESE}, {"text": ENGLISH}])
    lines = sumwise("solve", "--file", file, "--json").out.splitlines()
    assert [json.loads(line)["answer"] for line in lines] == [chinese.answer, "15"]


def test_a_language_without_a_bundled_model_is_refused(monkeypatch, tmp_path):
    monkeypatch.setitem(BUNDLED, "zh", tmp_path / "absent")
    (solution,) = load().solve([CHINESE])
    assert solution.status == "refused"
    assert "no Chinese model" in solution.reason
