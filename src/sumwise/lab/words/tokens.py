"""From a problem to what a word-level model reads: word ids, clauses and dependency trees."""

from bisect import bisect_right
from dataclasses import dataclass

from sumwise.errors import Refusal
from sumwise.lab.words.cutting import NUMBER, split_words
from sumwise.lab.words.syntax import ClauseParser
from sumwise.lab.words.syntax.trees import heights
from sumwise.lab.words.vocabulary import PADDING_ID, UNKNOWN_ID, Vocabulary
from sumwise.text.masking import mask_quantities
from sumwise.text.problem import MASK, Problem
from sumwise.text.tokens import ProblemTokenizer, TokenizedProblem, TokenSettings

# Memory grows with the square of each.
MAX_WORDS = 512
MAX_CLAUSES = 64

_OWN_SETTINGS = TokenSettings(mask_token=NUMBER, pad_id=PADDING_ID, max_tokens=MAX_WORDS, lowercase=True)


@dataclass(frozen=True, slots=True)
class WordedProblem(TokenizedProblem):
    """Its ids and positions are those of words. Each list below but `pieces` has an entry for each word."""

    words: list[str]
    clauses: list[int]
    # The position of the word that this one depends on; its own, for a clause's root.
    heads: list[int]
    heights: list[int]
    # For a pretrained encoder: its token ids, and the position of each word's first one. Else empty.
    pieces: list[int]
    first_pieces: list[int]


class WordTokenizer:
    def __init__(self, vocabulary: Vocabulary, parser: ClauseParser, pieces: ProblemTokenizer | None) -> None:
        self.vocabulary, self.parser, self.pieces = vocabulary, parser, pieces
        self.settings = pieces.settings if pieces else _OWN_SETTINGS
        self._ids = vocabulary.ids()

    def __call__(self, problem: Problem) -> WordedProblem:
        """Raises `Refusal` if the problem is too long."""
        wording = split_words(problem, lowercase=self.settings.lowercase)
        words = wording.words
        for size, limit, unit in ((len(words), MAX_WORDS, "words"), (len(wording.clauses), MAX_CLAUSES, "clauses")):
            if size > limit:
                raise Refusal(f"The text has {size} {unit}; this model's limit is {limit}. Shorten the problem.")
        heads: list[int] = []
        for tree in self.parser.parse(problem.language, wording.clauses):
            heads += [len(heads) + head for head in tree]
        return WordedProblem(
            problem,
            ids=[self._ids.get(word, UNKNOWN_ID) for word in words],
            quantity_positions=[position for position, word in enumerate(words) if word == NUMBER],
            question_positions=wording.question,
            words=words,
            clauses=[number for number, clause in enumerate(wording.clauses) for _ in clause],
            heads=heads,
            heights=heights(heads),
            pieces=self.pieces(problem).ids if self.pieces else [],
            first_pieces=_first_pieces(self.pieces, problem, wording.starts) if self.pieces else [],
        )


def _first_pieces(pieces: ProblemTokenizer, problem: Problem, starts: list[int]) -> list[int]:
    text, mask_token = mask_quantities(problem, lowercase=pieces.settings.lowercase).text, pieces.settings.mask_token
    offsets = pieces.tokenizer.encode(text.replace(MASK, mask_token)).offsets
    written = [position for position, (first, last) in enumerate(offsets) if last > first]
    ends = [offsets[position][1] for position in written]
    moved = (start + text.count(MASK, 0, start) * (len(mask_token) - 1) for start in starts)
    return [written[min(bisect_right(ends, start), len(ends) - 1)] for start in moved]
