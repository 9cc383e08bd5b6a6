"""The algebra, against Python's integers."""

import math
import pickle
import random
from typing import Any

import numpy as np
import pytest

import camelot_sdk as camelot
from camelot_sdk import Field


@pytest.fixture(params=[257, 998244353, 2**61 - 1, 2**64 - 2**32 + 1, 2**255 - 19, 2**521 - 1])
def field(request: pytest.FixtureRequest) -> Field:
    return Field(request.param)


def draw(field: Field, *shape: int, seed: int = 0) -> Any:
    source = random.Random(f"{shape} {seed}")
    values = [source.randrange(1, field.modulus) for _ in range(np.prod(shape))]
    return np.array(values, dtype=object).reshape(shape)


def test_elements(field: Field) -> None:
    p = field.modulus
    a, b = draw(field, 2)
    x, y = field(a), field(b - p)
    results = [x + y, a - y, x - b, -x, b * x, x / y, a / y, x**-3, x**p]
    quotient = a * pow(b, -1, p)
    expected = [a + b, a - b, a - b, -a, a * b, quotient, quotient, pow(a, -3, p), a]
    assert list(map(int, results)) == [value % p for value in expected]
    assert (x * x).sqrt() == min(a, p - a)
    assert field(next(n for n in range(2, p) if pow(n, p // 2, p) != 1)).sqrt() is None
    assert x == a + p != x + 1
    assert int(np.int64(-1) * x) == p - a
    with pytest.raises(ZeroDivisionError):
        x / p


def test_arrays_are_reduced_exactly(field: Field) -> None:
    given: list[Any] = [
        [-1, 2**63, 2**70, field(1)],
        np.array([-128, 127, 1], np.int8),
        np.array([-(2**63), 2**63 - 1, 1]),
        np.array([2**64 - 1, 0, 7, 1, 1], np.uint64)[::2],
    ]
    for values in given:
        residues = np.asarray(field.poly(values))
        assert residues.tolist() == [int(value) % field.modulus for value in values]
        assert residues.dtype == (np.uint64 if field.modulus < 2**64 else object)
    for floats in [1.0, 2], np.ones(2):
        with pytest.raises(TypeError):
            field.poly(floats)


def test_polynomials(field: Field) -> None:
    p = field.modulus
    a, b = draw(field, 40), draw(field, 17)
    f, g = field.poly(a), field.poly(b)
    assert (f * g).coefficients.tolist() == (np.convolve(a, b) % p).tolist()
    quotient, remainder = divmod(f, g)
    assert quotient * g + remainder == f
    assert (f // g, f % g) == (quotient, remainder)
    assert remainder.degree < g.degree == 16
    points = range(-20, 20)
    values = [sum(c * x**i for i, c in enumerate(a)) % p for x in points]
    assert f(points).tolist() == [int(f(x)) for x in points] == values
    assert field.interpolate(points, values) == f
    common, s, t = (f * g).xgcd(g * g)
    assert common == (f * g).gcd(g * g) == s * f * g + t * g * g
    assert common % g == 0
    assert pow(f, 3, g) == f**3 % g == f * f * f % g
    assert f * f.inverse_series(9) % field.poly([0, 1]) ** 9 == 1
    assert f.derivative()[2] == 3 * a[3]
    assert (2 - f) / 2 + f / 2 == 1
    assert str(field.poly([5, 2, 3])) == "3*x^2 + 2*x + 5"
    with pytest.raises(ZeroDivisionError):
        f // field.poly([])


def test_series_roots_and_resultants(field: Field) -> None:
    p, x = field.modulus, field.poly([0, 1])
    assert x.exp_series(9) == field.poly([pow(math.factorial(k), -1, p) for k in range(9)])
    assert (1 - x).log_series(9) == field.poly([0, *(-pow(k, -1, p) for k in range(1, 9))])
    planted = draw(field, 4).tolist()
    f, b = math.prod((x - root for root in planted), start=x**0), draw(field, 6)
    assert (f * f).roots().tolist() == sorted(set(planted))
    values = [sum(c * root**i for i, c in enumerate(b)) for root in planted]
    assert f.resultant(field.poly(b)) == math.prod(values)
    with pytest.raises(ValueError, match="zero polynomial"):
        field.poly([]).roots()
    with pytest.raises(ValueError, match="does not exist to 6 terms modulo 5"):
        Field(5).poly([0, 1]).exp_series(6)


def test_powers_of_matrices(field: Field) -> None:
    x = draw(field, 2, 2)
    a = field.matrix(x)
    assert np.asarray(a**3).tolist() == (x @ x @ x % field.modulus).tolist()
    assert a**-2 @ a @ a == a**0 == field.matrix([[1, 0], [0, 1]])
    expected = [x[0, 0] * x[1, 1] - x[0, 1] * x[1, 0], -x[0, 0] - x[1, 1], 1]
    assert a.characteristic_polynomial() == field.poly(expected)
    with pytest.raises(ValueError, match="singular"):
        (a * 0) ** -1


def test_transforms() -> None:
    field = Field(998244353)
    rows, root = draw(field, 2, 8), pow(3, 998244352 // 8, 998244353)
    powers = np.array([[root ** (i * j) for i in range(8)] for j in range(8)], dtype=object)
    assert field.ntt(rows).tolist() == (rows @ powers % field.modulus).tolist()
    assert field.ntt(field.ntt(rows[0]), inverse=True).tolist() == rows[0].tolist()
    with pytest.raises(ValueError, match="3"):
        field.ntt([1, 2, 3])


def test_matrices(field: Field) -> None:
    p = field.modulus
    x, y = draw(field, 3, 5), draw(field, 5, 4)
    a, b = field.matrix(x), field.matrix(np.asfortranarray(y))
    product = (x @ y % p).tolist()
    assert np.asarray(a @ b).tolist() == (a @ y).tolist() == b.__rmatmul__(x).tolist() == product
    assert (a @ y[:, 1]).tolist() == [row[1] for row in product]
    assert np.asarray(3 * a - a + -a).tolist() == x.tolist()
    assert (a.shape, a.T[-1, 1], a.rank()) == ((3, 5), x[1, 4], 3)
    assert a @ a.kernel().T == field.matrix(np.zeros((3, 2), int))
    solution = a.solve([1, 2, 3])
    assert solution is not None
    assert (x @ solution.astype(object) % p).tolist() == [1, 2, 3]

    square = field.matrix(x[:2, :2])
    assert square.determinant() == x[0, 0] * x[1, 1] - x[0, 1] * x[1, 0]
    inverse = square.inverse()
    assert inverse is not None
    assert inverse @ square == square.solve(square) == field.identity(2)
    singular = field.matrix([[2, 4], [3, 6]])
    assert singular.inverse() is None
    assert singular.solve([1, 0]) is None
    assert singular.echelon_form() == (field.matrix([[1, 2], [0, 0]]), [0])
    with pytest.raises(camelot.InvalidArgument):
        a @ a
    with pytest.raises(camelot.InvalidArgument):
        field.matrix([[1, 2], [3]])


@pytest.mark.parametrize("shape", [(5,), (5, 3)])
@pytest.mark.parametrize("points", [11, range(100, 122, 2)])
def test_codes(field: Field, shape: tuple[int, ...], points: Any) -> None:
    code = pickle.loads(pickle.dumps(field.reed_solomon(points, 5)))
    message = draw(field, *shape)
    word = code.encode(message)
    assert (len(word), word[:5].tolist()) == (11, message.tolist())
    word[[0, 3, 6, 9]] ^= 1
    found = code.decode(word, erasures=[0, 9])
    assert (found.message.tolist(), found.errors) == (message.tolist(), [3, 6])
    assert code.decode(word, erasures=range(7)) is None


def test_values_pickle(field: Field) -> None:
    values = [field, field(-1), field.poly([]), field.poly([1, -1]), field.matrix([[1, -2]])]
    assert set(pickle.loads(pickle.dumps(values))) == set(values)


@pytest.mark.parametrize("modulus", [-7, 2, 91, 2**1279 - 1], ids=lambda n: str(n)[:4])
def test_the_modulus_must_be_an_odd_prime(modulus: int) -> None:
    with pytest.raises(ValueError, match="prime"):
        Field(modulus)


def test_fields_do_not_mix() -> None:
    k, other = Field(7), Field(11)
    assert k(1) != other(1)
    for mix in (
        lambda: k(1) + other(1),
        lambda: k.poly([other(1)]),
        lambda: k.poly([1]) * other.poly([1]),
        lambda: k.poly(other.poly([1])),
        lambda: k.identity(2) @ other.identity(2),
        lambda: k.matrix(other.identity(2)),
    ):
        with pytest.raises(camelot.InvalidArgument):
            mix()
