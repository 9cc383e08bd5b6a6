"""By default no question is changed, and no file is lost."""

import os
import pickle
import subprocess
import sys

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import camelot_sdk as camelot

TRIANGLE = [(1, 2), (2, 3), (1, 3)]


def python(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        check=True,
        timeout=100,
    ).stdout


def with_attribute(edges, name, values):
    graph = nx.Graph(edges)
    nx.set_node_attributes(graph, values, name)
    return graph


def test_a_pattern_keeps_what_it_says(tmp_path):
    host = with_attribute(TRIANGLE, "team", {1: "red", 2: "red", 3: "blue"})
    red = with_attribute([(0, 1)], "team", {0: "red", 1: "red"})
    nx.write_graphml(red, tmp_path / "red.graphml")
    by_series = pd.Series({1: "red", 2: "red", 3: "blue"}, name="team")
    for pattern in red, tmp_path / "red.graphml", str(tmp_path / "red.graphml"):
        assert camelot.count(host, pattern, colours="team") == 1
        assert camelot.count(TRIANGLE, pattern, colours=by_series) == 1
        with pytest.raises(ValueError, match="team"):
            camelot.count(TRIANGLE, pattern, colours=dict(by_series))
    with pytest.raises(ValueError, match="no colours"):
        camelot.count(host, with_attribute([(0, 1)], "color", {0: "red"}))
    for attributes in {"type": "gap"}, {"weight": -1}:
        with pytest.raises(ValueError, match="its edges have"):
            camelot.count(host, nx.Graph([(0, 1, attributes)]))
    with pytest.raises(ValueError, match="parallel"):
        camelot.count(host, nx.MultiGraph([(0, 1), (0, 1)]))
    club = nx.karate_club_graph()
    assert camelot.count(club, club.subgraph([0, 1, 2])) == 45
    nx.write_graphml(nx.DiGraph([(0, 1), (1, 2), (2, 0)]), tmp_path / "cycle.graphml")
    assert camelot.count(TRIANGLE, tmp_path / "cycle.graphml") == 0


def test_names_mean_the_same_typed_back():
    graph = nx.gnp_random_graph(12, 0.5, seed=1, directed=True)
    for name, count in nx.triadic_census(graph).items():
        assert camelot.count(graph, name) == count
    graph = camelot.Graph(graph, directed=False)
    for name, count in camelot.census(graph, 6)["count"].items():
        assert camelot.count(graph, name, induced=True) == count


@pytest.mark.parametrize(
    ("call", "keyword"),
    [
        (camelot.cliques, {"directed": True}),
        (camelot.cliques, {"colours": {1: "a", 2: "a", 3: "b"}}),
        (camelot.cliques, {"device": "gpu"}),
        (camelot.cliques, {"format": "gml"}),
        (camelot.cliques, {"header": False}),
        (camelot.cliques, {"reading": 1}),
    ],
)
def test_no_keyword_is_ignored(call, keyword):
    with pytest.raises(camelot.InvalidArgument):
        call(TRIANGLE, **keyword)


def test_zero_has_one_rule():
    rows = [(0, 1, 2), (1, 2, 2), (0, 2, 0)]
    network = nx.Graph()
    network.add_weighted_edges_from(rows)
    for source, keywords in (
        (pd.DataFrame(rows, columns=["source", "target", "weight"]), {}),
        (rows, {"columns": (0, 1)}),
        (np.array(rows), {"columns": (0, 1)}),
        (network, {}),
        (igraph.Graph.from_networkx(network), {}),
        (scipy.sparse.coo_array(([2, 2, 0], ([0, 1, 0], [1, 2, 2])), (3, 3)), {"directed": False}),
    ):
        with pytest.raises(camelot.InvalidArgument, match="zeros='keep'"):
            camelot.Graph(source, **keywords)
        assert camelot.count(source, "K3", zeros="keep", **keywords) == 1
        assert camelot.count(source, "K3", zeros="drop", **keywords) == 0


