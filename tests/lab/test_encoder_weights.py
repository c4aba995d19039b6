"""An encoder never starts from random weights because its files do not fit each other."""

import json
import shutil

import pytest
from transformers import AutoConfig, AutoModelForMaskedLM

from sumwise.errors import SumwiseError
from sumwise.lab.nn.encoder import EncoderSettings, PretrainedEncoder


@pytest.fixture
def folder(encoder, tmp_path):
    return shutil.copytree(encoder, tmp_path / "encoder")


@pytest.mark.parametrize("changes", [{"model_type": "distilbert"}, {"num_hidden_layers": 3}, {"intermediate_size": 48}])
def test_weights_that_do_not_match_the_architecture_stop_the_run(train, folder, tmp_path, changes):
    config = folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | changes))
    with pytest.raises(SumwiseError, match=r"do not match its \w+ architecture"):
        train(tmp_path / "out", model={"encoder": {"name": str(folder)}})
    assert not (tmp_path / "out").exists()


def test_a_config_that_does_not_suit_its_own_architecture_is_named(folder):
    config = folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"model_type": "modernbert"}))
    with pytest.raises(SumwiseError, match="Cannot load the encoder"):
        PretrainedEncoder.download(EncoderSettings(name=str(folder)))


def test_weights_that_are_cut_short_are_named(folder):
    weights = folder / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])
    with pytest.raises(SumwiseError, match="Cannot load the encoder"):
        PretrainedEncoder.download(EncoderSettings(name=str(folder)))


def test_a_head_upper_layers_and_a_missing_pooler_are_no_mismatch(folder):
    saved = AutoModelForMaskedLM.from_config(AutoConfig.from_pretrained(folder))
    saved.save_pretrained(folder)
    loaded, _ = PretrainedEncoder.download(EncoderSettings(name=str(folder), layers=1))
    assert loaded.token_vectors.weight.equal(saved.get_input_embeddings().weight)
