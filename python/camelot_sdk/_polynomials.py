"""Polynomials over a Field."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias, Unpack, overload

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
from ._errors import InvalidArgument, whole
from ._running import DEFAULT, Running, Settings

if TYPE_CHECKING:
    from ._field import Field

Operand: TypeAlias = "Polynomial | Element | int"


class Polynomial:
    """A polynomial in one variable, which never changes. Make one with Field.poly().

    It takes `+ - * // % **`, `divmod` and `pow(f, e, m)`. `f(x)` is its value and `f[i]` the
    coefficient of x**i. Products and quotients take time O(n log n), and the rest O(n log^2 n).
    """

    __slots__ = ("_field", "_native")
    __array_ufunc__ = None
    __iter__ = None  # Indexing never ends, so iterating would not either.

    def __init__(self, field: Field, coefficients: Integers) -> None:
        self._field = field
        self._native = _core.Polynomial(to_vector(field, as_array(field, coefficients, 1)))

    @classmethod
    def _of(cls, field: Field, native: _core.Polynomial) -> Polynomial:
        polynomial = cls.__new__(cls)
        polynomial._field, polynomial._native = field, native
        return polynomial

    def _new(self, native: _core.Polynomial) -> Polynomial:
        return self._of(self._field, native)

    def _lift(self, other: Operand) -> _core.Polynomial:
        return (other if isinstance(other, Polynomial) else self._field.poly([other]))._native

    def _divisor(self, other: Operand) -> _core.Polynomial:
        if (divisor := self._lift(other)).degree < 0:
            raise ZeroDivisionError("division by the zero polynomial")
        return divisor

    @property
    def field(self) -> Field:
        return self._field

    @property
    def degree(self) -> int:
        """-1 for the zero polynomial."""
        return self._native.degree

    @property
    def coefficients(self) -> Residues:
        """A copy of the degree + 1 coefficients, constant term first."""
        return from_vector(self._field, self._native.coefficients())

    def evaluate(self, points: Integers, **settings: Unpack[Settings]) -> Residues:
        """The values at an array of points, which may repeat."""
        xs = to_vector(self._field, as_array(self._field, points, 1))
        with Running(**settings) as runner:
            return from_vector(self._field, _core.evaluate(runner, self._native, xs))

    def multiply(self, other: Operand, **settings: Unpack[Settings]) -> Polynomial:
        """`self * other`."""
        with Running(**settings) as runner:
            return self._new(_core.poly_multiply(runner, self._native, self._lift(other)))

    def divide(self, other: Operand, **settings: Unpack[Settings]) -> tuple[Polynomial, Polynomial]:
        """`divmod(self, other)`."""
        with Running(**settings) as runner:
            quotient, remainder = _core.quorem(runner, self._native, self._divisor(other))
        return self._new(quotient), self._new(remainder)

    def gcd(self, other: Operand, **settings: Unpack[Settings]) -> Polynomial:
        """The monic greatest common divisor; zero if both are."""
        with Running(**settings) as runner:
            return self._new(_core.gcd(runner, self._native, self._lift(other)))

    def xgcd(
        self, other: Operand, **settings: Unpack[Settings]
    ) -> tuple[Polynomial, Polynomial, Polynomial]:
        """(g, s, t), where g is gcd() and equals s * self + t * other."""
        with Running(**settings) as runner:
            g, s, t = map(self._new, _core.xgcd(runner, self._native, self._lift(other)))
        return g, s, t

    def inverse_series(self, terms: int, **settings: Unpack[Settings]) -> Polynomial:
        """The inverse modulo x**terms. The constant term must not be 0."""
        with Running(**settings) as runner:
            return self._new(_core.inverse_series(runner, self._native, whole("terms", terms)))

    def log_series(self, terms: int, **settings: Unpack[Settings]) -> Polynomial:
        """The logarithm modulo x**terms, for terms up to the prime. The constant term must be 1."""
        with Running(**settings) as runner:
            return self._new(_core.log_series(runner, self._native, whole("terms", terms)))

    def exp_series(self, terms: int, **settings: Unpack[Settings]) -> Polynomial:
        """The exponential modulo x**terms, as for log_series(). The constant term must be 0."""
        with Running(**settings) as runner:
            return self._new(_core.exp_series(runner, self._native, whole("terms", terms)))

    def roots(self, **settings: Unpack[Settings]) -> Residues:
        """The distinct roots in the field, in increasing order. The polynomial must not be zero."""
        with Running(**settings) as runner:
            return from_vector(self._field, _core.roots(runner, self._native))

    def resultant(self, other: Operand, **settings: Unpack[Settings]) -> Element:
        """The determinant of Sylvester's matrix; 0 if either is zero."""
        with Running(**settings) as runner:
            value = _core.resultant(runner, self._native, self._lift(other))
        return Element._of(self._field, value)

    def derivative(self) -> Polynomial:
        """The formal derivative."""
        return self._new(self._native.derivative())

    @overload
    def __call__(self, x: Element | int | np.integer[Any]) -> Element: ...
    @overload
    def __call__(self, x: NDArray[Any] | list[Any] | range) -> Residues: ...
    def __call__(self, x: Any) -> Element | Residues:
        if is_scalar(x):
            return Element._of(self._field, self._native.at(self._field(x)._native))
        return self.evaluate(x)

    def __getitem__(self, power: SupportsIndex) -> Element:
        return Element._of(self._field, self._native.coefficient(whole("power", power, bits=63)))

    def __add__(self, other: Operand) -> Polynomial:
        return self._new(self._native.add(self._lift(other)))

    def __sub__(self, other: Operand) -> Polynomial:
        return self._new(self._native.subtract(self._lift(other)))

    def __rsub__(self, other: Operand) -> Polynomial:
        return -self + other

    def __mul__(self, other: Operand) -> Polynomial:
        if isinstance(other, Polynomial):
            return self.multiply(other)
        return self._new(self._native.scale(self._field(other)._native))

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Polynomial:
        return self * -1

    def __truediv__(self, scalar: Element | int) -> Polynomial:
        return self * self._field(scalar).inverse()

    def __divmod__(self, other: Operand) -> tuple[Polynomial, Polynomial]:
        return self.divide(other)

    def __floordiv__(self, other: Operand) -> Polynomial:
        return self.divide(other)[0]

    def __mod__(self, other: Operand) -> Polynomial:
        return self.divide(other)[1]

    def __pow__(self, exponent: int, modulus: Polynomial | None = None) -> Polynomial:
        if exponent < 0:
            raise InvalidArgument(f"a polynomial's exponent cannot be negative, got {exponent}")
        if modulus is None:
            return self._new(_core.poly_power(DEFAULT, self._native, exponent))
        return self._new(_core.pow_mod(DEFAULT, self._native, exponent, self._divisor(modulus)))

    def __bool__(self) -> bool:
        return self.degree >= 0

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Polynomial):
            return self._native.equals(other._native)
        return self.degree <= 0 and self[0] == other if is_scalar(other) else NotImplemented

    def __hash__(self) -> int:
        return hash(self[0] if self.degree <= 0 else tuple(self.coefficients.tolist()))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return copied_array(self.coefficients, dtype, copy)

    def __reduce__(self) -> tuple[type[Polynomial], tuple[Field, Residues]]:
        return Polynomial, (self._field, self.coefficients)

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        return f"{self._field!r}.poly({np.array2string(self.coefficients, separator=', ')})"
