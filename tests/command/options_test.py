"""Every pair of command and flag: the flag is refused, or it changes what the command does."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CAMELOT = str(Path(sys.argv[1]).resolve() / "camelot")

GRAPH = "a,b,c,w\n" + "".join(
    f"{u},{v},{(u * v) % 9},{u + v}\n" for u in range(9) for v in range(u) if (u * u + v) % 3
)
COMMANDS = {
    "count": "count g.csv --pattern K3",
    "count --form": "count --form instance",
    "find": "find g.csv --pattern K3",
    "cliques": "cliques g.csv",
    "census": "census g.csv --size 3",
    "orbits": "orbits g.csv --size 3",
    "motifs": "motifs g.csv --size 3",
    "certify": "certify g.csv --pattern K3 -o new",
    "prove": "prove g.csv --pattern K3 -o new",
    "prove --form": "prove --form instance -o new",
    "verify": "verify g.csv k3.proof --pattern K3",
    "plan": "plan g.csv --pattern K3 --shards 3 -o new",
    "work": "work fresh",
    "assemble": "assemble done -o new",
    "convert": "convert g.csv --lossy -o new --to cgraph",
    "info": "info g.csv",
    "info CERT": "info k3.proof",
    "info JOB": "info fresh",
}
# A value that must show. A flag that is not listed takes none.
VALUES = {
    "--bits": "200",
    "--colours": "colours.csv",
    "--columns": "1,3",
    "--edge-colours": "c",
    "--limit": "1",
    "--through": "1",
    "--form": "other.instance",
    "--format": "adjlist",
    "--header": "no",
    "--index": "2",
    "--job": "progress",
    "--levels": "4",
    "--method": "pivot",
    "--weights": "w",
    "--memory": "1",
    "--output": "elsewhere",
    "--parts": "4",
    "--pattern": "P3",
    "--pattern-colours": "x,x,y",
    "--per": "edge",
    "--samples": "7",
    "--scheme": "sumcheck",
    "--seed": "5",
    "--separator": "tab",
    "--shard": "1",
    "--shards": "5",
    "--size": "4",
    "--svg": "new",
    "--switches": "30",
    "--sides": "keep",
    "--to": "graphml",
    "--tolerate": "1",
    "--gpu": "99",
    "--threads": "1",
    "--device": "cpu",
    "--save-every": "0",
    "--labels": "values",
    "--zeros": "drop",
    "--reading": "1",
}
# These show only on a file that needs them. Without them, it is refused or gives another graph.
SPECIAL_GRAPHS = {
    "--labels": GRAPH + "1,NA,1,1\n",
    "--zeros": GRAPH + "0,3,1,0\n",
    "--reading": "# Nodes: 9 Edges: 99\n" + GRAPH,
    "--ignore-sizes": "# Nodes: 9 Edges: 99\n" + GRAPH,
}
# Bounds that hold whether or not they change anything, and flags with the same result by nature.
BOUNDS = {"--max-seconds", "--threads", "--device", "--save-every", "--help", "--version"}
ADDS = {("count", "--pattern"), ("find", "--pattern")}
HARMLESS = {("count", "--each")}  # The file holds one graph.
HARMLESS |= {("info CERT", "--memory"), ("info JOB", "--memory"), ("count --form", "--memory")}


def run(words, folder):
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)
    return done.returncode, done.stdout, done.stderr


def outcome(template, words, graph, occupied):
    """The status, the output and the files that a command leaves, in a copy of the folder."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(template, Path(scratch) / "run"))
        (folder / "g.csv").write_text(graph)
        if occupied:
            (folder / "new").write_text("notes")
        status, out, err = run([CAMELOT, *words], folder)
        files = {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
        return status, out, files, re.findall(r"accepted at.*", err), err


def main():
    template = Path(tempfile.mkdtemp())
    (template / "g.csv").write_text(GRAPH)
    (template / "colours.csv").write_text("".join(f"{v},{'xy'[v % 2]}\n" for v in range(9)))
    for setup in (
        "-classic create 1009 1 7 instance",
        "-classic create 1009 1 8 other.instance",
        " prove g.csv --pattern K3 -o k3.proof",
        " plan g.csv --pattern K3 --shards 3 -o fresh",
        " plan g.csv --pattern K3 --shards 3 -o done",
        " work done",
    ):
        suffix, *words = setup.split(" ")
        assert run([CAMELOT + suffix, *words], template)[0] == 0, setup

    flags = set()
    for line in COMMANDS.values():
        page = run([CAMELOT, line.split()[0], "--help"], template)[1]
        flags |= set(re.findall(r"^  (?:-\w,)?(--[a-z-]+)", page, re.MULTILINE))
    assert VALUES.keys() <= flags, VALUES.keys() - flags

    ignored = []
    for name, line in COMMANDS.items():
        assert outcome(template, line.split(), GRAPH, False)[0] == 0, line
        for flag in sorted(flags - BOUNDS):
            words = line.split()
            if flag in ("--induced", "--method"):
                words = [word.replace("K3", "P3") for word in words]
            if flag == "--colours" and name in ("count", "find"):
                words += ["--pattern-colours", "x,x,y"]
            if flag == "--edge-colours" and name in ("count", "find"):
                words = [word.replace("K3", "0-1:0") for word in words]
            setting = SPECIAL_GRAPHS.get(flag, GRAPH), flag == "--force"
            if flag == "--induced" and name == "verify":
                words = line.split()
            before = outcome(template, words, *setting)
            if (place := "-o" if flag == "--output" else flag) in words and (name, flag) not in ADDS:
                del words[words.index(place) : words.index(place) + 2]
            after = outcome(template, [*words, flag, *VALUES.get(flag, "").split()], *setting)
            refused = after[0] == 2 and flag in after[4]
            if not refused and before[:4] == after[:4] and (name, flag) not in HARMLESS:
                ignored.append(f"{name} {flag}")
    shutil.rmtree(template)
    assert not ignored, f"taken and ignored: {ignored}"


main()
