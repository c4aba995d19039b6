"""Encoders small enough to train on the toy problems in a second."""

import toys
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast, set_seed


def write_encoder(path, kind="roberta"):
    """A randomly initialised Hugging Face model: WordPiece for the BERTs, byte-level BPE for the rest."""
    texts = sorted({row["text"].lower() for row in toys.problems()})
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
