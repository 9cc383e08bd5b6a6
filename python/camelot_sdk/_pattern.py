"""The small graphs whose copies are counted."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, TypeAlias

from . import _core, _labels, _sources
from ._errors import InvalidArgument
from ._graph import Graph, GraphLike, read
from ._running import DEFAULT

PatternLike: TypeAlias = "str | Pattern | GraphLike"
PatternColours: TypeAlias = str | Sequence[Any] | Mapping[Any, Any]


def _colour_list(colours: PatternColours, names: list[Any]) -> list[str]:
    if isinstance(colours, str):
        raise InvalidArgument(
            f"this pattern has no attributes, so {colours!r} names nothing; pass a list with a "
            "colour for each vertex"
        )
    if isinstance(colours, Mapping) or _sources.is_a(colours, "pandas", "Series"):
        given = dict(colours.items())  # type: ignore[union-attr]
        if strangers := given.keys() - set(names):
            raise InvalidArgument(f"the pattern has no vertex {strangers.pop()!r} to colour")
        colours = [given.get(name) for name in names]
    return ["*" if colour is None else _labels.text_of(colour) for colour in colours]


def _require_plain_edges(attributes: Mapping[str, Sequence[Any]]) -> None:
    """Positive weights are dropped, as a graph's are. Anything else may be a kind of edge."""
    kinds = [
        name
        for name, values in attributes.items()
        if any(
            value is not None
            and not (_core.is_weight_name(name) and isinstance(value, Real) and float(value) > 0)
            for value in values
        )
    ]
    _core.require_no_edge_kinds(kinds)


class Asked:
    """A pattern, before it is known what colours the graph has."""

    def __init__(
        self, source: PatternLike, colours: PatternColours | None, directed: bool | None
    ) -> None:
        self._source, self._colours = source, colours
        self._text: _core.PatternSource | None = None
        self._names: list[Any] | None = None
        if isinstance(source, Pattern):
            self.shape = source._native
        elif isinstance(source, str | os.PathLike):
            self._text = _core.PatternSource(os.fspath(source), bool(directed))
            self.shape = self._text.shape()
        else:
            self.shape = self._from_graph(source, directed)
        if directed is not None and directed != self.shape.directed:
            raise InvalidArgument("this pattern says itself whether it is directed, as 0>1 does")

    def _from_graph(self, source: GraphLike, directed: bool | None) -> _core.Pattern:
        if _sources.is_network(source):
            _require_plain_edges(_sources.attributes_of(source, edges=True))
            if _sources.from_network(source, None)[0].repeats:
                raise InvalidArgument("a pattern cannot have parallel edges")
        reading = read(source, {"directed": directed}, DEFAULT)
        if _sources.is_a(source, "pandas", "DataFrame"):
            ends = _sources.frame_columns(source, None, False, bool(directed))
            others = [name for place, name in enumerate(source.columns) if place not in ends]
            _require_plain_edges({str(name): source[name].tolist() for name in others})
        if reading.loops:
            raise InvalidArgument("a pattern cannot have a loop")
        self._names = reading.labels().tolist()
        pattern = _core.pattern_from(reading.graph)
        if not reading.graph.coloured:
            return pattern
        return pattern.with_colours([colour or "*" for colour in reading.graph.colours()])

    def coloured(self, colour_name: str | None) -> _core.Pattern:
        """For a graph whose colours have this name, or that has none."""
        colours = self._colours
        if self._text is not None and (colours is None or isinstance(colours, str)):
            pattern = self._text.coloured(colour_name if colours is None else colours)
            if colours is None or pattern.colours:
                return pattern
        if _sources.is_network(self._source):
            attributes = _sources.attributes_of(self._source, edges=False)
            if colours is None:
                colours = _core.colouring_attribute(list(attributes), colour_name) or None
            if isinstance(colours, str):
                if colours not in attributes:
                    raise InvalidArgument(f"no vertex of the pattern has the attribute {colours!r}")
                colours = _sources.from_network(self._source, colours)[1]
        if colours is None:
            return self.shape
        names = self._names or list(range(self.shape.vertex_count))
        return self.shape.with_colours(_colour_list(colours, names))


