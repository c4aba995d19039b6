"""What configs may rely on. Add to these lists; never remove from them or rename."""

from sumwise.lab import models
from sumwise.lab.training.config import RunConfig, read_config

ARCHITECTURES = "athena cogsolver deductreasoner gts graph2tree hms ka-s2t transformer dns math-en t-rnn group-att"
TRAINING_KEYS = (
    "epochs minutes batch_size seed mix group_by_length learning_rate encoder_learning_rate weight_decay clip_norm "
    "frozen_layers schedule warmup_steps decay_epochs decay_factor average_epochs validation_rows workers "
    "checkpoint_minutes bfloat16 optimizer"
)


def test_architectures_presets_and_training_keys():
    for name in ARCHITECTURES.split():
        assert models.architecture(name).architecture == name
        assert read_config(f"{name}-paper")
    assert all(map(read_config, ["english", "chinese", "trees-cpu", "athena-paper-zh"]))
    assert set(TRAINING_KEYS.split()) <= RunConfig().training.model_dump().keys()
