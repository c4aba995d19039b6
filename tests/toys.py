"""Toy problems, and encoders small enough to train on them in a second."""

import json
import random
from types import SimpleNamespace

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast, set_seed

from sumwise.bundle import Calibration
from sumwise.expr import parse_infix
from sumwise.expr.canonical import to_form
from sumwise.search.ranking import Guess
from sumwise.settings import overlay
from sumwise.solving.solver import ModelSolver

STORIES = [
    ("{name} has {a} {things} and finds {b}. How many in all?", "{a} + {b}"),
    ("{name} had {a} {things} but lost {b}. How many are left?", "{a} - {b}"),
    ("{name} fills {a} bags with {b} {things} each. What is the total?", "{a} * {b}"),
    ("{name} shares {a} {things} among {b} friends. What does each get?", "{a} / {b}"),
]
NAMES = ["Ada", "Bo", "Cy", "Di", "Eli"]
THINGS = ["pens", "figs", "cups"]

SMALL_MODEL = {"layers": {"width": 32, "inner_width": 32, "heads": 2}}
SMALL_TREES = {"words": {"width": 16, "start": "random"}, "layers": {"width": 32, "depth": 1, "dropout": 0.0}}
QUICK_TRAINING = {"batch_size": 8, "learning_rate": 3e-3, "encoder_learning_rate": 3e-3}


def problems():
    numbers = random.Random(0)
    rows = []
    for text, equation in STORIES:
        for name in NAMES:
            for things in THINGS:
                b = numbers.randint(3, 9)
                words = {"name": name, "things": things, "a": b * numbers.randint(3, 9), "b": b}
                rows.append({"text": text.format(**words), "equation": equation.format(**words)})
    return rows


def tree_config(architecture, model=None, **training):
    """A small goal-driven model that needs no parser."""
    parsing = {} if architecture == "gts" else {"parsing": {"parser": "flat"}}
    training = {"epochs": 2, "batch_size": 12, "learning_rate": 0.005, "warmup_steps": 0} | training
    return {"model": overlay(SMALL_TREES | parsing, model or {}), "training": training}


def learning(architecture, model=None, **training):
    """Enough training for the toy problems, in few epochs, since each ends with a validation and a save."""
    passes = 5 if architecture == "cogsolver" else 10
    return tree_config(architecture, model, mix={"toys.jsonl": passes}, **training)


def told(*guesses, threshold=0.8):
    """A solver whose model gives these (expression, share) guesses for any text."""
    model = SimpleNamespace(
        pads_batches=True,
        tokenizer=lambda problem: SimpleNamespace(problem=problem, ids=[0]),
        guess=lambda batch: [[Guess(to_form(parse_infix(expr)), share) for expr, share in guesses]] * len(batch),
    )
    return ModelSolver(model, Calibration(threshold=threshold))


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def write_encoder(path, kind="roberta"):
    """A randomly initialised Hugging Face model: WordPiece for the BERTs, byte-level BPE for the rest."""
    texts = sorted({row["text"].lower() for row in problems()})
    if kind in ("bert", "distilbert"):
        specials = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]"]
        tokenizer = Tokenizer(models.WordPiece(unk_token="[UNK]"))
        tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
        trainer = trainers.WordPieceTrainer(special_tokens=specials, show_progress=False)
    else:
        specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(special_tokens=specials, initial_alphabet=alphabet, show_progress=False)
    tokenizer.train_from_iterator(texts, trainer)
    tokenizer.post_processor = processors.BertProcessing((specials[2], 2), (specials[0], 0))
    roles = dict(zip(["cls_token", "pad_token", "sep_token", "unk_token", "mask_token"], specials, strict=True))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **roles).save_pretrained(path)

    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    sizes["hidden_dim" if kind == "distilbert" else "intermediate_size"] = 32
    ids = {"pad_token_id": 1, "bos_token_id": 0, "eos_token_id": 2, "cls_token_id": 0, "sep_token_id": 2}
    vocabulary = max(tokenizer.get_vocab_size(), 1000)  # large enough to be quantised
    config = AutoConfig.for_model(
        kind, vocab_size=vocabulary, max_position_embeddings=130, initializer_range=0.2, **sizes, **ids
    )
    set_seed(0)
    AutoModel.from_config(config).save_pretrained(path)
    return path
