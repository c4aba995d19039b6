"""The vectors that words start from."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import torch
from pydantic import Field
from torch import Tensor
from torch.nn.functional import embedding_bag, normalize

from sumwise.settings import Settings

# As a share of the mean variance.
_RIDGE = 0.3


class WordSettings(Settings):
    width: int = Field(128, ge=1)
    # Rarer words share the unknown word's vector, and so train it.
    least_count: int = Field(2, ge=1)
    start: Literal["word2vec", "random"] = "word2vec"
    word2vec_epochs: int = Field(30, ge=1)
    # The root mean square of a starting vector's entries, which sets the scale of distances. The network reads
    # vectors divided by it, since it is slow to start learning from small inputs.
    spread: float = Field(0.35, gt=0)


def starting_vectors(texts: Sequence[Sequence[int]], size: int, known: Tensor, settings: WordSettings) -> Tensor:
    """[size, E]: the `known` vectors [fewer, E], then new ones for the other ids of `texts`.

    New vectors are all of one length. word2vec leaves rare words near the origin, where they would all be related.
    """
    vectors = torch.randn(size, settings.width)
    if settings.start == "word2vec" and size > len(known):
        ids, learned = _word2vec(texts, known, settings)
        directions = normalize(learned)
        vectors[ids] = directions if len(known) else directions - directions.mean(0)
    length = known.norm(dim=1).mean() if len(known) else settings.spread * settings.width**0.5
    return torch.cat([known, normalize(vectors[len(known) :]) * length])


def _word2vec(texts: Sequence[Sequence[int]], known: Tensor, settings: WordSettings) -> tuple[Tensor, Tensor]:
    """The ids in `texts` [n], and their vectors [n, E]. Known vectors are held still, so new ones fit in with them."""
    from gensim.models import Word2Vec

    sentences = [[str(word) for word in text] for text in texts]
    # With more workers, the result would differ from run to run.
    model = Word2Vec(vector_size=settings.width, min_count=1, workers=1, seed=int(torch.randint(2**31, ())))
    model.build_vocab(sentences)
    ids = np.array(model.wv.index_to_key, np.int64)
    is_known = ids < len(known)
    model.wv.vectors[is_known] = known.numpy()[ids[is_known]]
    model.wv.vectors_lockf = (~is_known).astype(np.float32)
    model.train(sentences, total_examples=len(sentences), epochs=settings.word2vec_epochs)
    return torch.from_numpy(ids), torch.from_numpy(model.wv.vectors)


def label_vectors(words: Tensor, texts: Sequence[Sequence[int]], has_label: Tensor) -> Tensor:
    """[words, E], [texts, labels] -> [labels, E]: the direction in which words best predict each label.

    It is of a word's length; or 0, for a label that all texts have, or none.
    """
    ids = torch.tensor([word for text in texts for word in set(text)])
    sizes = torch.tensor([len(set(text)) for text in texts])
    meanings = embedding_bag(ids, words, sizes.cumsum(0) - sizes, mode="mean")  # [texts, E]
    meanings, labels = (table - table.mean(0) for table in (meanings, has_label.to(words)))
    scatter = meanings.T @ meanings
    ridge = (_RIDGE * scatter.diag().mean() + 1e-6) * torch.eye(len(scatter))
    return normalize(torch.linalg.solve(scatter + ridge, meanings.T @ labels).T) * words.norm(dim=1).mean()
