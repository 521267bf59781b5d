"""Uses the Slurm cluster that the script `lab` has started."""

import dataclasses
import os
import pathlib
import re
import subprocess
import time
from typing import Callable

from jobs import Job

# Slurm lets root pass some limits, so the jobs belong to a user that every system has.
USER = "nobody"
PATIENCE_SECONDS = 300


class LabError(Exception):
    """The comparison could not be made."""


@dataclasses.dataclass(frozen=True)
class Outcome:
    """What Slurm did with a job: "ran", "refused" or "pending"."""

    kind: str
    detail: str
    cpus: int = 0
    nodes: int = 0

    def __str__(self) -> str:
        return f"{self.kind} ({self.detail})"


def output_of(*command: str) -> str:
    """Runs a command that must succeed."""
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise LabError(f"{' '.join(command)} failed: {done.stderr.strip()}")
    return done.stdout


def wait_until(what: str, is_done: Callable[[], bool]) -> None:
    """The limit only keeps a broken cluster from blocking the check for ever."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_done():
        if time.monotonic() > deadline:
            raise LabError(f"gave up waiting until {what}")
        time.sleep(0.1)


def listing() -> str:
    """Slurm's own description of the cluster, as a user would save it for --cluster."""
    commands = [f"scontrol show {what}" for what in ("config", "node", "partition")]
    if "accounting_storage/slurmdbd" in pathlib.Path(os.environ["SLURM_CONF"]).read_text("utf-8"):
        commands += [f"sacctmgr show {what} -P" for what in ("qos", "assoc", "user")]
    return "".join(f"$ {command}\n{output_of(*command.split())}" for command in commands)


def scheduling_cycles() -> int:
    """How often the main scheduler has looked at the pending jobs."""
    return int(re.findall(r"Total cycles:\s*(\d+)", output_of("sdiag"))[0])


def job_fields(job_id: str) -> dict[str, str]:
    """The fields of scontrol show job, each up to its first blank."""
    return dict(re.findall(r"(\w+)=(\S*)", output_of("scontrol", "show", "job", job_id)))


def is_idle() -> bool:
    """Whether the last job has given everything back."""
    return not output_of("squeue", "-h") and output_of("sinfo", "-h", "-o", "%t") == "idle\n"


def submit(job: Job) -> Outcome:
    """Gives the job to the idle cluster, and leaves the cluster idle again."""
    done = subprocess.run(job.command(), user=USER, capture_output=True, text=True, check=False)
    if done.returncode:
        if re.search("Unable to contact|timed out|[Aa]uthenticat", done.stderr):
            raise LabError(f"sbatch did not reach the cluster: {done.stderr.strip()}")
        return Outcome("refused", "; ".join(re.findall(r"error: (.*)", done.stderr)))
    job_id = done.stdout.split()[-1]
    # The first cycle may have been under way already.
    examined = scheduling_cycles() + 2
    wait_until(
        "the scheduler has looked at the job",
        lambda: job_fields(job_id)["JobState"] != "PENDING" or scheduling_cycles() >= examined,
    )
    fields = job_fields(job_id)
    if fields["JobState"] == "PENDING":
        output_of("scancel", job_id)
    wait_until("the cluster is idle", is_idle)
    if fields["JobState"] == "PENDING":
        return Outcome("pending", fields["Reason"])
    fields = job_fields(job_id)
    if fields["JobState"] != "COMPLETED":
        raise LabError(f"{job} ended as {fields['JobState']} ({fields['Reason']})")
    cpus, nodes = int(fields["NumCPUs"]), int(fields["NumNodes"])
    return Outcome("ran", f"NumCPUs={cpus} NumNodes={nodes}", cpus, nodes)
