"""The small graphs whose copies are counted."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, TypeAlias

from . import _core, _frames, _labels, _sources
from ._errors import InvalidArgument
from ._graph import Graph, GraphLike, read
from ._running import DEFAULT

PatternLike: TypeAlias = "str | Pattern | GraphLike"
PatternColours: TypeAlias = str | Sequence[Any] | Mapping[Any, Any]


def _colour_list(colours: PatternColours, names: list[Any]) -> list[list[str]]:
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
    several = list, set, frozenset  # A tuple is one colour, as it is in a graph.
    choices = [[] if one is None else one if isinstance(one, several) else [one] for one in colours]
    if any(isinstance(one, set | frozenset) and not one for one in colours):
        raise InvalidArgument("an empty set allows no colour; pass None to allow any")
    return [list(map(_labels.text_of, any_of)) for any_of in choices]


def _by_names(colours: dict[Any, Any], names: list[str]) -> dict[str, Any]:
    """Vertices that are named by letters may also be given by their places."""
    places = {} if names[0].isdigit() else dict(enumerate(names))
    return {places.get(key, _labels.text_of(key)): colour for key, colour in colours.items()}


def _edge_attribute(attributes: Mapping[str, Sequence[Any]], colour_name: str | None) -> str:
    """Positive weights are dropped, as a graph's are. Anything else may be a kind of edge."""

    def is_weight(name: str, value: Any) -> bool:
        return _core.is_weight_name(name) and isinstance(value, Real) and float(value) > 0

    kinds = [
        name
        for name, values in attributes.items()
        if name == colour_name or any(v is not None and not is_weight(name, v) for v in values)
    ]
    return _core.edge_colouring_attribute(kinds, colour_name)


class Asked:
    """A pattern, before it is known what colours the graph has."""

    def __init__(
        self,
        source: PatternLike | _core.PatternSource,
        colours: PatternColours | None,
        directed: bool | None,
    ) -> None:
        if isinstance(source, str | os.PathLike):
            source = _core.pattern_source(os.fspath(source), bool(directed))
        self._source, self._colours, self._directed = source, colours, directed
        self.names: list[Any] | None = None
        if isinstance(source, Pattern):
            self.shape = source._native
        elif isinstance(source, _core.PatternSource):
            self.shape = source.shape()
        else:
            self.shape = self._from_graph(None)
        if directed is not None and directed != self.shape.directed:
            raise InvalidArgument("this pattern says itself whether it is directed, as 0>1 does")

    def _from_graph(self, edge_colours: str | None) -> _core.Pattern:
        options = {"directed": self._directed, "edge_colours": edge_colours}
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".* edges have no colour")  # They take any.
            reading = read(self._source, options, DEFAULT)
        if reading.loops:
            raise InvalidArgument("a pattern cannot have a loop")
        self.names = reading.labels().tolist()
        pattern = _core.pattern_from(reading.graph)
        texts = list(map(_labels.text_of, self.names))
        return pattern.with_names(texts) if len(set(texts)) == len(texts) else pattern

    def _with_edge_colours(self, colour_name: str | None) -> _core.Pattern:
        source: Any = self._source
        attributes = {}
        if _sources.is_network(source):
            attributes = _sources.attributes_of(source, edges=True)
        elif _sources.is_a(source, "pandas", "DataFrame"):
            ends = _frames.ends_of(source, None, False, bool(self._directed))
            others = [name for place, name in enumerate(source.columns) if place not in ends]
            attributes = {str(name): source[name].tolist() for name in others}
        if name := _edge_attribute(attributes, colour_name):
            return self._from_graph(name)
        if _sources.is_network(source) and _sources.from_network(source, None)[0].repeats:
            raise InvalidArgument("a pattern cannot have parallel edges")
        return self.shape

    def coloured(self, colour_name: str | None, edge_colour_name: str | None) -> _core.Pattern:
        """For a graph whose colours of vertices and of edges have these names, or that has none."""
        colours = self._colours
        if isinstance(self._source, _core.PatternSource):
            is_named = colours is None or isinstance(colours, str)
            name = colours if isinstance(colours, str) else colour_name
            pattern = self._source.coloured(name, edge_colour_name, is_named)
            if colours is None or (is_named and pattern.colours):
                return pattern
        else:
            pattern = self._with_edge_colours(edge_colour_name)
        if _sources.is_network(self._source):
            attributes = _sources.attributes_of(self._source, edges=False)
            if colours is None:
                colours = _core.colouring_attribute(list(attributes), colour_name) or None
            if isinstance(colours, str):
                if colours not in attributes:
                    raise InvalidArgument(f"no vertex of the pattern has the attribute {colours!r}")
                colours = _sources.from_network(self._source, colours)[1]
        if colours is None:
            return pattern
        names = self.names
        if names is None:  # The text's own, so the vertices of `1>2` are 1 and 2.
            names = list(map(pattern.vertex_name, range(pattern.vertex_count)))
            if isinstance(colours, Mapping) or _sources.is_a(colours, "pandas", "Series"):
                keyed: Any = colours
                colours = _by_names(dict(keyed.items()), names)
        return pattern.with_choices(_colour_list(colours, names))


