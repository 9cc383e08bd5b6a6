"""From a call's arguments to the graph and the pattern that it asks about."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from . import _core
from ._errors import InvalidArgument, warn
from ._graph import Graph, GraphLike, ReadOptions, read
from ._pattern import Asked, PatternColours, PatternLike, states_directions
from ._running import Running, Settings
from ._sources import Reading


class Options(Settings, ReadOptions, total=False):
    """The keywords of every call on a graph.

    How to compute, as in Settings: `device`, `threads`, `memory`, `max_seconds` and `progress`.

    How to read the graph, as in Graph:
        directed: Whether to keep directions. With True, an undirected edge is a mutual pair.
        colours: A vertex attribute; a dict or Series by name; or for a file, the Path of a table.
        edge_colours: A column or an edge attribute; or a dict or Series by pairs of names.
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


def asked_graph(
    source: GraphLike, options: dict[str, Any], runner: _core.Runner, weights: str = ""
) -> Reading:
    if isinstance(source, Graph) and not options:
        return source._reading
    return read(source, options, runner, weights=weights)


def refuse(what: str, options: Mapping[str, Any], *names: str) -> None:
    """Refuses keywords that the call would have to ignore."""
    for name in names:
        value = options.get(name)
        if name == "device" and value not in (None, "auto", "cpu"):
            raise InvalidArgument(f"no GPU can be used for {what}; pass device='cpu'")
        if name != "device" and value is not None and value is not False:
            raise InvalidArgument(f"{name} does not apply to {what}")


class AskedPatterns:
    """Some patterns, whose directions and colours depend on the graph's, and the reverse."""

    def __init__(
        self,
        patterns: Sequence[PatternLike],
        induced: bool | None,
        colours: PatternColours | None,
        options: dict[str, Any],
    ) -> None:
        self._directed = directed = options.get("directed")
        self._induced, self._options = induced, options
        self._asking: list[Asked] = []
        self.titles: list[Any] = []  # What was given, or FILE#K for each of a file's.
        for pattern in patterns:
            is_file = isinstance(pattern, str | os.PathLike) and os.path.isfile(pattern)
            is_open = not isinstance(pattern, str) and not states_directions(pattern)
            follows = is_open or (is_file and directed)
            sources: list[Any] = [pattern]
            if is_file and isinstance(pattern, str | os.PathLike):
                sources = _core.pattern_sources(os.fspath(pattern), bool(directed))
            for source in sources:
                self._asking.append(Asked(source, colours, directed if follows else None))
                self.titles.append(source.name() if len(sources) > 1 else pattern)

    def only(self) -> Asked:
        if len(self._asking) > 1:
            raise InvalidArgument(
                f"the file has {len(self._asking)} patterns; name one, such as {self.titles[0]!r}"
            )
        return self._asking[0]

    def read(self, source: GraphLike, runner: _core.Runner, weights: str = "") -> Reading:
        options = self._options
        has_arcs = any(asking.shape.directed for asking in self._asking)
        if self._directed is None and has_arcs and not states_directions(source):
            options = options | {"directed": True}
        reading = asked_graph(source, options, runner, weights)
        # The library would take each undirected edge as a mutual pair, which few users mean.
        for asking in self._asking if self._directed is None else ():
            if reading.graph.directed != asking.shape.directed and asking.shape.edge_count:
                raise InvalidArgument(
                    "the graph is directed and the pattern is not; pass directed=False to ignore "
                    "the directions, or directed=True to match each edge to a mutual pair of arcs"
                    if reading.graph.directed
                    else "the pattern is directed and the graph is not; make the graph with its "
                    "directions, or pass directed=True to take each of its edges as a mutual pair "
                    "of arcs"
                )
        return reading

    def natives(self, readings: Sequence[Reading]) -> list[_core.Pattern]:
        name = next((each.colour_name for each in readings if each.graph.coloured), None)
        kind = next((e.edge_colour_name for e in readings if e.graph.has_edge_colours), None)
        patterns = [asking.coloured(name, kind) for asking in self._asking]
        if self._induced is not None:
            patterns = [pattern.with_mode(bool(self._induced)) for pattern in patterns]
        if name is not None:
            known = {colour for each in readings for colour in each.graph.colour_names()}
            patterns = [pattern.with_bars_read(sorted(known)) for pattern in patterns]
            asked = {c for one in patterns for v in range(one.vertex_count) for c in one.choices(v)}
            for colour in sorted(asked - known):
                warn(f"no vertex of the graph has the colour {colour!r}")
        if kind is not None:
            known = {colour for each in readings for colour in each.graph.edge_colour_names()}
            for colour in sorted({c for one in patterns for c in one.edge_colour_names()} - known):
                warn(f"no edge of the graph has the colour {colour!r}")
        return patterns


def asked_question(
    source: GraphLike,
    pattern: PatternLike,
    induced: bool | None,
    pattern_colours: PatternColours | None,
    options: dict[str, Any],
    runner: _core.Runner,
) -> tuple[Reading, _core.Pattern]:
    asked = AskedPatterns([pattern], induced, pattern_colours, options)
    asked.only()
    reading = asked.read(source, runner)
    return reading, asked.natives([reading])[0]
