"""The checker in Python, against brute force and `camelot verify`, on version 2 of the certificate.

Usage: checker_test.py FOLDER_OF_PROGRAMS
"""

import contextlib
import importlib
import io
import itertools
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parents[2] / "tools/checker"))
checker = importlib.import_module("check_certificate")
CAMELOT = Path(sys.argv[1]).resolve() / "camelot"
Arcs = frozenset[tuple[int, int]]
rng = random.Random(1)


def camelot(*words: str) -> tuple[int, str]:
    done = subprocess.run([CAMELOT, *words, "--device", "cpu", "--threads", "1"], capture_output=True, text=True)
    return done.returncode, done.stderr if done.returncode else done.stdout


def check(*words: str) -> tuple[int, str]:
    """The checker's status, and all that it prints. It runs in this process, which is quicker."""
    sys.argv[1:] = words
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(out):
        try:
            checker.main()
        except SystemExit as stop:
            return int(stop.code or 0), out.getvalue()
    return 0, out.getvalue()


def random_arcs(n: int, directed: bool, density: float) -> Arcs:
    arcs = {(u, v) for u, v in itertools.permutations(range(n), 2) if (directed or u < v) and rng.random() < density}
    return frozenset(arcs if directed else arcs | {(v, u) for u, v in arcs})


def write_graph(path: Path, n: int, arcs: Arcs, directed: bool) -> str:
    """DIMACS has no arcs, and in a list of arcs it takes a loop to name a vertex that has none."""
    if directed:
        path.write_text("".join(f"{u} {v}\n" for u, v in sorted(arcs | {(v, v) for v in range(n)})))
    else:
        path.write_text(f"p edge {n} {len(arcs) // 2}\n" + "".join(f"e {u + 1} {v + 1}\n" for u, v in arcs if u < v))
    return str(path)


def text(k: int, arcs: Arcs, directed: bool) -> str:
    items = [f"{u}>{v}" if directed else f"{u}-{v}" for u, v in sorted(arcs) if directed or u < v]
    return ",".join(items + [str(v) for v in range(k) if not any(v in arc for arc in arcs)])


def parse(pattern: str) -> Arcs:
    items = [item for item in pattern.split(",") if len(item) == 3]
    return frozenset((int(x[0]), int(x[2])) for x in items + [item[::-1] for item in items if "-" in item])


def brute_force(n: int, graph: Arcs, k: int) -> Counter[Arcs]:
    """How many sequences of k different vertices induce each set of arcs."""
    cells = list(itertools.permutations(range(k), 2))
    images = itertools.permutations(range(n), k)
    return Counter(frozenset((i, j) for i, j in cells if (f[i], f[j]) in graph) for f in images)


def copies(found: Counter[Arcs], k: int, pattern: Arcs, induced: bool) -> int:
    maps = found[pattern] if induced else sum(count for arcs, count in found.items() if pattern <= arcs)
    return maps // brute_force(k, pattern, k)[pattern]


def certify(question: list[str], file: Path, *options: str) -> list[str]:
    """Gives the words with which either verifier checks the certificate."""
    status, said = camelot("certify", *question, *options, "-o", str(file))
    assert status == 0, (question, options, said)
    assert file.read_bytes()[:12] == b"CAMELOTS\2\0\0\0"
    return [question[0], str(file), *question[1:]]


def single_patterns(folder: Path) -> None:
    for trial in range(18):
        n, directed, induced = trial % 9, trial % 9 > 0 and trial % 4 > 1, trial % 2 == 1
        k = rng.randint(1, 4 if directed or n == 8 else 5)
        graph, pattern = random_arcs(n, directed, 0.6), random_arcs(k, directed, rng.choice((0.3, 0.6)))
        question = [write_graph(folder / "graph", n, graph, directed), "--pattern", text(k, pattern, directed)]
        question += ["--induced"] * induced + ["--directed"] * directed
        expected = 0, f"{copies(brute_force(n, graph, k), k, pattern, induced)}\n"
        for method in "search", "eliminate":
            words = certify(question, folder / "cert", "--method", method, "--parts", str(rng.choice((1, 2, 9))))
            assert check(*words) == camelot("verify", *words) == expected, (n, graph, words, method, check(*words))


