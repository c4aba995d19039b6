"""Shrinking a vocabulary, whose embeddings are a third of RoBERTa-base."""

import json
import re
from typing import Any

from tokenizers import Tokenizer
from torch import nn

from sumwise.errors import SumwiseError
from sumwise.text.chinese.characters import HAN

_MARKS = frozenset("，。？！：；（）＜＞、《》〇·—°¥£€π≈≤≥∠□○△☆★")
# With fewer characters than this, a vocabulary was made for another language.
_CHINESE_VOCABULARY = 2000


def prune_vocabulary(tokenizer: Tokenizer, transformer: Any, size: int, *, lowercase: bool) -> Tokenizer:
    """Keep the `size` commonest tokens that masked text can use, and cut the transformer's embeddings to match."""
    spec = json.loads(tokenizer.to_str())
    old_ids = tokenizer.get_vocab()
    specials = {added["content"] for added in spec["added_tokens"]}
    if spec["model"]["type"] == "WordPiece":
        kept = _common_pieces(spec["model"], specials, size, lowercase=lowercase)
    elif spec["model"]["type"] == "BPE" and (spec["pre_tokenizer"] or {}).get("type") == "ByteLevel":
        kept, spec["model"]["merges"] = _earliest_merges(spec["model"], specials, size, lowercase=lowercase)
    else:
        raise SumwiseError("Only byte-level BPE and WordPiece vocabularies, as in RoBERTa and BERT, can be pruned.")

    rows = sorted(old_ids[token] for token in kept)
    new_id = {old: new for new, old in enumerate(rows)}
    spec["model"]["vocab"] = {token: new_id[old_ids[token]] for token in kept}
    for added in spec["added_tokens"]:
        added["id"] = new_id[added["id"]]
    _renumber_processor(spec["post_processor"] or {}, new_id)

    config = transformer.config
    for name, old in config.to_dict().items():
        if name.endswith("_token_id") and isinstance(old, int):
            setattr(config, name, new_id.get(old))
    config.vocab_size = len(rows)
    weights = transformer.get_input_embeddings().weight.detach()[rows]
    transformer.set_input_embeddings(
        nn.Embedding.from_pretrained(weights, freeze=False, padding_idx=config.pad_token_id)
    )
    return Tokenizer.from_str(json.dumps(spec))


def _earliest_merges(
    model: dict[str, Any], specials: set[str], size: int, *, lowercase: bool
) -> tuple[set[str], list[list[str]]]:
    """Every text can still be encoded: a word whose token is gone falls apart into smaller pieces."""
    kept = {token for token in model["vocab"] if len(token) == 1} | specials
    never_seen = re.compile(r"[A-Z]|[0-9]{3}" if lowercase else r"[0-9]{3}")
    merges = []
    for left, right in model["merges"]:
        if len(kept) < size and left in kept and right in kept and not never_seen.search(left + right):
            merges.append([left, right])
            kept.add(left + right)
    return kept, merges


def _common_pieces(model: dict[str, Any], specials: set[str], size: int, *, lowercase: bool) -> set[str]:
    """Any ASCII word can still be spelled out; a Chinese character that is gone becomes the unknown token."""
    ids, prefix = model["vocab"], model["continuing_subword_prefix"]
    pieces = {token: token.removeprefix(prefix) or token for token in sorted(ids, key=ids.get)}
    needed = {token for token, piece in pieces.items() if (len(piece) == 1 and piece.isascii()) or token in _MARKS}
    kept = specials | needed | {model["unk_token"]}
    # Each Chinese character is a word of its own, so its continuing form is never produced.
    characters = [character for character in _characters_by_use() if character in ids]
    never_seen = re.compile(r"[A-Z]|[0-9]{3}|\[" if lowercase else r"[0-9]{3}|\[")
    # These vocabularies list longer pieces from the commonest down.
    words = [token for token, piece in pieces.items() if piece.isascii() and not never_seen.search(piece)]
    ranked = characters + words if len(characters) >= _CHINESE_VOCABULARY else words
    return kept | set([token for token in ranked if token not in kept][: max(0, size - len(kept))])


def _characters_by_use() -> list[str]:
    """Simplified characters, ranked by the national encodings, each of which lists its common characters first."""

    def rank(character: str) -> tuple[bool, bool]:
        big5 = character.encode("big5", "ignore")
        return character.encode("gb2312") >= b"\xd8", not b"\xa4\x40" <= big5 <= b"\xc6\x7e"

    codes = (bytes((row, cell)) for row in range(0xB0, 0xF8) for cell in range(0xA1, 0xFF))
    characters = (code.decode("gb2312", "ignore") for code in codes)
    return sorted((character for character in characters if re.fullmatch(f"[{HAN}]", character)), key=rank)


def _renumber_processor(processor: dict[str, Any], new_id: dict[int, int]) -> None:
    for name in ("cls", "sep"):
        if name in processor:
            processor[name][1] = new_id[processor[name][1]]
    for special in processor.get("special_tokens", {}).values():
        special["ids"] = [new_id[old] for old in special["ids"]]
