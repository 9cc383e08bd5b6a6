"""Graphs that are converted once."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, Unpack, cast

import numpy as np

from . import _core, _edge_values, _labels, _sources
from ._errors import FilePath, InvalidArgument, warn
from ._running import DEFAULT
from ._sources import Columns, Reading, VertexList, is_a

if TYPE_CHECKING:
    import pandas as pd

GraphLike: TypeAlias = Any  # The types of libraries that need not be installed cannot be named.
Colours: TypeAlias = (
    "FilePath | Mapping[Any, Any] | pd.Series[Any] | Sequence[Any] | _labels.Labels"
)

_FOR_FILES = frozenset(
    {"format", "index", "header", "separator", "labels", "zeros", "ignore_sizes", "reading"}
)


class ReadOptions(TypedDict, total=False):
    """The keywords that settle what a graph's source leaves open."""

    directed: bool | None
    """Whether to keep directions. With True, an undirected edge becomes a mutual pair."""
    colours: Colours | None
    """A vertex attribute; or a dict or Series by name; or for a file, the Path of a table."""
    edge_colours: str | Mapping[Any, Any] | pd.Series[Any] | None
    """A column or an edge attribute; or a dict or Series by pairs. A list is several colours."""
    columns: Columns | None
    """The two columns that hold an edge's ends: their names, or their numbers from 0."""
    vertices: VertexList | None
    """All the labels, with those of isolated vertices, or n for range(n); a matrix's row names."""
    bipartite: bool
    """Whether the two ends are different vertices. They are named (0, label) and (1, label)."""
    format: str
    """A file's format, such as `"edgelist"` or `"graphml"`."""
    index: int | None
    """Which graph of a file of several, from 1."""
    header: bool | None
    """Whether a file's first row names its columns."""
    separator: str | None
    """What separates a file's fields: `,`, `;`, `|`, a tab, or a space for any blanks."""
    labels: Literal["checked", "text", "values"]
    """What to make of a file's doubtful labels, such as NA and 07."""
    zeros: Literal["keep", "drop"] | None
    """Whether an entry that is listed with the weight 0 is an edge."""
    ignore_sizes: bool
    """Whether to take a file's rows as they are, whatever sizes it declares."""
    reading: Literal[1, 2]
    """The version of the rules by which a file is read. An old certificate may need 1."""


def _take(options: dict[str, Any], what: str, *names: str) -> list[Any]:
    """The values of the options that apply to a kind of source. Any other is an error."""
    for name, value in options.items():
        if name not in names and value is not None and (value is not False or name == "header"):
            raise InvalidArgument(f"{name} does not apply to {what}")
    return [options.get(name) for name in names]


def _colour_list(colours: Any, names: _labels.Labels, by_place: bool) -> list[str]:
    if is_a(colours, "pandas", "Series"):
        if not colours.index.is_unique:
            raise InvalidArgument("the Series of colours names a vertex more than once")
        colours = dict(zip(colours.index, colours, strict=True))
    if isinstance(colours, Mapping):
        values = _labels.objects(map(colours.get, names.tolist()))
    elif isinstance(colours, Sequence | np.ndarray) and not isinstance(colours, str):
        if not by_place or not np.array_equal(names, np.arange(len(colours))):
            raise InvalidArgument(
                "a list of colours needs the vertices 0 to n - 1 of an array or a matrix, and one "
                "colour for each; pass a dict or a Series from name to colour"
            )
        values = _labels.objects(colours)
    else:
        raise InvalidArgument(
            f"this graph has no attributes, so colours={colours!r} names nothing; pass a dict or a "
            "Series from name to colour"
        )
    missing = _labels.is_missing(values)
    if not missing.any():
        return list(map(_labels.text_of, values))
    bare = f"{missing.sum()} vertices have no colour, such as {names[missing].tolist()[0]!r}"
    # The colours may be given for the same vertices under other names.
    if missing.all() or (isinstance(colours, Mapping) and colours.keys() - set(names.tolist())):
        raise InvalidArgument(f"{bare}, and the colours name no vertex or other ones")
    warn(bare)
    return ["" if lacks else _labels.text_of(v) for v, lacks in zip(values, missing, strict=True)]


