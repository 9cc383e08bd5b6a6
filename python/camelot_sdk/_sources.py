"""Reading each kind of graph that a user may hold."""

import os
import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Number
from typing import Any, TypeAlias

import numpy as np

from . import _core, _frames, _labels
from ._errors import FilePath, InvalidArgument, choice, existing_path, warn, whole
from ._labels import Labels, Vertices
from ._running import DEFAULT

Columns: TypeAlias = Sequence[Hashable]
VertexList: TypeAlias = int | Iterable[Hashable]


@dataclass
class Reading:
    """A simple graph, and what was lost in making it."""

    graph: _core.Graph
    names: Labels | _core.GraphFile  # A file's names are converted only if they are wanted.
    loops: int = 0
    repeats: int = 0
    bipartite: bool = False
    colour_name: str = ""  # Of the attribute or the column that gave the colours.
    edge_colour_name: str = ""
    indexes: dict[bool, Any] = field(default_factory=dict)  # Of tables by vertex, and by edge.
    file: _core.GraphFile | None = None  # If it was read from one.

    def labels(self) -> Labels:
        if isinstance(file := self.names, _core.GraphFile):
            texts = file.names()
            if self.bipartite:
                sides = texts[: file.first_side], texts[file.first_side :]
                self.names = _labels.with_sides(*map(_labels.from_texts, sides))
            else:
                self.names = _labels.from_texts(texts)
        assert isinstance(self.names, np.ndarray)
        return self.names


def is_a(value: object, module: str, name: str) -> bool:
    """isinstance, with no import: a library that has not been loaded has made no values."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_sparse(value: object) -> bool:
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(value))


def is_network(value: object) -> bool:
    return is_a(value, "networkx", "Graph") or is_a(value, "igraph", "Graph")


def _zero_rule(zeros: str | None) -> int:
    return 0 if zeros is None else choice("zeros", zeros, {"keep": 1, "drop": 2})


def zero_is_edge(zeros: str | None, is_loop: bool = False) -> bool:
    return _core.zero_is_edge(_zero_rule(zeros), is_loop)


def _zero_is_colour(name: object, edge_colours: object, zeros: str | None) -> bool:
    if not isinstance(edge_colours, str) or name != edge_colours:
        return False
    return _core.zero_is_colour(edge_colours, _zero_rule(zeros))


def _weighed(tails: Any, heads: Any, weights: Any, zeros: str | None) -> tuple[Any, Any]:
    """The pairs that are edges, by the readers' rule for a weight of 0."""
    rows = np.flatnonzero([] if weights is None else weights == 0)
    if zero_is_edge(zeros, np.array_equal(tails[rows], heads[rows])) or not len(rows):
        return tails, heads
    return np.delete(tails, rows), np.delete(heads, rows)


def _with_sides(reading: Reading, first: int) -> Reading:
    second = [False] * first + [True] * (reading.graph.vertex_count - first)
    return replace(reading, graph=reading.graph.with_sides(second))


def _build(names: Labels, tails: Vertices, heads: Vertices, directed: bool) -> Reading:
    graph = _core.graph_from(len(names), tails, heads, directed)
    loops = int(np.count_nonzero(tails == heads))
    kept = graph.arc_count() if directed else graph.edge_count
    return Reading(graph, names, loops, len(tails) - loops - kept)


def redirected(reading: Reading, directed: bool | None) -> Reading:
    if directed is None or directed == reading.graph.directed:
        return reading
    graph = reading.graph.with_directions(bool(directed))
    merged = 0 if directed else reading.graph.arc_count() - graph.edge_count
    return replace(reading, graph=graph, repeats=reading.repeats + merged, indexes={})


def igraph_names(network: Any) -> Labels:
    if "name" in network.vs.attributes():
        names = _labels.objects(network.vs["name"])
        if not _labels.is_missing(names).any() and len(set(names)) == len(names):
            return names
        warn("the vertices' names are not all present and distinct, so their numbers are used")
    return np.arange(network.vcount())


def attributes_of(network: Any, edges: bool) -> dict[str, list[Any]]:
    """Each attribute of the vertices or the edges, with None where one lacks it."""
    if is_a(network, "igraph", "Graph"):
        items = network.es if edges else network.vs
        return {name: items[name] for name in items.attributes()}
    rows = [row[-1] for row in (network.edges if edges else network.nodes)(data=True)]
    names = dict.fromkeys(name for row in rows for name in row if isinstance(name, str))
    return {name: [row.get(name) for row in rows] for name in names}


