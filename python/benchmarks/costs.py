"""Prints what the Python layer costs, as the least processor time of several runs on one core."""

import os
import time
import timeit
from collections.abc import Callable

import networkx as nx
import numpy as np
import pandas as pd

import camelot_sdk as camelot
from camelot_sdk import _core
from camelot_sdk._running import DEFAULT


def seconds(call: Callable[[], object], number: int, runs: int) -> float:
    return min(timeit.repeat(call, timer=time.process_time, number=number, repeat=runs)) / number


def report(name: str, call: Callable[[], object]) -> None:
    print(f"{name}: {seconds(call, 1, 5):.3g} s")


def compare(name: str, call: Callable[[], object], native: Callable[[], object]) -> None:
    """`native` is the binding of the C++ call, with its arguments ready."""
    pairs = [(seconds(call, 10, 1), seconds(native, 10, 1)) for _ in range(200)]
    whole, inner = (min(times) * 1e6 for times in zip(*pairs, strict=True))
    print(f"karate club, {name}: {whole:.0f} µs, of which {whole - inner:.0f} µs is Python's")


def main() -> None:
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    random = np.random.default_rng(0)
    edges = random.integers(200_000, size=(1_000_000, 2))
    scattered = random.integers(2**62, size=200_000)[edges]
    named = pd.DataFrame(edges, columns=["source", "target"]).map("v{}".format)
    report("a million edges, labels below 200,000", lambda: camelot.Graph(edges))
    report("the same, directed", lambda: camelot.Graph(edges, directed=True))
    report("the same, labels below 2^62", lambda: camelot.Graph(scattered))
    report("the same, strings in a DataFrame", lambda: camelot.Graph(named))

    club = camelot.Graph(nx.karate_club_graph())
    triangle, k4 = (_core.pattern_source(name, False).shape() for name in ("K3", "K4"))
    proof = camelot.certify(club, "K4")
    on = DEFAULT, club._reading.graph
    one, four = (_core.Query([pattern], 0, False, 0) for pattern in (triangle, k4))
    census, orbits = _core.census_query(4, False, []), _core.orbit_query(4, 1, False)
    compare("triangles", lambda: camelot.count(club, "K3"), lambda: _core.ask(*on, one))
    compare("cliques", lambda: camelot.cliques(club), lambda: _core.cliques(*on))
    compare("census of 4", lambda: camelot.census(club, 4), lambda: _core.ask(*on, census))
    compare("orbits of 4", lambda: camelot.orbits(club, 4), lambda: _core.ask(*on, orbits))
    compare(
        "certify K4",
        lambda: camelot.certify(club, "K4"),
        lambda: _core.certify(*on, four, None),
    )
    compare(
        "verify K4",
        lambda: camelot.verify(club, "K4", proof),
        lambda: _core.verify(*on, four, proof._native, 64, 3600),
    )


if __name__ == "__main__":
    main()