def _note_cases(colours: Sequence[str]) -> None:
    spellings: dict[str, str] = {}
    for colour in colours:
        if (other := spellings.setdefault(colour.casefold(), colour)) != colour:
            warn(
                f"{other!r} and {colour!r} are different colours, though they differ only in "
                "letter case"
            )
            return


def read(
    source: GraphLike,
    options: dict[str, Any],
    runner: _core.Runner,
    is_matrix: bool = False,
    weights: str = "",
) -> Reading:
    if unknown := options.keys() - ReadOptions.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    options = dict(options)
    directed, colours = options.pop("directed", None), options.pop("colours", None)
    edge_colours = options.pop("edge_colours", None)
    if directed is not None:
        directed = bool(directed)
    by_place = True
    name = colours if isinstance(colours, str) else getattr(colours, "name", None)
    if isinstance(source, Graph):
        _take(options, "a Graph")
        reading = _sources.redirected(source._reading, directed)
    elif is_matrix or _sources.is_sparse(source):
        reading = _sources.from_matrix(
            source, directed, *_take(options, "a matrix", "vertices", "bipartite", "zeros")
        )
    elif isinstance(source, str | os.PathLike):
        columns, bipartite, *_ = _take(options, "a file", "columns", "bipartite", *_FOR_FILES)
        in_file = None
        if isinstance(colours, str | os.PathLike):
            in_file, colours = colours, None
        rest = {name: options[name] for name in _FOR_FILES if options.get(name) is not None}
        if isinstance(edge_colours, str):
            rest["edge_colours"], edge_colours = edge_colours, None
        reading = _sources.from_file(
            runner, source, directed, in_file, columns, bipartite, **rest, weights=weights
        )
    elif _sources.is_network(source):
        [zeros] = _take(options, "a graph of NetworkX or igraph", "zeros")
        attribute = colours if isinstance(colours, str) else None
        reading, values = _sources.from_network(source, attribute, zeros, edge_colours, weights)
        reading, by_place = _sources.redirected(reading, directed), False
        if attribute is not None:
            if not values and reading.graph.vertex_count:
                raise InvalidArgument(f"no vertex has the attribute {attribute!r}")
            colours = values
    else:
        columns, vertices, bipartite, zeros = _take(
            options, "a list of edges", "columns", "vertices", "bipartite", "zeros"
        )
        reading = _sources.from_edges(
            source, bool(directed), columns, vertices, bool(bipartite), zeros, edge_colours, weights
        )
    if edge_colours is not None:
        reading = _edge_values.with_colours(
            source, reading, edge_colours, {**options, "edge_colours": edge_colours}
        )
        _note_cases(reading.graph.edge_colour_names())
    if colours is None:
        return reading
    by_place = (
        by_place and not isinstance(source, Graph) and not is_a(source, "pandas", "DataFrame")
    )
    if _sources.is_sparse(source) or is_matrix:
        by_place = by_place and options.get("vertices") is None
    graph = reading.graph.with_colours(_colour_list(colours, reading.labels(), by_place))
    _note_cases(graph.colour_names())
    return dataclasses.replace(
        reading, graph=graph, colour_name=name if isinstance(name, str) else ""
    )


def name_index(names: _labels.Labels, name: str = "vertex") -> pd.Index[Any]:
    import pandas as pd

    return _labels.in_pandas(pd.Index, names, name=name, tupleize_cols=False, copy=True)


