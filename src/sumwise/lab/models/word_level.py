"""What the models that read whole words share: a vocabulary, its vectors, the output symbols, and their storage."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from sumwise.bundle import FolderWriter, ModelFolder
from sumwise.errors import Refusal, UnusableRow
from sumwise.lab.data.equations.examples import Example, TrainingRow, readable_problems, usable_examples
from sumwise.lab.data.languages import main_languages
from sumwise.lab.models.base import Label, Model
from sumwise.lab.models.restoring import CONFIG, changed_settings, load_weights, read_record, stored_settings
from sumwise.lab.nn.encoder import EncoderSettings, PretrainedEncoder
from sumwise.lab.nn.rows import at
from sumwise.lab.nn.symbols import Symbols, SymbolSettings
from sumwise.lab.nn.words.batch import WordBatch
from sumwise.lab.nn.words.recurrent import StateSettings
from sumwise.lab.nn.words.vectors import WordSettings, starting_vectors
from sumwise.lab.words.cutting import Clause, split_words
from sumwise.lab.words.syntax import ClauseParser, ParsingSettings
from sumwise.lab.words.tokens import WordedProblem, WordTokenizer
from sumwise.lab.words.vocabulary import UNKNOWN_ID, Vocabulary
from sumwise.settings import Settings
from sumwise.text.tokens import ProblemTokenizer


class WordModelSettings(Settings):
    # If set, its output takes the place of the word vectors as the network's input.
    encoder: EncoderSettings | None = None
    words: WordSettings = WordSettings()
    parsing: ParsingSettings | None = None
    layers: StateSettings = StateSettings()
    symbols: SymbolSettings = SymbolSettings()

    # The keys, or tables, that may differ from those that stored weights were trained with.
    changeable: ClassVar[tuple[str, ...]] = (
        *("words.least_count", "words.start", "words.word2vec_epochs"),
        *("symbols.least_count", "symbols.max_length", "symbols.beam"),
        *("encoder.dropout", "layers.dropout", "parsing"),
    )


class Pretrained(NamedTuple):
    encoder: PretrainedEncoder
    tokenizer: ProblemTokenizer


class WordModel(Model[Label]):
    """A table with a row for each word or constant must have them in order and last, since growing appends rows."""

    training_defaults: ClassVar[Mapping[str, Any]] = {"epochs": 40, "batch_size": 32, "learning_rate": 1e-3}
    settings_type: ClassVar[type[WordModelSettings]]
    settings: WordModelSettings
    tokenizer: WordTokenizer

    def __init__(self, settings: Any, vocabulary: Vocabulary, pretrained: Pretrained | None) -> None:
        super().__init__()
        self.settings, self.symbols, self._pretrained = settings, Symbols(settings.symbols), pretrained
        self.encoder, pieces = pretrained or (None, None)
        self.tokenizer = WordTokenizer(vocabulary, ClauseParser(settings.parsing), pieces)
        self.vectors = nn.Embedding(len(vocabulary.words), settings.words.width)
        self.input_width: int = self.encoder.width if self.encoder else settings.words.width

    @classmethod
    def create(cls, settings: Mapping[str, Any], rows: Sequence[TrainingRow]) -> Self:
        parsed, examples = cls.settings_type.parse(settings, CONFIG), usable_examples(rows)
        parsed = parsed.model_copy(update={"symbols": parsed.symbols.fitted_to([one.gold for one in examples])})
        pretrained = Pretrained(*PretrainedEncoder.download(parsed.encoder)) if parsed.encoder else None
        return cls._for(examples, parsed, pretrained, None)

    def grown(self, rows: Sequence[TrainingRow]) -> Self:
        examples = usable_examples(rows)
        symbols = self.settings.symbols.with_constants_of([example.gold for example in examples])
        return self._for(examples, self.settings.model_copy(update={"symbols": symbols}), self._pretrained, self)

    @classmethod
    def _for(
        cls, examples: list[Example], settings: WordModelSettings, pretrained: Pretrained | None, earlier: Self | None
    ) -> Self:
        texts = [split_words(example.problem).words for example in examples]
        if earlier:  # whose unknown word is trained already, so even a word seen once can have a vector of its own
            vocabulary = earlier.tokenizer.vocabulary.grown(texts, least_count=1)
        else:
            vocabulary = Vocabulary().grown(texts, settings.words.least_count)
        if settings.parsing:
            languages = main_languages(example.problem for example in examples)
            settings = settings.model_copy(update={"parsing": settings.parsing.chosen_for(languages)})
        model = cls(settings, vocabulary, pretrained)
        ids = vocabulary.ids()
        model.start_from(earlier, [[ids.get(word, UNKNOWN_ID) for word in text] for text in texts], examples)
        return model

    @torch.no_grad()
    def start_from(self, earlier: Self | None, texts: Sequence[Sequence[int]], examples: Sequence[Example]) -> None:
        """Take over what an `earlier` model has learned, and give vectors to the new words of the examples' `texts`."""
        own = self.state_dict()
        for name, weight in earlier.state_dict().items() if earlier else ():
            own[name][tuple(map(slice, weight.shape))] = weight
        known = self.vectors.weight[: earlier.vectors.num_embeddings if earlier else 0].detach()
        if texts:
            self.vectors.weight.copy_(starting_vectors(texts, self.vectors.num_embeddings, known, self.settings.words))

    def read_ahead(self, rows: Sequence[TrainingRow]) -> None:
        clauses: dict[str, list[Clause]] = defaultdict(list)
        for problem in readable_problems(rows) if self.settings.parsing else ():
            clauses[problem.language] += split_words(problem).clauses
        for language in clauses:
            self.tokenizer.parser.parse_ahead(language, clauses[language])

    @classmethod
    def restore(cls, folder: ModelFolder, changes: Mapping[str, Any]) -> Self:
        settings, pretrained = cls._changed_settings(folder, changes), None
        if settings.encoder:
            encoder = PretrainedEncoder.from_description(folder.file("encoder").read_text("utf-8"), settings.encoder)
            pretrained = Pretrained(encoder, folder.tokenizer())
        model = cls(settings, read_record(folder, "vocabulary", Vocabulary), pretrained)
        load_weights(model, folder)
        return model

    @classmethod
    def _changed_settings(cls, folder: ModelFolder, changes: Mapping[str, Any]) -> WordModelSettings:
        stored = stored_settings(folder, cls.settings_type)
        settings = changed_settings(folder, stored, changes, stored.changeable)
        if settings.parsing and "parser" in changes.get("parsing", ()):  # asked for anew, so chosen anew
            return settings.model_copy(update={"parsing": ParsingSettings(parser=settings.parsing.parser)})
        return settings

    def write_shape(self, writer: FolderWriter) -> None:
        writer.add_text("vocabulary", ".json", self.tokenizer.vocabulary.model_dump_json())
        super().write_shape(writer)

    @property
    def pretrained_tokenizer(self) -> Tokenizer | None:
        return self._pretrained.tokenizer.tokenizer if self._pretrained else None

    def describe(self) -> list[str]:
        symbols = self.settings.symbols
        known = (
            f"The model knows {self.vectors.num_embeddings:,} words, the operators {' '.join(self.symbols.operators)} "
            f"and {'the constants ' + ', '.join(symbols.constants) if symbols.constants else 'no constants'}."
        )
        return [known, *(self.settings.parsing.describe() if self.settings.parsing else ())]

    def read(self, row: TrainingRow) -> tuple[WordedProblem, Example]:
        """Raises `UnusableRow`."""
        if row.is_unanswerable:
            raise UnusableRow("this architecture cannot learn from a text that has no answer")
        example = row.example(self.symbols.constants)
        try:
            return self.tokenizer(example.problem), example
        except Refusal:
            raise UnusableRow("the text is longer than the encoder can read") from None

    def embed(self, batch: WordBatch) -> Tensor:
        """[B, L, input width]"""
        if not self.encoder:
            return self.vectors(batch.ids) / self.settings.words.spread
        is_piece = batch.pieces >= 0
        pieces = batch.pieces.where(is_piece, self.tokenizer.settings.pad_id)
        return at(self.encoder(pieces, is_piece.long()), batch.first_pieces)
