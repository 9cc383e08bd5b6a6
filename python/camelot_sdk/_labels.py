"""From a user's labels to vertex numbers, in the order that the file readers give them."""

import numbers
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import InvalidArgument

Labels: TypeAlias = NDArray[Any]  # Of one dimension: int64 or objects.
Vertices: TypeAlias = NDArray[np.uint32]
T = TypeVar("T")

_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_ADDRESS = re.compile(r" at 0x[0-9a-f]+>")
_UNNAMED = "<object>"  # Such labels stay in the order in which they appear.


class Coded(NamedTuple):
    """A column as its distinct labels, and the place of each row's among them."""

    distinct: Labels
    codes: NDArray[np.intp]


Column: TypeAlias = Labels | Coded


def objects(items: Iterable[Any]) -> Labels:
    """Unlike np.array, this keeps tuples whole and never turns numbers into strings."""
    return np.fromiter(items, dtype=object)


def text_of(label: object) -> str:
    """How a label or a colour would stand in a file. 2.0 is 2, as it is to a dict."""
    if isinstance(label, float | np.floating) and float(label).is_integer():
        return str(int(label))
    if isinstance(label, str):
        return str(label)
    return label.decode(errors="surrogateescape") if isinstance(label, bytes) else _steady(label)


def _steady(label: object, inner: bool = False) -> str:
    """str(), without what changes from run to run: the order of a set, and addresses."""
    text = repr(label) if inner else str(label)
    if "frozenset({" not in text and not _ADDRESS.search(text):
        return text
    if isinstance(label, frozenset):
        texts = objects(_steady(member, inner=True) for member in label)
        return f"frozenset({{{', '.join(texts[order_of(texts, allow_alike=True)])}}})"
    if isinstance(label, tuple):
        return f"({', '.join(_steady(item, inner=True) for item in label)})"
    return text if isinstance(label, str | bytes) else _UNNAMED


def in_pandas(kind: Callable[..., T], *arguments: Any, **keywords: Any) -> T:
    """An Index, Series or DataFrame of labels. Arrow's strings cannot hold what is not UTF-8."""
    try:
        return kind(*arguments, **keywords)
    except UnicodeEncodeError:
        return kind(*arguments, **keywords, dtype=object)


def is_missing(labels: Labels) -> NDArray[np.bool_]:
    import pandas as pd

    return np.asarray(pd.isna(labels))


def _exact_integers(floats: NDArray[Any], where: str) -> Labels:
    # From this size on, two integers may have been rounded to one number.
    limit = 2.0 ** min(np.finfo(floats.dtype).nmant + 1, 63)
    if (doubtful := (floats != np.floor(floats)) | (np.abs(floats) >= limit)).any():
        raise InvalidArgument(
            f"{where} holds {floats[doubtful.argmax()]}, but a floating-point label must be a "
            f"whole number below {limit:.0f}; convert the labels to integers or strings"
        )
    return floats.astype(np.int64)


def checked(labels: Labels, where: str) -> Labels:
    """One column of labels, as int64 or as objects, with none missing."""
    kind = labels.dtype.kind
    if kind in "bc":
        raise InvalidArgument(f"{where} holds {labels.dtype} values, which are not vertex labels")
    if kind == "i" or (kind == "u" and labels.max(initial=0) < 2**63):
        return labels.astype(np.int64, copy=False)
    missing = np.isnan(labels) if kind == "f" else is_missing(labels)
    if missing.any():
        raise InvalidArgument(
            f"{where} has no label at position {missing.argmax()} ({missing.sum()} missing in all);"
            " drop or fill the missing values"
        )
    if kind == "f":
        return _exact_integers(labels, where)
    return objects(labels) if kind in "mM" else labels.astype(object, copy=False)


def column_of(series: Any) -> Column:
    """checked() of a Series. Of categories and Arrow's strings, only distinct ones are objects."""
    where = f"column {series.name!r}"
    in_arrow = getattr(series.dtype, "storage", "") == "pyarrow" and series.dtype.kind in "OUS"
    if in_arrow or series.dtype.name == "category":
        codes, distinct = series.array.factorize()
        if codes.min(initial=0) >= 0:  # Otherwise the error names the first that is missing.
            return Coded(checked(np.asarray(distinct), where), codes)
    return checked(np.asarray(series), where)


