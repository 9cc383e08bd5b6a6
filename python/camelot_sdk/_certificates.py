"""Counts that come with a proof."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Literal, Unpack

from . import _core
from ._errors import FilePath, ParseError, choice, existing_path, path_text, whole
from ._graph import GraphLike
from ._pattern import Pattern, PatternColours, PatternLike
from ._question import Options, asked_question, split

_SCHEMES = ("auto", "dense", "tuples", "sumcheck")  # As the library numbers them.


class Certificate:
    """A claimed count and the proof of it. Trust nothing in it until verify() accepts it.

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
        """The claimed number of copies."""
        return self._native.count

    @property
    def pattern(self) -> Pattern | None:
        """What it counts; None if it is about weights, and not a graph."""
        native = self._native.pattern
        return None if native is None else Pattern._of(native)

    @property
    def scheme(self) -> str:
        """`sumcheck` if it is from certify(); `dense` or `tuples` if it is from prove()."""
        return _SCHEMES[self._native.scheme]

    @property
    def graph_digest(self) -> str:
        """Graph.digest of the graph that it is about."""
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
        return f"<Certificate: {self.scheme}, claims {self.count} of {self.pattern!r}>"


@dataclass(frozen=True)
class Verdict:
    """The outcome of verify(). It is true only if the certificate was accepted."""

    accepted: bool
    count: int | None
    """The proven count; None unless it was accepted."""
    rejection: str | None
    """Why not, for programs: `malformed`, `other_input`, `other_pattern`, `other_mode`,
    `wrong_count` or `false_proof`."""
    reason: str
    """Why not, for people."""
    error_bound: float
    """If accepted, at most this is the chance that a false certificate would have been."""

    def __bool__(self) -> bool:
        return self.accepted


def _prove(
    graph: GraphLike,
    pattern: PatternLike,
    induced: bool | None,
    pattern_colours: PatternColours | None,
    options: Options,
    choices: tuple[int, int | None, int | None],
) -> Certificate:
    running, rest = split(options)
    with running as runner:
        reading, asked = asked_question(graph, pattern, induced, pattern_colours, rest, runner)
        return Certificate._of(_core.prove(runner, reading.graph, asked, *choices))


def certify(
    graph: GraphLike,
    pattern: PatternLike,
    *,
    induced: bool | None = None,
    pattern_colours: PatternColours | None = None,
    parts: int | None = None,
    **options: Unpack[Options],
) -> Certificate:
    """count() with a sumcheck certificate, which is checked in a few passes over the edges.

    It takes the time of a few searches for the pattern, and rests on SHA-256. `parts` is the fewest
    parts to split the search into; each adds to the certificate's length and the verifier's time.
    """
    choices = _SCHEMES.index("sumcheck"), None, None if parts is None else whole("parts", parts)
    return _prove(graph, pattern, induced, pattern_colours, options, choices)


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
    choices = number, None if levels is None else whole("levels", levels), None
    return _prove(graph, pattern, induced, None, options, choices)


def verify(
    graph: GraphLike,
    pattern: PatternLike,
    certificate: Certificate | bytes | bytearray | memoryview | FilePath,
    *,
    induced: bool | None = None,
    pattern_colours: PatternColours | None = None,
    bits: int = 64,
    **options: Unpack[Options],
) -> Verdict:
    """Checks that an untrusted certificate proves its count of this pattern in this graph.

    The question is asked as for count(). A false or malformed certificate gives a false Verdict,
    except with probability 2**-bits. Raises ResourceError if the check is predicted to take over
    `max_seconds`, 3600 by default, which says nothing of whether the certificate is true.
    """
    limit = options.get("max_seconds")
    running, rest = split(options)
    with running as runner:
        reading, asked = asked_question(graph, pattern, induced, pattern_colours, rest, runner)
        try:
            if isinstance(certificate, str | os.PathLike):
                certificate = Certificate.read(certificate)
            elif not isinstance(certificate, Certificate):
                certificate = Certificate(certificate)
        except ParseError as error:
            return Verdict(False, None, "malformed", str(error), 1.0)
        accepted, rejection, reason, bound = _core.verify(
            runner,
            reading.graph,
            asked,
            certificate._native,
            whole("bits", bits),
            3600 if limit is None else limit,
        )
    if accepted:
        return Verdict(True, certificate.count, None, reason, bound)
    return Verdict(False, None, rejection, reason, bound)