def native_pattern(
    source: PatternLike,
    induced: bool | None = None,
    colours: PatternColours | None = None,
    directed: bool | None = None,
    edge_colours: str | None = None,
) -> _core.Pattern:
    """As Pattern()."""
    pattern = Asked(source, colours, directed).coloured(None, edge_colours)
    if edge_colours is not None and not pattern.edge_colour_names():
        raise InvalidArgument(f"no edge of the pattern has the attribute {edge_colours!r}")
    return pattern if induced is None else pattern.with_mode(bool(induced))


def states_directions(source: PatternLike) -> bool:
    """Whether the source says itself if it is directed, as a list of edges does not."""
    return isinstance(source, Graph | Pattern) or _sources.is_network(source)


class Pattern:
    """A graph of 1 to 64 vertices, which never changes.

    The source is a name such as `"K4"`, `"C6"` or `"house"`; edges such as `"0-1,1-2"`; arcs such
    as `"A>B,B<>C"`; colours and absences such as `"0-1:neg,1-2:a|b,no 0-2"`; `"g6:"` and a graph6
    string; or anything that Graph takes. It draws itself in a notebook.

    Args:
        induced: Whether a copy may have no other edges among its vertices.
        colours: What the image of each vertex must be: a list in the order of the vertices' sorted
            labels, a dict by label, or the name of an attribute. `"*"` and None allow any colour,
            and a set or `"a|b"` any of several.
        directed, edge_colours: As for Graph.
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
        edge_colours: str | None = None,
    ) -> None:
        self._native = native_pattern(source, induced, colours, directed, edge_colours)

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

    @property
    def names(self) -> list[str]:
        """The vertices' names, which head the columns of find()."""
        return list(map(self._native.vertex_name, range(self.vertex_count)))

    def edges(self) -> list[tuple[int, int]]:
        """The edges, or the arcs if it is directed."""
        return self._native.arcs() if self.directed else self._native.edges()

    def automorphism_count(self) -> int:
        """How many maps make one copy."""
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
        is_named = self.vertex_count > 9 and self.name and not {":", " "} & set(str(self))
        text = self.name if is_named else str(self)
        induced = ", induced=True" if self.induced else ""
        colours = f", colours={self.colours}" if self.colours else ""
        return f"Pattern({text!r}{induced}{colours})"

    def __getstate__(self) -> tuple[Any, ...]:
        choices = list(map(self._native.choices, range(self.vertex_count)))
        return self.vertex_count, str(self), self.directed, self.induced, choices, self.names

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        # The first release stored a list of edges, and no names.
        size, edges, directed, induced, colours, *names = state
        if not isinstance(edges, str) or not {"-", ">"} & set(edges):
            edges = Graph(() if isinstance(edges, str) else edges, vertices=size, directed=directed)
        native = native_pattern(edges, induced, colours or None)
        self._native = native.with_names(names[0]) if names else native

    def __eq__(self, other: object) -> bool:
        return self._native.equals(other._native) if isinstance(other, Pattern) else NotImplemented

    def __hash__(self) -> int:
        return hash((str(self), self.induced, tuple(self._native.colours)))
