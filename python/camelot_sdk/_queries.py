"""What the calls that count share: a query's keywords, its plan, and its answer as an array."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core, _sources
from ._errors import InvalidArgument, choice, whole
from ._graph import Graph
from ._pattern import Pattern, PatternLike

Per: TypeAlias = Literal["vertex", "edge"]
Method: TypeAlias = Literal["auto", "eliminate", "search", "pivot"]

# Below this total no sum of a table's counts wraps, with room for the error of estimating it.
SAFE_TOTAL = 2**62


@dataclass(frozen=True)
class Plan:
    """How a count would be made. Printing it shows each step."""

    text: str
    methods: tuple[str, ...]
    """The method of each step."""
    device: Literal["cpu", "gpu"]
    seconds: float
    host_bytes: float
    gpu_bytes: float

    def __str__(self) -> str:
        return self.text


def plan_of(runner: _core.Runner, graph: _core.Graph, query: _core.Query) -> Plan:
    text, methods, on_gpu, *cost = _core.explain(runner, graph, query)
    return Plan(text.rstrip(), tuple(methods), "gpu" if on_gpu else "cpu", *cost)


def method_number(method: Method) -> int:
    return choice("method", method, {"auto": 0, "eliminate": 1, "search": 2, "pivot": 3})


def per_number(per: Per | None, directed: bool) -> int:
    return 0 if per is None else choice("per", per, {"vertex": 1, "edge": 3 if directed else 2})


def several(patterns: PatternLike | Sequence[PatternLike]) -> list[PatternLike] | None:
    """The members of a list of patterns. A list of edges is one pattern."""
    if not isinstance(patterns, list | tuple) or len(patterns) == 0:
        return None
    if all(isinstance(p, str | Pattern | Graph) or _sources.is_network(p) for p in patterns):
        return list(patterns)
    return None


def count_query(
    patterns: list[_core.Pattern], per: int, maps: bool, homomorphisms: bool
) -> _core.Query:
    if maps and homomorphisms:
        raise InvalidArgument("maps are one-to-one and homomorphisms need not be; pass only one")
    return _core.Query(patterns, per, False, 2 if homomorphisms else int(bool(maps)))


def census_query(
    graphs: Sequence[_core.Graph], size: int, connected: bool, coloured: bool
) -> _core.Query:
    colours = sorted({name for graph in graphs if coloured for name in graph.colour_names()})
    query = _core.census_query(whole("size", size), any(g.directed for g in graphs), colours)
    if connected:
        query.keep_connected()
    return query


def orbit_query(
    graphs: Sequence[_core.Graph], size: int, per: Per, directed: bool | None
) -> _core.Query:
    if directed is None and any(graph.directed for graph in graphs):
        raise InvalidArgument(
            "the graph has directions; pass directed=True for directed orbits, or directed=False "
            "to drop them"
        )
    return _core.orbit_query(whole("size", size), per_number(per, bool(directed)), bool(directed))


def exact(counts: _core.Counts, kind: type | None = None) -> NDArray[Any]:
    """`kind` is the type of weighted sums."""
    if kind is float:
        return counts.reals()
    if kind is not None:
        sums = np.array([kind(text) for text in counts.texts()], dtype=object).reshape(counts.shape)
        return sums.astype(np.int64) if kind is int and abs(sums).sum() < SAFE_TOTAL else sums
    narrow, wide = counts.split()
    if not wide and narrow.sum(dtype=np.float64) < SAFE_TOTAL:
        return narrow.view(np.int64)
    table = narrow.astype(object)
    for place, count in wide:
        table.flat[place] = count
    return table
