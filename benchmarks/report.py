"""Puts benchmark results into the manual.

Usage: report.py [RESULTS...]

Rows of the RESULTS files replace those of the same name in docs/results.jsonl. The manual's tables,
each between a `figures:` comment with a regular expression and an `end` comment, are then drawn
from that file and from benchmarks/references.tsv. No row may be in two tables. The plot has the
rows that the tables show.
"""

import csv
import json
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

import matplotlib

ROOT = Path(__file__).resolve().parent.parent
DOCS = ROOT / "docs"
BLOCK = re.compile(r"(<!-- figures: (.*?) -->\n).*?(<!-- end -->)", re.DOTALL)
# A heading says these.
AREA = re.compile(
    "^..u/((count|terms|find|automatic|forecast|certified|check|matrix|poly|code|field|large)/)?"
)
WORDS = {
    "census/": "census of ",
    "motifs/": "motifs of ",
    "_bits": " bits",
    "poly_multiply_": "polynomial product of length ",
    "matrix_multiply_": "matrix product of side ",
    "rs_decode_": "decoding of length ",
    "batch_inv": "batch of inverses",
    "batch_mul": "batch of products",
}
OUTSIDE_PEERS = {"NTL", "FLINT", "GMP", "igraph", "plain bitsets", "every subset"}


@dataclass
class Row:
    name: str
    value: float
    unit: str
    hardware: str
    peers: dict[str, float] = field(default_factory=dict)
    # From references.tsv, in the row's unit: another program's figure, and the hardware's limit.
    baseline_name: str = ""
    baseline: float | None = None
    floor: float | None = None

    def times_faster(self, other: float) -> float:
        return self.value / other if self.unit.endswith("/s") else other / self.value


def quantity(value: float, unit: str) -> str:
    if unit == "s":
        scales = [(86400 * 2, 86400, "days"), (7200, 3600, "h"), (1, 1, "s"), (1e-3, 1e-3, "ms")]
        _, scale, unit = next((s for s in scales if value >= s[0]), (0, 1e-6, "µs"))
        value /= scale
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def table(header: list[str], lines: list[list[str]]) -> str:
    """A Markdown table without its empty columns."""
    used = [i for i in range(len(header)) if any(line[i] for line in lines)]
    rows = [header, ["---"] * len(header), *lines]
    return "".join("| " + " | ".join(row[i] for i in used) + " |\n" for row in rows)


def job_of(name: str) -> str:
    """A row's name in words."""
    job = re.sub(AREA, "", name)
    for key, words in WORDS.items():
        job = job.replace(key, words)
    return re.sub(r"(?<!density 1)/", ", ", job)


def figures(rows: list[Row]) -> str:
    several_devices = len({row.name[:3] for row in rows}) > 1

    def line(row: Row) -> list[str]:
        return [
            job_of(row.name),
            row.name[:3].upper() if several_devices else "",
            quantity(row.value, row.unit),
            "; ".join(f"{peer}: {quantity(x, row.unit)}" for peer, x in row.peers.items()),
            f"{row.baseline_name}: {quantity(row.baseline, row.unit)}" if row.baseline else "",
            f"{row.floor / row.value:.0%}" if row.floor else "",
        ]

    header = ["job", "on", "Camelot", "in the same run", "baseline", "share of ceiling"]
    return table(header, [line(row) for row in rows]) if rows else ""


def proof_costs(rows: dict[str, Row]) -> str:
    def cell(pattern: str) -> str:
        found = [row for name, row in rows.items() if re.fullmatch(pattern, name)]
        return quantity(found[0].value, "s") if found else ""

    jobs = [m[1] for name in rows if (m := re.fullmatch("cpu/pays/(.*): count", name))]
    steps = ["count", "certify", "check", "prove", "verify"]
    columns = [(step, device) for step in steps for device in ["cpu", "gpu"]]
    lines = [
        [job] + [cell(re.escape(f"{device}/pays/{job}: {step}")) for step, device in columns]
        for job in jobs
    ]
    return table(["job"] + [f"{step}, {device.upper()}" for step, device in columns], lines)


