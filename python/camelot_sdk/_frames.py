"""Which columns of a DataFrame hold the ends of its edges. The reader of tables decides."""

from collections.abc import Hashable, Sequence
from typing import Any

from . import _core, _labels
from ._errors import InvalidArgument, ParseError

_SAMPLE = 2000  # Cells. The names choose the columns, and the rows need only bear them out.


def _places(names: list[Any], columns: Sequence[Hashable]) -> list[int]:
    """By name, or else by number from 0, as the reader's advice gives them."""
    if all(type(c) is int and 0 <= c < len(names) for c in columns) and not any(
        isinstance(name, int) for name in names
    ):
        return list(map(int, columns))  # type: ignore[arg-type]
    for name in columns:
        if names.count(name) != 1:
            raise InvalidArgument(f"{names.count(name)} columns are named {name!r}: {names}")
    return [names.index(name) for name in columns]


def _read_ends(
    names: list[str | None], rows: list[list[Any]], directed: bool, bipartite: bool
) -> tuple[int, int] | None:
    """A column whose name is None is shown as empty."""
    texts = [
        [
            _labels.text_of(cell) if name is not None else ""
            for name, cell in zip(names, row, strict=True)
        ]
        for row in rows
    ]
    try:
        return _core.table_ends([name or "" for name in names], texts, directed, bipartite)
    except ParseError as doubt:
        cause = str(doubt).removeprefix("graph text")
        raise InvalidArgument(f"the DataFrame, as a table{cause}") from None


def ends_of(
    frame: Any,
    columns: Sequence[Hashable] | None,
    bipartite: bool,
    directed: bool,
    colours: object = None,
) -> list[int]:
    """The places of the two columns. The one named by `colours` is neither."""
    names = list(frame.columns)
    if columns is not None:
        return _places(names, columns)
    if len(names) == len(frame) > 1 and set(names) == set(frame.index):
        raise InvalidArgument(
            "this DataFrame has the same labels for rows and columns; use Graph.from_adjacency() "
            "if it is an adjacency matrix, or pass columns=(A, B) if each row is an edge"
        )
    texts = [None if isinstance(colours, str) and n == colours else str(n) for n in names]
    ends = None
    if 1 < len(names) - texts.count(None) <= 1000:
        rows = frame.iloc[: _SAMPLE // len(names)].to_numpy(dtype=object).tolist()
        ends = _read_ends(texts, rows, directed, bipartite) if rows else (0, 1)
    if ends is None:
        raise InvalidArgument(
            f"it is not clear which of the columns {names} hold the ends of the edges; "
            "pass columns=(A, B) with their names"
        )
    a, b = ends
    if not bipartite and _core.name_different_kinds(str(names[a]), str(names[b])):
        # Users and films may share a number outside the sample, so the reader is shown one.
        first = frame.iloc[:, a]
        for shared in first[first.isin(frame.iloc[:, b])].iloc[:1]:
            only = [text if place in ends else None for place, text in enumerate(texts)]
            _read_ends(only, [[shared] * len(names)], directed, bipartite)
    return [a, b]
