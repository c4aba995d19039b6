"""The runs of test_processes.py, in two processes. This is torchrun's own launcher, forking to import torch once."""

import json
import os
import sys
from pathlib import Path

from torch.distributed.launcher import LaunchConfig, elastic_launch
from transformers import RobertaModel  # noqa: F401

from sumwise.lab.training import run
from sumwise.lab.training.processes import Processes


def train_all(folder):
    shares, share = [], Processes.share

    def noted_share(self, batch):
        shares.append([list(batch), list(share(self, batch))])
        return shares[-1][1]

    Processes.share = noted_share
    for order in json.loads((folder / "orders.json").read_text()):
        run.train(run.Order(folder / order.pop("out"), **order, export=False), lambda line: print(line, flush=True))
        Processes().accelerator.wait_for_everyone()  # the next run may read what the first process is still writing
    (folder / f"shares-{os.environ['RANK']}.json").write_text(json.dumps(shares))


loopback = {"rdzv_backend": "c10d", "rdzv_endpoint": "127.0.0.1:0", "local_addr": "127.0.0.1"}
config = LaunchConfig(1, 1, nproc_per_node=2, run_id="test", max_restarts=0, start_method="fork", **loopback)
elastic_launch(config, train_all)(Path(sys.argv[1]))
