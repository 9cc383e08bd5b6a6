"""Each kind of source becomes the graph that its user meant, or is refused."""

import gzip
import pickle
import random
from pathlib import Path
from typing import Any

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sparse

import camelot_sdk as camelot
from camelot_sdk import Graph


def pairs(graph: Graph) -> list[tuple[Any, ...]]:
    return list(graph.edges().itertuples(index=False, name=None))


LABELS: dict[str, list[Any]] = {
    "small": list(range(3, 15)),
    "signed": [-(2**63), -70, -8, -1, 0, 5, 12, 2**40, 2**63 - 1],
    "huge": [-3, 7, 2**63, 2**64 - 1, 2**64, 10**30],
    "digits": ["10", "9", "-2", "100", "33", "-11"],
    "words": ["n10", "n2", "Zed", "abe", "é", "\uff5e", "\U0001f600", "b c"],
    "mixed": [10, 9, "a", "B", 100, "1x"],
}


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("kind", LABELS)
def test_every_source_is_numbered_as_the_file(kind: str, directed: bool, tmp_path: Path) -> None:
    draw = random.Random(kind)
    labels = draw.sample(LABELS[kind], len(LABELS[kind]))
    edges = [*nx.utils.pairwise(labels), *(tuple(draw.sample(labels, 2)) for _ in labels)]
    frame = pd.DataFrame(edges, columns=["source", "target"], dtype=object)
    frame.to_csv(tmp_path / "edges.csv", index=False)
    expected = Graph(tmp_path / "edges.csv", directed=directed, header=True, labels="text")
    network = (nx.DiGraph if directed else nx.Graph)(edges)
    sources = [edges, frame, frame.infer_objects(), frame.infer_objects().to_numpy(), network]
    sources += [network.edges, igraph.Graph.TupleList(edges, directed=directed)]
    graphs = [Graph(source, directed=directed) for source in sources]
    graphs += [Graph(nx.to_scipy_sparse_array(network), vertices=list(network))]
    graphs += [Graph.from_adjacency(nx.to_pandas_adjacency(network))]
    for graph in graphs:
        assert graph.digest == expected.digest
        assert list(map(str, graph.names)) == list(map(str, expected.names))
        assert set(graph.names) == set(labels)
    same = tuple if directed else frozenset
    assert set(map(same, pairs(graphs[0]))) == set(map(same, edges))


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, ">i4", np.uint64, np.float32, object, str])
def test_arrays_of_any_type_and_layout(dtype: Any) -> None:
    edges = np.array([[127, 0], [0, 9], [9, 127], [9, 10]]).astype(dtype)
    before = edges.copy()
    for array in edges, np.asfortranarray(edges), edges[::-1, ::-1]:
        assert Graph(array).digest == Graph([(3, 0), (0, 1), (1, 3), (1, 2)]).digest
    assert (edges == before).all()


def test_columns_of_different_types_are_not_rounded() -> None:
    big = 2**63 + np.arange(3, dtype=np.uint64)
    frame = pd.DataFrame({"u": [2**62 + 1, 2**62 + 2, -1], "v": big})
    assert list(Graph(frame).names) == [-1, 2**62 + 1, 2**62 + 2, 2**63, 2**63 + 1, 2**63 + 2]
    frame = pd.DataFrame({"u": [2**62 + 1, 2**62 + 2, 1], "v": [1.0, 2.0, 2.0]})
    assert list(Graph(frame).names) == [1, 2, 2**62 + 1, 2**62 + 2]
    frame = pd.DataFrame({"u": pd.Categorical(list("ab"), list("zba")), "v": ["b", "c"]})
    assert pairs(Graph(frame)) == [("a", "b"), ("b", "c")]


