"""Export to quantised ONNX. The graphs hold no weights: they point into one safetensors file that torch reads too."""

import json
import logging
import shutil
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import onnx
import torch
from onnx.external_data_helper import set_external_data
from torch import Tensor, nn

from sumwise.atomic import check_vacant, filling
from sumwise.bundle import Calibration, FolderWriter, ModelFolder
from sumwise.bundle.folder import MANIFEST
from sumwise.errors import SumwiseError
from sumwise.lab import models
from sumwise.lab.data.rows import DataSet
from sumwise.lab.evaluation.calibration import UNCALIBRATED
from sumwise.lab.evaluation.overlap import SEEN_STORIES
from sumwise.lab.evaluation.scoring import validate
from sumwise.lab.models.base import Graph, Model
from sumwise.lab.nn.quantized import quantize
from sumwise.lab.training.checkpoint import save_tensors
from sumwise.lab.training.held_out import calibration_rows
from sumwise.loading import open_model
from sumwise.solving.solver import ModelSolver

_OPSET = 20
# By language: a few of the project's written problems, which show the quantiser what input looks like.
_SAMPLES = Path(__file__).with_name("quantiser_samples.json")


class ExportError(SumwiseError):
    """The model has no ONNX form."""


def add_graphs(folder: ModelFolder) -> None:
    """Let a trained folder solve without torch."""
    _export(folder, folder.path, keep_floats=True)


def export_copy(folder: ModelFolder, out: Path, held_out: Sequence[DataSet], report: Callable[[str], None]) -> None:
    """A copy without the full-precision weights, a quarter of the size. It enters `out` only when it is complete.

    It never inherits the run's calibration, which was fitted to other weights, on the rows that chose them.
    """
    check_vacant(out)
    rows = calibration_rows(folder, held_out, report) if held_out else []
    with filling(out, last=MANIFEST) as scratch:
        _export(folder, scratch, keep_floats=False)
        copy, calibration = ModelFolder(scratch), UNCALIBRATED
        if rows:
            scores, calibration = validate(open_model(copy), rows)
            report(f"Calibrated on {scores['rows']:,} rows, of which it gets {scores['accuracy']:.1%} right.")
        copy.recalibrate(calibration)
    if not rows:
        report(
            "The copy calls no answer solved, and states at most 50% confidence. To measure its confidence, export it "
            "with --calibrate and a few hundred problems that it has not seen."
        )
    elif calibration.threshold is None:
        report("These rows show no confidence at which it is reliable, so the copy calls no answer solved.")


def _export(folder: ModelFolder, out: Path, *, keep_floats: bool) -> None:
    model = models.restore(folder)
    if not model.graphs():
        raise ExportError(f"The {model.architecture} architecture has no ONNX form.")
    samples = json.loads(_SAMPLES.read_bytes())[folder.manifest.languages[0]]
    quantize(model, partial(ModelSolver(model, Calibration()).solve, samples))
    graphs = {role: _trace(model, graph) for role, graph in model.graphs().items()}
    writer = FolderWriter(out)
    model.write_shape(writer)
    if keep_floats:
        for kept in filter(folder.has, ("weights", SEEN_STORIES)):
            file = folder.file(kept)
            writer.add(kept, file.suffix, partial(shutil.copyfile, file))
    weights = writer.add("quantized", ".safetensors", partial(save_tensors, model.state_dict()))
    for role, graph in graphs.items():
        _point_at(weights, graph)
        writer.add(role, ".onnx", partial(Path.write_bytes, data=graph.SerializeToString()))
    writer.commit(folder.manifest)


class _Method(nn.Module):
    def __init__(self, model: nn.Module, name: str) -> None:
        super().__init__()
        self.model = model
        self._name = name

    def forward(self, *inputs: Tensor) -> Any:
        return getattr(self.model, self._name)(*inputs)


def _trace(model: Model[Any], graph: Graph) -> onnx.ModelProto:
    try:
        with _quiet_exporter(), torch.no_grad():
            program = torch.onnx.export(
                _Method(model, graph.method).eval(),
                graph.inputs,
                input_names=[f"input{position}" for position in range(len(graph.inputs))],
                dynamic_shapes=(tuple(dict(enumerate(axes)) for axes in graph.axes),),
                opset_version=_OPSET,
                verbose=False,
            )
    except torch.onnx.OnnxExporterError as error:
        cause = str(error.__cause__ or error).strip().splitlines()[0]
        raise ExportError(f"This model could not be exported to ONNX ({cause}).") from error
    assert program is not None
    proto = program.model_proto
    # The exporter notes stack traces, and with them this machine's paths.
    parts = proto.graph
    for part in (parts, *parts.node, *parts.value_info, *parts.input, *parts.output, *parts.initializer):
        part.ClearField("metadata_props")
    return proto


@contextmanager
def _quiet_exporter() -> Iterator[None]:
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)


def _point_at(weights: Path, graph: onnx.ModelProto) -> None:
    """Replace each of the graph's weights by its place in the safetensors file."""
    with weights.open("rb") as file:
        header_size = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(header_size))
    for tensor in graph.graph.initializer:
        # Shape inference reads scalars from the graph itself.
        if tensor.dims and (stored := header.get(tensor.name.removeprefix("model."))):
            begin, end = stored["data_offsets"]
            set_external_data(tensor, weights.name, offset=8 + header_size + begin, length=end - begin)
            tensor.ClearField("raw_data")
