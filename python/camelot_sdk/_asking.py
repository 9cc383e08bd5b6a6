"""The questions of count(), census() and orbits(), which certify() and verify() ask too."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from . import _core, _queries, _weights
from ._graph import GraphLike
from ._pattern import PatternColours
from ._queries import Method, Per, method_number, per_number
from ._question import AskedPatterns, asked_graph, refuse


@dataclass
class Asking:
    graph: _core.Graph
    query: _core.Query
    shape: Callable[[_core.Counts], Any]
    """Makes the answer that users get."""

    def answer(self, runner: _core.Runner, method: Method, explain: bool) -> Any:
        self.query.use(method_number(method))
        if explain:
            return _queries.plan_of(runner, self.graph, self.query)
        return self.shape(_core.ask(runner, self.graph, self.query))


class Counted(NamedTuple):
    """The arguments of count() that say what is counted."""

    pattern: Any
    induced: bool | None
    pattern_colours: PatternColours | None
    per: Per | None
    maps: bool
    homomorphisms: bool
    weights: _weights.Weights


def of_patterns(
    runner: _core.Runner, graph: GraphLike, options: dict[str, Any], counted: Counted
) -> Asking:
    pattern, induced, pattern_colours, per, maps, homomorphisms, weights = counted
    listed = _queries.several(pattern)
    asked = AskedPatterns(listed or [pattern], induced, pattern_colours, options)
    if len(asked.titles) > 1:
        listed = asked.titles
    reading = asked.read(graph, runner, _weights.name_of(weights))
    patterns = asked.natives([reading])
    rows = per_number(per, reading.graph.directed)
    query = _queries.count_query(patterns, rows, maps, homomorphisms)
    kind = None
    if weights is not None:
        kind = _weights.weigh(query, _weights.edge_weights(graph, reading, weights, options))

    def shape(counts: _core.Counts) -> Any:
        if per is None and listed is None:
            return counts.first() if kind is None else _queries.exact(counts, kind).item()
        from . import _tables

        table = _queries.exact(counts, kind)
        if listed is None:
            return _tables.local_series(reading, per == "edge", table[:, 0])
        names = [
            given if isinstance(given, str) else native.name() or native.text()
            for given, native in zip(listed, patterns, strict=True)
        ]
        if per is None:
            return _tables.total_series(names, table[0])
        return _tables.local_table(reading, per == "edge", names, table)

    return Asking(reading.graph, query, shape)


def of_census(
    runner: _core.Runner, graph: GraphLike, options: dict[str, Any], size: int, connected: bool
) -> Asking:
    refuse("a census", options, "edge_colours")
    native = asked_graph(graph, options, runner).graph
    query = _queries.census_query([native], size, connected, options.get("colours") is not None)

    def shape(counts: _core.Counts) -> Any:
        from . import _tables

        return _tables.pattern_table(query.patterns, _queries.exact(counts)[0].tolist())

    return Asking(native, query, shape)


def of_orbits(
    runner: _core.Runner, graph: GraphLike, options: dict[str, Any], size: int, per: Per
) -> Asking:
    refuse("orbits", options, "colours", "edge_colours")
    reading = asked_graph(graph, options, runner)

    def shape(counts: _core.Counts) -> Any:
        from . import _tables

        table = _queries.exact(counts)
        names = _tables.orbit_names(table.shape[1]).view()
        return _tables.local_table(reading, per == "edge", names, table)

    query = _queries.orbit_query([reading.graph], size, per, options.get("directed"))
    return Asking(reading.graph, query, shape)
