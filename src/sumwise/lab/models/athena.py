"""ATHENA: Mathematical Reasoning with Thought Expansion (Kim, Kim, Hahn and Han, EMNLP 2023)."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from multiprocessing.connection import Connection
from typing import Any, Self

import numpy as np
import torch
from pydantic import Field
from tokenizers import Tokenizer
from torch import Tensor, nn

from sumwise.bundle import ModelFolder
from sumwise.errors import Refusal, SumwiseError, UnusableRow
from sumwise.expansion.expansion import Expansion
from sumwise.expansion.frontier import Policy, Search
from sumwise.expansion.hints import NO_HINT, hint_classes
from sumwise.expansion.ranking import Prediction, Thinking, predict, think
from sumwise.expansion.scorer import Integers, MemoryMask
from sumwise.expansion.settings import MERGES, ExpansionSettings
from sumwise.expr import format_number
from sumwise.lab.data.equations.examples import Example, TrainingRow, usable_examples
from sumwise.lab.expansion.oracle import Oracle, Target, to_target, unguided
from sumwise.lab.expansion.workers import SharedSearch, search_workers
from sumwise.lab.models.base import Graph, Instance, Model, stored_weights
from sumwise.lab.models.restoring import CONFIG, changed_settings, stored_settings
from sumwise.lab.nn.blocks import Blocks, gather
from sumwise.lab.nn.devices import send
from sumwise.lab.nn.encoder import EncoderSettings, PretrainedEncoder
from sumwise.lab.nn.losses import expansion_loss
from sumwise.lab.nn.thoughts import FeedForward, LayerSettings, Merge, ScoringHead, perceptron
from sumwise.settings import Settings, overlay
from sumwise.text.tokens import ProblemTokenizer, TokenizedProblem

# Not the field's own default, which must stay right for the stored models whose manifests lack it.
_NEW_MODELS = {"expansion": {"usage_hints": True}}
# The settings that stored weights do not depend on.
_CHANGEABLE = (
    *("encoder.dropout", "layers.dropout", "teaching"),
    *(f"expansion.{name}" for name in ExpansionSettings.model_fields if name != "usage_hints"),
)


class SupervisionSettings(Settings):
    # Wrong thoughts that training keeps at each depth when the model would, so that it learns to recover.
    mistakes: int = Field(2, ge=0)
    # Weight of a softmax loss that ranks the answer above the problem's other thoughts.
    ranking_weight: float = Field(1.0, ge=0)
    # Fraction of value hints withheld, so that the words stay the main evidence.
    hint_dropout: float = Field(0.25, ge=0, le=1)
    # Do not count another way to the answer's value as wrong.
    spare_equals: bool = False
    # Train on a * 2 as a + a.
    double_by_adding: bool = False


class AthenaSettings(Settings):
    encoder: EncoderSettings = EncoderSettings()
    layers: LayerSettings = LayerSettings()
    expansion: ExpansionSettings = ExpansionSettings()
    teaching: SupervisionSettings = SupervisionSettings()

    def target(self, example: Example) -> Target:
        return to_target(example.gold, self.expansion, double_by_adding=self.teaching.double_by_adding)

    def fitted_to(self, rows: Sequence[TrainingRow]) -> Self:
        """With the constants and the depth limit, where unset, taken from the training rows."""
        settings = self
        if self.expansion.constants is None:
            used = {constant for target in self._targets(rows) for constant in target.constants}
            # A constant below 1 is reached by inverting its reciprocal.
            kept = sorted(value for value in used if not (0 < value < 1 and 1 / value in used))
            settings = settings._expanding(constants=tuple(map(format_number, kept)))
        if self.expansion.max_depth is None:
            depths = [target.depth for target in settings._targets(rows)]
            settings = settings._expanding(max_depth=min(max(depths, default=0), 100))
        return settings

    def _expanding(self, **changes: object) -> Self:
        return self.model_copy(update={"expansion": self.expansion.model_copy(update=changes)})

    def _targets(self, rows: Sequence[TrainingRow]) -> list[Target]:
        constants = None if self.expansion.constants is None else self.expansion.constant_values
        targets = []
        for example in usable_examples(rows, constants):
            with suppress(UnusableRow):  # reported when the rows are prepared
                targets.append(self.target(example))
        return targets


class Athena(Model[Target | None]):
    """Shapes are those of `Scorer`. An instance without a target is a text that has no answer."""

    architecture = "athena"
    settings_type = AthenaSettings
    settings: AthenaSettings
    tokenizer: ProblemTokenizer
    encoder: PretrainedEncoder

    def __init__(self, settings: AthenaSettings, encoder: PretrainedEncoder, tokenizer: ProblemTokenizer) -> None:
        super().__init__()
        size, expansion = settings.layers, settings.expansion
        self.settings, self.tokenizer, self.encoder = settings, tokenizer, encoder
        self.projection = nn.Identity() if encoder.width == size.width else nn.Linear(encoder.width, size.width)
        self.constants = nn.Parameter(torch.randn(len(expansion.constant_values), size.width))
        self.constant_layers = perceptron(size)
        self.hints = nn.Parameter(torch.zeros(hint_classes(usage=expansion.usage_hints), size.width))
        self.transforms = nn.ModuleDict({name: FeedForward(size) for name in expansion.transforms})
        self.merges = nn.ModuleList(Merge(size) for _ in MERGES)
        self.reason = ScoringHead(size, attends=expansion.reasoning != "none")
        self.answer = ScoringHead(size)
        self._constant_values = expansion.constant_values
        self._workers: list[Connection] = []

    @property
    def pretrained_tokenizer(self) -> Tokenizer:
        return self.tokenizer.tokenizer

    @classmethod
    def create(cls, settings: Mapping[str, Any], rows: Sequence[TrainingRow]) -> Self:
        fitted = AthenaSettings.parse(overlay(_NEW_MODELS, settings), CONFIG).fitted_to(rows)
        return cls(fitted, *PretrainedEncoder.download(fitted.encoder))

    @classmethod
    def restore(cls, folder: ModelFolder, changes: Mapping[str, Any]) -> Self:
        stored = stored_settings(folder, AthenaSettings)
        settings = changed_settings(folder, stored, changes, _CHANGEABLE)
        if (settings.expansion.reasoning == "none") != (stored.expansion.reasoning == "none"):
            raise SumwiseError(f"These settings are fixed by the weights in {folder.path}: expansion.reasoning.")
        encoder = PretrainedEncoder.from_description(folder.file("encoder").read_text("utf-8"), settings.encoder)
        model = cls(settings, encoder, folder.tokenizer())
        weights = stored_weights(folder)
        try:
            known = dict(zip(stored.expansion.constant_values, weights["constants"], strict=True))
            weights["constants"] = model._constants_from(known)
            model.load_state_dict(model._with_own_transforms(weights, stored.expansion.transforms))
        except (KeyError, ValueError, RuntimeError):
            raise folder.damaged("its weights do not match its settings") from None
        return model

    def _constants_from(self, known: dict[Fraction, Tensor]) -> Tensor:
        """Constants may be added or dropped; those that stay keep what they learned."""
        table = self.constants.detach().clone()
        for row, value in enumerate(self._constant_values):
            table[row] = known.get(value, table[row])
        return table

    def _with_own_transforms(self, weights: dict[str, Tensor], stored: Sequence[str]) -> dict[str, Tensor]:
        """Transforms may be added or dropped too."""
        added = tuple(f"transforms.{name}." for name in self.transforms if name not in stored)
        dropped = tuple(f"transforms.{name}." for name in stored if name not in self.transforms)
        fresh = {key: weight for key, weight in self.state_dict().items() if key.startswith(added)}
        return fresh | {key: weight for key, weight in weights.items() if not key.startswith(dropped)}

    def prepare(self, row: TrainingRow) -> Instance[Target | None]:
        if row.is_unanswerable:
            problem, target = row.problem(), None
        else:
            example = row.example(self._constant_values)
            problem, target = example.problem, self.settings.target(example)
            if target.depth > (self.settings.expansion.max_depth or 0):
                raise UnusableRow("the equation is deeper than max_depth")
        try:
            return Instance(self.tokenizer(problem), target)
        except Refusal:
            raise UnusableRow("the text is longer than the encoder can read") from None

    @contextmanager
    def with_workers(self, workers: int) -> Iterator[None]:
        try:
            with search_workers(workers) as self._workers:
                yield
        finally:
            self._workers = []

    def forward(self, instances: Sequence[Instance[Target | None]]) -> Tensor:
        settings, supervision = self.settings.expansion, self.settings.teaching
        batch, no_answer = [instance.tokens for instance in instances], unguided(settings)
        policies: list[Policy] = [
            Oracle(instance.label, settings, supervision.mistakes) if instance.label else no_answer
            for instance in instances
        ]
        job = [item.problem.values for item in batch], policies, settings
        frontier = SharedSearch(self._workers, *job) if self._workers else Search(*job)
        expansion = Expansion(_TorchScorer(self), self.tokenizer, settings, batch)
        expansion.run(frontier)
        guided = np.array([instance.label is not None for instance in instances])
        return expansion_loss(expansion, guided, supervision.ranking_weight, spare_equals=supervision.spare_equals)

    @torch.no_grad()
    def predict(self, batch: Sequence[TokenizedProblem]) -> list[list[Prediction]]:
        return predict(_TorchScorer(self), self.tokenizer, self.settings.expansion, batch)

    @torch.no_grad()
    def think(self, tokens: TokenizedProblem) -> Thinking:
        return think(_TorchScorer(self), self.tokenizer, self.settings.expansion, tokens, self.attend)

    def attend(self, thoughts: Tensor, tokens: Tensor) -> Tensor:
        """The paper's Figure 5: the answer scorer's attention, with the tokens in place of the goal."""
        return self.answer.weights(thoughts, tokens)

    def encode(self, ids: Tensor, mask: Tensor) -> Tensor:
        tokens = self.projection(self.encoder(ids, mask)).flatten(0, 1)
        return torch.cat([tokens, self.constant_layers(self.constants)]) if self._constant_values else tokens

    def hint(self, thoughts: Tensor, classes: Tensor) -> Tensor:
        if self.training:
            withheld = torch.rand(classes.shape, device=classes.device) < self.settings.teaching.hint_dropout
            classes = classes.masked_fill(withheld, NO_HINT)
        return thoughts + nn.functional.embedding(classes, self.hints)

    def transform(self, thoughts: Tensor) -> Tensor:
        return torch.stack([layer(thoughts) for layer in self.transforms.values()], dim=1).flatten(0, 1)

    def merge(self, left: Tensor, right: Tensor) -> Tensor:
        return torch.stack([layer(left, right) for layer in self.merges], dim=1).flatten(0, 1)

    def graphs(self) -> dict[str, Graph]:
        width = self.settings.layers.width
        ids, mask = torch.full((2, 7), 5), torch.tensor([[1] * 7, [1] * 5 + [0] * 2])
        thoughts, others, memory = torch.ones(5, width), torch.ones(5, width), torch.ones(3, width)
        judging = (thoughts, memory, torch.ones(5, 3, dtype=torch.bool)), (("N",), ("M",), ("N", "M"))
        return {
            "encode": Graph("encode", (ids, mask), (("B", "L"), ("B", "L"))),
            "hint": Graph("hint", (thoughts, torch.ones(5, dtype=torch.long)), (("N",), ("N",))),
            "transform": Graph("transform", (thoughts,), (("N",),)),
            "merge": Graph("merge", (thoughts, others), (("N",), ("N",))),
            "reason": Graph("reason", *judging),
            "answer": Graph("answer", *judging),
            "attend": Graph("attend", (thoughts, memory), (("N",), ("M",))),
        }


class _TorchScorer:
    """The network as a `Scorer`: it moves the search's index arrays to the network's device."""

    def __init__(self, network: Athena) -> None:
        self._network = network
        self._device = network.hints.device
        self.transform, self.merge = network.transform, network.merge

    def _tensor(self, integers: Integers) -> Tensor:
        return send(integers, self._device)

    def encode(self, ids: Integers, mask: Integers) -> Tensor:
        return self._network.encode(self._tensor(ids), self._tensor(mask))

    def hint(self, thoughts: Tensor, classes: Integers) -> Tensor:
        return self._network.hint(thoughts, self._tensor(classes))

    def reason(self, thoughts: Tensor, memory: Tensor, memory_mask: MemoryMask) -> tuple[Tensor, Tensor]:
        return self._network.reason(thoughts, memory, Blocks.of(memory_mask, self._device))

    def answer(self, thoughts: Tensor, memory: Tensor, memory_mask: MemoryMask) -> Tensor:
        return self._network.answer(thoughts, memory, Blocks.of(memory_mask, self._device))[0]

    def take(self, array: Tensor, rows: Sequence[int] | Integers) -> Tensor:
        return gather(array, self._tensor(np.array(rows, np.int64)))

    def join(self, arrays: Sequence[Tensor]) -> Tensor:
        return torch.cat(list(arrays))

    def floats(self, logits: Tensor) -> list[float]:
        return logits.tolist()
