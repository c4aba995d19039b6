"""CogSolver: A Cognitive Solver with Autonomously Knowledge Learning (Liu et al., ICDM 2022).

It is HMS with knowledge. BRAIN stores a vector for each word and operator, from which their relations follow; ARM
applies those while it decodes; and each training step updates the vectors, and with them the relations.
"""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, Self, cast

import torch
from pydantic import Field
from torch import Tensor

from sumwise.bundle import FolderWriter, ModelFolder
from sumwise.expansion.scorer import Integers
from sumwise.expr import Op, walk
from sumwise.lab.data.equations.examples import Example
from sumwise.lab.knowledge import stored as knowledge
from sumwise.lab.knowledge.stored import Legend, Semantics, StoredKnowledge
from sumwise.lab.knowledge.trace import DecodingTrace, TracedStep
from sumwise.lab.models.base import Instance
from sumwise.lab.models.hms import Hms, HmsSettings
from sumwise.lab.models.word_level import Pretrained
from sumwise.lab.nn import relations
from sumwise.lab.nn.blocks import gather
from sumwise.lab.nn.trees.growing import GrowingTrees
from sumwise.lab.nn.trees.knowledge_aware import ApplySettings, KnowledgeAwareReader
from sumwise.lab.nn.trees.readers import Reader
from sumwise.lab.nn.words.batch import Encoded, Relations
from sumwise.lab.nn.words.vectors import label_vectors
from sumwise.lab.words.tokens import WordedProblem
from sumwise.lab.words.vocabulary import UNKNOWN_ID, Vocabulary
from sumwise.settings import Settings
from sumwise.text.tokens import TokenizedProblem

# The history keeps about this many epochs, evenly spaced.
_EPOCHS_KEPT = 12


class StoreSettings(Settings):
    relations: bool = True
    # Weaker relations count as none.
    word_threshold: float = Field(0.7, ge=0, lt=1)
    operator_threshold: float = Field(0.3, ge=0, lt=1)
    # With "equations", an operator starts near the words that predict it in the training problems.
    operator_start: Literal["equations", "random"] = "equations"
    # The weight of the commutative rule in the loss.
    rule_weight: float = Field(0.001, ge=0)


class UpdateSettings(Settings):
    # Off, relations stay as they were before training, though the vectors still learn.
    relations: bool = True


class CogSolverSettings(HmsSettings):
    store: StoreSettings = StoreSettings()
    apply: ApplySettings = ApplySettings()
    update: UpdateSettings = UpdateSettings()

    changeable: ClassVar[tuple[str, ...]] = (
        *HmsSettings.changeable,
        *(
            "store.word_threshold",
            "store.operator_threshold",
            "store.rule_weight",
            "store.operator_start",
            "apply.gate_floor",
        ),
    )