def from_network(
    network: Any,
    attribute: str | None,
    zeros: str | None = None,
    edge_colours: object = None,
    kept: str = "",
) -> tuple[Reading, dict[Any, Any]]:
    """A graph of NetworkX or igraph, and the attribute's value at the vertices that have one.

    `kept` names the weights that a count will use, if any.
    """
    if is_a(network, "igraph", "Graph"):
        labels = igraph_names(network)
        ends = np.array(network.get_edgelist(), dtype=np.intp)
        side = "type"
    else:
        labels = _labels.checked(_labels.objects(network), "the list of nodes")
        places = {node: place for place, node in enumerate(network)}
        ends = np.fromiter((places[end] for edge in network.edges() for end in edge), dtype=np.intp)
        side = "bipartite"
    tails, heads = ends.reshape(-1, 2).T
    of_edges = attributes_of(network, edges=True)
    usual = (n for n in of_edges if _core.is_weight_name(n))
    kept = kept or next((n for n in usual if not _zero_is_colour(n, edge_colours, zeros)), "")
    weights = np.array([not np.isscalar(value) or value != 0 for value in of_edges.get(kept, ())])
    of_vertices = attributes_of(network, edges=False)
    names = _labels.narrowed(labels)
    order = _labels.order_of(names, allow_alike=True)
    numbers = _labels.places_in(order)
    pairs = _weighed(numbers[tails], numbers[heads], weights, zeros)
    reading = _build(names[order], *pairs, network.is_directed())
    if side in of_vertices and all(np.isscalar(v) and v in (0, 1) for v in of_vertices[side]):
        second = np.array(of_vertices[side], dtype=bool)
        if (second[tails] != second[heads]).all():
            reading = replace(reading, graph=reading.graph.with_sides(second[order].tolist()))
    values = zip(labels.tolist(), of_vertices.get(attribute or "", ()), strict=False)
    return reading, {label: value for label, value in values if value is not None}


def _vertex_labels(vertices: VertexList) -> Labels:
    if isinstance(vertices, int | np.integer):
        return np.arange(whole("vertices", vertices, bits=31))
    if isinstance(vertices, str):
        raise TypeError("vertices must be a number or a collection of labels, not a string")
    return _labels.listed(vertices, "vertices")


def _array_columns(array: Labels, columns: Columns | None) -> list[int]:
    if array.ndim != 2 or (columns is None and array.shape[1] != 2):
        ways = ""
        if array.ndim == 2:
            rows, width = array.shape
            ways += "; use Graph.from_adjacency() for an adjacency matrix" * (rows == width)
            ways += "; pass its transpose if each column is an edge" * (rows == 2)
            ways += "; pass columns=(0, 1) if each row starts with an edge" * (width > 2)
        raise InvalidArgument(f"an array of edges has the shape (m, 2), not {array.shape}{ways}")
    if columns is None:
        return [0, 1]
    places = [whole("a column", column) for column in columns]  # type: ignore[arg-type]
    if max(places) >= array.shape[1]:
        raise InvalidArgument(f"there is no column {max(places)} among {array.shape[1]}, from 0")
    return places


def _rows(edges: Any) -> Labels:
    if isinstance(edges, dict | bytes) or not isinstance(edges, Iterable):
        raise TypeError(
            "a graph is a path, a NetworkX or igraph graph, a SciPy sparse matrix, or an array, "
            f"list or DataFrame of edges; got {type(edges).__name__}"
        )
    rows = list(edges)
    if any(isinstance(row, str | bytes | Mapping) or not hasattr(row, "__len__") for row in rows):
        raise TypeError("each edge of a list must be a pair of labels, such as ('a', 'b')")
    if len(widths := set(map(len, rows)) or {2}) != 1:
        raise InvalidArgument(f"the edges of this list have different lengths: {sorted(widths)}")
    return _labels.objects(label for row in rows for label in row).reshape(len(rows), *widths)


def _frame_weights(
    frame: Any, ends: list[int], edge_colours: object, zeros: str | None, kept: str
) -> Any:
    if kept and kept in frame:
        return frame[kept].ne(0).to_numpy(dtype=bool, na_value=True)
    numbers = [i for i, kind in enumerate(frame.dtypes) if kind.kind in "biuf"]
    place = _core.weight_column([str(name) for name in frame.columns], numbers, *ends)
    if place is None or _zero_is_colour(frame.columns[place], edge_colours, zeros):
        return None
    return frame.iloc[:, place].to_numpy(dtype=float, na_value=1)


def _array_weights(array: Labels, a: int, b: int) -> Any:
    numbers = [
        i
        for i in range(array.shape[1])
        if i not in (a, b) and all(isinstance(value, Number | np.number) for value in array[:9, i])
    ]
    place = _core.weight_column([], numbers, a, b)
    return None if place is None else array[:, place]


