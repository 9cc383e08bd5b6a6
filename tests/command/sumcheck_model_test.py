"""The command and the checker, against the model sumcheck.py in CAMELOT_TEST_DATA, which knows version 1.

Usage: sumcheck_model_test.py FOLDER_OF_PROGRAMS
"""

import importlib
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

if "CAMELOT_TEST_DATA" not in os.environ:
    print("SKIPPED: CAMELOT_TEST_DATA is not set")
    sys.exit(77)
sys.dont_write_bytecode = True
sys.path += [os.environ["CAMELOT_TEST_DATA"], str(Path(__file__).resolve().parents[2] / "tools/checker")]
model = importlib.import_module("sumcheck")
checker = importlib.import_module("check_certificate")


def dimacs(path: Path, graph: Any) -> str:
    edges = "".join(f"e {u + 1} {v + 1}\n" for u, v in graph.edges)
    path.write_text(f"p edge {graph.n} {len(graph.edges)}\n{edges}")
    return str(path)


def exchange(folder: Path, graph: Any, pattern: Any, induced: bool, parts: int, theirs: bytes | None) -> int:
    """The command and the checker check the model's certificate, and the checker the command's. Gives the count."""
    file, certificate = dimacs(folder / "graph.clq", graph), folder / "cert"
    question = [file, "--pattern", dimacs(folder / "pattern.clq", pattern)] + ["--induced"] * induced

    def camelot(*words: str) -> int:
        done = subprocess.run([Path(sys.argv[1]) / "camelot", *words], capture_output=True, text=True)
        assert done.returncode == 0, (graph, pattern, done.stderr)
        return int(done.stdout)

    asked = checker.Graph(pattern.n, frozenset(pattern.edges | {(v, u) for u, v in pattern.edges}))

    def checked() -> int:
        check = checker.Check(checker.read_graph(file, False), False, [asked], induced, certificate.read_bytes())
        ((_, count),) = check.verify()
        return int(count)

    counts = set()
    for method in ["search", "eliminate"] if pattern.n <= 12 else ["search"]:
        counts.add(camelot("certify", *question, "--method", method, "--parts", str(parts), "-o", str(certificate)))
        counts.add(checked())
    if theirs:
        certificate.write_bytes(theirs)
        counts |= {camelot("verify", *question, str(certificate)), checked()}
    assert len(counts) == 1, (graph, pattern, induced, counts)
    return counts.pop()


def main(folder: Path) -> None:
    rng = random.Random(1)

    def random_graph(n: int) -> Any:
        return model.Graph(n, {pair for pair in model.pairs(n) if rng.random() < 0.6})

    for trial in range(60):
        graph = random_graph(trial % 3 if trial < 12 else rng.randint(3, 7))
        pattern, induced = random_graph(rng.randint(1, 5 if graph.n < 6 else 4)), rng.random() < 0.5
        schedule = [rng.choice((pair, pair[::-1])) for pair in model.pairs(pattern.n)]
        rng.shuffle(schedule)
        moduli = [rng.choice((1, 1, 1, 2)) for _ in range(pattern.n)]
        theirs = model.certify(graph, model.Header(graph.digest(), pattern, induced, rng.randrange(3), schedule, moduli))
        count = exchange(folder, graph, pattern, induced, rng.randint(1, 3), theirs)
        assert count == model.brute_force(graph, pattern, induced)

    # A listing may be larger than a term. The model lists n^k maps, so it cannot certify this.
    assert exchange(folder, random_graph(10), model.Graph(40, set()), True, 1, None) == 0


with tempfile.TemporaryDirectory() as scratch:
    main(Path(scratch))
