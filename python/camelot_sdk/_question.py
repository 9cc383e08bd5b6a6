"""From a call's arguments to the graph and the pattern that it asks about."""

import os
from collections.abc import Mapping
from typing import Any

from . import _core
from ._errors import InvalidArgument, warn
from ._graph import Graph, GraphLike, ReadOptions, read
from ._pattern import Asked, PatternColours, PatternLike, states_directions
from ._running import Running, Settings
from ._sources import Reading


class Options(Settings, ReadOptions, total=False):
    """The keywords of every call on a graph.

    How to compute, as in Settings: `device`, `threads`, `memory` and `progress`.

    How to read the graph, as in Graph:
        directed: Whether to keep directions. With True, an undirected edge is a mutual pair.
        colours: A vertex attribute; a dict or Series by name; or for a file, the Path of a table.
        columns: The two columns that hold an edge's ends, by name, or by number from 0.
        vertices: All the labels, with those of isolated vertices, or n for range(n).
        bipartite: Whether the two ends are different vertices, named (0, label) and (1, label).
        zeros: Whether an entry of weight 0 is an edge: "keep" or "drop".
        format, index, header, separator, labels, ignore_sizes, reading: As the command's flags.
    """


def split(options: Mapping[str, Any]) -> tuple[Running, dict[str, Any]]:
    """The Settings among the options, and the rest."""
    rest = dict(options)
    settings = {name: rest.pop(name) for name in options if name in Settings.__optional_keys__}
    return Running(**settings), rest


def asked_graph(source: GraphLike, options: dict[str, Any], runner: _core.Runner) -> Reading:
    if isinstance(source, Graph) and not options:
        return source._reading
    return read(source, options, runner)


def refuse(what: str, options: Mapping[str, Any], *names: str) -> None:
    """Refuses keywords that the call would have to ignore."""
    for name in names:
        value = options.get(name)
        if name == "device" and value not in (None, "auto", "cpu"):
            raise InvalidArgument(f"no GPU can be used for {what}; pass device='cpu'")
        if name != "device" and value is not None and value is not False:
            raise InvalidArgument(f"{name} does not apply to {what}")


def asked_plain_graph(
    what: str, source: GraphLike, options: dict[str, Any], runner: _core.Runner
) -> Reading:
    refuse(what, options, "directed", "colours")
    reading = asked_graph(source, options, runner)
    if reading.graph.directed:
        raise InvalidArgument(f"{what} take no directions; pass directed=False to drop them")
    return reading


def asked_question(
    source: GraphLike,
    pattern: PatternLike,
    induced: bool | None,
    pattern_colours: PatternColours | None,
    options: dict[str, Any],
    runner: _core.Runner,
) -> tuple[Reading, _core.Pattern]:
    directed = options.get("directed")
    is_file = isinstance(pattern, str | os.PathLike) and os.path.isfile(pattern)
    is_open = not isinstance(pattern, str) and not states_directions(pattern)
    asking = Asked(
        pattern, pattern_colours, directed if is_open or (is_file and directed) else None
    )
    if directed is None and asking.shape.directed and not states_directions(source):
        options = options | {"directed": True}
    reading = asked_graph(source, options, runner)
    graph = reading.graph
    asked = asking.coloured(reading.colour_name if graph.coloured else None)
    if induced is not None:
        asked = asked.with_mode(bool(induced))

    # The library would take each undirected edge as a mutual pair, which few users mean.
    if directed is None and graph.directed != asked.directed and asked.edge_count:
        raise InvalidArgument(
            "the graph is directed and the pattern is not; pass directed=False to ignore the "
            "directions, or directed=True to match each edge to a mutual pair of arcs"
            if graph.directed
            else "the pattern is directed and the graph is not; make the graph with its "
            "directions, or pass directed=True to take each of its edges as a mutual pair of arcs"
        )
    if graph.coloured:
        for colour in asked.colours:
            if colour != "*" and not graph.has_colour(colour):
                warn(f"no vertex of the graph has the colour {colour!r}")
    return reading, asked