def test_isolated_vertices_stay() -> None:
    network = nx.Graph([(0, 2)])
    network.add_nodes_from([3, 1])
    expected = Graph([(0, 2)], vertices=4)
    assert camelot.count(expected, "empty2", induced=True) == 5
    assert Graph(network) == Graph(igraph.Graph(4, [(0, 2)])) == expected
    assert Graph(sparse.coo_array(([1, 1], ([0, 2], [2, 0])), shape=(4, 4))) == expected
    assert list(Graph([("b", "c")], vertices={"c", "a", "b"}).names) == ["a", "b", "c"]
    assert list(Graph([(0, 2)]).names) == [0, 2]


@pytest.mark.parametrize("empty", [[], np.array([]), np.empty((0, 2)), nx.Graph(), igraph.Graph()])
def test_no_vertices(empty: Any) -> None:
    assert camelot.count(empty, "K3") == 0
    assert camelot.cliques(empty) == {}
    assert camelot.orbits(empty, 4).shape == (0, 15)


def test_loops_and_repeats_are_counted_and_dropped() -> None:
    edges = [(0, 1), (1, 0), (0, 1), (1, 2), (2, 0), (2, 2), (5, 5)]
    for source in edges, nx.MultiGraph(edges), Graph(nx.MultiDiGraph(edges)):
        graph = Graph(source, directed=False)
        assert (graph.vertex_count, graph.edge_count, graph.loops, graph.repeats) == (4, 3, 2, 2)
        assert repr(graph) == "<Graph: 4 vertices, 3 edges, 2 loops dropped, 2 repeats merged>"


@pytest.mark.parametrize("layout", ["coo", "csr", "csc", "lil", "dok", "bsr", "dia"])
def test_sparse_entries_are_read_by_value(layout: str) -> None:
    rows, columns = [0, 1, 1, 2, 0, 0, 2], [1, 0, 2, 1, 2, 2, 2]
    matrix = sparse.coo_array(([0.5, -3, 0, 0, 1, -1, 1], (rows, columns))).asformat(layout)
    stored = matrix.nnz
    graph = Graph(matrix, zeros="drop")
    assert (pairs(graph), graph.directed, graph.loops, graph.repeats) == ([(0, 1)], False, 1, 0)
    assert matrix.nnz == stored


def test_an_asymmetric_matrix_is_directed() -> None:
    upper = sparse.csr_matrix(np.triu(np.ones((3, 3)), 1))
    assert pairs(Graph(upper)) == [(0, 1), (0, 2), (1, 2)]
    assert camelot.count(upper, "0>1,0>2") == 1
    assert camelot.count(upper, "triangle", directed=False) == 1
    with pytest.raises(ValueError, match="directed=False"):
        camelot.count(upper, "triangle")


def test_a_labelled_matrix_is_matched_by_label() -> None:
    frame = pd.DataFrame([[1, 0, 0], [0, 0, 0], [0, 0, 1]], list("abc"), list("cab"))
    assert pairs(Graph.from_adjacency(frame)) == [("a", "c"), ("c", "b")]


@pytest.mark.parametrize(
    ("names", "ends"),
    [
        (["weight", "target", "source"], (2, 1)),
        (["to", "from"], (1, 0)),
        (["id", "gene1", "gene2"], (1, 2)),
        (["teacher", "pupil"], (0, 1)),
    ],
)
def test_the_ends_are_found_by_name(names: list[str], ends: tuple[int, int]) -> None:
    assert pairs(
        Graph(pd.DataFrame([range(len(names))], columns=names), directed=True, zeros="keep")
    ) == [ends]


def test_a_frame_is_read_as_its_file_or_refused(tmp_path: Path) -> None:
    draw = random.Random(29)
    ends = [("source", "target"), ("to", "from"), ("gene1", "gene2"), ("post", "pre")]
    ends += [("head", "tail"), ("drug", "target"), ("user", "movie"), ("start", "end")]
    others = ["weight", "source", "kind", "id", "time", "sign", "src", "dst"]
    accepted = 0
    for _ in range(300):
        names = list(dict.fromkeys([*draw.choice(ends), *draw.sample(others, draw.randrange(3))]))
        if draw.random() < 0.3:
            draw.shuffle(names)
        spellings = {name: draw.choice(["{}", "{}", "v{}"]) for name in names}
        rows = [[spellings[n].format(draw.randrange(1, 30)) for n in names] for _ in range(20)]
        frame = pd.DataFrame(rows, columns=names)
        try:
            graph = Graph(frame, directed=True)
        except camelot.InvalidArgument:
            continue
        frame.to_csv(tmp_path / "edges.csv", index=False)
        read = Graph(tmp_path / "edges.csv", directed=True, header=True, labels="text")
        assert graph.digest == read.digest, frame
        accepted += 1
    assert accepted > 100


