"""Edge weights, from wherever a graph's source keeps them, in the order of its edges."""

import os
from collections.abc import Mapping
from decimal import Decimal
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np

from . import _core, _edge_values, _sources
from ._errors import InvalidArgument
from ._graph import GraphLike
from ._sources import Reading

Weights: TypeAlias = Any  # A name, or a Mapping or Series by pairs of vertices.
Number: TypeAlias = int | float | Decimal


def name_of(weights: Weights) -> str:
    """The column or attribute that the reader is to take for the weights, if it is one."""
    return weights if isinstance(weights, str) else ""


def edge_weights(
    source: GraphLike, reading: Reading, weights: Weights, options: Mapping[str, Any]
) -> list[Number]:
    if name_of(weights) and isinstance(source, str | os.PathLike):
        assert isinstance(reading.names, _core.GraphFile)
        return [
            int(text) if text.lstrip("-").isdigit() else Decimal(text)
            for text in reading.names.weights
        ]
    graph, names = reading.graph, reading.labels().tolist()
    pairs = [
        (names[u], names[v])
        for u, v in (graph.arcs() if graph.directed else graph.edges()).tolist()
    ]
    entries, both_ways = _edge_values.listed(source, graph, "weights", weights, options)
    known: dict[tuple[Any, Any], Any] = {}
    for u, v, value in entries:
        for pair in ((u, v), (v, u))[: 1 + both_ways] if u != v else ():
            if not isinstance(value, Integral | float | np.floating | Decimal) or value != value:
                raise InvalidArgument(f"the edge {u!r}, {v!r} has {value!r} for a weight")
            if value == 0 and name_of(weights) and not _sources.zero_is_edge(options.get("zeros")):
                continue
            if known.setdefault(pair, value) != value:
                raise InvalidArgument(
                    f"the edge {u!r}, {v!r} has two weights: {known[pair]} and {value}"
                )
    for pair in pairs:
        if pair not in known:
            raise InvalidArgument(f"the edge {pair[0]!r}, {pair[1]!r} has no weight")
    return [known[pair] for pair in pairs]


def weigh(query: _core.Query, values: list[Number]) -> type:
    """Gives the query these weights, and returns the type of its sums."""
    if not any(isinstance(value, float | np.floating) for value in values):
        query.weigh_exactly([str(v if isinstance(v, Decimal) else int(v)) for v in values])
        return Decimal if any(isinstance(value, Decimal) for value in values) else int
    if all(float(value).is_integer() and abs(float(value)) < 2**53 for value in values):
        query.weigh_exactly([str(int(value)) for value in values])  # These can be certified.
    else:
        query.weigh([float(value) for value in values])
    return float