def _array_ends(edges: Any, columns: Columns | None) -> tuple[list[_labels.Column], Any]:
    """The two columns of ends, and the weights or None."""
    if np.ma.is_masked(edges):
        raise InvalidArgument("some ends of the edges are masked; drop or fill them")
    is_array = hasattr(edges, "__array__") and not is_a(edges, "pandas", "MultiIndex")
    array = np.asarray(edges) if is_array else _rows(edges)
    if array.shape == (0,):
        array = array.reshape(0, 2)
    # Both readings of [[0, 1], [1, 0]] are the same graph.
    is_bits = is_array and array.shape == (2, 2) and {*array.flat} <= {0, 1}
    if is_bits and columns is None and array.tolist() != [[0, 1], [1, 0]]:
        raise InvalidArgument(
            "a 2 by 2 array of zeros and ones can be read in two ways; use Graph.from_adjacency() "
            "for an adjacency matrix, or pass columns=(0, 1) for two edges"
        )
    places = _array_columns(array, columns)
    labels = [_labels.checked(array[:, i], f"column {i}") for i in places]
    return [*labels], _array_weights(array, *places)


def from_edges(
    edges: Any,
    directed: bool,
    columns: Columns | None,
    vertices: VertexList | None,
    bipartite: bool,
    zeros: str | None,
    edge_colours: object,
    kept: str,
) -> Reading:
    """An array, DataFrame or list with an edge in each row. `kept` is as for from_network()."""
    if columns is not None and (
        isinstance(columns, str) or not len(columns) == len({*columns}) == 2
    ):
        raise InvalidArgument(f"columns must be two different columns, got {columns!r}")
    if not is_a(edges, "pandas", "DataFrame"):
        ends, weights = _array_ends(edges, columns)
    elif edges.shape == (2, 2) and [*edges.columns] == [*edges.index] == [0, 1]:
        # These are pandas' own labels, and tell nothing.
        ends, weights = _array_ends(edges.to_numpy(dtype=object), columns)
    else:
        places = _frames.ends_of(edges, columns, bipartite, directed, edge_colours)
        ends = [_labels.column_of(edges.iloc[:, place]) for place in places]
        weights = _frame_weights(edges, places, edge_colours, zeros, kept)
        bipartite = bipartite or _core.are_two_spaces([str(edges.columns[i]) for i in places])
    if bipartite:
        if vertices is not None:
            raise InvalidArgument("vertices cannot be given for a bipartite list of edges")
        (first, [tails]), (second, [heads]) = (_labels.number([end]) for end in ends)
        names = _labels.with_sides(first, second)
        pairs = _weighed(tails, heads + np.uint32(len(first)), weights, zeros)
        return _with_sides(_build(names, *pairs, directed), len(first))
    if vertices is None:
        names, (tails, heads) = _labels.number(ends)
        return _build(names, *_weighed(tails, heads, weights, zeros), directed)
    names, (tails, heads, known) = _labels.number([*ends, _vertex_labels(vertices)])
    unknown = np.ones(len(names), dtype=bool)
    unknown[known] = False
    if unknown.any():
        raise InvalidArgument(f"an edge names {names[unknown].tolist()[0]!r}, which vertices lacks")
    return _build(names, *_weighed(tails, heads, weights, zeros), directed)


def _distinct(labels: Labels, count: int) -> Labels:
    if not len(labels) == len(set(labels.tolist())) == count:
        raise InvalidArgument(f"the matrix needs {count} distinct labels for its vertices")
    return labels


def _entries(matrix: Any) -> tuple[Any, Any, Any, tuple[int, ...]]:
    """The rows, columns and values that a sparse matrix lists, or that are not 0."""
    if is_sparse(matrix):
        fills_blocks = matrix.format in ("bsr", "dia")  # Their zeros only fill a block or a band.
        matrix = matrix.tocsr(copy=True)  # The caller's matrix must not change.
        if fills_blocks:
            matrix.eliminate_zeros()
        matrix.sum_duplicates()
        values = matrix.data
    else:
        values = matrix = np.ma.filled(matrix, 0) if np.ma.is_masked(matrix) else np.asarray(matrix)
    if matrix.ndim != 2 or values.dtype.kind not in "biuf":
        raise InvalidArgument(
            f"an adjacency matrix has two dimensions and holds numbers, not {matrix.ndim} and "
            f"{values.dtype}"
        )
    if values.dtype.kind == "f" and np.isnan(values).any():
        raise InvalidArgument("the matrix holds NaN; replace it by 0 for no edge, or by 1")
    if is_sparse(matrix):
        listed = matrix.tocoo()
        return listed.row, listed.col, listed.data, matrix.shape
    rows, columns = matrix.nonzero()
    return rows, columns, None, matrix.shape


