"""Matrices over a Field."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, SupportsIndex, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._elements import (
    Element,
    Integers,
    Residues,
    as_array,
    copied_array,
    from_vector,
    is_scalar,
    to_vector,
)
from ._errors import InvalidArgument
from ._polynomials import Polynomial
from ._running import Running, Settings

if TYPE_CHECKING:
    from ._field import Field


def to_columns(field: Field, values: Integers) -> tuple[_core.Matrix, bool]:
    """A matrix, or a vector as one column; and whether it was a vector."""
    if isinstance(values, Matrix):
        return values._native, False
    array = as_array(field, values, 1, 2)
    width = 1 if array.ndim == 1 else array.shape[1]
    return _core.Matrix(len(array), width, to_vector(field, array)), array.ndim == 1


def from_columns(field: Field, matrix: _core.Matrix, is_vector: bool) -> Residues:
    entries = from_vector(field, matrix.entries())
    return entries if is_vector else entries.reshape(matrix.shape)


class Matrix:
    """A dense matrix, which never changes. Make one with Field.matrix().

    It takes `+ - @ **`, `*` with a scalar, and `a[row, column]`; np.asarray() gives its entries.
    Products and elimination take time O(n^3) at most. An operand may be a Matrix, which gives a
    Matrix, or an array of one or two dimensions, which gives such an array.
    """

    __slots__ = ("_field", "_native")
    __array_ufunc__ = None
    __iter__ = None

    def __init__(self, field: Field, rows: Integers) -> None:
        self._field = field
        self._native = to_columns(field, as_array(field, rows, 2))[0]

    @classmethod
    def _of(cls, field: Field, native: _core.Matrix) -> Matrix:
        matrix = cls.__new__(cls)
        matrix._field, matrix._native = field, native
        return matrix

    def _new(self, native: _core.Matrix) -> Matrix:
        return self._of(self._field, native)

    def _like(self, operand: object, native: _core.Matrix, is_vector: bool) -> Matrix | Residues:
        if isinstance(operand, Matrix):
            return self._new(native)
        return from_columns(self._field, native, is_vector)

    @property
    def field(self) -> Field:
        return self._field

    @property
    def shape(self) -> tuple[int, int]:
        return self._native.shape

    @property
    def T(self) -> Matrix:
        """The transpose."""
        return self._new(self._native.transposed())

    @overload
    def multiply(self, other: Matrix, **settings: Unpack[Settings]) -> Matrix: ...
    @overload
    def multiply(
        self, other: NDArray[Any] | list[Any], **settings: Unpack[Settings]
    ) -> Residues: ...
    def multiply(self, other: Integers, **settings: Unpack[Settings]) -> Matrix | Residues:
        """`self @ other`."""
        right, is_vector = to_columns(self._field, other)
        with Running(**settings) as runner:
            return self._like(other, _core.matrix_multiply(runner, self._native, right), is_vector)

    @overload
    def solve(self, other: Matrix, **settings: Unpack[Settings]) -> Matrix | None: ...
    @overload
    def solve(
        self, other: NDArray[Any] | list[Any], **settings: Unpack[Settings]
    ) -> Residues | None: ...
    def solve(self, other: Integers, **settings: Unpack[Settings]) -> Matrix | Residues | None:
        """Some x with `self @ x == other`, or None if there is none."""
        right, is_vector = to_columns(self._field, other)
        with Running(**settings) as runner:
            solution = _core.solve(runner, self._native, right)
        return None if solution is None else self._like(other, solution, is_vector)

    def rank(self, **settings: Unpack[Settings]) -> int:
        """The number of independent rows."""
        with Running(**settings) as runner:
            return _core.rank(runner, self._native)

    def determinant(self, **settings: Unpack[Settings]) -> Element:
        """The determinant of a square matrix."""
        with Running(**settings) as runner:
            return Element._of(self._field, _core.determinant(runner, self._native))

    def inverse(self, **settings: Unpack[Settings]) -> Matrix | None:
        """The inverse of a square matrix, or None if it is singular."""
        with Running(**settings) as runner:
            inverse = _core.inverse(runner, self._native)
        return None if inverse is None else self._new(inverse)

    def kernel(self, **settings: Unpack[Settings]) -> Matrix:
        """A basis of the vectors that it sends to zero, one to a row."""
        with Running(**settings) as runner:
            return self._new(_core.kernel(runner, self._native))

    def echelon_form(self, **settings: Unpack[Settings]) -> tuple[Matrix, list[int]]:
        """The reduced row echelon form, and the column of each row's leading 1."""
        with Running(**settings) as runner:
            reduced, pivots = _core.echelon_form(runner, self._native)
        return self._new(reduced), pivots

    def power(self, exponent: SupportsIndex, **settings: Unpack[Settings]) -> Matrix:
        """`self ** exponent`, for a square matrix. A negative power is one of the inverse."""
        count = operator.index(exponent)
        if (base := self if count >= 0 else self.inverse(**settings)) is None:
            raise InvalidArgument(f"a singular matrix has no power {count}")
        with Running(**settings) as runner:
            return self._new(_core.matrix_power(runner, base._native, abs(count)))

    def characteristic_polynomial(self, **settings: Unpack[Settings]) -> Polynomial:
        """The determinant of x I - self, for a square matrix."""
        with Running(**settings) as runner:
            native = _core.characteristic_polynomial(runner, self._native)
        return Polynomial._of(self._field, native)

    def __getitem__(self, place: tuple[int, int]) -> Element:
        row, column = (range(side)[at] for side, at in zip(self.shape, place, strict=True))
        return Element._of(self._field, self._native.entry(row, column))

    @overload
    def __matmul__(self, other: Matrix) -> Matrix: ...
    @overload
    def __matmul__(self, other: NDArray[Any] | list[Any]) -> Residues: ...
    def __matmul__(self, other: Matrix | NDArray[Any] | list[Any]) -> Matrix | Residues:
        return self.multiply(other)

    def __rmatmul__(self, other: NDArray[Any] | list[Any]) -> Residues:
        return self.T.multiply(as_array(self._field, other, 1, 2).T).T

    def __add__(self, other: Matrix) -> Matrix:
        if not isinstance(other, Matrix):
            return NotImplemented
        return self._new(self._native.add(other._native))

    def __sub__(self, other: Matrix) -> Matrix:
        if not isinstance(other, Matrix):
            return NotImplemented
        return self._new(self._native.subtract(other._native))

    def __mul__(self, scalar: Element | int) -> Matrix:
        if not is_scalar(scalar):
            raise TypeError("* takes a scalar; the product of matrices is @")
        return self._new(self._native.scale(self._field(scalar)._native))

    __rmul__ = __mul__

    def __pow__(self, exponent: SupportsIndex) -> Matrix:
        return self.power(exponent)

    def __neg__(self) -> Matrix:
        return self * -1

    def __eq__(self, other: object) -> bool:
        return self._native.equals(other._native) if isinstance(other, Matrix) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.shape, *np.asarray(self).ravel().tolist()))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return copied_array(from_columns(self._field, self._native, False), dtype, copy)

    def __reduce__(self) -> tuple[type[Matrix], tuple[Field, Residues]]:
        return Matrix, (self._field, np.asarray(self))

    def __repr__(self) -> str:
        start = f"{self._field!r}.matrix("
        return f"{start}{np.array2string(np.asarray(self), separator=', ', prefix=start)})"
