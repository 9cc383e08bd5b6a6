"""Counts with no proof."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, Unpack, cast, overload

from . import _asking, _core, _queries
from ._asking import Counted
from ._errors import InvalidArgument, whole
from ._graph import GraphLike
from ._pattern import Pattern, PatternColours, PatternLike
from ._queries import Method, Per, Plan, method_number, per_number
from ._question import Options, asked_graph, refuse, split
from ._weights import Weights

if TYPE_CHECKING:
    import pandas as pd

    from ._tables import PatternTable


@overload
def count(
    graph: GraphLike,
    pattern: str | Pattern,
    *,
    induced: bool | None = None,
    pattern_colours: PatternColours | None = None,
    maps: bool = False,
    homomorphisms: bool = False,
    method: Method = "auto",
    gpus: int = 1,
    **options: Unpack[Options],
) -> int: ...
@overload
def count(
    graph: GraphLike,
    pattern: PatternLike | Sequence[PatternLike],
    *,
    induced: bool | None = None,
    pattern_colours: PatternColours | None = None,
    per: Per | None = None,
    maps: bool = False,
    homomorphisms: bool = False,
    weights: Weights = None,
    method: Method = "auto",
    gpus: int = 1,
    explain: bool = False,
    **options: Unpack[Options],
) -> Any: ...
def count(
    graph: GraphLike,
    pattern: PatternLike | Sequence[PatternLike],
    *,
    induced: bool | None = None,
    pattern_colours: PatternColours | None = None,
    per: Per | None = None,
    maps: bool = False,
    homomorphisms: bool = False,
    weights: Weights = None,
    method: Method = "auto",
    gpus: int = 1,
    explain: bool = False,
    **options: Unpack[Options],
) -> Any:
    """The exact number of copies of the pattern: K6 holds one K6 and sixty C6.

    For k pattern vertices it takes time O(n^k) at worst, and far less in most graphs.

    Args:
        graph: A Graph, or anything that Graph takes.
        pattern: A Pattern, or anything that Pattern takes. The patterns of a list or a file share
            their work, and give a Series, or with `per` a DataFrame.
        induced: Whether a copy may have no other edges. By default, as the Pattern says, or False.
        pattern_colours: As `colours` for Pattern. By default, a NetworkX or igraph pattern is
            coloured by the attribute that colours the graph.
        per: Give a Series of the copies that hold each `"vertex"`, or use each `"edge"`.
        maps: Count one-to-one maps, not copies.
        homomorphisms: Count all maps that keep edges.
        weights: Sum the product of each copy's edge weights, from this column or attribute, or this
            dict or Series by pairs of names. Integers and Decimals, and a file's numbers, give an
            exact sum of that type. Floats give the float that is nearest to it.
        method: Use `"eliminate"`, `"search"` or `"pivot"`, or fail saying why it cannot.
        gpus: Share the count among this many GPUs, from `device` on.
        explain: Return the Plan, with its forecast, and count nothing.
        options: See Options. If only one of graph and pattern is directed, `directed` is needed.
    """
    running, rest = split(options)
    with running as runner:
        asked = Counted(pattern, induced, pattern_colours, per, maps, homomorphisms, weights)
        asking = _asking.of_patterns(runner, graph, rest, asked)
        asking.query.share(runner, whole("gpus", gpus, least=1, bits=8))
        return asking.answer(runner, method, explain)


def cliques(graph: GraphLike, **options: Unpack[Options]) -> dict[int, int]:
    """The number of cliques of each size, from 1 to the largest.

    It makes one pass on the CPU, and lists no cliques. It takes no directions or colours.
    """
    refuse("cliques", options, "device", "directed", "colours", "edge_colours")
    running, rest = split(options)
    with running as runner:
        native = asked_graph(graph, rest, runner).graph
        if native.directed:
            raise InvalidArgument("cliques take no directions; pass directed=False to drop them")
        return dict(enumerate(_core.cliques(runner, native), start=1))


@overload
def census(
    graph: GraphLike,
    size: int,
    *,
    connected: bool = False,
    method: Method = "auto",
    explain: Literal[False] = False,
    **options: Unpack[Options],
) -> PatternTable: ...
@overload
def census(
    graph: GraphLike,
    size: int,
    *,
    connected: bool = False,
    method: Method = "auto",
    explain: Literal[True],
    **options: Unpack[Options],
) -> Plan: ...
def census(
    graph: GraphLike,
    size: int,
    *,
    connected: bool = False,
    method: Method = "auto",
    explain: bool = False,
    **options: Unpack[Options],
) -> PatternTable | Plan:
    """The induced count of every pattern of `size` vertices: 3 to 6, or 3 or 4 if directed.

    Returns a DataFrame with the columns `pattern` and `count`, indexed by each pattern's usual name
    or else its edges. With `connected`, it has only the connected patterns. With `colours`, the
    size is 3 or 4, and each pattern comes in every colouring, which the column `colours` shows.
    `method` and `explain` are as for count().
    """
    running, rest = split(options)
    with running as runner:
        asking = _asking.of_census(runner, graph, rest, size, connected)
        return cast("PatternTable | Plan", asking.answer(runner, method, explain))


@overload
def motifs(
    graph: GraphLike,
    size: int,
    *,
    samples: int = 100,
    seed: int = 0,
    switches: int = 10,
    sides: bool | None = None,
    method: Method = "auto",
    explain: Literal[False] = False,
    **options: Unpack[Options],
) -> PatternTable: ...
@overload
def motifs(
    graph: GraphLike,
    size: int,
    *,
    samples: int = 100,
    seed: int = 0,
    switches: int = 10,
    sides: bool | None = None,
    method: Method = "auto",
    explain: Literal[True],
    **options: Unpack[Options],
) -> Plan: ...
def motifs(
    graph: GraphLike,
    size: int,
    *,
    samples: int = 100,
    seed: int = 0,
    switches: int = 10,
    sides: bool | None = None,
    method: Method = "auto",
    explain: bool = False,
    **options: Unpack[Options],
) -> PatternTable | Plan:
    """Compares each connected pattern's induced count with random graphs of the same degrees.

    It takes the time of a census for each sample. One seed gives one result on any machine.

    Args:
        size: As for census().
        samples: The number of random graphs, at least 2.
        switches: About how many edge switches make each, for each edge.
        sides: Whether they stay bipartite; by default, if the graph is clearly so. They also keep
            each vertex's neighbours of each colour.
        method, explain: As for count(). The Plan's steps are those of one census.

    Returns:
        A table as from census(), with the random graphs' `mean` and `deviation`, the score `z`, and
        the estimated chances `p` of as many or more and `p_fewer` of as many or fewer.
    """
    refuse("motifs", options, "edge_colours")
    numbers = whole("samples", samples), whole("seed", seed, bits=64), whole("switches", switches)
    draws = _core.MotifOptions(
        *numbers, None if sides is None else bool(sides), method_number(method)
    )
    running, rest = split(options)
    with running as runner:
        native = asked_graph(graph, rest, runner).graph
        if explain:
            query = _queries.census_query([native], size, connected=True, coloured=False)
            query.use(method_number(method))
            plan = _queries.plan_of(runner, native, query)
            seconds = _core.motifs_seconds(runner, native, size, draws)
            text = f"{plan.text}\nwith {samples} random graphs: {seconds:.2g} s"
            return dataclasses.replace(plan, text=text, seconds=seconds)
        rows = _core.motifs(runner, native, whole("size", size), draws)
    from . import _tables

    table = _tables.pattern_table([row.pattern for row in rows], [row.count for row in rows])
    for name in ("mean", "deviation", "z", "p", "p_fewer"):
        table[name] = [getattr(row, name) for row in rows]
    return table


@overload
def orbits(
    graph: GraphLike,
    size: int,
    *,
    per: Per = "vertex",
    method: Method = "auto",
    explain: Literal[False] = False,
    **options: Unpack[Options],
) -> pd.DataFrame: ...
@overload
def orbits(
    graph: GraphLike,
    size: int,
    *,
    per: Per = "vertex",
    method: Method = "auto",
    explain: Literal[True],
    **options: Unpack[Options],
) -> Plan: ...
def orbits(
    graph: GraphLike,
    size: int,
    *,
    per: Per = "vertex",
    method: Method = "auto",
    explain: bool = False,
    **options: Unpack[Options],
) -> pd.DataFrame | Plan:
    """Graphlet degree vectors: how often each vertex or edge takes each place in a small pattern.

    The columns `o0`, `o1`, ... are numbered as in ORCA; orbit_pattern() shows each. `size` is the
    patterns' most vertices: 2 to 6, or 3 to 6 for edges. With `directed=True` it is at most 4, and
    the orbits are those of directed patterns. `method` and `explain` are as for count().
    """
    running, rest = split(options)
    with running as runner:
        asking = _asking.of_orbits(runner, graph, rest, size, per)
        return cast("pd.DataFrame | Plan", asking.answer(runner, method, explain))


@functools.cache
def _orbit_patterns(per: Per, directed: bool) -> list[_core.Pattern]:
    return _core.orbit_query(4 if directed else 6, per_number(per, directed), directed).patterns


def orbit_pattern(orbit: int, *, per: Per = "vertex", directed: bool = False) -> Pattern:
    """The induced pattern of an orbit, numbered so that vertex 0, or the edge 0-1, is in it."""
    patterns = _orbit_patterns(per, bool(directed))
    if whole("orbit", orbit) >= len(patterns):
        raise InvalidArgument(
            f"{per} orbits are numbered from 0 to {len(patterns) - 1}, got {orbit}"
        )
    return Pattern._of(patterns[orbit])
