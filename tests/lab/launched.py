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
    shards, shard = [], Processes.shard

    def noted_shard(self, batch):
        shards.append([list(batch), list(shard(self, batch))])
        return shards[-1][1]

    Processes.shard = noted_shard
    for job in json.loads((folder / "jobs.json").read_text()):
        run.train(run.RunOptions(folder / job.pop("out"), **job, export=False), lambda line: print(line, flush=True))
        Processes().accelerator.wait_for_everyone()  # the next run may read what the first process is still writing
    (folder / f"shards-{os.environ['RANK']}.json").write_text(json.dumps(shards))


loopback = {"rdzv_backend": "c10d", "rdzv_endpoint": "127.0.0.1:0", "local_addr": "127.0.0.1"}
config = LaunchConfig(1, 1, nproc_per_node=2, run_id="test", max_restarts=0, start_method="fork", **loopback)
elastic_launch(config, train_all)(Path(sys.argv[1]))
