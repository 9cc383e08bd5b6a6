"""Exact subgraph counts that come with a proof, and the algebra beneath them."""

from . import _core
from ._certificates import Certificate, Verdict, certify, prove, verify
from ._codes import Decoded, ReedSolomon
from ._converting import convert
from ._counting import census, cliques, count, motifs, orbit_pattern, orbits
from ._elements import Element
from ._errors import (
    DeviceError,
    Error,
    InputWarning,
    InvalidArgument,
    IoError,
    ParseError,
    ResourceError,
)
from ._features import Features, census_each, count_each, orbits_each
from ._field import Field
from ._finding import find, find_batches, largest_clique
from ._graph import Graph
from ._matrices import Matrix
from ._pattern import Pattern
from ._polynomials import Polynomial
from ._queries import Plan
from ._question import Options
from ._running import Settings, gpu_available, gpu_count, gpu_name

__version__ = _core.version()

__all__ = [
    "Certificate",
    "Decoded",
    "DeviceError",
    "Element",
    "Error",
    "Features",
    "Field",
    "Graph",
    "InputWarning",
    "InvalidArgument",
    "IoError",
    "Matrix",
    "Options",
    "ParseError",
    "Pattern",
    "Plan",
    "Polynomial",
    "ReedSolomon",
    "ResourceError",
    "Settings",
    "Verdict",
    "census",
    "census_each",
    "certify",
    "cliques",
    "convert",
    "count",
    "count_each",
    "find",
    "find_batches",
    "gpu_available",
    "gpu_count",
    "gpu_name",
    "largest_clique",
    "motifs",
    "orbit_pattern",
    "orbits",
    "orbits_each",
    "prove",
    "verify",
]

# Tracebacks and pickles then use the public names, and outlast changes to the private modules.
for _name in __all__:
    globals()[_name].__module__ = __name__
