"""Requests to sbatch: made at random, written out, and changed by a fix."""

import dataclasses
import random
import re
import shlex
from typing import Any

SCRIPT = "job.sh"

COUNTS = "1 1 2 2 3 4 4 5 7 8 12 16 17 24 32 48 65".split()
SMALL_COUNTS = "1 2 2 3 4 4 5 8 16 17".split()
NODES = "1 1 1 2 2 2 3 4 6 1-2 2-4 1-4".split()
TIMES = "10 30 45 2:00:00 12:00:00 1-0 36:00:00 3-0 10-0".split()
NODE_MEMORY = "500 4G 16G 32000M 60G 64G 100G 200G 1T".split()
CPU_MEMORY = "100 1G 2G 4000 4G 8G 16G".split()


@dataclasses.dataclass(frozen=True)
class Job:
    """The options on the command line, and the lines of a script if there is one."""

    options: tuple[str, ...]
    script: tuple[str, ...] = ()

    def command(self) -> list[str]:
        """The command line, which expects the script in the current folder."""
        return ["sbatch", *self.options, SCRIPT if self.script else "--wrap=true"]

    def __str__(self) -> str:
        return shlex.join(self.command()) + "".join(f" [{s}]" for s in self.script[1:-1])

    def fixed(self, suggestion: dict[str, Any]) -> "Job":
        """The job as a user would change it after reading one of slotcalc's suggestions."""
        use, remove = suggestion["command_line"]["use"], suggestion["command_line"]["remove"]
        names = {word.split("=")[0] for word in use + remove}
        kept = [option for option in self.options if option.split("=")[0] not in names]
        script = list(self.script)
        for edit in reversed(suggestion["lines"]):
            start = edit["line"] - 1
            end = start + (edit["old"] is not None)
            script[start:end] = [] if edit["new"] is None else [edit["new"]]
        return Job((*kept, *use), tuple(script))


def names_in(pattern: str, listing: str) -> list[str]:
    """The names that the pattern finds in Slurm's output. It may match a list with commas."""
    found = re.findall(pattern, listing, re.MULTILINE)
    return sorted({name for names in found for name in names.split(",")} - {"(null)"})


def choices_for(listing: str) -> list[tuple[float, list[str]]]:
    """Groups of options for this cluster, each with the chance that a job has one of them."""

    def each(option: str, values: list[str]) -> list[str]:
        return [f"--{option}={value}" for value in values]

    nodes = names_in(r"^NodeName=(\S+)", listing)
    gpus = each("gres", ["gpu:1", "gpu:2", "gpu:4", "gpu:5"]) + each("gpus", ["1", "3", "6", "9"])
    gpus += each("gpus-per-node", ["1", "4", "8"])
    groups = [
        (0.6, each("ntasks", COUNTS)),
        (0.4, each("nodes", NODES)),
        (0.4, each("cpus-per-task", SMALL_COUNTS)),
        (0.2, each("ntasks-per-node", SMALL_COUNTS)),
        (0.5, each("mem", NODE_MEMORY) + each("mem-per-cpu", CPU_MEMORY)),
        (0.4, each("time", TIMES)),
        (0.15, ["--exclusive"]),
        (0.1, each("hint", ["nomultithread", "multithread"]) + ["--threads-per-core=1"]),
        (0.1, each("nodelist", [*nodes, "n[1-2]"]) + each("exclude", [*nodes, "n[1-2]"])),
        (0.4, each("partition", names_in(r"^PartitionName=(\S+)", listing))),
        (0.15, each("constraint", names_in(r"AvailableFeatures=(\S+)", listing))),
        (0.5, each("qos", names_in(r"^(\w+)\|\d+\|\d\d:", listing))),
        (0.2, each("account", names_in(r"^lab\|(\w+)\|nobody\|", listing))),
        (0.6, gpus if "Gres=gpu" in listing else []),
    ]
    return [(chance, options) for chance, options in groups if options]


def random_job(seed: str, listing: str) -> Job:
    """The same seed and cluster always give the same job. One in four is a script."""
    dice = random.Random(seed)
    options = [dice.choice(o) for chance, o in choices_for(listing) if dice.random() < chance]
    if dice.random() < 0.25:
        return Job((), ("#!/bin/sh", *(f"#SBATCH {option}" for option in options), "true"))
    return Job(tuple(options))
