"""Reed-Solomon codes over a Field."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np

from . import _core
from ._elements import Integers, Residues, as_array, to_vector
from ._errors import whole
from ._matrices import from_columns, to_columns
from ._running import Running, Settings

if TYPE_CHECKING:
    from ._field import Field


class Decoded(NamedTuple):
    """What ReedSolomon.decode() found."""

    message: Residues
    errors: list[int]
    """The positions that were wrong in any word, ascending. Erasures are not listed."""


class ReedSolomon:
    """A code whose words, of length n, start with their message, of length k.

    Make one with Field.reed_solomon(). It corrects any damage with 2 * errors + erasures <= n - k;
    a word with more can decode to a wrong message. Messages and words are vectors, or the columns
    of an array. A word takes time O(k (n - k)), or O(n log^2 n) in a long code.
    """

    __slots__ = ("_field", "_native", "_points")

    def __init__(self, field: Field, length: int | Integers, message_length: int) -> None:
        self._field = field
        self._points: Any
        size = whole("message_length", message_length)
        if isinstance(length, int | np.integer):
            self._points = whole("length", length)
            self._native = _core.Code(field._native, self._points, size)
        else:
            self._points = as_array(field, length, 1).copy()
            self._native = _core.Code(to_vector(field, self._points), size)

    @property
    def field(self) -> Field:
        return self._field

    @property
    def length(self) -> int:
        return self._native.length

    @property
    def message_length(self) -> int:
        return self._native.message_length

    def encode(self, message: Integers, **settings: Unpack[Settings]) -> Residues:
        """The word of a message, or of each column."""
        messages, is_vector = to_columns(self._field, message)
        with Running(**settings) as runner:
            words = _core.encode(runner, self._native, messages)
        return from_columns(self._field, words, is_vector)

    def decode(
        self, word: Integers, erasures: Iterable[int] = (), **settings: Unpack[Settings]
    ) -> Decoded | None:
        """The message of a word or of each column, or None unless all can be corrected.

        `erasures` are the positions whose values are known to be lost.
        """
        words, is_vector = to_columns(self._field, word)
        lost = [whole("an erasure", position) for position in erasures]
        with Running(**settings) as runner:
            found = _core.decode(runner, self._native, words, lost)
        if found is None:
            return None
        return Decoded(from_columns(self._field, found[0], is_vector), found[1])

    def __reduce__(self) -> tuple[type[ReedSolomon], tuple[Field, Any, int]]:
        return ReedSolomon, (self._field, self._points, self.message_length)

    def __repr__(self) -> str:
        return f"<ReedSolomon: {self.message_length} in {self.length}, over {self._field!r}>"
