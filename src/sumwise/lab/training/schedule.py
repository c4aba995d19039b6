"""Which instances each step sees, and at what learning rate. Neither depends on chance, so resuming is exact."""

import math
import random
from collections.abc import Mapping, Sequence

from sumwise.lab.training.config import TrainingSettings

# Instances are sorted by length within pools of this many batches.
_POOL_BATCHES = 40


class Schedule:
    """Instances are known here by their position in `lengths`; `sources` lists the positions from each source."""

    def __init__(
        self, settings: TrainingSettings, sources: Mapping[str, Sequence[int]], lengths: Sequence[int]
    ) -> None:
        self._settings, self._sources, self._lengths = settings, sources, lengths
        self._draws = {name: math.ceil(len(members) * settings.mix.get(name, 1)) for name, members in sources.items()}
        self.epoch_steps = math.ceil(sum(self._draws.values()) / settings.batch_size)
        self.total_steps = self.epoch_steps * settings.epochs

    def batches(self, epoch: int) -> list[list[int]]:
        size = self._settings.batch_size
        order = [instance for source in self._sources for instance in self._draw(source, epoch)]
        shuffler = random.Random(f"{self._settings.seed} {epoch}")
        shuffler.shuffle(order)
        if self._settings.group_by_length:
            pools = _pieces(order, size * _POOL_BATCHES)
            order = [instance for pool in pools for instance in sorted(pool, key=self._lengths.__getitem__)]
        batches = _pieces(order, size)
        shuffler.shuffle(batches)
        return batches

    def _draw(self, source: str, epoch: int) -> list[int]:
        """This epoch's stretch of an endless run of shuffled passes over the source."""
        members, draws = self._sources[source], self._draws[source]
        lap, offset = divmod(epoch * draws, len(members))
        run: list[int] = []
        # Seeded by the source's first instance, since a file's name may change between sittings.
        while len(run) < offset + draws:
            run += random.Random(f"{self._settings.seed} {members[0]} {lap}").sample(members, len(members))
            lap += 1
        return run[offset : offset + draws]

    @property
    def first_averaged_epoch(self) -> int:
        return max(0, self._settings.epochs - self._settings.average_epochs)

    def fraction_done(self, step: int, seconds: float) -> float:
        minutes = self._settings.minutes
        return max(step / self.total_steps, seconds / 60 / minutes if minutes else 0)

    def rate_factor(self, step: int, seconds: float = 0) -> float:
        settings = self._settings
        # A short run must not spend itself on warming up.
        warmth = min(1, (step + 1) / (min(settings.warmup_steps, self.total_steps // 10) + 1))
        if settings.schedule == "linear":
            return warmth * (1 - self.fraction_done(step, seconds))
        epoch = min(step // self.epoch_steps, self.first_averaged_epoch)  # decay stops when averaging starts
        return warmth * settings.decay_factor ** (epoch // settings.decay_epochs)


def _pieces(items: list[int], size: int) -> list[list[int]]:
    return [items[first : first + size] for first in range(0, len(items), size)]