def listed(items: Iterable[Hashable], where: str) -> Labels:
    """checked() of any collection."""
    if isinstance(items, range):
        return np.arange(items.start, items.stop, items.step, dtype=np.int64)
    labels = np.asarray(items) if hasattr(items, "__array__") else objects(items)
    if labels.ndim != 1:
        raise InvalidArgument(f"{where} must have one dimension, got the shape {labels.shape}")
    return checked(labels, where)


def narrowed(labels: Labels) -> Labels:
    """As int64 if that loses nothing."""
    if labels.dtype != object:
        return labels
    kinds = set(map(type, labels))
    if bool in kinds or not all(issubclass(kind, numbers.Integral) for kind in kinds):
        return labels
    try:
        return objects(map(int, labels)).astype(np.int64)
    except OverflowError:
        return labels


def order_of(labels: Labels, allow_alike: bool) -> NDArray[np.intp]:
    """Sorts distinct labels, as the readers would sort their texts."""
    if labels.dtype != object:
        return np.argsort(labels)
    texts: list[str] = labels.tolist()
    if set(map(type, texts)) != {str}:
        texts = list(map(text_of, texts))
        if not allow_alike and len(set(texts)) != len(texts):
            _refuse_alike(labels, texts)
    return _core.order_of(texts).astype(np.intp)


def _refuse_alike(labels: Labels, texts: list[str]) -> None:
    seen: dict[str, object] = {}
    for label, text in zip(labels, texts, strict=True):
        if (other := seen.setdefault(text, label)) is not label and _UNNAMED not in text:
            raise InvalidArgument(
                f"the labels {other!r} and {label!r} may be one vertex or two; "
                "convert the labels to one type"
            )


def places_in(order: NDArray[np.intp]) -> Vertices:
    places = np.empty(len(order), dtype=np.uint32)
    places[order] = np.arange(len(order), dtype=np.uint32)
    return places


def number(columns: Sequence[Column]) -> tuple[Labels, list[Vertices]]:
    """The distinct labels of checked() columns in order, and each column as vertex numbers."""
    names, places = _number([one.distinct if isinstance(one, Coded) else one for one in columns])
    pairs = zip(columns, places, strict=True)
    return names, [own[one.codes] if isinstance(one, Coded) else own for one, own in pairs]


def _number(columns: Sequence[Labels]) -> tuple[Labels, list[Vertices]]:
    labels = np.concatenate(columns)
    least = int(labels.min()) if labels.dtype != object and len(labels) else None
    if least is not None and (span := int(labels.max()) - least + 1) <= 4 * len(labels) + 1024:
        labels -= least
        used = np.zeros(span, dtype=bool)
        used[labels] = True
        names = np.flatnonzero(used) + least
        vertices = (np.cumsum(used, dtype=np.uint32) - np.uint32(1))[labels]
    else:
        import pandas as pd

        # By default its table has room for every end, and misses the cache twice as often.
        codes, distinct = pd.factorize(labels, size_hint=1024)
        _require_told_apart(labels, codes, distinct)
        names = narrowed(np.asarray(distinct))
        order = order_of(names, allow_alike=False)
        names, vertices = names[order], places_in(order)[codes]
    return names, np.split(vertices, np.cumsum([len(column) for column in columns[:-1]], dtype=int))


def _require_told_apart(labels: Labels, codes: NDArray[np.intp], distinct: Labels) -> None:
    # pandas compares strings only up to a null character.
    if labels.dtype == object and (merged := distinct[codes] != labels).any():
        raise InvalidArgument(f"{labels[merged.argmax()]!r} cannot serve as a label")


def from_texts(texts: list[str]) -> Labels:
    """A file's names, as integers if every one is spelled plainly as such."""
    if all(map(_PLAIN_INTEGER.fullmatch, texts)):
        return np.fromiter(map(int, texts), dtype=np.int64)
    return objects(texts)


def with_sides(first: Labels, second: Labels) -> Labels:
    """The names of a bipartite graph, whose sides may share labels."""
    return objects((side, name) for side in (0, 1) for name in (first, second)[side].tolist())