def test_a_frames_rows_must_bear_out_its_names() -> None:
    rows = [("aspirin", "COX1", "DrugBank"), ("aspirin", "COX2", "ChEMBL")]
    rows += [("statin", "HMGCR", "DrugBank")]
    frame = pd.DataFrame(rows, columns=["drug", "target", "source"])
    with pytest.raises(camelot.InvalidArgument, match=r"columns=\(0, 1\)"):
        Graph(frame)
    assert Graph(frame, columns=(0, 1)) == Graph([row[:2] for row in rows])

    seen = pd.DataFrame({"user": np.arange(5000), "movie": 9998 - np.arange(5000)})
    assert Graph(seen[:-1]).edge_count == 4999
    with pytest.raises(camelot.InvalidArgument, match="bipartite=True"):
        Graph(seen)


@pytest.mark.parametrize("label", [pd.Timestamp(0), "2020-01-31", "#", "", " ", 'a,"\n', (1, 2)])
def test_two_columns_take_any_labels(label: Any) -> None:
    frame = pd.DataFrame({"kind": 3, "teacher": ["a", "b"], "pupil": [label, label]})
    assert Graph(frame, edge_colours="kind").edge_count == 2
    assert set(Graph(frame.iloc[:, 1:]).names) == {"a", "b", label}


@pytest.mark.parametrize("name", ["weight", "sign"])
def test_zero_is_a_colour(name: str) -> None:
    frame = pd.DataFrame([(1, 2, 0), (2, 3, 1), (1, 3, 1)], columns=["source", "target", name])
    network = nx.from_pandas_edgelist(frame, edge_attr=True)
    for source in frame, network, igraph.Graph.from_networkx(network):
        assert camelot.count(source, "A-B:0,B-C:1", edge_colours=name) == 2
        kept = Graph(source, edge_colours=name, zeros="drop").edge_count
        assert kept == (2 if name == "weight" else 3)


def test_names_that_are_not_utf8() -> None:
    odd = "caf\udce9"
    edges = [(odd, "a"), ("a", "b"), ("b", odd), ("b", odd + "s")]
    for source in edges, nx.Graph(edges), pd.DataFrame(edges, dtype=object):
        graph = Graph(source, colours={"a": odd, "b": "x", odd: "x", odd + "s": "x"})
        assert list(graph.names) == ["a", "b", odd, odd + "s"]
        assert graph.colours is not None
        assert graph.colours["a"] == odd
        assert ("a", odd) in pairs(graph)
        assert set(camelot.find(graph, "triangle").iloc[0]) == {"a", "b", odd}
        assert camelot.count(graph, "triangle", per="edge")["a", odd] == 1
        assert camelot.orbits(source, 3).loc[odd, "o3"] == 1
        assert camelot.census(graph, 3, colours=graph.colours)["count"].sum() == 4
    assert odd in camelot.find(edges, nx.Graph(edges))


