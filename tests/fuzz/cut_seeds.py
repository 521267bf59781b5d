"""cut_seeds.py DIRECTORY: turns the inputs that make-seeds has recorded into seeds.

Each input goes to the target that reads its kind of text. libFuzzer would drop the end of an input
that is longer than the target allows, so such an input is cut into several seeds.
"""

import hashlib
import re
import sys
from pathlib import Path
from typing import Iterator, List, Tuple

# The kind that make-seeds recorded, a pattern that the input must contain, the target, and what to
# put before the input. The first row that fits is used.
ROUTES = [
    ("request", rb"\A(\S*/)?(sbatch|qsub|job)\b|^#(SBATCH|\$)|<Job", "foreign", b""),
    ("request", rb"", "bsub", b""),
    ("jobs", rb'\A\s*(Job ?<|JOBID|JobId=|job-ID|job_number|queuename|====|\{|")', "listings", b""),
    ("jobs", rb"\A(\$ )?(squeue|scontrol|qstat|qacct|bacct|bhist) ", "listings", b""),
    ("jobs", rb"", "tickets", b""),
    ("cluster", rb"^\[(rule|esub)", "hook", b"==> slotcalc.conf <==\n"),
    ("cluster", rb"(?i)\A(#.*\n|\s)*Begin ", "config", b"==> fragment <==\n"),
    ("cluster", rb"CPUTot=|AllowGroups=ALL|^\$ s[aci]", "foreign-cluster", b""),
    ("cluster", rb"^(Node|Partition|Cluster)Name=", "foreign-cluster", b"==> slurm.conf <==\n"),
    ("cluster", rb"qconf|NCPU|PARTITION|\w\|\w|^(pe_name|qname) |Grp[JT]", "foreign-cluster", b""),
    ("cluster", rb"", "output", b""),
]
FILE = re.compile(rb"^(?===> .* <==$)", re.MULTILINE)
# A line at which a reader can start without the lines before it.
START = re.compile(
    rb"^(?=\$ |Begin |\[rule |Job <|QUEUE: |HOST  |JobId=|NodeName=|====|\"JOB_)", re.MULTILINE
)
HEADING_LINES = 3


def route(kind: str, text: bytes) -> Tuple[str, bytes]:
    for its_kind, pattern, target, prefix in ROUTES:
        if kind == its_kind and re.search(pattern, text, re.MULTILINE):
            return target, prefix + text
    return kind, text


def pack(heading: bytes, parts: List[bytes], longest: int) -> Iterator[bytes]:
    """Joins as many parts as fit, and puts the heading before each such group."""
    group = b""
    for part in parts:
        if group and len(heading + group + part) > longest:
            yield heading + group
            group = b""
        group += part
    yield heading + group


def cut_section(section: bytes, longest: int) -> Iterator[bytes]:
    """Each piece repeats the first lines, which are the header of a table or the name of a job."""
    lines = section.splitlines(keepends=True)
    count = HEADING_LINES
    while len(b"".join(lines[:count])) > longest * 2 // 3:
        count -= 1
    return pack(b"".join(lines[:count]), lines[count:], longest)


def cut(text: bytes, longest: int) -> Iterator[bytes]:
    if len(text) <= longest:
        yield text
        return
    for file in FILE.split(text):
        name = file[: file.find(b"\n") + 1] if file.startswith(b"==> ") else b""
        room = longest - len(name)
        sections = START.split(file.replace(name, b"", 1))
        yield from pack(name, [p for s in sections for p in cut_section(s, room)], longest)


def save(directory: Path, text: bytes) -> None:
    if text:
        (directory / hashlib.sha256(text).hexdigest()[:16]).write_bytes(text)


def main(seeds: Path) -> None:
    table = Path(__file__).with_name("targets.def").read_text()
    longest = {name: int(n) for name, n in re.findall(r'^TARGET\("(.*)", *(\d+)', table, re.M)}
    for target in longest:
        (seeds / target).mkdir()
    for path in (seeds / "recorded").iterdir():
        target, text = route(path.stem, path.read_bytes())
        for piece in cut(text, longest[target]):
            has_rules = piece.startswith(b"==> slotcalc.conf <==")
            save(seeds / ("hook" if has_rules else target), piece)
        # An input that does not end in a newline gets one, which none of the readers minds.
        named = re.sub(rb"\n\Z", b"", text) + f"\n==> target <==\n{target}\n".encode()
        if len(named) <= longest["whole"]:
            save(seeds / "whole", named)


main(Path(sys.argv[1]))
