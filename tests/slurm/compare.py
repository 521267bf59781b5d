#!/usr/bin/env python3
"""Gives the same random jobs to slotcalc and to a real Slurm, and compares the answers.

The exit status is 1 if slotcalc stops a job that runs, if one of its fixes does not run, or if too
few answers agree. It is 3 if the comparison could not be made. See docs/testing.md.
"""

import argparse
import collections
import concurrent.futures
import json
import os
import pathlib
import shutil
import subprocess
import sys
from typing import Any

import cluster
from jobs import SCRIPT, Job, random_job

HERE = pathlib.Path(__file__).resolve().parent
LISTING = "cluster.txt"
STOPS = ("never", "rejected")

# The rows of the summary: the name of a count, and of the count that it is a part of.
SUMMARY = [
    ("jobs that agree in verdict, CPUs and nodes", "jobs"),
    ("jobs that ran and were stopped by slotcalc", "ran"),
    ("jobs that ran with CPUs and nodes in slotcalc's range", "ran"),
    ("jobs that ran where slotcalc gave the exact CPUs", "ran"),
    ("refused or pending jobs that slotcalc stopped", "did not run"),
    ("stopped jobs with the right one of never and rejected", "stopped"),
    ("stopped jobs that were offered a fix", "stopped"),
    ("fixes that ran", "fixes"),
]
AGREE, FALSE_STOPS, IN_RANGE, EXACT, STOPPED, RIGHT_STOP, WITH_FIX, GOOD_FIXES = (
    name for name, _ in SUMMARY
)
Counts = collections.Counter[str]


def write_script(job: Job) -> None:
    """Puts the job's script where its command expects it."""
    pathlib.Path(SCRIPT).write_text("".join(f"{line}\n" for line in job.script), "utf-8")


def ask_slotcalc(program: str, job: Job) -> dict[str, Any]:
    """Returns slotcalc's JSON."""
    command = [program, "--json", "--cluster", LISTING, "--user", cluster.USER, *job.command()]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    answer: dict[str, Any] = json.loads(done.stdout or "{}")
    if "verdict" not in answer:
        raise cluster.LabError(f"slotcalc gave no verdict on {job}: {done.stdout}{done.stderr}")
    return answer


def is_within(count: int, bounds: Any) -> bool:
    """Whether one of slotcalc's ranges holds the count."""
    return bool(bounds) and bool(bounds["min"] <= count <= (bounds["max"] or count))


def describe(answer: dict[str, Any]) -> str:
    """The verdict, with its reason or its figures."""
    if answer["reasons"]:
        return f"{answer['verdict']}: {answer['reasons'][0]['message']}"
    slots, hosts = (f"{r['min']}..{r['max'] or ''}" for r in (answer["slots"], answer["hosts"]))
    return f"{answer['verdict']}, {slots} CPUs on {hosts} nodes"


def judge(answer: dict[str, Any], outcome: cluster.Outcome) -> dict[str, bool]:
    """Which counts of the summary this job belongs to."""
    stops = answer["verdict"] in STOPS
    if outcome.kind != "ran":
        right = answer["verdict"] == ("rejected" if outcome.kind == "refused" else "never")
        return {"did not run": True, "stopped": stops, STOPPED: stops, AGREE: stops} | {
            RIGHT_STOP: right,
            WITH_FIX: stops and bool(answer["suggestions"]),
        }
    inside = is_within(outcome.cpus, answer["slots"]) and is_within(outcome.nodes, answer["hosts"])
    return {
        "ran": True,
        FALSE_STOPS: stops,
        IN_RANGE: inside,
        EXACT: answer["slots"] == {"min": outcome.cpus, "max": outcome.cpus},
        AGREE: inside and answer["verdict"] == "fits",
    }


def compare_job(options: argparse.Namespace, number: int, listing: str) -> Counts:
    """Tries one job and each of its fixes, and prints what disagrees."""
    name = options.inside_lab
    job = random_job(f"{name} {options.seed} {number}", listing)
    write_script(job)
    answer = ask_slotcalc(options.slotcalc, job)
    outcome = cluster.submit(job)
    counts: Counts = collections.Counter(key for key, has in judge(answer, outcome).items() if has)
    counts["jobs"] = 1
    failed_fixes = []
    for suggestion in answer["suggestions"]:
        fixed = job.fixed(suggestion)
        write_script(fixed)
        result = cluster.submit(fixed)
        counts.update({"fixes": 1, GOOD_FIXES: int(result.kind == "ran")})
        if result.kind != "ran":
            failed_fixes.append(f"  FIX DID NOT RUN: {fixed}: {result}")
    if failed_fixes or not counts[AGREE] or options.verbose:
        lines = [
            f"{name}: {job}",
            f"  Slurm:    {outcome}",
            f"  slotcalc: {describe(answer)}{' (FALSE)' if counts[FALSE_STOPS] else ''}",
            *(f"  fix:      {fix['message']}" for fix in answer["suggestions"] if options.verbose),
            *failed_fixes,
            f"  repeat:   make check-slurm SLURM_FLAGS='--cluster {name} --seed {options.seed}"
            f" --first {number} --count 1'",
        ]
        sys.stderr.write("\n".join(lines) + "\n")
    return counts


