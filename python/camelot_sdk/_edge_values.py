"""A value for each edge, from wherever a graph's source keeps them."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import _core, _frames, _labels, _sources
from ._errors import InvalidArgument, warn
from ._sources import Reading, is_a


def listed(
    source: Any, graph: _core.Graph, keyword: str, wanted: Any, options: Mapping[str, Any]
) -> tuple[Iterable[tuple[Any, Any, Any]], bool]:
    """Two names and a value for each entry, and whether an entry stands for both directions."""
    entries, both_ways = _entries(source, keyword, wanted, options, graph.directed)
    if isinstance(wanted, str) and graph.sides() is not None and not _sources.is_network(source):
        entries = (((0, u), (1, v), value) for u, v, value in entries)
    return entries, both_ways


def _entries(
    source: Any, keyword: str, wanted: Any, options: Mapping[str, Any], directed: bool
) -> tuple[Iterable[tuple[Any, Any, Any]], bool]:
    if isinstance(wanted, Mapping) or is_a(wanted, "pandas", "Series"):
        if not all(isinstance(pair, tuple) and len(pair) == 2 for pair, _ in wanted.items()):
            raise InvalidArgument(
                f"the keys of {keyword} must be pairs of vertices; for a column, pass its name"
            )
        return ((u, v, value) for (u, v), value in wanted.items()), not directed
    if isinstance(wanted, str) and is_a(source, "networkx", "Graph"):
        return source.edges(data=wanted), not (directed and source.is_directed())
    if isinstance(wanted, str) and is_a(source, "igraph", "Graph"):
        names = _sources.igraph_names(source).tolist()
        rows = ((names[e.source], names[e.target], e.attributes().get(wanted)) for e in source.es)
        return rows, not (directed and source.is_directed())
    if isinstance(wanted, str) and is_a(source, "pandas", "DataFrame") and wanted in source:
        ends = _frames.ends_of(
            source,
            options.get("columns"),
            bool(options.get("bipartite")),
            directed,
            options.get("edge_colours"),
        )
        columns = *(source.iloc[:, end].tolist() for end in ends), source[wanted].tolist()
        return zip(*columns, strict=True), not directed
    if wanted == "weight" and _sources.is_sparse(source) and options.get("vertices") is None:
        entries = source.tocsr().tocoo()
        values = entries.row.tolist(), entries.col.tolist(), entries.data.tolist()
        return zip(*values, strict=True), not directed
    raise InvalidArgument(
        f"this graph has no column or attribute for {keyword}={wanted!r}; pass a dict or a Series "
        "from each pair of names to its value"
    )


def colours_in(value: Any) -> list[str]:
    """As in a file, `a|b` is two colours and a missing value is none."""
    if isinstance(value, str):
        return _core.colours_in_cell(value)
    if isinstance(value, list | set | frozenset | tuple | np.ndarray):
        return [colour for member in value for colour in colours_in(member)]
    if isinstance(value, int):
        return [str(value)]
    return [] if _labels.is_missing(_labels.objects([value]))[0] else [_labels.text_of(value)]


def with_colours(source: Any, reading: Reading, wanted: Any, options: Mapping[str, Any]) -> Reading:
    graph = reading.graph
    numbers = {name: number for number, name in enumerate(reading.labels().tolist())}
    known = set(map(tuple, graph.arcs().tolist()))
    entries, both_ways = listed(source, graph, "edge_colours", wanted, options)
    is_named = isinstance(wanted, str)
    pairs, colours = [], []
    for u, v, value in entries:
        a, b = numbers.get(u, -1), numbers.get(v, -1)
        if (a, b) not in known:
            # The source's own loops and entries of weight 0 are no edges.
            if min(a, b) >= 0 and (is_named or a == b):
                continue
            raise InvalidArgument(f"the graph has no edge {u!r}, {v!r} to colour")
        for colour in colours_in(value):
            for pair in ((a, b), (b, a))[: 1 + both_ways]:
                pairs.append(pair)
                colours.append(colour)
    if known and not pairs:
        raise InvalidArgument(f"no edge has a colour in {wanted if is_named else 'edge_colours'!r}")
    if bare := len(known) - len(set(pairs)):
        warn(f"{bare if graph.directed else bare // 2} edges have no colour")
    name = wanted if is_named else getattr(wanted, "name", None)
    return dataclasses.replace(
        reading,
        graph=graph.with_edge_colours(pairs, colours),
        edge_colour_name=name if isinstance(name, str) else "",
    )
