"""Results as DataFrames. It is imported on first use, because pandas is slow to load."""

from __future__ import annotations

import functools
import html
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _core, _labels
from ._errors import FilePath, InvalidArgument, path_text
from ._graph import name_index
from ._pattern import Pattern
from ._queries import SAFE_TOTAL
from ._sources import Reading

# For each kind of census, a table to copy, and the array that it shows as its counts. Building a
# table costs more than counting in a small graph.
_TEMPLATES: dict[tuple[int, bool, int], tuple[pd.DataFrame, NDArray[np.int64]]] = {}


def _index(reading: Reading, edges: bool) -> pd.Index[Any]:
    if edges not in reading.indexes:
        index = name_index(reading.labels())
        if edges:
            levels: list[Any] = [index, index]
            codes = list(
                (reading.graph.arcs() if reading.graph.directed else reading.graph.edges()).T
            )
            index = pd.MultiIndex(levels, codes, names=["u", "v"], verify_integrity=False)
        reading.indexes[edges] = index
    return reading.indexes[edges].view()  # type: ignore[no-any-return]  # A user may rename it.


@functools.cache
def orbit_names(count: int) -> pd.Index[str]:
    return pd.Index([f"o{orbit}" for orbit in range(count)])


def total_series(names: list[str], counts: NDArray[Any]) -> pd.Series[int]:
    return pd.Series(
        counts, _labels.in_pandas(pd.Index, names, name="pattern"), counts.dtype, name="count"
    )


def local_series(reading: Reading, edges: bool, counts: NDArray[Any]) -> pd.Series[int]:
    return pd.Series(counts, _index(reading, edges), counts.dtype, name="count", copy=False)


def local_table(reading: Reading, edges: bool, columns: Any, counts: NDArray[Any]) -> pd.DataFrame:
    names = _labels.in_pandas(pd.Index, columns)
    return pd.DataFrame(counts, _index(reading, edges), names, counts.dtype, copy=False)


def _template(patterns: list[Pattern]) -> tuple[pd.DataFrame, NDArray[np.int64]]:
    counts = np.zeros(len(patterns), dtype=np.int64)
    names = [pattern.name or str(pattern) for pattern in patterns]
    index = _labels.in_pandas(pd.Index, names, name="name")
    table = pd.DataFrame({"pattern": _labels.objects(patterns), "count": counts}, index, copy=False)
    assert np.shares_memory(table["count"].to_numpy(), counts)
    return table, counts


def pattern_table(patterns: list[_core.Pattern], counts: list[int]) -> PatternTable:
    first = patterns[0]
    kind = first.vertex_count, first.directed, len(patterns)
    # While it is out of the dict, no other thread can write into it.
    kept = None if first.colours else _TEMPLATES.pop(kind, None)
    template, shown = kept = kept or _template([Pattern._of(pattern) for pattern in patterns])
    fits = sum(counts) < SAFE_TOTAL
    shown[:] = counts if fits else 0
    table = template.copy()
    if first.colours:
        table["colours"] = _labels.objects(tuple(pattern.colours) for pattern in patterns)
    else:
        _TEMPLATES[kind] = kept
    table.__class__ = PatternTable  # pandas would copy a subclass three times.
    assert isinstance(table, PatternTable)
    if not fits:
        table["count"] = _labels.objects(counts)
    return table


class PatternTable(pd.DataFrame):
    """A DataFrame whose patterns draw themselves in a notebook, also once sorted or filtered."""

    @property
    def _constructor(self) -> type[PatternTable]:
        return PatternTable

    def to_svg(self, path: FilePath | None = None, *, title: str = "", force: bool = False) -> str:
        """A chart of each pattern beside its z-score, or its count if there is none.

        Returns the SVG document, and also writes it to `path` if that is given. Only `force` lets
        it replace a file that is no such chart.
        """
        if not {"pattern", "count"} <= set(self.columns):
            raise InvalidArgument("a chart needs the columns 'pattern' and 'count'")
        patterns = [pattern._native for pattern in self["pattern"]]
        counts = self["count"].tolist()
        if {"mean", "deviation", "z"} <= set(self.columns):
            scores = self["mean"].tolist(), self["deviation"].tolist(), self["z"].tolist()
            svg = _core.motifs_svg(list(map(_core.MotifRow, patterns, counts, *scores)), title)
        else:
            svg = _core.census_svg(list(map(_core.CensusRow, patterns, counts)), title)
        if path is not None:
            _core.write_chart(path_text(path), svg, bool(force))
        return svg

    def _repr_html_(self) -> str | None:
        if "pattern" not in self.columns:
            return pd.DataFrame(self)._repr_html_()  # type: ignore[no-any-return, operator]
        # pandas must escape the user's own cells, so the pictures go in afterwards.
        patterns = {cell for cell in self["pattern"] if isinstance(cell, Pattern)}
        marks: dict[Any, str] = {each: f"<pattern {i}>" for i, each in enumerate(patterns)}
        page = self.to_html(
            formatters={"pattern": lambda cell: marks.get(cell, str(cell))},
            max_rows=256,  # The largest census has 218.
            notebook=True,
        )
        for pattern, mark in marks.items():
            page = page.replace(f"<td>{html.escape(mark)}</td>", f"<td>{pattern.to_svg()}</td>")
        return page
