"""The loss of a thought expansion that oracles guided."""

import numpy as np
import torch
from torch import Tensor, nn

from sumwise.expansion.expansion import Expansion
from sumwise.expansion.scorer import Flags, Integers
from sumwise.expansion.thoughts import ANSWER, WRONG
from sumwise.lab.nn.devices import send
from sumwise.lab.nn.pooling import batch_mean


def expansion_loss(expansion: Expansion[Tensor], guided: Flags, ranking_weight: float, *, spare_equals: bool) -> Tensor:
    """Cross-entropy of every reason and answer score, over their number. A problem that is not `guided` has no answer.

    With `spare_equals`, a thought that reaches the answer's value by another way counts as neither right nor wrong.
    """
    depths = expansion.depths
    owners = np.concatenate([depth.candidates.owners for depth in depths])
    worth = np.concatenate([depth.decision.worth for depth in depths])
    logits = torch.cat([depth.reason_logits for depth in depths])
    reasons, reason_labels = _counted(logits, worth != WRONG, guided[owners])

    owners = np.concatenate([depth.candidates.owners[depth.eligible] for depth in depths])
    is_answer = np.concatenate([depth.decision.worth[depth.eligible] for depth in depths]) == ANSWER
    counts = np.ones_like(is_answer)
    if spare_equals:
        values = np.concatenate([depth.candidates.estimates[depth.eligible] for depth in depths])
        wanted = np.full(len(guided), np.nan)
        wanted[owners[is_answer]] = values[is_answer]
        counts = is_answer | (values == 0) | ~np.isclose(values, wanted[owners], rtol=1e-9, atol=0)
    finals, final_labels = _counted(expansion.answer_logits(depths), is_answer, counts)

    logits, labels = torch.cat([reasons, finals]), torch.cat([reason_labels, final_labels])
    loss = nn.functional.binary_cross_entropy_with_logits(logits, labels, reduction="sum")
    if ranking_weight:
        loss = loss + ranking_weight * _ranking_loss(finals, final_labels, owners[counts])
    return batch_mean(loss, len(logits))


def _counted(logits: Tensor, labels: Flags, counts: Flags) -> tuple[Tensor, Tensor]:
    """[N] three times -> the logits and the labels of the rows that count."""
    rows = np.flatnonzero(counts)
    return logits.index_select(0, send(rows, logits.device)), send(labels[rows], logits.device).float()


def _ranking_loss(logits: Tensor, labels: Tensor, owners: Integers) -> Tensor:
    """[N] three times -> the sum of each problem's softmax loss, over its thoughts and a 0 for "none of these"."""
    is_own = send(np.unique(owners), logits.device)[:, None] == send(owners, logits.device)  # [problems, N]
    rivals = torch.where(is_own, logits, -torch.inf)
    return nn.functional.pad(rivals, (0, 1)).logsumexp(dim=1).sum() - (logits * labels).sum()