def _from_rows(matrix: Any, directed: bool | None) -> Reading | None:
    """SciPy's own arrays, if they are a square matrix's rows and every entry is simply an arc."""
    if not is_sparse(matrix) or matrix.format != "csr" or matrix.ndim != 2:
        return None
    count, values = matrix.shape[0], matrix.data[: matrix.nnz]
    if count != matrix.shape[1] or count >= 2**31 or values.dtype.kind not in "biuf":
        return None
    if not matrix.has_canonical_format or not values.all() or np.isnan(values.min(initial=1)):
        return None
    heads = np.ascontiguousarray(matrix.indices[: matrix.nnz])
    heads = heads.view(np.uint32) if heads.itemsize == 4 else heads.astype(np.uint32)
    graph = _core.graph_from_rows(DEFAULT, matrix.indptr.astype(np.uint64), heads)
    return _oriented(Reading(graph, np.arange(count), len(heads) - graph.arc_count()), directed)


def _oriented(arcs: Reading, directed: bool | None) -> Reading:
    """A matrix is directed unless it is symmetric."""
    if directed is None:
        directed = arcs.graph.arc_count() != 2 * arcs.graph.edge_count
    return Reading(redirected(arcs, directed).graph, arcs.names, arcs.loops)


def from_matrix(
    matrix: Any,
    directed: bool | None,
    vertices: VertexList | None,
    bipartite: bool,
    zeros: str | None,
) -> Reading:
    """A sparse or dense matrix, or a DataFrame with labels on both axes."""
    is_frame = is_a(matrix, "pandas", "DataFrame")
    if vertices is not None and (is_frame or bipartite):
        raise InvalidArgument("vertices cannot be given for a DataFrame or a bipartite matrix")
    is_plain = vertices is None and not bipartite and zeros is None
    if is_plain and (direct := _from_rows(matrix, directed)) is not None:
        return direct
    tails, heads, weights, (height, width) = _entries(matrix)
    if weights is None:
        _core.require_rule_for_full_matrix(_zero_rule(zeros))
    if is_frame:
        down = _distinct(_labels.listed(list(matrix.index), "the index"), height)
        across = _distinct(_labels.listed(list(matrix.columns), "the header"), width)
    elif vertices is not None:
        down = across = _distinct(_vertex_labels(vertices), height)
    else:
        down, across = np.arange(height), np.arange(width)
    if bipartite:
        (first, [rows]), (second, [columns]) = _labels.number([down]), _labels.number([across])
        names = _labels.with_sides(first, second)
        pairs = _weighed(rows[tails], columns[heads] + np.uint32(height), weights, zeros)
        return _with_sides(_build(names, *pairs, bool(directed)), height)
    names, (rows, columns) = _labels.number([down, across])
    if not height == width == len(names):
        raise InvalidArgument(
            f"an adjacency matrix has the same vertices as rows and columns, but this one of "
            f"{height} by {width} has not; pass bipartite=True if they are different vertices"
        )
    reading = _build(names, *_weighed(rows[tails], columns[heads], weights, zeros), directed=True)
    return _oriented(reading, directed)


def from_file(
    runner: _core.Runner,
    path: FilePath,
    directed: bool | None,
    colours: FilePath | None,
    columns: Columns | None,
    bipartite: bool,
    format: str = "auto",
    index: int | None = None,
    header: bool | None = None,
    separator: str | None = None,
    labels: str = "checked",
    zeros: str | None = None,
    ignore_sizes: bool = False,
    reading: int = 2,
    weights: str = "",
    edge_colours: str = "",
) -> Reading:
    """A file, by the readers that the command uses."""
    ends = None
    if columns is not None:
        if isinstance(columns, str) or len(columns) != 2:
            raise InvalidArgument(f"columns must be two different columns, got {columns!r}")
        a, b = (str(end + 1 if isinstance(end, int | np.integer) else end) for end in columns)
        ends = a, b
    file = _core.read_file(
        runner,
        existing_path(path),
        format,
        0 if index is None else whole("index", index, least=1, bits=63),
        None if header is None else bool(header),
        ends,
        bool(bipartite),
        0 if separator is None else choice("separator", separator, {c: ord(c) for c in ",;|\t "}),
        choice("labels", labels, {"checked": 0, "text": 1, "values": 2}),
        bool(directed),
        colours if isinstance(colours, str) else "",
        existing_path(colours) if isinstance(colours, os.PathLike) else "",
        _zero_rule(zeros),
        bool(ignore_sizes),
        whole("reading", reading),
        weights,
        edge_colours,
    )
    for note in file.warnings:
        warn(f"{os.fspath(path)}: {note}")
    if file.directions_dropped and directed is None:
        warn(
            f"{os.fspath(path)}: the directions of its arcs are dropped; pass directed=True to "
            "keep them, or directed=False"
        )
    # The vertices of Pajek's two modes are numbered together, and so have distinct names.
    two_sides = file.first_side != 0 and file.format != "pajek"
    names = file.colour_name, file.edge_colour_name
    return Reading(file.graph, file, file.loops, file.repeats, two_sides, *names, file=file)