def test_zero_has_that_rule_in_the_weights_that_are_summed(tmp_path):
    rows = [(0, 1, 0, 2), (1, 2, 1, 3), (0, 2, 1, 0), (2, 3, 1, 5)]
    frame = pd.DataFrame(rows, columns=["source", "target", "weight", "hours"])
    frame.to_csv(tmp_path / "hours.csv", index=False)
    network = nx.from_pandas_edgelist(frame, edge_attr=True)
    for source in (tmp_path / "hours.csv", frame, network, igraph.Graph.from_networkx(network)):
        asked = {"weights": "hours", "directed": False, "per": "edge"}
        with pytest.raises(ValueError, match="zeros='keep'"):
            camelot.count(source, "K2", **asked)
        assert camelot.count(source, "K2", zeros="keep", **asked).tolist() == [2, 0, 3, 5]
        assert camelot.count(source, "K2", zeros="drop", **asked).tolist() == [2, 3, 5]
    for source in (tmp_path / "hours.csv", frame):
        asked = {"weights": "hours", "directed": False, "bipartite": True, "zeros": "drop"}
        assert camelot.count(source, "K2", **asked) == 10


def test_colours_that_differ_in_case_get_a_warning():
    with pytest.warns(camelot.InputWarning, match="'Red' and 'red' are different colours"):
        camelot.Graph(TRIANGLE, colours={1: "red", 2: "Red", 3: "blue"})
    with pytest.warns(camelot.InputWarning, match="letter case"):
        camelot.Graph(TRIANGLE, edge_colours=dict(zip(TRIANGLE, "aAb", strict=True)))


def test_columns_are_understood_as_in_files():
    def arcs(rows, *columns):
        graph = camelot.Graph(pd.DataFrame(rows, columns=columns), directed=True)
        return graph.edges().values.tolist()

    assert arcs([(1, 2, 3, "gap")], "pre", "post", "weight", "kind") == [[1, 2]]
    assert arcs([(1, 2)], "tail", "head") == arcs([(2, 1)], "post", "pre") == [[1, 2]]
    assert arcs([(1, 1)], ":START_ID(Person)", ":END_ID(Movie)") == [[(0, 1), (1, 1)]]
    with pytest.raises(camelot.InvalidArgument, match="tail to its head"):
        arcs([(1, 2)], "head", "tail")
    counts = camelot.count(
        [("z", "b"), ("b", "a"), ("z", "a"), ("a", "z")], "0>1,1>2,0>2", per="edge"
    )
    assert counts.to_dict() == {("a", "z"): 0, ("b", "a"): 1, ("z", "a"): 1, ("z", "b"): 1}


def test_motifs_keep_sides():
    rows = [(1, 1), (2, 2), (3, 3), (1, 2), (2, 3), (3, 1)]
    network = with_attribute(nx.cycle_graph(6).edges, "bipartite", {v: v % 2 for v in range(6)})
    for graph in camelot.Graph(rows, bipartite=True), camelot.Graph(network):
        assert camelot.motifs(pickle.loads(pickle.dumps(graph)), 3).loc["triangle", "mean"] == 0
        assert camelot.motifs(graph, 3, sides=False).loc["triangle", "mean"] > 0


def test_numbering_is_the_same_in_every_run():
    code = """
import camelot_sdk as camelot
sets = [frozenset(word) for word in "az by cx abc dw ev xyz".split()]
for labels in sets, [(1, s) for s in sets], [object() for _ in sets]:
    edges = [(labels[i], labels[j]) for i in range(7) for j in range(i) if i * j % 3]
    print(camelot.Graph(edges).digest)
"""
    assert len({python(code, PYTHONHASHSEED=str(seed)) for seed in range(4)}) == 1


def test_no_file_is_lost(tmp_path):
    path = tmp_path / "graph.txt"
    path.write_text("1 2\n2 3\n1 3\n")
    certificate, table = camelot.certify(path, "K3"), camelot.census(path, 3)
    for write in certificate.write, table.to_svg:
        with pytest.raises(camelot.IoError, match="force=True"):
            write(path)
    assert camelot.count(path, "K3") == 1
    certificate.write(path, force=True)
    certificate.write(path)
    assert camelot.Certificate.read(path) == certificate


@pytest.mark.parametrize(
    "call", ["'K3'", "'C7', induced=True", "'C7', induced=True, progress=lambda *_: 0"]
)
def test_a_daemon_thread_may_be_in_a_call_at_exit(call):
    python(f"""
import threading, time, numpy as np, camelot_sdk as camelot
graph = camelot.Graph(np.random.default_rng(1).integers(0, 300, (9000, 2)))
def work():
    while True:
        camelot.count(graph, {call})
for _ in range(3):
    threading.Thread(target=work, daemon=True).start()
time.sleep(0.3)
""")
