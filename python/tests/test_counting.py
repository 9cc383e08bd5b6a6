"""Counts and tables, against NetworkX, igraph and closed forms."""

import collections
import math
import pickle
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import camelot_sdk as camelot
from camelot_sdk import Graph, Pattern


def random_network(directed: bool = False) -> Any:
    network = nx.gnp_random_graph(11, 0.45, seed=3, directed=directed)
    nx.set_node_attributes(network, {v: "ab"[v % 2] for v in network}, "kind")
    return nx.relabel_nodes(network, lambda v: f"v{v * 7 % 11}")


def copies(network: Any, pattern: Any, induced: bool) -> set[tuple[frozenset[Any], ...]]:
    """Each copy's vertices and edges, from NetworkX's matcher."""

    def same(mine: Any, wanted: Any) -> bool:
        return bool(wanted.get("kind", mine["kind"]) == mine["kind"])

    directed = network.is_directed()
    search = nx.isomorphism.DiGraphMatcher if directed else nx.isomorphism.GraphMatcher
    matcher = search(network, pattern, node_match=same)
    maps = matcher.subgraph_isomorphisms_iter if induced else matcher.subgraph_monomorphisms_iter
    pair = tuple if directed else frozenset
    found: set[tuple[frozenset[Any], ...]] = set()
    for match in maps():
        image = {v: u for u, v in match.items()}
        edges = frozenset(pair([image[u], image[v]]) for u, v in pattern.edges)
        found.add((frozenset(match), edges))
    return found


@pytest.mark.parametrize("induced", [False, True])
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("coloured", [False, True])
def test_counts(induced: bool, directed: bool, coloured: bool) -> None:
    network = random_network(directed)
    pattern = type(network)([("z", "y"), ("y", "x"), ("z", "x"), ("w", "z")])
    if coloured:
        pattern.nodes["w"]["kind"] = "a"
    found = copies(network, pattern, induced)
    graph = Graph(network, colours="kind")
    total = camelot.count(graph, pattern, induced=induced)
    assert type(total) is int
    assert total == len(found) > 0
    assert total == camelot.count(network, pattern, induced=induced, colours="kind")

    per_vertex = camelot.count(graph, pattern, induced=induced, per="vertex")
    assert per_vertex.to_dict() == {v: sum(v in held for held, _ in found) for v in network}
    per_edge: Any = camelot.count(graph, pattern, induced=induced, per="edge")
    key = tuple if directed else frozenset
    uses = collections.Counter(key(edge) for _, edges in found for edge in edges)
    assert {key(edge): n for edge, n in per_edge.items() if n} == uses


def test_directions_are_never_guessed() -> None:
    arcs = [(0, 1), (1, 2), (2, 0), (2, 1)]
    assert camelot.count(arcs, "0>1,1>2,2>0") == camelot.count(arcs, "triangle") == 1
    assert camelot.count(arcs, [(0, 1), (1, 2), (2, 0)], directed=True) == 1
    assert camelot.count(nx.DiGraph(arcs), "K2", directed=False) == 3
    assert camelot.count(nx.DiGraph(arcs), "K2", directed=True) == 1
    assert camelot.count(nx.Graph(arcs), "0>1", directed=True) == 6
    with pytest.raises(ValueError, match="the graph is directed"):
        camelot.count(nx.DiGraph(arcs), "triangle")
    with pytest.raises(ValueError, match="the pattern is directed"):
        camelot.count(Graph(arcs), "0>1,1>2")
    with pytest.raises(ValueError, match="cliques take no directions"):
        camelot.cliques(nx.DiGraph(arcs))
    assert camelot.cliques(nx.DiGraph(arcs), directed=False) == {1: 3, 2: 3, 3: 1}


def test_pattern_colours() -> None:
    star = Graph(nx.star_graph(3), colours={0: 1, 1: 2, 2: 2, 3: 3})
    assert camelot.count(star, "0-1,1-2", pattern_colours=[2, 1, 3]) == 2
    assert camelot.count(star, Pattern([("b", "a")], colours={"b": 3})) == 1
    with pytest.warns(camelot.InputWarning, match="colour 'rde'"):
        assert camelot.count(star, "K2", pattern_colours=["rde", None]) == 0
    with pytest.raises(ValueError, match="colour"):
        camelot.count(nx.star_graph(3), "K2", pattern_colours=[1, 2])
    with pytest.raises(ValueError, match="no vertex '5'"):
        Pattern("K2", colours={5: "red"})


def test_cliques() -> None:
    network = random_network()
    assert camelot.cliques(network) == collections.Counter(
        map(len, nx.enumerate_all_cliques(network))
    )
    assert camelot.cliques(nx.complete_graph(80)) == {k: math.comb(80, k) for k in range(1, 81)}


def test_census() -> None:
    arcs = random_network(directed=True)
    assert camelot.census(arcs, 3)["count"].to_dict() == nx.triadic_census(arcs)
    network = random_network()
    table = camelot.census(network, 4, connected=True)
    assert table["count"].dtype == np.int64
    by_class = igraph.Graph.from_networkx(network).motifs_randesu(size=4)
    assert len(table) == 6
    for pattern, count in zip(table["pattern"], table["count"], strict=True):
        assert count == by_class[igraph.Graph(pattern.edges()).isoclass()]
        assert count == camelot.count(network, pattern)
    assert camelot.census(network, 6).index.is_unique


