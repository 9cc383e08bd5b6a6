"""Writing a graph to a file."""

import os
from typing import Unpack

from . import _core, _labels
from ._errors import FilePath, InvalidArgument, path_text, warn
from ._graph import GraphLike, ReadOptions, read
from ._running import DEFAULT


def _is_same_file(source: object, output: str) -> bool:
    if not isinstance(source, str | os.PathLike) or not os.path.exists(output):
        return False
    text = path_text(source)
    paths = text, text.rpartition("#")[0]
    return any(os.path.exists(path) and os.path.samefile(path, output) for path in paths)


def convert(
    graph: GraphLike,
    path: FilePath,
    *,
    to: str = "auto",
    weights: str | None = None,
    lossy: bool = False,
    force: bool = False,
    **options: Unpack[ReadOptions],
) -> None:
    """Writes the graph to a file, whole or not at all. Every call reads a `.cgraph` file at once.

    `to` is `"cgraph"`, `"edgelist"`, `"mtx"`, `"metis"` or `"graphml"`; by default, the path's
    extension tells. Names are written as text. `weights` keeps that column or attribute of a
    source that is a file. Any other source is written as Graph() holds it, with no weights.

    Raises InvalidArgument if the output would lack something of a file or of the graph, unless
    `lossy` is True, and IoError if a file is there already, unless `force` is True.
    """
    output = path_text(path)
    is_file = isinstance(graph, str | os.PathLike)
    if weights is not None and not is_file:
        raise InvalidArgument("weights can be kept only from a file")
    if _is_same_file(graph, output) or _is_same_file(options.get("colours"), output):
        raise InvalidArgument(f"cannot write {output}: it is also an input")
    # Dropping directions is a loss here, and not a cause for a warning.
    asked = {**options, "directed": bool(options.get("directed"))} if is_file else dict(options)
    reading = read(graph, asked, DEFAULT, weights=weights or "")
    file = reading.file if is_file else None
    losses = [
        f"{part}, which {keyword}= keeps"
        for part, keyword in (file.unread_parts(weights or "") if file else ())
        if keyword != "directed" or options.get("directed") is None
    ]
    if lossy or not losses:
        labels = [] if file else reading.labels().tolist()
        if reading.graph.sides() is not None and all(type(label) is tuple for label in labels):
            labels = [
                label[1] if len(label) == 2 and label[0] in (0, 1) else label for label in labels
            ]
        losses += _core.write_file(
            DEFAULT,
            output,
            reading.graph,
            file,
            list(map(_labels.text_of, labels)),
            reading.colour_name,
            reading.edge_colour_name,
            file.weights if file else [],
            to,
            bool(lossy),
            bool(force),
        )
    if losses and not lossy:
        raise InvalidArgument(f"{output} would lack {'; '.join(losses)}; pass lossy=True if it may")
    if losses:
        warn(f"{output} lacks {'; '.join(losses)}")
