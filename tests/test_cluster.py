"""A run on a real Slurm, which this starts with a key and ports of its own."""

import getpass
import json
import os
import re
import shutil
import socket
import subprocess
import unittest

from harness import AGOGE, is_installed, output_of, temporary_folder, wait_for

RUN = "a run's %j é"
CONFIG = """ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket,cred_expire=5
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ReturnToService=2
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=8
PartitionName=all Nodes=node Default=YES State=UP Hidden=YES
"""
FLAKY_SQUEUE = """#!/bin/sh
echo "$@" >> "$0.calls"
[ $(($(wc -l < "$0.calls") % 2)) = 0 ] || {{ echo "Socket timed out" >&2; exit 1; }}
exec {real} "$@"
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@unittest.skipUnless(is_installed("slurmctld", "slurmd", "sbatch", "munged"), "no Slurm")
class Cluster(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = cls.folder = temporary_folder(cls)
        host, ports = socket.gethostname().split(".")[0], [free_port(), free_port()]
        config = CONFIG.format(host=host, ports=ports, user=getpass.getuser(), folder=folder)
        (folder / "slurm.conf").write_text(config)
        (folder / "munge.key").write_bytes(os.urandom(128))
        (folder / "munge.key").chmod(0o600)
        cls.environment = {**os.environ, "SLURM_CONF": str(folder / "slurm.conf")}
        files = [f"--{name}-file={folder}/munge.{name}" for name in ["key", "pid", "seed", "log"]]
        cls.start(["munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files])
        wait_for((folder / "munge.socket").exists)
        cls.start(["slurmctld", "-D"])
        cls.start(["slurmd", "-D", "-N", "node"])
        wait_for(lambda: "idle" in cls.call("sinfo"))
        cls.addClassCleanup(cls.call, "scancel", "--user", getpass.getuser())

    @classmethod
    def start(cls, command):
        with (cls.folder / f"{command[0]}.out").open("w") as log:
            daemon = subprocess.Popen(command, env=cls.environment, stdout=log, stderr=log)
        cls.addClassCleanup(lambda: (daemon.terminate(), daemon.wait()))

    @classmethod
    def call(cls, *command):
        return output_of(command, cwd=cls.folder, env=cls.environment)

    def status(self, run):
        return json.loads(self.call(AGOGE, "cluster", "status", run, "--json"))

    def log(self, name):
        path = self.folder / RUN / "cluster" / f"{name}.log"
        return path.read_text() if path.exists() else ""

    def test_a_run_ends_with_a_verdict_though_a_worker_dies_and_the_trainer_is_requeued(self):
        submit = ["cluster", "submit", "gardner", "--workers", "3", "--threads", "1"]
        self.call(AGOGE, *submit, "--time", "30s", "--out", RUN)
        wait_for(lambda: all("has added" in self.log(f"worker-{n}") for n in (1, 2, 3)))
        jobs = self.status(RUN)["jobs"]
        trainer, worker = (
            next(job["id"] for job in jobs if role in job["name"]) for role in ["trainer", "worker"]
        )
        self.call("scancel", "--full", "--signal=KILL", worker)
        # As pre-emption's warning does. The trainer saves, and requeues itself.
        self.call("scancel", "--full", "--signal=TERM", trainer)
        wait_for(lambda: self.status(RUN)["stage"] == "done" and not self.status(RUN)["jobs"], 400)

        self.assertRegex(self.log("trainer"), "(?s)Learning.*Resuming.*The verdict on")
        verdict = json.loads((self.folder / RUN / "verdict.json").read_text())
        export = ["export", RUN, "--training", "--no-evals", "--format", "jsonl", "--out", "-"]
        self.assertEqual(len(self.call(AGOGE, *export).splitlines()), verdict["games"]["training"])
        shards = [path.read_bytes() for path in (self.folder / RUN).glob("games/*.shard")]
        self.assertEqual(len(set(shards)), len(shards))
        self.assertEqual(list((self.folder / RUN).glob("inbox/*.shard")), [])
        added = [re.findall(r"has added ([\d,]+)", self.log(f"worker-{n}"))[-1] for n in (1, 2, 3)]
        self.assertLess(
            sum(int(count.replace(",", "")) for count in added), verdict["games"]["training"]
        )

    def test_cancelled_jobs_save_and_stay_cancelled(self):
        submit = [AGOGE, "cluster", "submit", "gardner", "--workers", "1", "--out", "cancelled"]
        self.call(*submit)
        wait_for(lambda: self.status("cancelled")["games"] > 0)
        self.assertEqual(self.call(AGOGE, "cluster", "cancel", "cancelled"), "Cancelled 2 jobs.\n")
        wait_for(lambda: not self.status("cancelled")["jobs"])
        log = (self.folder / "cancelled/cluster/trainer.log").read_text()
        self.assertIn(f"now has {self.status('cancelled')['games']:,}.", log)

    def test_a_verdict_outlives_a_squeue_that_fails_every_other_call(self):
        flaky = self.folder / "flaky/squeue"
        flaky.parent.mkdir()
        flaky.write_text(FLAKY_SQUEUE.format(real=shutil.which("squeue")))
        flaky.chmod(0o755)
        path = f"{flaky.parent}:{os.environ['PATH']}"
        environment = {**self.environment, "PATH": path, "SQUEUE_PARTITION": "another"}
        submit = "cluster submit gardner --workers 1 --threads 1 --time 5s --out flaky-run"
        output_of([AGOGE, *submit.split()], cwd=self.folder, env=environment)
        wait_for(lambda: self.status("flaky-run")["stage"] == "done", 400)
        calls = (flaky.parent / "squeue.calls").read_text().splitlines()
        self.assertTrue(2 <= len(calls) <= 16 and all("--all" in call for call in calls), calls)
