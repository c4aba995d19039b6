"""A training batch's search, shared between processes. On a GPU the search, not the network, takes most of a step."""

import gc
import multiprocessing
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from itertools import pairwise
from multiprocessing.connection import Connection

import numpy as np

from sumwise.errors import SumwiseError
from sumwise.expansion.frontier import Candidates, Decision, Policy, Search
from sumwise.expansion.settings import ExpansionSettings


@contextmanager
def search_workers(count: int) -> Iterator[list[Connection]]:
    """A pipe to each of `count` new processes, which end when their pipe is closed."""
    context = multiprocessing.get_context("spawn")  # a fork would inherit CUDA and torch's threads
    pipes = []
    try:
        for _ in range(count):
            ours, theirs = context.Pipe()
            context.Process(target=_work, args=(theirs,), daemon=True).start()
            theirs.close()
            pipes.append(ours)
        yield pipes
    except (EOFError, ConnectionError):
        raise SumwiseError("A worker process has died, perhaps for lack of memory. Add --resume to go on.") from None
    finally:
        for pipe in pipes:
            pipe.close()


def _work(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the training process
    gc.disable()  # a search makes no cycles
    with suppress(EOFError, ConnectionError):
        while True:
            search = Search(*pipe.recv())
            while (candidates := search.propose()) is not None:
                pipe.send(candidates)
                pipe.send(search.decide(pipe.recv()))
            pipe.send(None)


class _Shard:
    """One worker's stretch of the batch."""

    def __init__(self, pipe: Connection, first_owner: int) -> None:
        self.pipe, self.first_owner = pipe, first_owner
        self.candidates = 0
        # For each thought that the worker has accepted, its number in the whole batch.
        self.numbers = np.zeros(0, np.int64)


class SharedSearch:
    """A `Frontier` that gives just what one `Search` of the whole batch would."""

    def __init__(
        self,
        pipes: Sequence[Connection],
        quantities: Sequence[Sequence[Fraction]],
        policies: Sequence[Policy],
        settings: ExpansionSettings,
    ) -> None:
        self._shards = []
        self._accepted = 0
        cuts = [len(policies) * part // len(pipes) for part in range(len(pipes) + 1)]
        for pipe, (begin, end) in zip(pipes, pairwise(cuts), strict=True):
            pipe.send((quantities[begin:end], policies[begin:end], settings))
            self._shards.append(_Shard(pipe, begin))

    def propose(self) -> Candidates | None:
        replies = [(shard, shard.pipe.recv()) for shard in self._shards]
        self._shards, parts, parents = [], [], 0
        for shard, own in replies:
            if own is not None:
                renumbered = {"parents": shard.numbers[own.parents], "sources": own.sources + parents}
                parts.append(own._replace(owners=own.owners + shard.first_owner, **renumbered))
                shard.candidates, parents = len(own.owners), parents + len(own.parents)
                self._shards.append(shard)
        return Candidates(*map(np.concatenate, zip(*parts, strict=True))) if parts else None

    def decide(self, reason_logits: Sequence[float]) -> Decision:
        begin = 0
        for shard in self._shards:
            shard.pipe.send(reason_logits[begin : begin + shard.candidates])
            begin += shard.candidates
        parts = [shard.pipe.recv() for shard in self._shards]
        for shard, part in zip(self._shards, parts, strict=True):
            before, self._accepted = self._accepted, self._accepted + part.accepted.sum()
            shard.numbers = np.concatenate([shard.numbers, np.arange(before, self._accepted)])
        return Decision(*map(np.concatenate, zip(*parts, strict=True)))