class CogSolver(Hms):
    """Its `notes` are the history of its knowledge: the fields of `Semantics`, under "epoch/field"."""

    architecture = "cogsolver"
    settings_type = CogSolverSettings
    settings: CogSolverSettings
    counts: Tensor

    def __init__(self, settings: CogSolverSettings, vocabulary: Vocabulary, pretrained: Pretrained | None) -> None:
        super().__init__(settings, vocabulary, pretrained)
        self.register_buffer("counts", torch.tensor(vocabulary.counts, dtype=torch.float), persistent=False)
        if not settings.update.relations:
            self.register_buffer("first_words", torch.zeros_like(self.vectors.weight))
            self.register_buffer("first_symbols", torch.zeros_like(self.decoder.table))

    def new_reader(self) -> Reader:
        layers, apply = self.settings.layers, self.settings.apply
        if not self.settings.store.relations:
            apply = apply.model_copy(update={"relations": False})
        return KnowledgeAwareReader(layers.width, len(self.symbols.operators), layers.dropout, apply)

    def _meanings(self) -> tuple[Tensor, Tensor]:
        """The vectors that relations follow from: [words, E] and [operators, E]."""
        if self.settings.update.relations:
            words, symbols = self.vectors.weight, self.decoder.table
            return words, symbols[: len(self.symbols.operators)]
        return self.get_buffer("first_words"), self.get_buffer("first_symbols")[: len(self.symbols.operators)]

    def encode(self, problems: Sequence[TokenizedProblem]) -> Encoded:
        encoded, store = super().encode(problems), self.settings.store
        table, operators = self._meanings()
        words = gather(table, encoded.batch.ids)
        retrieved = Relations(
            relations.word_word(words, relations.mean_distance(table, self.counts), store.word_threshold),
            relations.word_operator(words, operators, store.operator_threshold),
        )
        return encoded._replace(
            relations=retrieved if store.relations else Relations(*map(torch.zeros_like, retrieved))
        )

    def forward(self, instances: Sequence[Instance[Integers]]) -> Tensor:
        trees, weight = self.teacher_force(instances), self.settings.store.rule_weight
        return trees.symbol_loss() + weight * trees.commutative_loss() if weight else trees.symbol_loss()

    @torch.no_grad()
    def trace_decoding(self, tokens: TokenizedProblem) -> DecodingTrace:
        """Decode the best prediction again, noting what each step attended to."""
        best, _ = self.rank(self.decode([tokens])[0], tokens.problem)[0]
        encoded = self.encode([tokens])
        trees, steps = GrowingTrees(self.decoder, encoded), []
        for symbol in best.symbols:
            chance = trees.predict()[0, symbol].exp().item()
            is_operator = symbol < len(self.symbols.operators)
            steps.append(
                TracedStep(
                    self.symbols.operators[symbol] if is_operator else self.symbols.leaf(symbol),
                    chance,
                    trees.reading.weights[0].tolist(),
                    trees.reading.memory.own.edges.word_operator[0].tolist(),
                )
            )
            trees.advance(*encoded.batch.ids.new_tensor([[0], [symbol]]))
        assert encoded.relations is not None
        word_word, word_operator = (stored[0].tolist() for stored in encoded.relations)
        words, is_known = cast(WordedProblem, tokens).words, [word != UNKNOWN_ID for word in tokens.ids]
        return DecodingTrace(tokens.problem, words, is_known, self.symbols.operators, word_word, word_operator, steps)

    @torch.no_grad()
    def start_from(self, earlier: Self | None, texts: Sequence[Sequence[int]], examples: Sequence[Example]) -> None:
        super().start_from(earlier, texts, examples)
        if texts and not earlier and self.settings.store.operator_start == "equations":
            self._place_operators(texts, examples)
        if not self.settings.update.relations:
            known = earlier.vectors.num_embeddings if earlier else 0
            self.get_buffer("first_words")[known:] = self.vectors.weight[known:]
            if not earlier:
                self.get_buffer("first_symbols").copy_(self.decoder.table)
        self.notes = earlier.notes if earlier else {}
        if not self.notes:
            self._note(0)

    def _place_operators(self, texts: Sequence[Sequence[int]], examples: Sequence[Example]) -> None:
        used = [{node.operator for node in walk(example.gold) if isinstance(node, Op)} for example in examples]
        uses = torch.tensor([[operator in one for operator in self.symbols.operators] for one in used])
        placed, table = label_vectors(self.vectors.weight, texts, uses), self.decoder.table[: uses.shape[1]]
        table.copy_(placed.where(placed.any(1, keepdim=True), table))

    def end_epoch(self) -> None:
        self._note(max(self._noted_epochs(), default=0) + 1)

    def _noted_epochs(self) -> list[int]:
        return sorted({int(key.partition("/")[0]) for key in self.notes})

    def _note(self, epoch: int) -> None:
        spacing = 1 << (epoch // _EPOCHS_KEPT).bit_length()
        self.notes = {key: note for key, note in self.notes.items() if not int(key.partition("/")[0]) % spacing}
        self.notes |= {
            f"{epoch}/{name}": torch.tensor(array).half() for name, array in self._semantics()._asdict().items()
        }

    def _semantics(self) -> Semantics:
        words, operators = self._meanings()
        mean = relations.mean_distance(words, self.counts)[None]
        return Semantics(*(tensor.detach().cpu().numpy() for tensor in (words, operators, mean)))

    def write_shape(self, writer: FolderWriter) -> None:
        super().write_shape(writer)
        store = self.settings.store
        if store.relations:
            legend = Legend(
                vocabulary=self.tokenizer.vocabulary,
                operators=self.symbols.operators,
                word_threshold=store.word_threshold,
                operator_threshold=store.operator_threshold,
            )
            history = {
                epoch: Semantics(*(self.notes[f"{epoch}/{name}"].numpy() for name in Semantics._fields))
                for epoch in self._noted_epochs()
            }
            writer.add(knowledge.ROLE, ".safetensors", StoredKnowledge(legend, self._semantics(), history).write)

    @classmethod
    def restore(cls, folder: ModelFolder, changes: Mapping[str, Any]) -> Self:
        model = super().restore(folder, changes)
        for epoch, semantics in StoredKnowledge.read(folder).history.items() if folder.has(knowledge.ROLE) else ():
            model.notes |= {f"{epoch}/{name}": torch.tensor(array) for name, array in semantics._asdict().items()}
        return model
