"""From a problem to an encoder's token ids."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from sumwise.errors import Refusal
from sumwise.settings import Settings
from sumwise.text.chinese.characters import HAN
from sumwise.text.kinds import number_kinds
from sumwise.text.masking import MASK, mask_quantities
from sumwise.text.problem import Problem

# Chinese has no spaces, and its encoders read a character at a time.
_WORD = re.compile(rf"[{HAN}]|[^\s{HAN}]+")


class TokenSettings(Settings):
    mask_token: str
    pad_id: int
    max_tokens: int
    lowercase: bool
    # If set, a quantity's id is not the mask's but this plus its kind.
    first_kind_id: int | None = None


@dataclass(frozen=True, slots=True)
class TokenizedProblem:
    problem: Problem
    ids: list[int]
    quantity_positions: list[int]
    question_positions: range


class AnyTokenizer(Protocol):
    settings: TokenSettings

    def __call__(self, problem: Problem) -> TokenizedProblem:
        """Raises `Refusal` if the problem is longer than the model can read."""


class ProblemTokenizer:
    def __init__(self, tokenizer: Tokenizer, settings: TokenSettings) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        self.tokenizer = tokenizer
        self.settings = settings
        self._mask_id = tokenizer.token_to_id(settings.mask_token)

    def __call__(self, problem: Problem) -> TokenizedProblem:
        """Raises `Refusal` if the problem is longer than the encoder can read."""
        masked = mask_quantities(problem, lowercase=self.settings.lowercase)
        mask_token = self.settings.mask_token
        encoding = self.tokenizer.encode(masked.text.replace(MASK, mask_token))
        ids = encoding.ids
        if len(ids) > self.settings.max_tokens:
            raise Refusal(
                f"The text is {len(ids)} tokens long; this model's limit is {self.settings.max_tokens}. "
                "Shorten the problem."
            )
        begin, end = (len(masked.text[:offset].replace(MASK, mask_token)) for offset in masked.question)
        question = [
            position for position, (first, last) in enumerate(encoding.offsets) if first < end and last > begin
        ] or [len(ids) - 1]
        quantities = [position for position, token in enumerate(ids) if token == self._mask_id]
        if self.settings.first_kind_id is not None:
            for position, kind in zip(quantities, number_kinds(problem.values), strict=True):
                ids[position] = self.settings.first_kind_id + kind
        return TokenizedProblem(problem, ids, quantities, range(question[0], question[-1] + 1))

    def words(self, problem: Problem) -> list[tuple[str, list[int]]]:
        """The words that the encoder reads, with their numbers put back, and the positions of each one's tokens."""
        mask_token = self.settings.mask_token
        text = mask_quantities(problem, lowercase=self.settings.lowercase).text.replace(MASK, mask_token)
        offsets = self.tokenizer.encode(text).offsets
        numbers = iter(quantity.without_unit for quantity in problem.quantities)
        return [
            (
                re.sub(re.escape(mask_token), lambda _: next(numbers), word[0]),
                [
                    position
                    for position, (first, last) in enumerate(offsets)
                    if first < word.end() and last > word.start()
                ],
            )
            for word in _WORD.finditer(text)
        ]

    def pad(self, batch: Sequence[TokenizedProblem]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Token ids and the attention mask, each [problems, tokens]."""
        ids = np.full((len(batch), max(len(item.ids) for item in batch)), self.settings.pad_id, np.int64)
        mask = np.zeros_like(ids)
        for row, item in enumerate(batch):
            ids[row, : len(item.ids)] = item.ids
            mask[row, : len(item.ids)] = 1
        return ids, mask
