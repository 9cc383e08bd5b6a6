"""Prime fields whose modulus is chosen at run time."""

from __future__ import annotations

import operator
from typing import SupportsIndex, Unpack

from . import _core
from ._codes import ReedSolomon
from ._elements import Element, Integers, Residues, as_array, from_vector, require_same, to_vector
from ._errors import whole
from ._matrices import Matrix
from ._polynomials import Polynomial
from ._running import Running, Settings


class Field:
    """The integers modulo an odd prime of up to 1024 bits. Calling it gives an integer's residue.

    Arrays go in as any integers, which are reduced. They come out as uint64, or as Python integers
    if the prime needs more than 64 bits. Mixing two fields raises InvalidArgument.

    Nothing here takes constant time: do not use it on secret keys.
    """

    __slots__ = ("_modulus", "_native")

    def __init__(self, prime: SupportsIndex) -> None:
        self._modulus = whole("the prime", prime, least=3, bits=1024)
        self._native = _core.Field(self._modulus)

    @property
    def modulus(self) -> int:
        return self._modulus

    def _residue(self, value: SupportsIndex) -> int:
        if isinstance(value, Element):
            require_same(self, value.field)
        return operator.index(value) % self._modulus

    def __call__(self, value: SupportsIndex) -> Element:
        return Element(self, value)

    def poly(self, coefficients: Integers) -> Polynomial:
        """The polynomial with these coefficients, constant term first."""
        return Polynomial(self, coefficients)

    def interpolate(
        self, points: Integers, values: Integers, **settings: Unpack[Settings]
    ) -> Polynomial:
        """The polynomial of degree below n with these values at n distinct points: O(n log^2 n)."""
        xs, ys = (to_vector(self, as_array(self, given, 1)) for given in (points, values))
        with Running(**settings) as runner:
            return Polynomial._of(self, _core.interpolate(runner, xs, ys))

    def ntt(
        self, values: Integers, *, inverse: bool = False, **settings: Unpack[Settings]
    ) -> Residues:
        """The number-theoretic transform of a vector, or of each row, in O(n log n).

        The length n is a power of two that divides p - 1. The root of unity is g**((p - 1) // n),
        where g is the least number that is not a square.
        """
        array = as_array(self, values, 1, 2)
        with Running(**settings) as runner:
            result = _core.ntt(runner, to_vector(self, array), array.shape[-1], bool(inverse))
        return from_vector(self, result).reshape(array.shape)

    def matrix(self, rows: Integers) -> Matrix:
        """The matrix with these rows."""
        return Matrix(self, rows)

    def identity(self, side: int) -> Matrix:
        """The identity matrix."""
        return Matrix._of(self, _core.identity(self._native, whole("side", side)))

    def reed_solomon(self, length: int | Integers, message_length: int) -> ReedSolomon:
        """The systematic code at the points 0 to length - 1, or at an array of distinct points."""
        return ReedSolomon(self, length, message_length)

    def __eq__(self, other: object) -> bool:
        return self._modulus == other._modulus if isinstance(other, Field) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._modulus)

    def __reduce__(self) -> tuple[type[Field], tuple[int]]:
        return Field, (self._modulus,)

    def __repr__(self) -> str:
        return f"Field({self._modulus})"
