"""Any Hugging Face masked-language model as an encoder, optionally cut down in depth and vocabulary."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import torch
import transformers
from huggingface_hub.errors import StrictDataclassError
from pydantic import Field
from safetensors import SafetensorError
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from sumwise.errors import SumwiseError
from sumwise.lab.nn.vocabulary import prune_vocabulary
from sumwise.settings import Settings
from sumwise.text.kinds import NUMBER_KINDS
from sumwise.text.tokens import ProblemTokenizer, TokenSettings

# By language.
USUAL_ENCODERS = {"en": "FacebookAI/roberta-base", "zh": "google-bert/bert-base-chinese"}
# Keys of a stored config that name local paths, or code for transformers to fetch.
_UNPORTABLE = ("_", "auto_map", "attn_implementation", "experts_implementation", "quantization_config")
# A narrower encoder loses more time on converting to bfloat16 than its products gain.
_BFLOAT16_WIDTH = 256


class EncoderSettings(Settings):
    # A name on the Hugging Face hub, or a folder.
    name: str = USUAL_ENCODERS["en"]
    # Keep only this many of the lowest layers, and of the commonest tokens.
    layers: int | None = Field(None, ge=1)
    vocabulary: int | None = Field(None, ge=1)
    lowercase: bool = True
    # Give each kind of number (whole, under 1, the largest, a repeat, ...) a mask token of its own.
    number_kinds: bool = False
    # The encoder's own dropout costs much time on a CPU.
    dropout: bool = False


class PretrainedEncoder(nn.Module):
    def __init__(self, transformer: Any, settings: EncoderSettings) -> None:
        super().__init__()
        if getattr(transformer, "pooler", None) is not None:
            transformer.pooler = None
        self.transformer = transformer
        self.width: int = transformer.config.hidden_size
        self._dropout = settings.dropout
        self._in_bfloat16 = False

    @classmethod
    def download(cls, settings: EncoderSettings) -> tuple[Self, ProblemTokenizer]:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            config = AutoConfig.from_pretrained(settings.name, trust_remote_code=False)
            source = AutoTokenizer.from_pretrained(settings.name, trust_remote_code=False)
            if not (source and source.mask_token and hasattr(source, "backend_tokenizer")):
                raise SumwiseError(f"{settings.name} is not a masked-language model with a fast tokenizer.")
            _keep_lowest_layers(config, settings.layers)
            transformer = _pretrained(settings.name, config)
        except (OSError, ValueError, SafetensorError, StrictDataclassError) as error:
            raise SumwiseError(f"Cannot load the encoder {settings.name}: {str(error).splitlines()[0]}") from error
        tokenizer = Tokenizer.from_str(source.backend_tokenizer.to_str())
        if settings.vocabulary:
            tokenizer = prune_vocabulary(tokenizer, transformer, settings.vocabulary, lowercase=settings.lowercase)
        mask_id = tokenizer.get_vocab()[source.mask_token]
        first_kind_id = _copy_token(transformer, mask_id, NUMBER_KINDS) if settings.number_kinds else None
        # RoBERTa and its kin start counting positions after the padding id.
        first_position = getattr(getattr(transformer, "embeddings", None), "padding_idx", -1) + 1
        tokens = TokenSettings(
            mask_token=source.mask_token,
            pad_id=tokenizer.token_to_id(source.pad_token or source.mask_token),
            max_tokens=min(source.model_max_length, getattr(config, "max_position_embeddings", 512) - first_position),
            lowercase=settings.lowercase,
            first_kind_id=first_kind_id,
        )
        return cls(transformer, settings), ProblemTokenizer(tokenizer, tokens)

    @classmethod
    def from_description(cls, description: str, settings: EncoderSettings) -> Self:
        """The same shape as the encoder that gave `description`, with random weights."""
        transformers.logging.set_verbosity_error()
        config = AutoConfig.for_model(**_portable(json.loads(description)))
        return cls(AutoModel.from_config(config, dtype="float32", trust_remote_code=False), settings)

    def description(self) -> str:
        return json.dumps(_portable(self.transformer.config.to_dict()), indent=1, sort_keys=True)

    def freeze(self, layers: int) -> None:
        """Stop training the embeddings and the lowest `layers`, which saves their backward pass."""
        depth = self.transformer.config.num_hidden_layers
        stacks = (module for module in self.transformer.modules() if isinstance(module, nn.ModuleList))
        stack = next((stack for stack in stacks if len(stack) == depth), None)
        if stack is None:
            raise SumwiseError("This encoder has no stack of layers to freeze. Set frozen_layers to 0.")
        getattr(self.transformer, "embeddings", self.transformer.get_input_embeddings()).requires_grad_(False)
        stack[:layers].requires_grad_(False)

    def train(self, mode: bool = True) -> Self:
        return super().train(mode and self._dropout)

    @property
    def is_faster_in_bfloat16(self) -> bool:
        """On this CPU. One without instructions for it emulates them, slowly."""
        instructions = torch.cpu.get_capabilities()
        return self.width >= _BFLOAT16_WIDTH and any(instructions.get(name) for name in ("avx512_bf16", "amx_bf16"))

    @contextmanager
    def in_bfloat16(self) -> Iterator[None]:
        """Its matrix products, on a CPU. Its weights and its output stay in full precision."""
        self._in_bfloat16 = True
        try:
            yield
        finally:
            self._in_bfloat16 = False

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        """[problems, tokens] twice -> [problems, tokens, width]"""
        return self._read(input_ids=ids, attention_mask=mask)

    @property
    def token_vectors(self) -> nn.Embedding:
        return self.transformer.get_input_embeddings()

    def read_vectors(self, vectors: Tensor, mask: Tensor) -> Tensor:
        """As `forward`, from `token_vectors` that the caller may have changed."""
        return self._read(inputs_embeds=vectors, attention_mask=mask)

    def _read(self, **inputs: Tensor) -> Tensor:
        if not self._in_bfloat16:
            return self.transformer(**inputs).last_hidden_state
        with torch.autocast("cpu", torch.bfloat16):
            return self.transformer(**inputs).last_hidden_state.float()


def _pretrained(name: str, config: Any) -> Any:
    """Left to itself, transformers gives random values to the weights that a file lacks, and only logs it."""
    transformer, loading = AutoModel.from_pretrained(
        name,
        config=config,
        use_safetensors=True,
        dtype="float32",
        trust_remote_code=False,
        output_loading_info=True,
        ignore_mismatched_sizes=True,  # so that they are listed, like the missing ones
    )
    absent = [*loading["missing_keys"], *(key for key, *_ in loading["mismatched_keys"])]
    # A masked-language model is saved without a pooler, and none is used here.
    if wrong := sorted(key for key in absent if not key.startswith("pooler.")):
        raise SumwiseError(
            f"The weights of the encoder {name} do not match its {config.model_type} architecture: {len(wrong):,} are "
            f"missing or of another shape, such as {wrong[0]}. Check that its config.json belongs with them."
        )
    return transformer


def _portable(config: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in config.items() if not key.startswith(_UNPORTABLE)}


def _copy_token(transformer: Any, token: int, copies: int) -> int:
    """Lengthen the embeddings by copies of one token's, and give the first copy's id."""
    table = transformer.get_input_embeddings()
    weights = torch.cat([table.weight, table.weight[[token] * copies]]).detach()
    transformer.set_input_embeddings(nn.Embedding.from_pretrained(weights, freeze=False, padding_idx=table.padding_idx))
    transformer.config.vocab_size = len(weights)
    return len(weights) - copies


def _keep_lowest_layers(config: Any, layers: int | None) -> None:
    if layers and layers < config.num_hidden_layers:
        if getattr(config, "layer_types", None):
            config.layer_types = config.layer_types[:layers]
        config.num_hidden_layers = layers
