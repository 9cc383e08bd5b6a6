"""The copies themselves."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, Any, Unpack

from . import _core, _labels
from ._errors import InvalidArgument, whole
from ._graph import GraphLike
from ._pattern import PatternColours, PatternLike
from ._question import AskedPatterns, Options, asked_graph, refuse, split

if TYPE_CHECKING:
    import pandas as pd


class _Search:
    """What find() and find_batches() make of their arguments."""

    def __init__(
        self,
        runner: _core.Runner,
        graph: GraphLike,
        asked: AskedPatterns,
        limit: int | None,
        through: Hashable | None,
        maps: bool,
    ) -> None:
        only = asked.only()
        reading = asked.read(graph, runner)
        [pattern] = asked.natives([reading])
        self._labels = reading.labels()
        self._columns = only.names
        if self._columns is None:
            texts = list(map(pattern.vertex_name, range(pattern.vertex_count)))
            self._columns = _labels.from_texts(texts).tolist()
        vertex = None
        if through is not None:
            if through not in (names := self._labels.tolist()):
                raise InvalidArgument(f"the graph has no vertex {through!r}")
            vertex = names.index(through)
        most = None if limit is None else whole("limit", limit, bits=64)
        self.arguments = reading.graph, pattern, _core.FindOptions(most, vertex, bool(maps))

    def table(self, rows: _labels.Vertices, first: int = 0) -> pd.DataFrame:
        import pandas as pd

        columns = _labels.in_pandas(pd.Index, self._columns or [], tupleize_cols=False)
        return _labels.in_pandas(
            pd.DataFrame,
            self._labels[rows],
            pd.RangeIndex(first, first + len(rows)),
            columns,
            copy=False,
        )


def find(
    graph: GraphLike,
    pattern: PatternLike,
    *,
    limit: int | None = None,
    through: Hashable | None = None,
    maps: bool = False,
    induced: bool | None = None,
    pattern_colours: PatternColours | None = None,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """A row for each copy that count() counts, with a column for each vertex of the pattern.

    The cells are the graph's names. The rows come in the same order on any number of threads. It
    runs on the CPU, and raises ResourceError if they do not fit in memory; see find_batches().

    Args:
        limit: The most rows. They are the first of the whole table.
        through: Only the copies that hold the vertex of this name.
        maps, induced, pattern_colours: As for count().
    """
    refuse("listing", options, "device")
    running, rest = split(options)
    asked = AskedPatterns([pattern], induced, pattern_colours, rest)
    with running as runner:
        search = _Search(runner, graph, asked, limit, through, maps)
        return search.table(_core.find(runner, *search.arguments))


def find_batches(
    graph: GraphLike,
    pattern: PatternLike,
    *,
    rows: int = 100_000,
    limit: int | None = None,
    through: Hashable | None = None,
    maps: bool = False,
    induced: bool | None = None,
    pattern_colours: PatternColours | None = None,
    **options: Unpack[Options],
) -> Iterator[pd.DataFrame]:
    """The table of find(), in DataFrames of so many `rows`.

    The search runs at most two batches ahead, and ends when the iterator is dropped.
    """
    refuse("listing", options, "device", "progress")
    running, rest = split(options)
    asked = AskedPatterns([pattern], induced, pattern_colours, rest)
    size = whole("rows", rows, least=1)
    with running as runner:
        search = _Search(runner, graph, asked, limit, through, maps)

    def batches() -> Iterator[pd.DataFrame]:
        stream, first = _core.CopyStream(runner, *search.arguments, size), 0
        while len(batch := stream.next(runner)):
            yield search.table(batch, first)
            first += len(batch)

    return batches()


def largest_clique(graph: GraphLike, **options: Unpack[Options]) -> list[Any]:
    """The names of the vertices of one largest clique. It takes no directions or colours."""
    refuse("a largest clique", options, "device", "directed", "colours", "edge_colours")
    running, rest = split(options)
    with running as runner:
        reading = asked_graph(graph, rest, runner)
        if reading.graph.directed:
            raise InvalidArgument("cliques take no directions; pass directed=False to drop them")
        names: list[Any] = reading.labels()[_core.largest_clique(runner, reading.graph)].tolist()
    return names