def test_bipartite(tmp_path: Path) -> None:
    frame = pd.DataFrame({"user": [0, 0, 1, 1], "movie": [0, 1, 0, 1]})
    frame.to_csv(tmp_path / "seen.csv", index=False)
    graph = Graph(frame, bipartite=True)
    assert list(graph.names) == [(0, 0), (0, 1), (1, 0), (1, 1)]
    assert camelot.count(graph, "C4") == 1
    assert graph == Graph(sparse.csr_array(np.ones((2, 2))), bipartite=True)
    assert graph == Graph(tmp_path / "seen.csv", bipartite=True, header=True)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (np.ones((3, 3), int), {}, "from_adjacency"),
        (np.eye(2), {}, "two ways"),
        (np.arange(10).reshape(2, 5), {}, "transpose"),
        (np.arange(12).reshape(4, 3), {}, r"columns=\(0, 1\)"),
        (np.arange(4), {}, "shape"),
        (np.ones((3, 2), bool), {}, "not vertex labels"),
        (np.array([[0, 1], [2, np.nan]]), {}, "position 1"),
        (np.array([[0, 0.5], [2, 3]]), {}, "whole number"),
        (np.array([[0, np.inf], [2, 3]]), {}, "whole number"),
        (np.array([[0, 2**24 + 1], [2, 3]], np.float32), {}, "below 16777216"),
        (np.ma.masked_equal([[0, 1], [2, 3]], 3), {}, "masked"),
        ([(1, 2), ("2", 3)], {}, "one vertex or two"),
        ([(1.0, "a"), ("1", 3)], {}, "one vertex or two"),
        ([("a", None)], {}, "no label"),
        ([(0, 1), (1, 2, 3)], {}, "different lengths"),
        ([(0, 4)], {"vertices": 4}, "names 4"),
        ([(0, 1)], {"columns": (0, 0)}, "two different"),
        ([(0, 1)], {"columns": (0, 2)}, "no column 2"),
        ([(0, 1)], {"header": False}, "does not apply"),
        ([(0, 1)], {"colours": "kind"}, "no attributes"),
        ([(0, 1)], {"colours": {0: "a", "1": "b"}}, "no colour, such as 1"),
        ([(1, 2)], {"colours": ["red", "blue"]}, "pass a dict"),
        (nx.Graph([(1, 0)]), {"colours": ["red", "blue"]}, "pass a dict"),
        (nx.Graph([(1, 0)]), {"colours": "kind"}, "no vertex has"),
        (nx.Graph([(1, float("nan"))]), {}, "no label"),
        (pd.DataFrame({"u": [1, 2], "v": pd.array([2, None])}), {}, "column 'v' has no label"),
        (pd.DataFrame([[1, 2, 3]]), {}, "not clear"),
        (pd.DataFrame([[1, 2]], columns=["vertex", "weight"]), {}, "named like an attribute"),
        (pd.DataFrame([[1, 2, 3, 4]], columns=["a1", "a2", "src", "dst"]), {}, "another pair"),
        (pd.DataFrame([[5, 2, 7], [3, 9, 4]], ["x", "y"], ["cat", "dog", "eel"]), {}, "not clear"),
        (pd.DataFrame([[1, 2, 3]], columns=list("aab")), {"columns": ("a", "b")}, "2 columns"),
        (pd.DataFrame({"user": [1, 2], "movie": [2, 3]}), {}, "bipartite=True"),
        (pd.DataFrame([[0, 2], [2, 0]], ["a", "b"], ["a", "b"]), {}, "from_adjacency"),
        (sparse.csr_array((2, 3)), {}, "bipartite=True"),
        (sparse.csr_array([[0, np.nan], [1, 0]]), {}, "NaN"),
        (sparse.csr_array((2, 2)), {"vertices": ["a", "a"]}, "distinct"),
    ],
)
def test_doubtful_sources_are_refused(source: Any, options: Any, message: str) -> None:
    with pytest.raises(camelot.InvalidArgument, match=message):
        Graph(source, **options)


@pytest.mark.parametrize("source", [None, 7, {0: [1, 2]}, ["ab", "bc"], [0, 1], b"edges.txt"])
def test_other_things_are_no_graphs(source: Any) -> None:
    with pytest.raises(TypeError):
        Graph(source)


