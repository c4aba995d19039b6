"""spaCy's pipelines, run on clauses that are already cut into words."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from sumwise.errors import ModelError
from sumwise.lab.words.cutting import NUMBER, Clause
from sumwise.lab.words.syntax.trees import Heads

# Loading a pipeline runs its code, so a model folder never chooses the name.
PIPELINES = {"en": "en_core_web_sm", "zh": "zh_core_web_sm"}

# One numeral for every quantity, so that a parse does not depend on the values.
_NUMERAL = "12"
_UNUSED = ["tokenizer", "tagger", "senter", "attribute_ruler", "lemmatizer", "ner"]
# The Chinese pipeline's own segmenter would need another package.
_OVERRIDES = {"en": {}, "zh": {"nlp.tokenizer.segmenter": "char"}}


def installed_pipeline(language: str) -> str | None:
    """Its name and version, such as "en_core_web_sm 3.8.0"."""
    try:
        version("spacy")
        return f"{PIPELINES[language]} {version(PIPELINES[language])}"
    except PackageNotFoundError:
        return None


def how_to_install(language: str) -> str:
    return f'pip install ".[parser]" in a clone of sumwise, then python -m spacy download {PIPELINES[language]}'


def run_pipeline(language: str, clauses: Sequence[Clause]) -> list[Heads]:
    pipeline = _load(language)
    from spacy.tokens import Doc

    documents = (
        Doc(
            pipeline.vocab,
            words=[_NUMERAL if word == NUMBER else word for word in clause],
            spaces=[language != "zh"] * len(clause),
            sent_starts=[not position for position in range(len(clause))],  # one sentence, and so one root
        )
        for clause in clauses
    )
    return [tuple(word.head.i for word in document) for document in pipeline.pipe(documents, batch_size=256)]


@cache
def _load(language: str) -> Any:
    try:
        import spacy

        return spacy.load(PIPELINES[language], exclude=_UNUSED, config=_OVERRIDES[language])
    except (ImportError, OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"spaCy cannot load {PIPELINES[language]} ({cause}). Install both again.") from error
