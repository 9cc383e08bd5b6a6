"""The ways in and out for large graphs: compressed rows, coded columns and files."""

import importlib.util
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse

import camelot_sdk as camelot


def pairs_of(graph: camelot.Graph) -> set[Any]:
    return set(graph.edges()[["source", "target"]].itertuples(index=False, name=None))


@pytest.mark.parametrize("index", [np.int32, np.int64])
def test_compressed_rows_give_the_matrix_s_arcs(index: Any) -> None:
    dense = np.random.default_rng(1).random((30, 30)) < 0.2
    rows = scipy.sparse.csr_array(dense * -2.5)
    rows.indices, rows.indptr = rows.indices.astype(index), rows.indptr.astype(index)
    graph = camelot.Graph(rows)
    assert pairs_of(graph) == {(u, v) for u, v in np.argwhere(dense).tolist() if u != v}
    assert (graph.directed, graph.loops) == (True, np.trace(dense))
    assert camelot.Graph(rows + rows.T) == camelot.Graph(rows, directed=False)
    for value, cause in ((0, "weight 0"), (np.nan, "NaN")):
        rows.data[:9] = value
        with pytest.raises(camelot.InvalidArgument, match=cause):
            camelot.Graph(rows)


IN_ARROW = (
    ["string[pyarrow]", "large_string[pyarrow]"] if importlib.util.find_spec("pyarrow") else []
)


@pytest.mark.parametrize("dtype", ["category", *IN_ARROW])
def test_coded_columns_give_their_labels(dtype: Any) -> None:
    frame = pd.DataFrame({"source": ["n2", "n10", "é", "gone"], "target": ["n10", "z", "n2", "z"]})
    graph = camelot.Graph(frame.astype(dtype)[:3], directed=True)
    assert graph.names.tolist() == ["n10", "n2", "z", "é"]
    assert pairs_of(graph) == {("n2", "n10"), ("n10", "z"), ("é", "n2")}
    frame.loc[1, "target"] = None
    with pytest.raises(camelot.InvalidArgument, match="no label at position 1"):
        camelot.Graph(frame.astype(dtype))


def test_convert_keeps_a_graph_for_networkx_and_for_itself(tmp_path: Path) -> None:
    karate = nx.relabel_nodes(nx.karate_club_graph(), lambda v: f"<{v}> & co")
    camelot.convert(karate, tmp_path / "k.cgraph", colours="club")
    assert camelot.Graph(tmp_path / "k.cgraph", colours="club") == camelot.Graph(
        karate, colours="club"
    )
    camelot.convert(tmp_path / "k.cgraph", tmp_path / "k.graphml", colours="club")
    back = nx.read_graphml(tmp_path / "k.graphml")
    back = nx.relabel_nodes(back, dict(back.nodes(data="name")))
    assert nx.utils.edges_equal(back.edges(), karate.edges())
    assert dict(back.nodes(data="colour")) == dict(karate.nodes(data="club"))
    sides = camelot.Graph([(1, 1), (1, 2)], bipartite=True)
    camelot.convert(sides, tmp_path / "sides.cgraph")
    assert camelot.Graph(tmp_path / "sides.cgraph") == sides


def test_convert_loses_and_replaces_nothing_by_default(tmp_path: Path) -> None:
    source, output = tmp_path / "g.csv", tmp_path / "g.mtx"
    source.write_text("source,target,weight\n1,2,0.5\n2,3,4\n")
    with pytest.raises(camelot.InvalidArgument, match=r"its directions.*its weights"):
        camelot.convert(source, output)
    camelot.convert(source, output, directed=True, weights="weight")
    assert scipy.io.mmread(output, spmatrix=False).toarray().tolist() == [
        [0, 0.5, 0],
        [0, 0, 4],
        [0, 0, 0],
    ]
    with pytest.raises(camelot.IoError, match="force=True"):
        camelot.convert([(0, 1)], output)
    with pytest.raises(camelot.InvalidArgument, match="also an input"):
        camelot.convert(source, source, force=True, lossy=True)
    with pytest.warns(camelot.InputWarning, match="names"):
        camelot.convert([("a", "b")], output, force=True, lossy=True)