def censuses(folder: Path) -> None:
    sizes = {(3, False): (4, 2), (4, False): (11, 6), (3, True): (16, 13), (4, True): (218, 199)}
    for ((k, directed), rows), connected in itertools.product(sizes.items(), (False, True)):
        if (k, directed, connected) == (4, True, False):  # The slowest, and it adds little.
            continue
        n = rng.randint(5, 8)
        graph = random_arcs(n, directed, 0.5)
        question = [write_graph(folder / "graph", n, graph, directed), "--census", str(k)] + ["--directed"] * directed
        words = certify(question + ["--connected"] * connected, folder / "cert", "--parts", "20")
        (status, lines), (verdict, theirs) = check(*words), camelot("verify", *words)
        assert status == verdict == 0, (words, lines, theirs)
        ours, found = [line.split("\t") for line in lines.splitlines()], brute_force(n, graph, k)
        assert len(ours) == rows[connected]
        assert [count for _, count in ours] == [line.split("\t")[1] for line in theirs.splitlines()]
        assert all(int(count) == copies(found, k, parse(pattern), True) for pattern, count in ours)
        other = [word for word in words if word != "--connected"] + ["--connected"] * (not connected)
        assert check(*other) == (1, "rejected: it is for another pattern\n")

    # As many patterns as the census has, but one of them twice.
    graph_file = write_graph(folder / "graph", 6, random_arcs(6, False, 0.5), False)
    for last, status in ("K3", 0), ("0-2,1", 1):
        patterns = [word for pattern in ("P3", "empty3", "0-1,2", last) for word in ("--pattern", pattern)]
        certify([graph_file, *patterns, "--induced"], folder / "cert")
        assert check(graph_file, str(folder / "cert"), "--census", "3")[0] == status


def two_primes(folder: Path) -> None:
    """A hub of degree 1023 takes the bound for K17 past one prime. It is in a clique of 18."""
    edges = {*itertools.combinations(range(18), 2), *((0, v) for v in range(1, 1024))}
    graph = write_graph(folder / "graph", 1024, frozenset(edges | {(v, u) for u, v in edges}), False)
    words = certify([graph, "--pattern", "K17"], folder / "cert", "--method", "search")
    assert (folder / "cert").stat().st_size > 2 * 136 * 16 * (4 * 10 + 1)
    assert check(*words) == camelot("verify", *words) == (0, "18\n")


def changed_bytes(folder: Path) -> None:
    """Each certificate has 3 bits, one prime, and so many claims and inputs. They place its four pieces."""
    graph = write_graph(folder / "graph", 7, random_arcs(7, False, 0.6), False)
    for pattern, method, parts, claims, inputs in ("C4", "search", 1, 6, 3), ("P3", "eliminate", 3, 6, 2):
        words = certify([graph, "--pattern", pattern, "--induced"], folder / "cert", "--method", method)
        data = (folder / "cert").read_bytes()
        ends = [len(data) - 16 * x for x in itertools.accumulate((0, 12 * inputs, claims, parts + 13 * claims))]
        for start, end in zip([*ends[1:], 0], ends):
            for at in {start, end - 1, *rng.sample(range(start, end), 3)}:
                (folder / "cert").write_bytes(data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1:])
                status, said = check(*words)
                assert status == 1 or (status == 2 and at < ends[3] and "does not read" in said), (pattern, at, said)
                assert camelot("verify", *words)[0] == 1, (pattern, at)
        for wrong in data[:-1], data + b"\0", data[:ends[3]]:
            (folder / "cert").write_bytes(wrong)
            assert check(*words)[0] == camelot("verify", *words)[0] == 1


def other_questions(folder: Path) -> None:
    graph, table, file = folder / "graph", folder / "table.csv", folder / "cert"
    graph.write_text("1 2\n2 3\n1 3\n3 4\n")
    table.write_text("source,target,value\n1,2,5\n2,3,6\n1,3,5\n3,4,7\n")
    for source, options, status, name in (
        (table, ["--edge-colours", "value"], 2, "colours"),
        (table, ["--weights", "value"], 2, "weights"),
        (graph, ["--per", "vertex"], 2, "rows"),
        (graph, ["--maps"], 1, "maps"),
        (graph, ["--homomorphisms"], 1, "maps"),
        (graph, ["--induced"], 1, "induced"),
    ):
        certify([str(source), "--pattern", "P3", *options], file)
        verdict, said = check(str(graph), str(file), "--pattern", "P3")
        assert verdict == status and name in said, (options, said)
    certify([str(graph), "--pattern", "0-1,1-2,no 0-2"], file)
    assert check(str(graph), str(file), "--pattern", "P3")[0] == 1

    # An expansion stops when it has taken its steps.
    words = certify([str(graph), "--pattern", "empty7"], file, "--method", "eliminate")
    assert check(*words) == (0, "0\n")
    most, checker.STEPS["most"] = checker.STEPS["most"], 1000
    assert check(*words)[0] == 2 and "expansion" in check(*words)[1]
    checker.STEPS["most"] = most


with tempfile.TemporaryDirectory() as scratch:
    for test in single_patterns, censuses, two_primes, changed_bytes, other_questions:
        test(Path(scratch))