def native_pattern(
    source: PatternLike,
    induced: bool | None = None,
    colours: PatternColours | None = None,
    directed: bool | None = None,
) -> _core.Pattern:
    """As Pattern()."""
    pattern = Asked(source, colours, directed).coloured(None)
    return pattern if induced is None else pattern.with_mode(bool(induced))


def states_directions(source: PatternLike) -> bool:
    """Whether the source says itself if it is directed, as a list of edges does not."""
    return isinstance(source, Graph | Pattern) or _sources.is_network(source)


class Pattern:
    """A graph of 1 to 9 vertices, or up to 64 if it is complete or empty, which never changes.

    The source is a name such as `"K4"`, `"C6"` or `"house"`; edges such as `"0-1,1-2"`; arcs such
    as `"0>1,1<>2"`; `"g6:"` and a graph6 string; or anything that Graph takes. It draws itself in a
    notebook.

    Args:
        induced: Whether a copy may have no other edges among its vertices.
        colours: What the image of each vertex must be: a list in the order of the vertices' sorted
            labels, a dict by label, or the name of an attribute. `"*"` and None allow any colour.
        directed: As for Graph.
    """

    __slots__ = ("_native",)
    _native: _core.Pattern

    def __init__(
        self,
        source: PatternLike,
        *,
        induced: bool | None = None,
        colours: PatternColours | None = None,
        directed: bool | None = None,
    ) -> None:
        self._native = native_pattern(source, induced, colours, directed)

    @classmethod
    def _of(cls, native: _core.Pattern) -> Pattern:
        pattern = cls.__new__(cls)
        pattern._native = native
        return pattern

    @property
    def vertex_count(self) -> int:
        return self._native.vertex_count

    @property
    def edge_count(self) -> int:
        """The pairs that are joined, in either direction or both."""
        return self._native.edge_count

    @property
    def directed(self) -> bool:
        return self._native.directed

    @property
    def induced(self) -> bool:
        return self._native.induced

    @property
    def connected(self) -> bool:
        """Whether a path joins every two vertices, whatever the directions."""
        return self._native.is_connected()

    @property
    def colours(self) -> list[str] | None:
        """Each vertex's colour; None if any will do for all."""
        return self._native.colours or None

    @property
    def name(self) -> str:
        """The shape's usual name, such as `paw` or `021D`; empty if it has none."""
        return self._native.name()

    def edges(self) -> list[tuple[int, int]]:
        """The edges, or the arcs if it is directed."""
        return self._native.arcs() if self.directed else self._native.edges()

    def automorphism_count(self) -> int:
        """How many maps make one copy. It needs at most 12 vertices."""
        return self._native.automorphism_count()

    def isomorphic(self, other: PatternLike) -> bool:
        """Whether the two are the same up to numbering, with arcs and colours."""
        return self._native.isomorphic(native_pattern(other))

    def to_svg(self) -> str:
        """A small picture."""
        return self._native.svg()

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __str__(self) -> str:
        """The edges or arcs, as the constructor reads them."""
        return self._native.text()

    def __repr__(self) -> str:
        text = self.name if self.vertex_count > 9 else str(self)
        induced = ", induced=True" if self.induced else ""
        colours = f", colours={self.colours}" if self.colours else ""
        return f"Pattern({text!r}{induced}{colours})"

    def __getstate__(self) -> tuple[int, tuple[tuple[int, int], ...], bool, bool, tuple[str, ...]]:
        colours = tuple(self._native.colours)
        return self.vertex_count, tuple(self.edges()), self.directed, self.induced, colours

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        size, edges, directed, induced, colours = state
        graph = Graph(edges, vertices=size, directed=directed)
        self._native = native_pattern(graph, induced, colours or None)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self.__getstate__() == other.__getstate__()

    def __hash__(self) -> int:
        return hash(self.__getstate__())
