"""Whether an encoder knows the language of the training data, judged by its vocabulary."""

import re
from collections.abc import Sequence

from tokenizers import Tokenizer

from sumwise.errors import SumwiseError
from sumwise.lab.data.languages import main_languages
from sumwise.lab.nn.encoder import USUAL_ENCODERS
from sumwise.text import Problem
from sumwise.text.chinese.characters import HAN
from sumwise.text.language import LANGUAGES

_HAN = re.compile(f"[{HAN}]")
_SAMPLED_ROWS = 500
_LEAST_KNOWN = 0.8


def check_encoder(tokenizer: Tokenizer, problems: Sequence[Problem]) -> None:
    """Raises `SumwiseError`."""
    texts = [problem.text for problem in problems[:: len(problems) // _SAMPLED_ROWS + 1]]
    for language in main_languages(problems):
        if not (_knows_chinese(tokenizer, texts) if language == "zh" else _knows_english(tokenizer)):
            name, usual = LANGUAGES[language], USUAL_ENCODERS[language]
            raise SumwiseError(
                f"The data has problems in {name}, which this encoder's vocabulary does not cover. "
                f"Start from a model that knows {name}, or choose an encoder such as --encoder {usual}."
            )


def _knows_chinese(tokenizer: Tokenizer, texts: Sequence[str]) -> bool:
    """An encoder that does not has no token for a character: it spells it in bytes, or calls it unknown."""
    characters = _HAN.findall("".join(texts))
    known = {character for character in set(characters) if _is_one_token(tokenizer, character)}
    return sum(character in known for character in characters) >= _LEAST_KNOWN * len(characters)


def _is_one_token(tokenizer: Tokenizer, character: str) -> bool:
    ids = tokenizer.encode(character, add_special_tokens=False).ids
    return any(character in tokenizer.decode([token]) for token in ids)


def _knows_english(tokenizer: Tokenizer) -> bool:
    """Any vocabulary can spell English out, so ask instead whether this one was made for Chinese."""
    tokens = tokenizer.get_vocab()
    return sum(bool(_HAN.search(token)) for token in tokens) < len(tokens) / 2