def projection(rows: dict[str, Row]) -> str:
    gpus = [8, 64, 256, 1000]
    lines = []
    for n, levels in [(512, 5), (1024, 6)]:
        points = 3 * 7**levels - 2
        total = rows[f"gpu/point/n = {n}, levels {levels}"].value * points * 8 / 7
        lines.append([f"n = {n}, levels {levels}"] + [quantity(total / g, "s") for g in gpus])
    return table(["projected, for each prime"] + [f"{g:,} GPUs" for g in gpus], lines)


def plot(rows: list[Row]) -> None:
    matplotlib.use("svg")
    from matplotlib import pyplot

    bars = []
    for row in rows:
        others = {peer: x for peer, x in row.peers.items() if peer in OUTSIDE_PEERS}
        if row.baseline:
            others[row.baseline_name] = row.baseline
        if others:
            ratio, peer = min((row.times_faster(x), peer) for peer, x in others.items())
            bars.append((row.name, ratio, peer))
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "camelot", "font.size": 8})
    figure, axes = pyplot.subplots(figsize=(9, 0.19 * len(bars) + 0.7), layout="constrained")
    drawn = axes.barh(
        [f"{job_of(name)} ({name[:3].upper()})" for name, _, _ in bars],
        [ratio - 1 for _, ratio, _ in bars],
        left=1,
        color=["#4665a2" if name.startswith("gpu") else "#d98b3a" for name, _, _ in bars],
    )
    labels = [f"{ratio:,.{1 if ratio < 20 else 0}f}× {peer}" for _, ratio, peer in bars]
    axes.bar_label(drawn, labels, padding=3)
    axes.set_xscale("log")
    axes.set_xlim(right=20 * max(ratio for _, ratio, _ in bars))
    axes.set_ylim(len(bars), -1)
    axes.set_xlabel("times as fast as the best other program in the tables")
    figure.savefig(DOCS / "speed.svg", metadata={"Date": None, "Creator": None})


def main() -> None:
    store = DOCS / "results.jsonl"
    lines: dict[str, str] = {}
    for path in [store, *map(Path, sys.argv[1:])]:
        run = {json.loads(line)["name"]: line for line in path.read_text().splitlines()}
        # The table of proof costs compares the two devices of one machine.
        both = any(name.startswith("gpu/pays/") for name in run)
        lines.update({name: run[name] for name in run if both or "/pays/" not in name})
    store.write_text("".join(line + "\n" for line in lines.values()))

    rows = {name: Row(**json.loads(line)) for name, line in lines.items()}
    with open(ROOT / "benchmarks/references.tsv", newline="") as file:
        for reference in csv.DictReader(file, delimiter="\t"):
            row = rows[reference["name"]]
            row.baseline_name = reference["baseline_name"]
            row.baseline = float(reference["baseline"]) if reference["baseline"] else None
            row.floor = float(reference["floor"]) if reference["floor"] else None

    shown: dict[str, Row] = {}

    def fill(block: re.Match[str]) -> str:
        if block[2] == "proof costs":
            text = proof_costs(rows)
        elif block[2] == "projection":
            text = projection(rows)
        else:
            chosen = {name: row for name, row in rows.items() if re.match(block[2], name)}
            if repeated := chosen.keys() & shown.keys():
                sys.exit(f"these rows are in two tables: {sorted(repeated)}")
            shown.update(chosen)
            text = figures(list(chosen.values()))
        return f"{block[1]}\n{text}\n{block[3]}"

    for page in sorted(DOCS.glob("*.md")):
        page.write_text(BLOCK.sub(fill, page.read_text()))
    # A certificate's peers only count, which is another job.
    plot([row for name, row in shown.items() if "/certif" not in name])


if __name__ == "__main__":
    main()
