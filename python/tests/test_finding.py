"""Listing and the colours of edges, beside NetworkX's matcher."""

import pickle
import random
from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd
import pytest

import camelot_sdk as camelot
from camelot_sdk import Graph, Pattern

WORM = pd.DataFrame(
    [
        ("a", "b", "chem"),
        ("a", "b", "gap"),
        ("b", "c", "chem"),
        ("b", "d", "gap"),
        ("a", "d", "chem"),
    ],
    columns=["pre", "post", "type"],
)


@pytest.mark.parametrize("seed", range(6))
def test_the_rows_are_networkx_s_maps(seed: int) -> None:
    draw = random.Random(seed)
    network = nx.relabel_nodes(nx.gnp_random_graph(14, 0.4, seed, directed=True), "v{}".format)
    nx.set_edge_attributes(network, {e: draw.choice([1, -1]) for e in network.edges}, "sign")
    pattern = nx.DiGraph([("x", "y", {"sign": 1}), ("y", "z", {"sign": -1}), ("x", "w")])
    matcher = nx.isomorphism.DiGraphMatcher(
        network, pattern, edge_match=lambda a, b: b.items() <= a.items()
    )
    induced = seed % 2 == 1
    maps = (
        matcher.subgraph_isomorphisms_iter() if induced else matcher.subgraph_monomorphisms_iter()
    )
    expected = sorted(tuple(sorted(one, key=one.get)) for one in maps)
    table = camelot.find(network, pattern, edge_colours="sign", induced=induced)
    assert list(table.columns) == ["w", "x", "y", "z"]
    assert expected
    assert sorted(table.itertuples(index=False, name=None)) == expected
    assert camelot.count(network, pattern, edge_colours="sign", induced=induced) == len(expected)
    batches = camelot.find_batches(network, pattern, rows=4, edge_colours="sign", induced=induced)
    assert pd.concat(batches).equals(table)


def test_a_typed_query_in_a_data_frame(tmp_path: Path) -> None:
    table = camelot.find(WORM, "A>B:chem,B>C,no A>C", edge_colours="type")
    assert table.to_dict("records") == [{"A": "a", "B": "b", "C": "c"}]
    graph = Graph(WORM, directed=True, edge_colours="type")
    assert graph.edges()["colours"][0] == ("chem", "gap")
    assert camelot.find(graph, "0>1:gap", through="d").values.tolist() == [["b", "d"]]
    WORM.to_csv(tmp_path / "worm.csv", index=False)
    assert graph == Graph(tmp_path / "worm.csv", directed=True, edge_colours="type")
    assert graph == Graph(
        nx.from_pandas_edgelist(WORM, "pre", "post", "type", nx.MultiDiGraph), edge_colours="type"
    )
    assert graph == pickle.loads(pickle.dumps(graph))
    assert camelot.count(graph, "0-1:gap", directed=False) == 2
    with pytest.warns(camelot.InputWarning, match="no edge of the graph has the colour 'Gap'"):
        assert camelot.find(graph, "0>1:Gap").empty
    with pytest.raises(camelot.InvalidArgument, match="no edge 'c', 'a'"):
        Graph(WORM, edge_colours={("c", "a"): "x"})


def test_choices_of_colours() -> None:
    graph = Graph(WORM, colours={"a": "x", "b": "y", "c": "z", "d": "x|y"})
    assert camelot.count(graph, "K1", pattern_colours=[{"x", "y"}]) == 2
    assert camelot.count(graph, "K1", pattern_colours=["y|z"]) == 2
    assert camelot.count(graph, "K1", pattern_colours=["x|y"]) == 1
    pattern = Pattern("A-B:gap,B-C,no A-C", colours={"B": {"x", "y"}})
    copy = pickle.loads(pickle.dumps(pattern))
    assert copy == pattern != Pattern("P3")
    assert copy.names == ["A", "B", "C"]


def test_colours_mean_what_they_do_in_a_file() -> None:
    assert Pattern("1>2", colours={1: "x"}).colours == ["x", "*"]
    by_name: Any = pd.Series({"B": "x"})
    assert Pattern("A>B", colours=by_name).colours == ["*", "x"]
    frame = pd.DataFrame({"from": [1, 2, 3], "to": [2, 3, 4], "sign": ["+1", "1.0", "NA"]})
    with pytest.warns(UserWarning, match="no colour"):
        assert camelot.count(frame, "0-1:+1", edge_colours="sign") == 2
    with pytest.raises(camelot.InvalidArgument, match="pass its name"):
        Graph(frame, edge_colours=frame["sign"])
    with pytest.raises(camelot.InvalidArgument, match="empty set"):
        Pattern("K1", colours=[set()])


def test_an_endless_listing_can_be_left() -> None:
    graph = Graph(nx.complete_graph(70))
    assert len(next(camelot.find_batches(graph, "P8", rows=1000))) == 1000
    with pytest.raises(camelot.ResourceError, match="no limit"):
        camelot.find(graph, "P8", memory="20MB")
    assert camelot.largest_clique(WORM) == ["a", "b", "d"]
    assert Pattern("K30").automorphism_count() == 265252859812191058636308480000000


@pytest.mark.data
def test_a_file_of_many_queries(data: Path) -> None:
    folder = data / "graphs/labelled"
    counts = camelot.count(folder / "hprd.graph.gz", folder / "hprd-queries.graph", maps=True)
    assert counts.tolist() == list(map(int, (folder / "hprd-maps.txt").read_text().split()))
