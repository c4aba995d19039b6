"""ATHENA's scorer as one ONNX graph for each of its methods."""

import ctypes
import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Any, Self
from weakref import WeakSet

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnxruntime.capi.onnxruntime_pybind11_state import InvalidArgument

from sumwise.bundle import ModelFolder
from sumwise.errors import ModelError, SumwiseError
from sumwise.expansion.cores import usable_cores
from sumwise.expansion.hints import hint_classes
from sumwise.expansion.ranking import Prediction, Thinking, predict, think
from sumwise.expansion.scorer import Integers, MemoryMask
from sumwise.expansion.settings import ExpansionSettings
from sumwise.text.tokens import TokenizedProblem

Floats = NDArray[np.float32]

_GRAPHS = ("encode", "hint", "transform", "merge", "reason", "answer")

# For a program that imported ONNX Runtime before sumwise could turn its telemetry off.
onnxruntime.disable_telemetry_events()


class _Graph:
    """Inputs are named by position, since a variant's graph may drop one that it does not use."""

    def __init__(self, path: Path, threads: int = 1) -> None:
        self._path = path.absolute()
        self._session: onnxruntime.InferenceSession | None = self._open(threads)
        names = [node.name for node in self._session.get_inputs()]
        if not all(re.fullmatch(r"input\d+", name) for name in names):
            raise ModelError(f"{path} is not a graph that sumwise made.")
        self._inputs = {name: int(name.removeprefix("input")) for name in names}
        if threads > 1:
            _THREADED.add(self)

    def _open(self, threads: int) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        # Left to choose the number, ONNX Runtime would pin a thread to every core, allowed or not.
        options.log_severity_level, options.intra_op_num_threads = 4, threads
        # Its threads would otherwise spin while another graph or problem works.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        try:
            return onnxruntime.InferenceSession(self._path, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors have no narrower base
            raise ModelError(f"ONNX Runtime cannot open the model in {self._path.parent}: {error}") from error

    def __call__(self, *inputs: NDArray[Any]) -> list[Floats]:
        if self._session is None:
            self._session = self._open(threads=1)
        return self._session.run(None, {name: inputs[position] for name, position in self._inputs.items()})

    def abandon_session(self) -> None:
        """Never to be run or freed, even at exit."""
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._session))
        self._session = None


_THREADED = WeakSet[_Graph]()


def _abandon_threaded_sessions() -> None:
    """A forked child has none of its parent's threads, and a session would wait for them for ever."""
    while _THREADED:
        _THREADED.pop().abandon_session()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_abandon_threaded_sessions)


class OnnxAthena:
    """Runs each problem alone: padding would move a sum by a rounding error, which eight-bit inputs can magnify."""

    pads_batches = False

    def __init__(self, folder: ModelFolder) -> None:
        self.tokenizer, self._folder = folder.tokenizer(), folder
        try:
            self._settings = ExpansionSettings.parse(folder.manifest.settings.get("expansion"), "the manifest")
        except SumwiseError as error:
            raise folder.damaged(str(error)) from None
        folder.file("quantized")  # the graphs read their weights from it
        self._graphs = {name: _Graph(folder.file(name), usable_cores() if name == "encode" else 1) for name in _GRAPHS}
        if not self._fits_settings():
            raise folder.damaged("its graphs do not match its settings")

    def _fits_settings(self) -> bool:
        """No hash covers the manifest, whose thresholds may be edited but whose shapes may not."""
        settings, one_token = self._settings, np.ones((1, 1), np.int64)
        encoded = self.encode(one_token, one_token)
        shapes = (len(encoded) - 1, len(self.transform(encoded[:1])))
        hints = hint_classes(usage=settings.usage_hints)
        has_its_hints = self._has_hint(encoded[:1], hints - 1) and not self._has_hint(encoded[:1], hints)
        return has_its_hints and shapes == (len(settings.constant_values), len(settings.transforms))

    def _has_hint(self, thought: Floats, row: int) -> bool:
        try:
            self.hint(thought, np.array([row], np.int64))
        except InvalidArgument:
            return False
        return True

    def predict(self, batch: Sequence[TokenizedProblem]) -> list[list[Prediction]]:
        """A few problems take turns at all the cores. Many get a core each, which is faster."""
        cores = usable_cores()
        if cores == 1 or len(batch) < 2 * cores:
            return list(map(self._predict_one, batch))
        with ThreadPoolExecutor(cores) as threads:
            return list(threads.map(self._on_one_core._predict_one, batch))

    def _predict_one(self, tokens: TokenizedProblem) -> list[Prediction]:
        return predict(self, self.tokenizer, self._settings, [tokens])[0]

    @cached_property
    def _on_one_core(self) -> Self:
        twin = copy(self)
        with suppress(Exception):  # the folder may have changed since it was opened, and the open graph serves too
            twin._graphs = self._graphs | {"encode": _Graph(self._folder.file("encode"))}
        return twin

    def think(self, tokens: TokenizedProblem) -> Thinking:
        attend = self._attend if self._folder.has("attend") else None
        return think(self, self.tokenizer, self._settings, tokens, attend)

    def _attend(self, thoughts: Floats, tokens: Floats) -> Floats:
        if "attend" not in self._graphs:  # only a picture needs it
            self._graphs["attend"] = _Graph(self._folder.file("attend"))
        return self._graphs["attend"](thoughts, tokens)[0]

    def encode(self, ids: Integers, mask: Integers) -> Floats:
        return self._graphs["encode"](ids, mask)[0]

    def hint(self, thoughts: Floats, classes: Integers) -> Floats:
        return self._graphs["hint"](thoughts, classes)[0]

    def transform(self, thoughts: Floats) -> Floats:
        return self._graphs["transform"](thoughts)[0]

    def merge(self, left: Floats, right: Floats) -> Floats:
        return self._graphs["merge"](left, right)[0]

    def reason(self, thoughts: Floats, memory: Floats, memory_mask: MemoryMask) -> tuple[Floats, Floats]:
        logits, updates = self._graphs["reason"](thoughts, memory, memory_mask.dense())
        return logits, updates

    def answer(self, thoughts: Floats, memory: Floats, memory_mask: MemoryMask) -> Floats:
        return self._graphs["answer"](thoughts, memory, memory_mask.dense())[0]

    def take(self, array: Floats, rows: Sequence[int] | Integers) -> Floats:
        return array[np.array(rows, np.int64)]

    def join(self, arrays: Sequence[Floats]) -> Floats:
        return np.concatenate(arrays)

    def floats(self, logits: Floats) -> list[float]:
        return logits.tolist()