def test_tables_share_nothing() -> None:
    triangle = camelot.census([(0, 1), (1, 2), (2, 0)], 3)
    before = triangle["count"].to_dict()
    path = camelot.census([(0, 1), (1, 2)], 3)
    assert path["count"].to_dict() != before
    path.loc[:, "count"] = -1
    path.loc[:, "pattern"] = None
    path.index.name = path.columns.name = "changed"
    again = camelot.census([(0, 1), (1, 2), (2, 0)], 3)
    assert triangle["count"].to_dict() == before
    assert again.equals(triangle)
    assert (again.index.name, again.columns.name) == ("name", None)


def test_orbits() -> None:
    network = random_network()
    table = camelot.orbits(network, 3)
    assert table["o0"].to_dict() == dict(network.degree)
    assert table["o3"].to_dict() == nx.triangles(network)
    assert camelot.orbit_pattern(3).name == camelot.orbit_pattern(1, per="edge").name == "triangle"
    on_edges: Any = camelot.orbits(network, 3, per="edge")["o1"]
    assert len(on_edges) == network.number_of_edges()
    for (u, v), count in on_edges.items():
        assert count == len(set(network[u]) & set(network[v]))


# The sets of five are then below 2^62, between 2^63 and 2^64, and above both.
@pytest.mark.parametrize("size", [10_000, 18_000, 30_000])
def test_a_large_census_stays_exact(size: int) -> None:
    census = camelot.census([(0, 1)], 5, vertices=size)
    assert census.loc["empty5", "count"] == math.comb(size, 5) - math.comb(size - 2, 3)
    assert census["count"].sum() == math.comb(size, 5)


def test_large_orbits_stay_exact() -> None:
    leaves = 150_000
    table = camelot.orbits(np.column_stack([np.zeros(leaves, int), 1 + np.arange(leaves)]), 5)
    assert 2**64 < math.comb(leaves, 4) == table.loc[0, "o23"]
    assert table["o22"].sum() == 4 * math.comb(leaves, 4)


def test_large_local_counts_stay_exact() -> None:
    counts = camelot.count(nx.complete_graph(68), "K34", per="vertex")
    assert 2**63 < counts[5] == math.comb(67, 33) < 2**64
    assert counts.sum() == 34 * math.comb(68, 34)
    assert camelot.count(nx.complete_graph(80), "K40", per="edge")[0, 1] == math.comb(78, 38)


def test_motifs() -> None:
    network = nx.ring_of_cliques(6, 4)
    table = camelot.motifs(network, 3, samples=20, seed=1)
    assert list(table.index) == ["P3", "triangle"]
    count, mean, deviation, z, p, fewer = table.iloc[1, 1:].tolist()
    assert (count, p, fewer) == (24, pytest.approx(1 / 21), 1)
    assert z == pytest.approx((count - mean) / deviation)
    assert table.equals(camelot.motifs(network, 3, samples=20, seed=1, threads=1))
    assert not table.equals(camelot.motifs(network, 3, samples=20, seed=2))


def test_pictures(tmp_path: Path) -> None:
    def marks(svg: str, tag: str) -> int:
        return len(ElementTree.fromstring(svg).findall(f".//{{*}}{tag}"))

    house = Pattern("house")._repr_svg_()
    assert (marks(house, "circle"), marks(house, "line")) == (5, 6)
    table: Any = camelot.census(random_network(), 4)
    top = table.sort_values("count").assign(remark="<b>").tail(3)
    for page in top._repr_html_(), pickle.loads(pickle.dumps(top))._repr_html_():
        assert page.count("<svg") == 3
        assert "<b>" not in page
    assert "<table" in table[["count"]]._repr_html_()
    assert marks(top.to_svg(title="a < b"), "circle") == 12
    chart = camelot.motifs(random_network(), 3, samples=5).to_svg(tmp_path / "motifs.svg")
    assert "z = " in chart == (tmp_path / "motifs.svg").read_text()


@pytest.mark.parametrize(
    "pattern",
    [
        Pattern("0-1,2", induced=True),
        Pattern("0>1,1<>2", colours=["a", None, "b"]),
        Pattern(nx.empty_graph(2, nx.DiGraph)),
        Pattern("K40"),
    ],
)
def test_patterns_pickle(pattern: Pattern) -> None:
    copy = pickle.loads(pickle.dumps(pattern))
    assert (copy, hash(copy), repr(copy)) == (pattern, hash(pattern), repr(pattern))
    assert copy != Pattern(pattern, induced=not pattern.induced)


def test_patterns() -> None:
    assert Pattern(nx.house_graph()).isomorphic("house")
    assert Pattern(np.array([[5, 7], [7, 9], [9, 5]])) == Pattern("triangle")
    assert Pattern("C5").automorphism_count() == 10
    assert repr(Pattern("P3", induced=True)) == "Pattern('0-1,1-2', induced=True)"
    with pytest.raises(camelot.ParseError, match="triangel"):
        Pattern("triangel")
    with pytest.raises(ValueError, match="loop"):
        Pattern(nx.Graph([(0, 1), (1, 1)]))
    with pytest.raises(ValueError, match="vertices"):
        Pattern(nx.path_graph(65))


@pytest.mark.data
def test_published_orbits(data: Path) -> None:
    expected = pd.read_csv(data / "graphs/karate-vertex-orbits.tsv", sep="\t", comment="#")
    table = camelot.orbits(nx.karate_club_graph(), 5)
    assert table.to_numpy().tolist() == expected.iloc[:, -73:].to_numpy().tolist()
