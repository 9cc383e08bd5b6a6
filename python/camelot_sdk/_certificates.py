"""Counts that come with a proof."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, Unpack

from . import _asking, _core
from ._asking import Counted
from ._errors import FilePath, InvalidArgument, ParseError, choice, existing_path, path_text, whole
from ._graph import GraphLike
from ._pattern import Pattern, PatternColours, PatternLike
from ._queries import Method, Per, method_number
from ._question import Options, asked_question, refuse, split
from ._weights import Weights

_SCHEMES = ("auto", "dense", "tuples", "sumcheck")  # As the library numbers them.


class Certificate:
    """A claimed answer and the proof of it. Trust nothing in it until verify() accepts it.

    `bytes(certificate)` is the file that the command reads and writes, and the constructor takes
    such bytes. It raises ParseError if they are malformed.
    """

    __slots__ = ("_native",)
    _native: _core.Certificate

    def __init__(self, data: bytes | bytearray | memoryview) -> None:
        self._native = _core.parse_certificate(bytes(memoryview(data)))

    @classmethod
    def _of(cls, native: _core.Certificate) -> Certificate:
        certificate = cls.__new__(cls)
        certificate._native = native
        return certificate

    @classmethod
    def read(cls, path: FilePath) -> Certificate:
        """Reads a certificate's file."""
        return cls._of(_core.read_certificate(existing_path(path)))

    def write(self, path: FilePath, *, force: bool = False) -> None:
        """Writes its file, whole or not at all. Only `force` lets it replace another kind."""
        self._native.write(path_text(path), bool(force))

    @property
    def count(self) -> int:
        """The claimed count. A table or a negative sum raises InvalidArgument: see Verdict."""
        return self._native.count

    @property
    def pattern(self) -> Pattern | None:
        """What it counts, or the first of several; None if it is about weights, and not a graph."""
        native = self._native.pattern
        return None if native is None else Pattern._of(native)

    @property
    def scheme(self) -> str:
        """`sumcheck` if it is from certify(); `dense` or `tuples` if it is from prove()."""
        return _SCHEMES[self._native.scheme]

    @property
    def graph_digest(self) -> str:
        """The digest of the graph that it is about. From certify(), it is Graph.digest."""
        return self._native.digest().hex()

    def __bytes__(self) -> bytes:
        return self._native.to_bytes()

    def __reduce__(self) -> tuple[type[Certificate], tuple[bytes]]:
        return Certificate, (bytes(self),)

    def __eq__(self, other: object) -> bool:
        return bytes(self) == bytes(other) if isinstance(other, Certificate) else NotImplemented

    def __hash__(self) -> int:
        return hash(bytes(self))

    def __repr__(self) -> str:
        if not self._native.has_count:
            return f"<Certificate: {self.scheme}, of {len(bytes(self))} bytes>"
        return f"<Certificate: {self.scheme}, claims {self.count} of {self.pattern!r}>"


@dataclass(frozen=True)
class Verdict:
    """The outcome of verify(). It is true only if the certificate was accepted."""

    accepted: bool
    count: int | None
    """The proven count; None unless it was accepted, and is one number that is not negative."""
    rejection: str | None
    """Why not, for programs: `malformed`, `other_input`, `other_pattern`, `other_mode`,
    `wrong_count` or `false_proof`."""
    reason: str
    """Why not, for people."""
    error_bound: float
    """If accepted, at most this is the chance that a false certificate would have been."""
    answer: Any = field(default=None, compare=False, repr=False)
    """If accepted, what count(), census() or orbits() would give for the question."""

    def __bool__(self) -> bool:
        return self.accepted


CertificateLike: TypeAlias = Certificate | bytes | bytearray | memoryview | FilePath


def _asked(
    runner: _core.Runner,
    graph: GraphLike,
    options: dict[str, Any],
    census: int | None,
    connected: bool,
    orbits: int | None,
    counted: Counted,
) -> _asking.Asking:
    if sum(given is not None for given in (counted.pattern, census, orbits)) != 1:
        raise InvalidArgument("pass one of a pattern, census=SIZE and orbits=SIZE")
    if census is not None:
        refuse("a census", counted._asdict(), *Counted._fields)
        return _asking.of_census(runner, graph, options, census, connected)
    refuse("anything but a census", {"connected": connected}, "connected")
    if orbits is not None:
        refuse("orbits", counted._replace(per=None)._asdict(), *Counted._fields)
        return _asking.of_orbits(runner, graph, options, orbits, counted.per or "vertex")
    return _asking.of_patterns(runner, graph, options, counted)


