"""Plans, several patterns, weights, limits of time and many graphs, against NetworkX."""

import itertools
import math
import time
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import igraph
import networkx as nx
import pandas as pd
import pytest

import camelot_sdk as camelot


def weighted_club() -> Any:
    club = nx.relabel_nodes(nx.karate_club_graph(), lambda v: f"member {v}")
    for number, (_, _, data) in enumerate(club.edges(data=True)):
        data["real"] = 100000.1 if number % 7 == 0 else -0.3 * data["weight"]
        data["money"] = Decimal(data["weight"]) / 8
    return club


def cycle_sum(graph: Any, length: int, name: str) -> Any:
    cycles = (c for c in nx.simple_cycles(graph, length) if len(c) == length)
    pairs = (itertools.pairwise([*cycle, cycle[0]]) for cycle in cycles)
    return sum(math.prod(Fraction(graph[u][v][name]) for u, v in cycle) for cycle in pairs)


def test_weights_are_exact_from_every_source(tmp_path: Path) -> None:
    club = weighted_club()
    assert camelot.count(club, "C4", weights="real") == float(cycle_sum(club, 4, "real"))
    assert camelot.count(club, "C5", weights="money") == cycle_sum(club, 5, "money")
    expected = cycle_sum(club, 4, "weight")
    frame = nx.to_pandas_edgelist(club)[["source", "target", "weight"]]
    frame.to_csv(tmp_path / "club.csv", index=False)
    named = igraph.Graph.TupleList(frame.itertuples(index=False), weights=True)
    for source in (club, frame, named, tmp_path / "club.csv", nx.to_scipy_sparse_array(club)):
        total = camelot.count(source, "C4", weights="weight", directed=False)
        assert total == expected
        assert isinstance(total, int)
    by_pair = nx.get_edge_attributes(club, "weight")
    assert (
        camelot.count(camelot.Graph(club), "C4", weights=by_pair, per="edge").sum() == 4 * expected
    )
    with pytest.raises(camelot.InvalidArgument, match="has None for a weight"):
        camelot.count(club, "C4", weights="absent")
    with pytest.raises(camelot.InvalidArgument, match="two weights"):
        camelot.count([(0, 1)], "K2", weights={(0, 1): 2, (1, 0): 3})


def test_arcs_have_their_own_weights() -> None:
    arcs = nx.DiGraph([(0, 1, {"w": 2}), (1, 0, {"w": 3}), (1, 2, {"w": 5}), (2, 0, {"w": 7})])
    assert camelot.count(arcs, "0>1,1>2,2>0", weights="w") == 70
    assert camelot.count(arcs, "0-1", weights="w", directed=True) == 6


def test_several_patterns_maps_and_homomorphisms() -> None:
    club = nx.karate_club_graph()
    counts = camelot.count(club, ["triangle", camelot.Pattern("C4")])
    assert counts.to_dict() == {"triangle": 45, "C4": 154}
    table = camelot.count(club, ["K2", "triangle"], per="vertex")
    assert table["triangle"].to_dict() == nx.triangles(club)
    assert camelot.count(club, "C4", maps=True) == 8 * 154
    matrix = nx.to_numpy_array(club, weight=None, dtype=int)
    assert (
        camelot.count(club, "C4", homomorphisms=True) == (matrix @ matrix @ matrix @ matrix).trace()
    )


def test_a_plan_shows_its_method_and_a_wrong_one_is_refused() -> None:
    club = nx.karate_club_graph()
    for method in ("eliminate", "search", "pivot"):
        assert camelot.count(club, "K4", method=method) == 11
        assert set(camelot.count(club, "K4", method=method, explain=True).methods) == {method}
    for call in (camelot.census, camelot.orbits, camelot.motifs):
        plan = call(club, 5, explain=True)
        assert plan.seconds > 0
        assert "forecast" in str(plan)
    with pytest.raises(camelot.InvalidArgument, match="method="):
        camelot.count(club, "C4", method="pivot")


def test_long_work_is_refused_or_stopped_and_is_never_silent() -> None:
    dense = camelot.Graph(nx.gnp_random_graph(300, 0.6, seed=1))
    with pytest.raises(camelot.ResourceError, match="forecast"):
        camelot.motifs(dense, 6, samples=100_000, max_seconds=30)
    times = []
    with pytest.raises(camelot.ResourceError, match="stopped"):
        camelot.count_each(
            [dense],
            "C9",
            induced=True,
            max_seconds=1.5,
            progress=lambda *_: times.append(time.time()),
        )
    assert len(times) >= 2


def test_new_censuses_and_orbits() -> None:
    club = nx.karate_club_graph()
    table = camelot.census(club, 3, colours="club")
    assert table["count"].sum() == math.comb(34, 3)
    triangles = table.loc["triangle"].set_index("colours")["count"]
    officers = club.subgraph(v for v, side in club.nodes(data="club") if side == "Officer")
    assert 3 * triangles.to_dict()[("Officer",) * 3] == sum(nx.triangles(officers).values())
    pd.testing.assert_frame_equal(camelot.orbits(club, 6).iloc[:, :73], camelot.orbits(club, 5))
    arcs = nx.gnp_random_graph(12, 0.3, seed=2, directed=True)
    orbits = camelot.orbits(arcs, 3, directed=True)
    for orbit in range(3, 33):
        pattern = camelot.orbit_pattern(orbit, directed=True)
        assert orbits[f"o{orbit}"].sum() % max(1, camelot.count(arcs, pattern)) == 0
    assert (
        orbits.iloc[:, 3:].to_numpy().sum()
        == 3 * camelot.census(arcs, 3, connected=True)["count"].sum()
    )


def test_many_graphs_give_arrays_with_offsets() -> None:
    graphs = [nx.gnp_random_graph(2 + seed % 12, 0.4, seed=seed) for seed in range(60)]
    counts, offsets = camelot.count_each(graphs, ["K2", "triangle"], per="vertex")
    censuses = camelot.census_each(graphs, 4).counts
    orbits, edge_offsets = camelot.orbits_each(graphs, 3, per="edge")
    for i, graph in enumerate(graphs):
        rows = counts[offsets[i] : offsets[i + 1]].tolist()
        assert rows == [[graph.degree[v], nx.triangles(graph, v)] for v in graph]
        assert censuses[i].tolist() == camelot.census(graph, 4)["count"].tolist()
        assert orbits[edge_offsets[i] : edge_offsets[i + 1], 1].sum() == sum(row[1] for row in rows)
    assert camelot.count_each([], "K3").offsets.tolist() == [0]
    with pytest.raises(TypeError, match="list of graphs"):
        camelot.count_each(graphs[5], "K3")