class Graph:
    """A simple graph with named vertices, which never changes.

    The source is a path, a NetworkX or igraph graph, a SciPy sparse matrix, another Graph, or an
    array, list or DataFrame with an edge in each row. Loops are dropped, repeated edges are merged
    and weights only tell whether an entry is an edge. Vertices are numbered as in an edge list's
    file: numerically if all labels are integers, else bytewise. Every call takes such a source too,
    and converts it anew.

    NetworkX and igraph graphs keep their directions, and a matrix is directed unless it is
    symmetric. Files and lists of edges are undirected unless `directed` is True.

    Raises InvalidArgument or ParseError, with the keywords that would settle it, if the source can
    be read in two ways. See Options for the keywords.
    """

    __slots__ = ("__weakref__", "_reading")
    _reading: Reading

    def __init__(self, source: GraphLike, **options: Unpack[ReadOptions]) -> None:
        self._reading = read(source, dict(options), DEFAULT)

    @classmethod
    def from_adjacency(cls, matrix: GraphLike, **options: Unpack[ReadOptions]) -> Graph:
        """The graph with an arc from row to column for each entry that is not 0.

        The matrix is dense or sparse, or a DataFrame whose index and columns name the vertices.
        """
        graph = cls.__new__(cls)
        graph._reading = read(matrix, dict(options), DEFAULT, is_matrix=True)
        return graph

    @property
    def vertex_count(self) -> int:
        return self._reading.graph.vertex_count

    @property
    def edge_count(self) -> int:
        """The pairs that are joined, in either direction or both."""
        return self._reading.graph.edge_count

    @property
    def directed(self) -> bool:
        return self._reading.graph.directed

    @property
    def loops(self) -> int:
        """How many loops were dropped."""
        return self._reading.loops

    @property
    def repeats(self) -> int:
        """How many repeated edges were merged."""
        return self._reading.repeats

    @property
    def names(self) -> pd.Index[Any]:
        """The vertices' names, in the order of their numbers."""
        return name_index(self._reading.labels())

    @property
    def colours(self) -> pd.Series[str] | None:
        """Each vertex's colour as a string, by name."""
        import pandas as pd

        graph = self._reading.graph
        if not graph.coloured:
            return None
        colours = _labels.in_pandas(pd.Series, graph.colours(), self.names, name="colour")
        return cast("pd.Series[str]", colours)

    @property
    def digest(self) -> str:
        """The SHA-256 by which certify() names this graph. Names count only by their order."""
        return self._reading.graph.digest().hex()

    def edges(self) -> pd.DataFrame:
        """The edges, or the arcs if it is directed, in the columns `source` and `target`.

        If they have colours, the column `colours` has a tuple of each one's.
        """
        import pandas as pd

        ends = self._reading.labels()[self._pairs()]
        table = _labels.in_pandas(pd.DataFrame, {"source": ends[:, 0], "target": ends[:, 1]})
        if self._reading.graph.has_edge_colours:
            colours: dict[Any, list[str]] = {(u, v): [] for u, v in self._pairs().tolist()}
            for pair, colour in zip(*self._reading.graph.edge_colours(), strict=True):
                colours[pair].append(colour)
            table["colours"] = _labels.objects(map(tuple, colours.values()))
        return table

    def _pairs(self) -> _labels.Vertices:
        return self._reading.graph.arcs() if self.directed else self._reading.graph.edges()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Graph):
            return NotImplemented
        return self.digest == other.digest and (
            self._reading.labels().tolist() == other._reading.labels().tolist()
        )

    def __hash__(self) -> int:
        return hash((self.vertex_count, self.edge_count))

    def __repr__(self) -> str:
        graph = self._reading.graph
        parts = [f"{self.vertex_count} vertices", f"{self.edge_count} edges"]
        parts += [f"{graph.arc_count()} arcs"] if self.directed else []
        parts += ["coloured"] if graph.coloured else []
        parts += ["coloured edges"] if graph.has_edge_colours else []
        parts += [f"{self.loops} loops dropped"] if self.loops else []
        parts += [f"{self.repeats} repeats merged"] if self.repeats else []
        return f"<Graph: {', '.join(parts)}>"

    def __getstate__(self) -> dict[str, Any]:
        graph = self._reading.graph
        return {
            "names": self._reading.labels(),
            "pairs": self._pairs(),
            "directed": self.directed,
            "colours": graph.colours() if graph.coloured else None,
            "attribute": self._reading.colour_name,
            "edge_colours": graph.edge_colours() if graph.has_edge_colours else None,
            "edge_attribute": self._reading.edge_colour_name,
            "sides": graph.sides(),
            "name_order": graph.name_order(),
            "loops": self.loops,
            "repeats": self.repeats,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        tails, heads = state["pairs"].T
        graph = _core.graph_from(len(state["names"]), tails, heads, state["directed"])
        if state["colours"] is not None:
            graph = graph.with_colours(state["colours"])
        if state.get("edge_colours") is not None:
            graph = graph.with_edge_colours(*state["edge_colours"])
        if state.get("sides") is not None:
            graph = graph.with_sides(state["sides"])
        self._reading = Reading(
            graph.with_name_order(state.get("name_order", [])),
            state["names"],
            state["loops"],
            state["repeats"],
            colour_name=state["attribute"] or "",
            edge_colour_name=state.get("edge_attribute", ""),
        )
