"""Counts with no proof."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypeAlias, Unpack, overload

from . import _core
from ._errors import choice, whole
from ._graph import GraphLike
from ._pattern import Pattern, PatternColours, PatternLike
from ._question import Options, asked_graph, asked_plain_graph, asked_question, refuse, split

if TYPE_CHECKING:
    import pandas as pd

    from ._tables import PatternTable

Per: TypeAlias = Literal["vertex", "edge"]


def _is_per_edge(per: Per) -> bool:
    return choice("per", per, {"vertex": False, "edge": True})


@overload
def count(
    graph: GraphLike,
    pattern: PatternLike,
    *,
    induced: bool | None = None,
    pattern_colours: PatternColours | None = None,
    per: None = None,
    **options: Unpack[Options],
) -> int: ...
@overload
def count(
    graph: GraphLike,
    pattern: PatternLike,
    *,
    induced: bool | None = None,
    pattern_colours: PatternColours | None = None,
    per: Per,
    **options: Unpack[Options],
) -> pd.Series[int]: ...
def count(
    graph: GraphLike,
    pattern: PatternLike,
    *,
    induced: bool | None = None,
    pattern_colours: PatternColours | None = None,
    per: Per | None = None,
    **options: Unpack[Options],
) -> int | pd.Series[int]:
    """The exact number of copies of the pattern: K6 holds one K6 and sixty C6.

    For k pattern vertices it takes time O(n^k) at worst, and far less in most graphs.

    Args:
        graph: A Graph, or anything that Graph takes.
        pattern: A Pattern, or anything that Pattern takes.
        induced: Whether a copy may have no other edges. By default, as the Pattern says, or False.
        pattern_colours: As `colours` for Pattern. By default, a NetworkX or igraph pattern is
            coloured by the attribute that colours the graph.
        per: Give a Series of the copies that hold each `"vertex"`, or use each `"edge"`.
        options: See Options. If only one of graph and pattern is directed, `directed` is needed.
    """
    running, rest = split(options)
    with running as runner:
        reading, asked = asked_question(graph, pattern, induced, pattern_colours, rest, runner)
        if per is None:
            return _core.count(runner, reading.graph, asked)
        edges = _is_per_edge(per)
        counts = _core.local_counts(runner, reading.graph, asked, edges)
    from . import _tables

    return _tables.local_series(reading, edges, *counts)


def cliques(graph: GraphLike, **options: Unpack[Options]) -> dict[int, int]:
    """The number of cliques of each size, from 1 to the largest.

    It makes one pass on the CPU, and lists no cliques. It takes no directions or colours.
    """
    refuse("cliques", options, "device")
    running, rest = split(options)
    with running as runner:
        reading = asked_plain_graph("cliques", graph, rest, runner)
        return dict(enumerate(_core.cliques(runner, reading.graph), start=1))


def census(
    graph: GraphLike, size: int, *, connected: bool = False, **options: Unpack[Options]
) -> PatternTable:
    """The induced count of every pattern of `size` vertices: 3 to 6, or 3 or 4 if directed.

    Returns a DataFrame with the columns `pattern` and `count`, indexed by each pattern's usual name
    or else its edges. With `connected`, it has only the connected patterns.
    """
    refuse("census", options, "colours")
    running, rest = split(options)
    with running as runner:
        rows = _core.census(runner, asked_graph(graph, rest, runner).graph, whole("size", size))
    from . import _tables

    wanted = [row for row in rows if not connected or row.pattern.is_connected()]
    return _tables.pattern_table(wanted, ())


def motifs(
    graph: GraphLike,
    size: int,
    *,
    samples: int = 100,
    seed: int = 0,
    switches: int = 10,
    sides: bool | None = None,
    **options: Unpack[Options],
) -> PatternTable:
    """Compares each connected pattern's induced count with random graphs of the same degrees.

    It takes the time of a census for each sample. One seed gives one result on any machine.

    Args:
        size: As for census().
        samples: The number of random graphs, at least 2.
        switches: About how many edge switches make each, for each edge.
        sides: Whether they stay bipartite; by default, if the graph is clearly so. They also keep
            each vertex's neighbours of each colour.

    Returns:
        A table as from census(), with the random graphs' `mean` and `deviation`, the score `z`, and
        the estimated chances `p` of as many or more and `p_fewer` of as many or fewer.
    """
    draws = whole("samples", samples), whole("seed", seed, bits=64), whole("switches", switches)
    running, rest = split(options)
    with running as runner:
        native = asked_graph(graph, rest, runner).graph
        rows = _core.motifs(
            runner, native, whole("size", size), *draws, None if sides is None else bool(sides)
        )
    from . import _tables

    return _tables.pattern_table(rows, ("mean", "deviation", "z", "p", "p_fewer"))


def orbits(
    graph: GraphLike, size: int, *, per: Per = "vertex", **options: Unpack[Options]
) -> pd.DataFrame:
    """Graphlet degree vectors: how often each vertex or edge takes each place in a small pattern.

    The columns `o0`, `o1`, ... are numbered as in ORCA; orbit_pattern() shows each. `size` is the
    patterns' most vertices: 2 to 5, or 3 to 5 for edges. It takes no directions or colours.
    """
    refuse("orbits", options, "device")
    edges = _is_per_edge(per)
    running, rest = split(options)
    with running as runner:
        reading = asked_plain_graph("orbits", graph, rest, runner)
        counts = _core.orbits(runner, reading.graph, whole("size", size), edges)
    from . import _tables

    return _tables.orbit_table(reading, edges, *counts)


def orbit_pattern(orbit: int, *, per: Per = "vertex") -> Pattern:
    """The induced pattern of an orbit, numbered so that vertex 0, or the edge 0-1, is in it."""
    return Pattern._of(_core.orbit_pattern(whole("orbit", orbit), _is_per_edge(per)))