def compare_in_lab(options: argparse.Namespace) -> None:
    """Prints the counts of one cluster as JSON."""
    folder = pathlib.Path(os.environ["LAB"], "work")
    folder.mkdir()
    shutil.chown(folder, cluster.USER)
    # A copy, so that the program may be built again while this runs.
    options.slotcalc = shutil.copy(options.slotcalc, folder)
    os.chdir(folder)
    listing = cluster.listing()
    pathlib.Path(LISTING).write_text(listing, "utf-8")
    counts: Counts = collections.Counter()
    for number in range(options.first, options.first + options.count):
        counts += compare_job(options, number, listing)
    print(json.dumps(counts))


def run_lab(name: str) -> Counts:
    """Starts a cluster, and runs this program again inside it."""
    conf = HERE / "clusters" / f"{name}.conf"
    again = [sys.executable, "-B", __file__, *sys.argv[1:], "--inside-lab", name]
    # Variables such as SBATCH_PARTITION would change the jobs.
    environment = {"PATH": os.environ["PATH"], "LC_ALL": "C"}
    command = [str(HERE / "lab"), str(conf), *again]
    done = subprocess.run(command, stdout=subprocess.PIPE, env=environment, check=False)
    if done.returncode:
        raise cluster.LabError(f"the cluster {name} could not be compared")
    return collections.Counter(json.loads(done.stdout))


def summarize(options: argparse.Namespace, by_cluster: dict[str, Counts]) -> bool:
    """Prints the counts, and returns whether they are good enough."""
    total: Counts = sum(by_cluster.values(), collections.Counter())
    print(f"\n{cluster.output_of('slurmctld', '-V').strip()}, seed {options.seed}")
    for name, counts in by_cluster.items():
        print(f"{counts[AGREE]:5} of {counts['jobs']:<5} jobs agree on the cluster {name}")
    for part, whole in SUMMARY:
        print(f"{total[part]:5} of {total[whole]:<5} {part}")
    too_few = 100 * total[AGREE] < options.agree * total["jobs"]
    faults = {
        "slotcalc stopped a job that ran": total[FALSE_STOPS] > 0,
        "a fix did not run": total[GOOD_FIXES] < total["fixes"],
        f"fewer than {options.agree}% of the jobs agree": too_few,
    }
    for fault in filter(faults.get, faults):
        print(f"FAILED: {fault}")
    return not any(faults.values())


def read_options() -> argparse.Namespace:
    """Reads the command line."""
    names = sorted(path.stem for path in (HERE / "clusters").glob("*.conf"))
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("slotcalc", help="the program to check")
    add("--cluster", action="append", choices=names, help="may be repeated (default: all)")
    add("--seed", type=int, default=1, help="chooses the jobs (default: 1)")
    add("--count", type=int, default=30, help="jobs for each cluster (default: 30)")
    add("--first", type=int, default=1, help="the number of the first job (default: 1)")
    add("--agree", type=int, default=95, help="percent of jobs that must agree (default: 95)")
    add("--verbose", action="store_true", help="also print the jobs that agree")
    add("--inside-lab", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.count < 1:
        parser.error("--count must be at least 1")
    if not os.access(options.slotcalc, os.X_OK):
        parser.error(f"cannot run {options.slotcalc}")
    options.cluster = options.cluster or names
    return options


def main() -> int:
    """Returns the exit status."""
    options = read_options()
    try:
        if options.inside_lab:
            compare_in_lab(options)
            return 0
        # A cluster spends most of its time waiting for its scheduler, so all of them run at once.
        with concurrent.futures.ThreadPoolExecutor(len(options.cluster)) as pool:
            by_cluster = dict(zip(options.cluster, pool.map(run_lab, options.cluster)))
        return 0 if summarize(options, by_cluster) else 1
    except cluster.LabError as error:
        print(f"compare.py: {error}", file=sys.stderr)
        return 3


if __name__ == "__main__":
    sys.exit(main())
