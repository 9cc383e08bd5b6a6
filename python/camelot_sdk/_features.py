"""One question of many graphs, planned once and run on all threads."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _core, _queries, _weights
from ._errors import InvalidArgument
from ._graph import GraphLike
from ._pattern import PatternColours, PatternLike
from ._queries import Method, Per, method_number, per_number
from ._question import AskedPatterns, Options, asked_graph, refuse, split


class Features(NamedTuple):
    """Graph g has the rows `counts[offsets[g]:offsets[g + 1]]`.

    They are one row, or one for each of its `Graph.names` or of its `Graph.edges()`.
    """

    counts: NDArray[Any]
    offsets: NDArray[np.int64]


def _features(
    runner: _core.Runner,
    graphs: list[_core.Graph],
    query: _core.Query,
    method: Method,
    kind: type | None = None,
) -> Features:
    if len({graph.directed for graph in graphs}) > 1:
        raise InvalidArgument("some graphs are directed and some are not; pass `directed`")
    query.use(method_number(method))
    counts = _core.ask_each(runner, graphs, query)
    return Features(_queries.exact(counts, kind), counts.offsets())


def _listed(graphs: Iterable[GraphLike]) -> list[GraphLike]:
    if isinstance(graphs, str) or _queries.several([graphs]):
        raise TypeError("expected a list of graphs, and got one graph")
    return list(graphs)


def count_each(
    graphs: Iterable[GraphLike],
    patterns: PatternLike | Sequence[PatternLike],
    *,
    induced: bool | None = None,
    pattern_colours: PatternColours | None = None,
    per: Per | None = None,
    maps: bool = False,
    homomorphisms: bool = False,
    weights: str | None = None,
    method: Method = "auto",
    **options: Unpack[Options],
) -> Features:
    """As count(), for each graph, with a column for each pattern."""
    running, rest = split(options)
    asked = AskedPatterns(_queries.several(patterns) or [patterns], induced, pattern_colours, rest)
    sources = _listed(graphs)
    with running as runner:
        readings = [asked.read(one, runner, _weights.name_of(weights)) for one in sources]
        natives = [reading.graph for reading in readings]
        rows = per_number(per, any(graph.directed for graph in natives))
        query = _queries.count_query(asked.natives(readings), rows, maps, homomorphisms)
        if weights is None:
            return _features(runner, natives, query, method)
        values = [
            value
            for source, reading in zip(sources, readings, strict=True)
            for value in _weights.edge_weights(source, reading, weights, rest)
        ]
        return _features(runner, natives, query, method, _weights.weigh(query, values))


def census_each(
    graphs: Iterable[GraphLike],
    size: int,
    *,
    connected: bool = False,
    method: Method = "auto",
    **options: Unpack[Options],
) -> Features:
    """As census(), for each graph, with a column for each of its rows."""
    refuse("a census", options, "edge_colours")
    running, rest = split(options)
    with running as runner:
        natives = [asked_graph(one, rest, runner).graph for one in _listed(graphs)]
        query = _queries.census_query(natives, size, connected, options.get("colours") is not None)
        return _features(runner, natives, query, method)


def orbits_each(
    graphs: Iterable[GraphLike],
    size: int,
    *,
    per: Per = "vertex",
    method: Method = "auto",
    **options: Unpack[Options],
) -> Features:
    """As orbits(), for each graph."""
    refuse("orbits", options, "colours", "edge_colours")
    running, rest = split(options)
    with running as runner:
        natives = [asked_graph(one, rest, runner).graph for one in _listed(graphs)]
        query = _queries.orbit_query(natives, size, per, options.get("directed"))
        return _features(runner, natives, query, method)
