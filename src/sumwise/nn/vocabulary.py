"""Shrinking a byte-pair vocabulary, whose embeddings are a third of RoBERTa-base."""

import json
import re
from typing import Any

from tokenizers import Tokenizer
from torch import nn

from sumwise.errors import SumwiseError


def prune_vocabulary(tokenizer: Tokenizer, transformer: Any, size: int, *, lowercase: bool) -> Tokenizer:
    """Keep the earliest merges that masked text can use, and cut the transformer's embeddings to match.

    Every text can still be encoded: a word whose token is gone falls apart into smaller pieces.
    """
    spec = json.loads(tokenizer.to_str())
    if spec["model"]["type"] != "BPE" or (spec["pre_tokenizer"] or {}).get("type") != "ByteLevel":
        raise SumwiseError("Only byte-level BPE vocabularies, such as RoBERTa's, can be pruned.")
    old_ids = tokenizer.get_vocab()
    kept = {token for token in old_ids if len(token) == 1} | {added["content"] for added in spec["added_tokens"]}
    never_seen = re.compile(r"[A-Z]|[0-9]{3}" if lowercase else r"[0-9]{3}")
    merges = []
    for left, right in spec["model"]["merges"]:
        if len(kept) < size and left in kept and right in kept and not never_seen.search(left + right):
            merges.append([left, right])
            kept.add(left + right)

    rows = sorted(old_ids[token] for token in kept)
    new_id = {old: new for new, old in enumerate(rows)}
    spec["model"] |= {"merges": merges, "vocab": {token: new_id[old_ids[token]] for token in kept}}
    for added in spec["added_tokens"]:
        added["id"] = new_id[added["id"]]
    _renumber_processor(spec["post_processor"] or {}, new_id)

    config = transformer.config
    for name, old in config.to_dict().items():
        if name.endswith("_token_id") and isinstance(old, int):
            setattr(config, name, new_id[old])
    config.vocab_size = len(rows)
    weights = transformer.get_input_embeddings().weight.detach()[rows]
    transformer.set_input_embeddings(
        nn.Embedding.from_pretrained(weights, freeze=False, padding_idx=config.pad_token_id)
    )
    return Tokenizer.from_str(json.dumps(spec))


def _renumber_processor(processor: dict[str, Any], new_id: dict[int, int]) -> None:
    for name in ("cls", "sep"):
        if name in processor:
            processor[name][1] = new_id[processor[name][1]]
    for special in processor.get("special_tokens", {}).values():
        special["ids"] = [new_id[old] for old in special["ids"]]