def test_small_squares_that_leave_no_doubt() -> None:
    assert pairs(Graph(np.array([[0, 1], [1, 2]]))) == [(0, 1), (1, 2)]
    assert pairs(Graph(pd.DataFrame([[0, 1], [1, 2]]))) == [(0, 1), (1, 2)]
    assert Graph(np.array([[0, 1], [1, 0]])) == Graph.from_adjacency([[0, 1], [1, 0]])
    assert Graph(np.eye(2), columns=(0, 1)).edge_count == 1
    assert Graph.from_adjacency(np.eye(2)).edge_count == 0


def test_unusual_names() -> None:
    grid = nx.grid_2d_graph(2, 3)
    assert set(Graph(grid).names) == set(Graph(grid.edges).names) == set(grid)
    assert Graph(nx.Graph([(1, "1")])).edge_count == 1  # NetworkX has told them apart.
    assert Graph([("a\0b", "a\0c")]).edge_count == 1
    with pytest.warns(camelot.InputWarning, match="distinct"):
        twins = Graph(igraph.Graph([(0, 1)], vertex_attrs={"name": ["a", "a"]}))
    assert pairs(twins) == [(0, 1)]


def test_colours_follow_their_vertices(tmp_path: Path) -> None:
    colours = {"c": "red", "a": 7, "b": "red"}
    network = nx.path_graph(colours)
    nx.set_node_attributes(network, colours, "kind")
    (tmp_path / "path.txt").write_text("c a\na b\n")
    (tmp_path / "kinds.txt").write_text("c red\na 7\nb red\n")
    other = igraph.Graph([(0, 1), (1, 2)], vertex_attrs={"name": [*colours]})
    other.vs["kind"] = list(colours.values())
    graph = Graph(network, colours="kind")
    assert graph.colours is not None
    assert graph.colours.to_dict() == {"a": "7", "b": "red", "c": "red"}
    assert graph == Graph(other, colours="kind")
    assert graph == Graph(network.edges, colours=pd.Series(colours))
    assert graph == Graph(tmp_path / "path.txt", colours=colours)
    assert graph == Graph(tmp_path / "path.txt", colours=tmp_path / "kinds.txt")
    assert graph == Graph(Graph(graph, directed=True), directed=False)
    assert graph.digest == Graph([(2, 0), (0, 1)], colours=[7.0, "red", "red"]).digest


def test_files(tmp_path: Path) -> None:
    path = tmp_path / "odd \udcff.gz"
    path.write_bytes(gzip.compress(b"a b\nb caf\xe9\n"))
    assert list(Graph(path).names) == list(Graph(str(path)).names) == ["a", "b", "caf\udce9"]

    path.write_text("5 1 2\n6 2 3\n")
    assert pairs(Graph(path, columns=(1, 2))) == [(1, 2), (2, 3)]
    path.write_text("user,movie\n1,2\n2,3\n")
    with pytest.raises(camelot.ParseError, match=r"pass bipartite=True if .*, or columns=\(0, 1\)"):
        Graph(path)

    nx.write_gml(nx.DiGraph([(0, 1)]), tmp_path / "arc.gml")
    with pytest.warns(camelot.InputWarning, match="directions") as caught:
        assert not Graph(tmp_path / "arc.gml").directed
    assert caught[0].filename == __file__
    assert camelot.count(tmp_path / "arc.gml", "0>1") == 1
    with pytest.raises(FileNotFoundError):
        Graph(tmp_path / "absent.txt")
    with pytest.raises(OSError, match=tmp_path.name):
        Graph(tmp_path)


@pytest.mark.parametrize("directed", [False, True])
def test_graphs_pickle(directed: bool) -> None:
    edges = [("b", "a"), ("a", "a"), ((1, 2), "b")]
    names = ["a", "b", "z", (1, 2)]
    graph = Graph(edges, directed=directed, vertices=names, colours=dict.fromkeys(names, "x"))
    copy = pickle.loads(pickle.dumps(graph))
    assert (copy, repr(copy), hash(copy)) == (graph, repr(graph), hash(graph))
    assert copy != Graph(edges, directed=directed)
