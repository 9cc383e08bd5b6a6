"""A field's elements and arrays, on which polynomials, matrices and codes are built."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import InvalidArgument

if TYPE_CHECKING:
    from ._field import Field

Integers: TypeAlias = Any  # An array, or nested lists, of integers or elements.
Residues: TypeAlias = NDArray[Any]  # uint64 if the prime fits, else Python integers.

_IN_A_FIELD = _core.Element, _core.Polynomial, _core.Matrix


def require_same(a: Field, b: Field) -> None:
    if a.modulus != b.modulus:
        raise InvalidArgument(f"values modulo {a.modulus} and {b.modulus} cannot be mixed")


def as_array(field: Field, values: Integers, *dimensions: int) -> NDArray[Any]:
    """The values, with no rounding: NumPy would make floats of a list such as [-1, 2**63]."""
    if isinstance(getattr(values, "_native", None), _IN_A_FIELD):
        require_same(field, values.field)
    if np.ma.is_masked(values):
        raise InvalidArgument("some of the values are masked")
    array = np.asarray(values) if hasattr(values, "__array__") else np.array(values, dtype=object)
    if array.ndim not in dimensions:
        wanted = " or ".join(map(str, dimensions))
        raise InvalidArgument(f"expected an array of {wanted} dimensions, got shape {array.shape}")
    if array.dtype.kind not in "biuO" and array.size:
        raise TypeError(f"a field's values must be integers, got {array.dtype}")
    return array


def to_vector(field: Field, array: NDArray[Any]) -> _core.Vector:
    """The residues of as_array()'s result, row after row."""
    flat, kind = array.ravel(), array.dtype.kind
    if kind == "i" and flat.min(initial=0) < 0:
        if field.modulus < 2**63:
            flat = flat.astype(np.int64) % field.modulus
        else:
            flat, kind = flat.astype(object), "O"
    if kind == "O":
        return field._native.from_integers([field._residue(value) for value in flat])
    return field._native.from_words(np.ascontiguousarray(flat, dtype=np.uint64))


def from_vector(field: Field, vector: _core.Vector) -> Residues:
    return vector.words() if field.modulus < 2**64 else np.array(vector.integers(), dtype=object)


def copied_array(array: Residues, dtype: Any, copy: bool | None) -> NDArray[Any]:
    """The rest of an __array__ method."""
    if copy is False:
        raise ValueError("residues cannot be given to NumPy without a copy")
    return array if dtype is None else array.astype(dtype)


def is_scalar(value: object) -> bool:
    return isinstance(value, int | np.integer | Element)


class Element:
    """A residue. It takes `+ - * / **` with elements and integers, and equals what it reduces."""

    __slots__ = ("_field", "_native")
    __array_ufunc__ = None  # Or NumPy would compute with the integer, and not modulo the prime.

    def __init__(self, field: Field, value: SupportsIndex) -> None:
        self._field = field
        self._native = field._native.element(field._residue(value))

    @classmethod
    def _of(cls, field: Field, native: _core.Element) -> Element:
        element = cls.__new__(cls)
        element._field, element._native = field, native
        return element

    @property
    def field(self) -> Field:
        return self._field

    def inverse(self) -> Element:
        """Raises ZeroDivisionError for 0."""
        if not self:
            raise ZeroDivisionError("0 has no inverse")
        return self._of(self._field, self._native.inverse())

    def sqrt(self) -> Element | None:
        """The lesser square root, or None if there is none."""
        root = self._native.sqrt()
        return None if root is None else self._of(self._field, root)

    def _apply(self, operation: Any, other: SupportsIndex) -> Element:
        if not is_scalar(other):
            return NotImplemented  # type: ignore[no-any-return]
        return self._of(self._field, operation(self._native, self._field(other)._native))

    def __add__(self, other: SupportsIndex) -> Element:
        return self._apply(_core.Element.add, other)

    def __sub__(self, other: SupportsIndex) -> Element:
        return self._apply(_core.Element.subtract, other)

    def __mul__(self, other: SupportsIndex) -> Element:
        return self._apply(_core.Element.scale, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: SupportsIndex) -> Element:
        return (-self).__add__(other)

    def __neg__(self) -> Element:
        return self * -1

    def __truediv__(self, other: SupportsIndex) -> Element:
        return self * self._field(other).inverse()

    def __rtruediv__(self, other: SupportsIndex) -> Element:
        return self.inverse().__mul__(other)

    def __pow__(self, exponent: SupportsIndex) -> Element:
        power = operator.index(exponent)
        base = self.inverse() if power < 0 else self
        return self._of(self._field, base._native.power(abs(power)))

    def __index__(self) -> int:
        return self._native.value()

    def __bool__(self) -> bool:
        return int(self) != 0

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Element):
            return self._native.equals(other._native)
        if isinstance(other, int | np.integer):
            return int(self) == self._field._residue(other)
        return NotImplemented

    def __hash__(self) -> int:
        return hash(int(self))

    def __reduce__(self) -> tuple[type[Element], tuple[Field, int]]:
        return Element, (self._field, int(self))

    def __str__(self) -> str:
        return str(int(self))

    def __repr__(self) -> str:
        return f"{self._field!r}({self})"
