"""What the training loop and the exporter need from any architecture."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from sumwise.bundle import FolderWriter, ModelFolder
from sumwise.expansion.ranking import Prediction
from sumwise.lab.data.equations.examples import TrainingRow
from sumwise.lab.nn.encoder import PretrainedEncoder
from sumwise.lab.nn.quantized import dequantize
from sumwise.settings import Settings
from sumwise.text.tokens import AnyTokenizer, TokenizedProblem

Label = TypeVar("Label")


class Instance(NamedTuple, Generic[Label]):
    """A row made ready to train on."""

    tokens: TokenizedProblem
    label: Label


class Graph(NamedTuple):
    """A method to export: sample inputs, and for each of them the names of its leading axes that vary."""

    method: str
    inputs: tuple[Tensor, ...]
    axes: tuple[tuple[str, ...], ...]


class Model(nn.Module, ABC, Generic[Label]):
    architecture: ClassVar[str]
    # Where the architecture's own [training] defaults differ from the usual ones.
    training_defaults: ClassVar[Mapping[str, Any]] = {}
    pads_batches = True
    settings: Settings
    tokenizer: AnyTokenizer
    encoder: PretrainedEncoder | None

    def __init__(self) -> None:
        super().__init__()
        # What the model records of its own training. Checkpoints keep it.
        self.notes: dict[str, Tensor] = {}

    @property
    @abstractmethod
    def pretrained_tokenizer(self) -> Tokenizer | None:
        """That of `encoder`."""

    @classmethod
    @abstractmethod
    def create(cls, settings: Mapping[str, Any], rows: Sequence[TrainingRow]) -> Self:
        """A new model. Settings left unset are worked out from the training `rows`."""

    @classmethod
    @abstractmethod
    def restore(cls, folder: ModelFolder, changes: Mapping[str, Any]) -> Self:
        """A stored model, with `changes` to those settings that leave its weights usable."""

    @abstractmethod
    def prepare(self, row: TrainingRow) -> Instance[Label]:
        """Raises `UnusableRow`."""

    @abstractmethod
    def forward(self, instances: Sequence[Instance[Label]]) -> Tensor:
        """The batch's loss."""

    @abstractmethod
    def predict(self, batch: Sequence[TokenizedProblem]) -> list[list[Prediction]]:
        """For each problem, at least one prediction, the best first."""

    def grown(self, rows: Sequence[TrainingRow]) -> Self:
        """This model, ready to train on from new `rows`: with room for their words, if it keeps a vocabulary."""
        return self

    def read_ahead(self, rows: Sequence[TrainingRow]) -> None:
        """A chance to do in bulk what `prepare` is about to need for each row."""

    def describe(self) -> list[str]:
        """What a user should know, before training, of the choices made for them."""
        return []

    def end_epoch(self) -> None:
        """A chance to add to `notes`."""

    def with_workers(self, workers: int) -> AbstractContextManager[None]:
        """Within this, `forward` may share its work outside the network between `workers` processes."""
        return nullcontext()

    def graphs(self) -> dict[str, Graph]:
        """What to export to ONNX, by role. Without any, the model solves through torch."""
        return {}

    def write_shape(self, writer: FolderWriter) -> None:
        """Store what `restore` needs besides settings and weights."""
        if self.encoder and self.pretrained_tokenizer:
            writer.add_text("tokenizer", ".json", self.pretrained_tokenizer.to_str())
            writer.add_text("encoder", ".json", self.encoder.description())


def stored_weights(folder: ModelFolder) -> dict[str, Tensor]:
    """At full precision if the folder has that, else rebuilt from the eight-bit ones."""
    if folder.has("weights"):
        return load_file(folder.file("weights"))
    return dequantize(load_file(folder.file("quantized")))