def certify(
    graph: GraphLike,
    pattern: PatternLike | Sequence[PatternLike] | None = None,
    *,
    induced: bool | None = None,
    pattern_colours: PatternColours | None = None,
    per: Per | None = None,
    maps: bool = False,
    homomorphisms: bool = False,
    weights: Weights = None,
    census: int | None = None,
    connected: bool = False,
    orbits: int | None = None,
    method: Method = "auto",
    parts: int | None = None,
    **options: Unpack[Options],
) -> Certificate:
    """An answer with a sumcheck certificate, which is checked in a few passes over the edges.

    The question is asked as for count(), with weights that are integers. In place of a pattern,
    `census` or `orbits` gives the size of such a table. The certificate rests on SHA-256.

    Args:
        method: `"search"` lists the copies, and `"eliminate"` proves the terms of their formula.
        parts: The fewest parts to split the work into; each adds to the certificate's length.
    """
    running, rest = split(options)
    with running as runner:
        counted = Counted(pattern, induced, pattern_colours, per, maps, homomorphisms, weights)
        asking = _asked(runner, graph, rest, census, connected, orbits, counted)
        asking.query.use(method_number(method))
        fewest = None if parts is None else whole("parts", parts)
        return Certificate._of(_core.certify(runner, asking.graph, asking.query, fewest))


def prove(
    graph: GraphLike,
    pattern: PatternLike,
    *,
    induced: bool | None = None,
    scheme: Literal["auto", "dense", "tuples"] = "auto",
    levels: int | None = None,
    **options: Unpack[Options],
) -> Certificate:
    """count() with a polynomial proof, which costs far more than certify() and rests on no hash.

    The pattern has 3 to 9 vertices, and there are no arcs or colours. Each of the 0 to 7 `levels`
    makes the proof 7 times longer and the verifier up to 8 times faster. What is left open is
    chosen by predicted cost. Raises ResourceError if no choice fits in memory.
    """
    number = choice("scheme", scheme, {name: _SCHEMES.index(name) for name in _SCHEMES[:3]})
    depth = None if levels is None else whole("levels", levels)
    running, rest = split(options)
    with running as runner:
        reading, asked = asked_question(graph, pattern, induced, None, rest, runner)
        return Certificate._of(_core.prove(runner, reading.graph, asked, number, depth))


def verify(
    graph: GraphLike,
    pattern: PatternLike | Sequence[PatternLike] | CertificateLike | None = None,
    certificate: CertificateLike | None = None,
    *,
    induced: bool | None = None,
    pattern_colours: PatternColours | None = None,
    per: Per | None = None,
    maps: bool = False,
    homomorphisms: bool = False,
    weights: Weights = None,
    census: int | None = None,
    connected: bool = False,
    orbits: int | None = None,
    bits: int = 64,
    **options: Unpack[Options],
) -> Verdict:
    """Checks that an untrusted certificate proves its answer to this question in this graph.

    The question is asked as for certify(): `verify(graph, "C6", certificate)`, or
    `verify(graph, certificate, census=5)`. A false or malformed certificate gives a false Verdict,
    except with probability 2**-bits. Raises ResourceError if the check is predicted to take over
    `max_seconds`, 3600 by default, which says nothing of whether the certificate is true.
    """
    given: Any = certificate
    if given is None and (census is not None or orbits is not None):
        pattern, given = None, pattern
    if given is None:
        raise InvalidArgument("verify takes the question and the certificate")
    limit = options.get("max_seconds")
    running, rest = split(options)
    with running as runner:
        counted = Counted(pattern, induced, pattern_colours, per, maps, homomorphisms, weights)
        asking = _asked(runner, graph, rest, census, connected, orbits, counted)
        try:
            if isinstance(given, str | os.PathLike):
                given = Certificate.read(given)
            native = (given if isinstance(given, Certificate) else Certificate(given))._native
        except ParseError as error:
            return Verdict(False, None, "malformed", str(error), 1.0)
        seconds = 3600 if limit is None else limit
        counts, rejection, reason, bound = _core.verify(
            runner, asking.graph, asking.query, native, whole("bits", bits), seconds
        )
    if counts is None:
        return Verdict(False, None, rejection, reason, bound)
    count = native.count if native.has_count else None
    return Verdict(True, count, None, reason, bound, asking.shape(counts))
