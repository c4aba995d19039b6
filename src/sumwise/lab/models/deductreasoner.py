"""DeductReasoner: Learning to Reason Deductively (Jie, Li and Lu, ACL 2022).

Each step picks two numbers and a relation between them. Its result joins the numbers, and all of them are read anew.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import count
from typing import Any, ClassVar, Literal, Self

import torch
from pydantic import Field, model_validator
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import pad

from sumwise.bundle import ModelFolder
from sumwise.errors import Refusal, UnusableRow
from sumwise.expansion.ranking import Prediction
from sumwise.expr import Expr, Neg, Op
from sumwise.expr.canonical import ONE, to_form
from sumwise.lab.data.equations.examples import TrainingRow, readable_problems, usable_examples
from sumwise.lab.data.languages import main_languages
from sumwise.lab.models.base import Instance, Model
from sumwise.lab.models.beams import checked, rank_by_value
from sumwise.lab.models.restoring import CONFIG, changed_settings, load_weights, stored_settings
from sumwise.lab.nn.beam import beam_search
from sumwise.lab.nn.deduction import Deduction, Pools, Reasoner, Steps
from sumwise.lab.nn.devices import send
from sumwise.lab.nn.encoder import USUAL_ENCODERS, EncoderSettings, PretrainedEncoder
from sumwise.lab.nn.pooling import batch_mean
from sumwise.lab.nn.rows import at, rows_where
from sumwise.lab.nn.symbols import Symbols, SymbolSettings
from sumwise.lab.nn.words.batch import padded
from sumwise.settings import Settings, overlay
from sumwise.text.tokens import ProblemTokenizer, TokenizedProblem

# A step scores every pair, so its cost grows with the square of this.
_MOST_CONSTANTS = 20


class ReasonerLayers(Settings):
    width: int = Field(256, ge=1, le=8192)
    dropout: float = Field(0.1, ge=0, lt=1)


class ReasonerSymbols(SymbolSettings):
    # One step writes three.
    max_length: int = Field(45, ge=3, le=200)

    def with_constants_of(self, equations: Sequence[Expr]) -> Self:
        """Only the commonest are taken up. 1 always is: a number that is itself the answer is multiplied by it."""
        known = tuple(dict.fromkeys([*(self.constants or ()), "1"]))
        for least_count in count(self.least_count):
            found = SymbolSettings(constants=known, least_count=least_count).with_constants_of(equations).constants
            if len(found or ()) <= max(_MOST_CONSTANTS, len(known)):
                break
        return self.model_copy(update={"constants": found})


class DeductReasonerSettings(Settings):
    encoder: EncoderSettings = EncoderSettings()
    layers: ReasonerLayers = ReasonerLayers()
    symbols: ReasonerSymbols = ReasonerSymbols()
    max_steps: int = Field(10, ge=1, le=30)
    # For each step: the cross-entropy of the gold one, or the paper's gap between the best score and the gold one's.
    loss: Literal["softmax", "gap"] = "softmax"

    changeable: ClassVar[tuple[str, ...]] = (
        *("symbols.least_count", "symbols.max_length", "symbols.beam"),
        *("encoder.dropout", "layers.dropout", "max_steps", "loss"),
    )

    @model_validator(mode="after")
    def _suits_its_beam(self) -> Self:
        # That loss only orders the scores of one step, so a beam would take the shortest way every time.
        if self.loss == "gap" and self.symbols.beam > 1:
            raise ValueError('loss = "gap" needs symbols.beam = 1')
        return self


class DeductReasoner(Model[list[int]]):
    architecture = "deductreasoner"
    settings_type = DeductReasonerSettings
    settings: DeductReasonerSettings
    tokenizer: ProblemTokenizer
    encoder: PretrainedEncoder

    def __init__(
        self, settings: DeductReasonerSettings, encoder: PretrainedEncoder, tokenizer: ProblemTokenizer
    ) -> None:
        super().__init__()
        self.settings, self.encoder, self.tokenizer = settings, encoder, tokenizer
        self.steps, width = Steps(Symbols(settings.symbols), settings.max_steps), settings.layers.width
        self.projection = nn.Identity() if encoder.width == width else nn.Linear(encoder.width, width)
        self.constants = nn.Parameter(torch.randn(len(self.steps.symbols.constants), width))
        self.reasoner = Reasoner(width, len(self.steps.relations), settings.layers.dropout)

    @property
    def pretrained_tokenizer(self) -> Tokenizer:
        return self.tokenizer.tokenizer

    @classmethod
    def create(cls, settings: Mapping[str, Any], rows: Sequence[TrainingRow]) -> Self:
        usual = {"encoder": {"name": USUAL_ENCODERS[main_languages(readable_problems(rows))[0]]}}
        parsed = cls.settings_type.parse(overlay(usual, settings), CONFIG)
        symbols = parsed.symbols.fitted_to([example.gold for example in usable_examples(rows)])
        return cls(parsed.model_copy(update={"symbols": symbols}), *PretrainedEncoder.download(parsed.encoder))

    @classmethod
    def restore(cls, folder: ModelFolder, changes: Mapping[str, Any]) -> Self:
        stored = stored_settings(folder, cls.settings_type)
        settings = changed_settings(folder, stored, changes, stored.changeable)
        encoder = PretrainedEncoder.from_description(folder.file("encoder").read_text("utf-8"), settings.encoder)
        model = cls(settings, encoder, folder.tokenizer())
        load_weights(model, folder)
        return model

    def grown(self, rows: Sequence[TrainingRow]) -> Self:
        symbols = self.settings.symbols.with_constants_of([example.gold for example in usable_examples(rows)])
        model = type(self)(self.settings.model_copy(update={"symbols": symbols}), self.encoder, self.tokenizer)
        constants = torch.cat([self.constants, model.constants[len(self.constants) :]])
        model.load_state_dict(self.state_dict() | {"constants": constants})
        return model

    def describe(self) -> list[str]:
        constants = ", ".join(self.settings.symbols.constants or ["none"])
        operators = " ".join(self.steps.symbols.operators)
        return [f"The encoder is {self.settings.encoder.name}. Operators: {operators}. Constants: {constants}."]

    def prepare(self, row: TrainingRow) -> Instance[list[int]]:
        if row.is_unanswerable:
            raise UnusableRow("this architecture cannot learn from a text that has no answer")
        example = row.example(self.steps.symbols.constants)
        gold = example.gold if isinstance(example.gold, Op | Neg) else Op("*", example.gold, ONE)
        try:
            return Instance(self.tokenizer(example.problem), self.steps.of(gold, len(example.problem.quantities)))
        except Refusal:
            raise UnusableRow("the text is longer than the encoder can read") from None

    def begin(self, batch: Sequence[TokenizedProblem]) -> Deduction:
        device = self.constants.device
        tokens = self.encoder(*(send(array, device) for array in self.tokenizer.pad(batch)))
        positions = padded([item.quantity_positions for item in batch], -1, device)
        quantities = self.projection(at(tokens, positions.clamp(min=0)))
        vectors = torch.cat([self.constants.expand(len(batch), -1, -1), quantities], dim=1)
        lengths = pad((positions >= 0).long(), (len(self.constants), 0), value=1)
        return Deduction(self.reasoner, self.steps, Pools(vectors, lengths))

    def forward(self, instances: Sequence[Instance[list[int]]]) -> Tensor:
        """Summed over each problem's steps, and averaged over the problems."""
        deduction, losses = self.begin([instance.tokens for instance in instances]), []
        # [unfinished problems, steps to come]
        gold = padded([instance.label for instance in instances], -1, self.constants.device)
        while len(gold):
            predicted = deduction.predict()
            best = predicted.amax(1) if self.settings.loss == "gap" else 0
            losses.append(best - predicted.gather(1, gold[:, :1]).squeeze(1))
            has_ended = deduction.advance(torch.arange(len(gold), device=gold.device), gold[:, 0])
            gold = gold[rows_where(~has_ended), 1:]
        return batch_mean(torch.cat(losses).sum(), len(instances))

    @torch.no_grad()
    def predict(self, batch: Sequence[TokenizedProblem]) -> list[list[Prediction]]:
        beams = beam_search(self.begin(batch), len(batch), self.settings.symbols.beam, self.constants.device)
        predictions = []
        for item, beam in zip(batch, checked(beams), strict=True):
            to_expr = partial(self.steps.to_expr, quantities=len(item.problem.quantities))
            ranked = rank_by_value(beam, to_expr, item.problem)
            predictions.append(
                [
                    Prediction(to_form(_without_times_one(to_expr(one.symbols))), probability)
                    for one, probability in ranked
                ]
            )
        return predictions


def _without_times_one(expr: Expr) -> Expr:
    if isinstance(expr, Op) and expr.operator == "*" and ONE in (expr.left, expr.right):
        return expr.right if expr.left == ONE else expr.left
    return expr
