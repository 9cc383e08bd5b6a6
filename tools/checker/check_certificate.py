#!/usr/bin/env python3
"""Checks a Camelot sumcheck certificate, as docs/formats.md defines it, and prints its counts.

The exit status is 0 if they are proved, 1 if not, and 2 if the question cannot be read.
"""
import argparse
import gzip
import hashlib
import io
import itertools
import math
import re
import struct
from collections import Counter
from functools import cache
from typing import Callable, Iterator, NamedTuple

PRIMES = [2**127 - gap for gap in (1, 25, 39, 295, 309, 507, 511, 577)]
OTHER, RANGE, UNREDUCED = "it is for another pattern", "a field is out of range", "an element is not reduced"
REFUSAL = "this checker does not read {}; camelot verify does"
STEPS = Counter(taken=0, most=10_000_000)  # Of work on patterns and terms, for one certificate.
SHAPES: dict[object, list["Graph"]] = {}
Pair = tuple[int, int]
Matrix = tuple[int, int, bool]  # The link that it wants, the arcs that it bans, and whether it keeps only u < v.
Leaf = tuple["Graph", list[Pair], list[int], set[Pair]]  # A term, its schedule, its moduli and its order.


class Rejected(Exception):
    """The certificate does not prove its count."""


class Graph(NamedTuple):
    """Vertices 0 .. n-1. An undirected edge is two arcs. Patterns and terms are graphs too."""
    n: int
    arcs: frozenset[Pair]

    def link(self, u: int, v: int) -> int:
        return ((u, v) in self.arcs) + 2 * ((v, u) in self.arcs)

    def edges(self) -> list[tuple[int, int, int]]:
        return [(u, v, self.link(u, v)) for u, v in sorted({(min(a), max(a)) for a in self.arcs})]

    def renumbered(self, to: dict[int, int]) -> "Graph":
        """The image of the vertices that `to` has, of which some may fall together."""
        return Graph(len(set(to.values())), frozenset((to[u], to[v]) for u, v in self.arcs if u in to))

    def uniform(self) -> bool:
        return len(self.arcs) in (0, self.n * (self.n - 1))

    def order(self, listing: bool) -> set[Pair]:
        """The pairs i, h in which i is below h."""
        if listing:
            return {(i, h) for i, h in pairs(self.n) if self.extends(self, [*range(i)], h)}
        same = {v: v for v in range(self.n)}
        return {(i, h) for i, h, _ in self.edges() if self.renumbered({**same, i: h, h: i}) == self}

    def ways(self, listing: bool) -> int:
        """For a listing, this is the number of automorphisms."""
        return math.prod(1 + count for count in Counter(i for i, _ in self.order(listing)).values())

    def text(self, directed: bool) -> str:
        items = [f"{u}>{v}" if directed else f"{u}-{v}" for u, v in sorted(self.arcs) if directed or u < v]
        return ",".join(items + [str(v) for v in range(self.n) if not any(v in arc for arc in self.arcs)])

    @cache
    def profile(self) -> list[tuple[int, ...]]:
        """For each vertex, something that isomorphisms keep: its links, with the out-degrees of their far ends."""
        out = Counter(u for u, _ in self.arcs)
        return [tuple(sorted(4 * out[v] + self.link(u, v) for v in range(self.n))) for u in range(self.n)]

    def extends(self, other: "Graph", image: list[int], v: int) -> bool:
        """Whether an isomorphism sends the first vertices to `image`, which keeps their links, and the next to v."""
        spend(1)
        i, fits = len(image), v not in image and self.profile()[len(image)] == other.profile()[v]
        if not fits or any(self.link(j, i) != other.link(u, v) for j, u in enumerate(image)):
            return False
        return i + 1 == self.n or self.uniform() or any(self.extends(other, [*image, v], w) for w in range(self.n))

    @cache
    def shape(self) -> "Graph":
        """The first term seen that is isomorphic to this one."""
        alike = SHAPES.setdefault(tuple(sorted(self.profile())), [])
        if not (known := next((x for x in alike if any(x.extends(self, [], v) for v in range(x.n))), None)):
            alike.append(self)
        return known or self

    @cache
    def components(self) -> list["Graph"]:
        sets = [{v} for v in range(self.n)]
        for arc in self.arcs:
            sets = [s for s in sets if s.isdisjoint(arc)] + [{v for s in sets if not s.isdisjoint(arc) for v in s}]
        return [self.renumbered({v: i for i, v in enumerate(sorted(s))}).shape() for s in sets]

    def supergraphs(self, directed: bool) -> Iterator[tuple["Graph", int]]:
        """The sum over the subsets of an induced pattern's bans, by shape. A subset grows from `size` smaller ones."""
        bans = [{e} if directed else {e, e[::-1]} for u, v in pairs(self.n) for e in [(u, v), (v, u)][:1 + directed]]
        layer = {self.shape(): 1}
        for size in range(1, len(bans) + 2):
            yield from layer.items()
            grown = Counter[Graph]()
            for (term, coefficient), ban in itertools.product(layer.items(), bans):
                if not ban <= term.arcs:
                    grown[Graph(term.n, term.arcs | ban).shape()] -= coefficient
            layer = {term: coefficient // size for term, coefficient in grown.items()}

    def quotients(self, blocks: list[int], coefficient: int) -> Iterator[tuple["Graph", int]]:
        """The sum over the partitions that put the first vertices in these blocks."""
        if (v := len(blocks)) == self.n:
            yield self.renumbered(dict(enumerate(blocks))), coefficient
        for block in range(len(set(blocks)) + 1 if v < self.n else 0):
            if not any(self.link(u, v) for u in range(v) if blocks[u] == block):
                yield from self.quotients([*blocks, block], coefficient * (-blocks.count(block) or 1))


def require(holds: object, otherwise: str, error: type[Exception] = Rejected) -> None:
    if not holds:
        raise error(otherwise)


def spend(steps: int) -> None:
    STEPS["taken"] += steps
    require(STEPS["taken"] <= STEPS["most"], "this checker does not follow so large an expansion", ValueError)


def pairs(k: int) -> list[Pair]:
    return [(i, j) for j in range(k) for i in range(j)]


def read_graph(path: str, directed: bool) -> Graph:
    """Two whole numbers a line, with comments after #, or DIMACS. Anything else is refused."""
    with gzip.open(path, "rt", encoding="latin-1") if path.endswith(".gz") else open(path, encoding="latin-1") as file:
        lines = [line.strip() for line in file if line.strip()]
    size = next(filter(None, (re.fullmatch(r"p\s+(?:edge|col)\s+(\d+)\s+\d+", x) for x in lines)), None)
    arcs = []
    for line in lines:
        if not (line == size[0] or line.split()[0] == "c" if size else line.startswith("#")):
            ends = re.fullmatch((r"e\s+" if size else "") + r"(0|[1-9][0-9]*)\s+(0|[1-9][0-9]*)", line)
            if not ends or (size and not all(1 <= int(v) <= int(size[1]) for v in ends.groups())):
                raise ValueError(f"this line is not an edge between two vertex numbers: {line[:80]!a}")
            arcs.append((int(ends[1]), int(ends[2])))
    labels = range(1, int(size[1]) + 1) if size else sorted({v for arc in arcs for v in arc})
    number = {label: v for v, label in enumerate(labels)}
    arcs += [] if directed and not size else [(v, u) for u, v in arcs]
    return Graph(len(labels), frozenset((number[u], number[v]) for u, v in arcs if u != v))


def read_pattern(text: str) -> Graph:
    if name := re.fullmatch("(K|C|P|empty)([1-9][0-9]?)", text):
        k = int(name[2])
        path = [(v, v + 1) for v in range(k - 1)]
        edges = {"K": pairs(k), "C": path + [(0, k - 1)] * (k > 2), "P": path}.get(name[1], [])
        return Graph(k, frozenset([*edges, *((v, u) for u, v in edges)]))
    items = text.split(",")
    require(all(re.fullmatch(r"(\d)([->](?!\1)\d)?", item) for item in items), "unknown pattern", ValueError)
    labels = sorted(set(re.findall(r"\d", text)))
    arcs = [item for item in items if len(item) == 3] + [item[::-1] for item in items if "-" in item]
    return Graph(len(labels), frozenset((labels.index(arc[0]), labels.index(arc[2])) for arc in arcs))


def sha(start: bytes, number: int, value: bytes, p: int) -> bytes:
    return hashlib.sha256(start + struct.pack("<I", number) + value + p.to_bytes(16, "little")).digest()


def eq(point: list[int], p: int) -> list[int]:
    table = [1]
    for r in point:
        table = [t * (1 - r) % p for t in table] + [t * r % p for t in table]
    return table


class Check(io.BytesIO):
    """The caller's question, and a certificate that is being read."""

    def __init__(self, graph: Graph, directed: bool, asked: list[Graph], induced: bool, data: bytes) -> None:
        super().__init__(data)
        self.graph, self.directed, self.asked, self.induced, self.data = graph, directed, asked, induced, data
        self.bits, self.edges, self.state = max(graph.n - 1, 1).bit_length(), graph.edges(), b""
        self.degree, self.stage = Counter(v for edge in self.edges for v in edge[:2]), 16 * (4 * self.bits + 1)

    def take(self, size: int) -> bytes:
        require(len(taken := self.read(size)) == size, "it is cut short")
        return taken

    def number(self, size: int, limit: float = math.inf, otherwise: str = RANGE) -> int:
        require((value := int.from_bytes(self.take(size), "little")) < limit, otherwise)
        return value

    def schedule(self, wanted: list[Pair]) -> list[Pair]:
        schedule = [(a, b) for a, b in struct.iter_unpack("BB", self.take(2 * len(wanted)))]
        require(sorted((min(e), max(e)) for e in schedule) == sorted(wanted), "the schedule is not every pair once")
        return schedule

    def term(self, plain: list[bool], listing: bool) -> Graph:
        """`plain` says which labels ask for an arc and nothing else. An induced pattern's bans are not written."""
        require(k := self.number(1, 65), RANGE)
        cells = [self.number(2, len(plain)) for _ in range(k * k)]
        require(all(plain[c] for c in cells if c) and not any(cells[::k + 1]), OTHER)
        term = Graph(k, frozenset(divmod(at, k) for at, cell in enumerate(cells) if cell))
        require(k <= 12 or (listing and term.uniform()), "the pattern is too large")
        return term

    def begin(self, digest: bytes, patterns: list[Graph], modes: set[int], ranking: int) -> None:
        """The header must be about the caller's question. From here on a vertex is its rank."""
        words = [2**32 - 1, 1, self.graph.n, len(self.edges)] if self.directed else [self.graph.n]
        words += [word for edge in self.edges for word in edge[:3 if self.directed else 2]]
        require(digest == hashlib.sha256(struct.pack(f"<{len(words)}I", *words)).digest(), "it is for another graph")
        require(Counter(x.shape() for x in self.asked) == Counter(x.shape() for x in patterns), OTHER)
        require(modes == {self.induced}, "it is for all copies" if self.induced else "it is for induced copies")
        vertices = sorted(range(self.graph.n), key=lambda v: (0, self.degree[v], -self.degree[v])[ranking])
        self.edges = self.graph.renumbered({v: rank for rank, v in enumerate(vertices)}).edges()

    def absorb(self, count: int, p: int) -> list[int]:
        start, values = self.tell(), [self.number(16, p, UNREDUCED) for _ in range(count)]
        self.state = hashlib.sha256(self.state + self.data[start:self.tell()]).digest()
        return values

    def rounds(self, running: int, p: int) -> tuple[int, list[int], list[int]]:
        """Follows 2b rounds. Gives the running sum and the two points."""
        point = []
        for _ in range(2 * self.bits):
            g0, g2 = self.absorb(2, p)
            g1, r = running - g0, int.from_bytes(self.state, "little") % p
            running = (g0 + r * (g1 - g0) + r * (r - 1) // 2 * (g0 - 2 * g1 + g2)) % p
            point.append(r)
        return running, point[:self.bits], point[self.bits:]

    def matrix(self, matrix: Matrix, r: list[int], s: list[int], p: int) -> int:
        """Its sum, from the graph, times eq(r, row) eq(s, column)."""
        (want, bans, rising), x, y = matrix, eq(r, p), eq(s, p)
        one = [(link & (want | bans) == want) == bool(want) for link in range(4)]
        return (sum(x[u] * y[v] for u, v, link in self.edges if one[link])
                + (0 if rising else sum(x[v] * y[u] for u, v, link in self.edges if one[(0, 2, 1, 3)[link]])))

    def part(self, leaf: Leaf, number: int, running: int, p: int, induced: bool,
             claim: Callable[[Matrix, list[int], list[int], int], int]) -> None:
        """Follows a part's stages for one prime. `claim` gives a matrix's value at two points."""
        term, schedule, moduli, below = leaf
        digits = [number // math.prod(moduli[:i]) % moduli[i] for i in range(term.n)]
        weights = [[int(v % modulus == digit) for v in range(self.graph.n)] for modulus, digit in zip(moduli, digits)]
        for a, b in schedule:
            (running, r, s), (t,) = self.rounds(running, p), self.absorb(1, p)
            if (b, a) in below:
                a, b, r, s = b, a, s, r
            x, y, want, rising = eq(r, p), eq(s, p), term.link(a, b), (a, b) in below
            c = claim((want, 3 - want if induced else 0, rising), r, s, p) if want or induced else 0
            if not want:  # An eq sums to 1, so these are its sums over the u that may go with each v.
                c = sum(u * v for u, v in zip([0, *itertools.accumulate(x)] if rising else (1 - u for u in x), y)) - c
            require(running == t * c % p, "the graph contradicts it")
            weights[a] = [w * e % p for w, e in zip(weights[a], x)]
            weights[b] = [w * e % p for w, e in zip(weights[b], y)]
            running = t
        require(running % p == math.prod(sum(w) for w in weights) % p, "its last claim is false")

    def version1(self) -> list[tuple[Graph, int]]:
        digest, (k, mode, ranking, kind) = self.take(32), self.take(4)
        require(kind not in (2, 3), REFUSAL.format("colours"), ValueError)
        require(1 <= k <= 64 and mode <= 1 and ranking <= 2 and kind <= 1, RANGE)
        links = {e: self.number(1, 2 + 2 * kind, "a pair type is out of range") * (1 if kind else 3) for e in pairs(k)}
        pattern = Graph(k, frozenset([e for e in links if links[e] & 1] + [e[::-1] for e in links if links[e] & 2]))
        require(k <= 9 or pattern.uniform(), "the pattern is too large")
        schedule, moduli = self.schedule(pairs(k)), [self.number(4) for _ in range(k)]
        require(1 <= (parts := math.prod(moduli)) <= 100_000, "the number of parts is out of range")
        self.begin(digest, [pattern], {mode}, ranking)
        header, below, n, total = self.data[:self.tell()], pattern.order(True), self.graph.n, 0
        most = [max(degree.values(), default=0) for degree in (self.degree, Counter(u for u, _, _ in self.edges))]
        bound = math.prod(min([n] + [most[(i, j) in below] for i in range(j) if links[i, j]]) for j in range(k))
        require(bound < math.prod(PRIMES), "its count may need more than eight primes")
        primes = next(PRIMES[:c] for c in range(1, 9) if math.prod(PRIMES[:c]) > bound)
        require(len(self.data) - len(header) == parts * len(primes) * (16 + len(links) * self.stage), "wrong length")
        for part in range(parts):
            copies = self.number(size := 16 * len(primes), bound + 1, "a count exceeds its bound")
            for p in primes:
                self.state = sha(header, part, copies.to_bytes(size, "little"), p)
                self.part((pattern, schedule, moduli, below), part, copies, p, self.induced, self.matrix)
            total += copies
        return [(pattern, total)]

    def version2(self) -> list[tuple[Graph, int]]:
        digest, sizes, n = self.take(32), [self.number(8) for _ in range(3)], self.graph.n
        kind, per, rooted, counted, *weighted = (self.number(1, limit) for limit in (8, 4, 2, 3, 2, 2))
        for name, there in ("colours", kind > 1), ("rows", per), ("weights", any(weighted)):
            require(not there, REFUSAL.format(name), ValueError)
        listing, labels = bool(self.number(1, 2)), {(0, 0, 0, 0): False}
        for _ in range(self.number(2)):
            joined, roots, power, needs, bans = struct.unpack("<BBBII", self.take(11))
            require(not needs and not any(self.take(4 * min(bans, 2))), REFUSAL.format("colours"), ValueError)
            require(joined <= 1 and roots <= 2 and bans <= 1 and (joined, roots, power, bans) not in labels, RANGE)
            labels[joined, roots, power, bans] = (joined, roots, power, bans) == (1, 0, 0, 0)
        plain = list(labels.values())
        columns = [(self.number(1, 2), self.number(1, 2), self.term(plain, listing)) for _ in range(self.number(4))]
        patterns = [pattern for _, _, pattern in columns]
        self.begin(digest, patterns, {mode for mode, _, _ in columns}, self.number(1, 3))
        require([kind, *sizes] == [self.directed, n, len(self.edges), len(self.graph.arcs)], "it is for another graph")
        require(not counted and not rooted, "it is for maps or roots, not copies")
        divisors, most = [pattern.ways(True) for pattern in patterns], max(self.degree.values(), default=0)
        products = [n ** len(x.components()) * most ** (x.n - len(x.components())) for x in patterns]
        bound = max(0, *(x.bit_length() + 1 - d.bit_length() for x, d in zip(products, divisors)))
        require(len(primes := PRIMES[:self.number(1, 9)]) == math.ceil((bound + 9) / 126), "wrong number of primes")
        leaves: list[Leaf] = []
        for _ in range(self.number(4, 2**17 + 1)):
            term = patterns[0] if listing else self.term(plain, False)
            schedule = self.schedule(pairs(term.n) if listing else [edge[:2] for edge in term.edges()])
            leaves.append((term, schedule, [1 << shift for shift in self.take(term.n)], term.order(listing)))
        require(not listing or len(patterns) == len(leaves) == 1, "a listing has one pattern and one leaf")
        require(sum(each := [math.prod(x[2]) for x in leaves]) <= 2**17 and max([0, *each]) <= 2**16, "too many parts")
        require(listing or (width := self.number(1, bound // 8 + 2)), RANGE)
        answer = [] if listing else [int.from_bytes(self.take(width), "little", signed=True) for _ in patterns]
        values = self.proof([(leaf, i) for leaf, count in zip(leaves, each) for i in range(count)], primes, listing)
        if listing:
            require((total := values[primes[0]][patterns[0]]) < 2**bound, "a count exceeds its bound")
            return [(patterns[0], total)]
        for p in primes:
            totals, reached = {x.shape(): x.ways(False) * value for x, value in values[p].items()}, set[Graph]()

            @cache
            def maps(term: Graph) -> int:
                """Its one-to-one maps, by the expansion, which stops at the first leaf that is missing."""
                total = 0
                for quotient, coefficient in term.quotients([], 1):
                    spend(50)
                    reached.update(factors := quotient.components())
                    require(all(factor in totals for factor in factors), "a leaf of the expansion is missing")
                    total += coefficient * math.prod(totals[factor] for factor in factors)
                return total

            for pattern, divisor, copies in zip(patterns, divisors, answer):
                terms = pattern.supergraphs(self.directed) if self.induced else [(pattern, 1)]
                require(sum(c * maps(x) for x, c in terms) % p == divisor * copies % p, "its answer is false")
            require(len(reached) == len(leaves), "a leaf is repeated, or is not in the expansion")
        return list(zip(patterns, answer))

    def proof(self, parts: list[tuple[Leaf, int]], primes: list[int], listing: bool) -> dict[int, Counter[Graph]]:
        """Checks all that follows a header of version 2. Gives, for each prime, the sum of each term's parts."""
        header, induced = hashlib.sha256(self.data[:self.tell()]).digest(), listing and self.induced
        start = self.tell() + len(primes) * sum(16 + len(leaf[1]) * self.stage for leaf, _ in parts)
        each = sum(len(leaf[1]) if induced else len(leaf[0].edges()) for leaf, _ in parts)
        require((readings := start + 16 * len(primes) * each) <= len(self.data), "it is cut short")
        claims: dict[int, list[tuple[Matrix, list[int], int]]] = {p: [] for p in primes}
        sums = {p: Counter[Graph]() for p in primes}

        def claim(matrix: Matrix, r: list[int], s: list[int], p: int) -> int:
            at = start + 16 * (primes.index(p) * each + len(claims[p]))
            require((value := int.from_bytes(self.data[at:at + 16], "little")) < p, UNREDUCED)
            claims[p].append((matrix, r + s, value))
            return value

        for index, (leaf, number) in enumerate(parts):
            values = [self.take(16 * len(primes))] * len(primes) if listing else [self.take(16) for _ in primes]
            for p, value in zip(primes, values):
                self.state, running = sha(header, index, value, p), int.from_bytes(value, "little")
                require(listing or running < p, UNREDUCED)
                self.part(leaf, number, running, p, induced, claim)
                sums[p][leaf[0]] += running
        seed = hashlib.sha256(self.data[:self.seek(readings)]).digest()
        for p in primes:
            factors = [int.from_bytes(sha(seed + b"C", j, b"", p), "little") for j in range(each)]
            for index, matrix in enumerate(dict.fromkeys(matrix for matrix, _, _ in claims[p])):
                own = [(f, point, value) for f, (m, point, value) in zip(factors, claims[p]) if m == matrix]
                self.state = sha(seed, index, b"", p)
                running, x, y = self.rounds(sum(f * value for f, _, value in own), p)
                weight = sum(f * math.prod((1 - a - b + 2 * a * b) % p for a, b in zip(x + y, r)) for f, r, _ in own)
                require(running == self.matrix(matrix, x, y, p) * weight % p, "the graph contradicts it")
        require(self.tell() == len(self.data), "wrong length")
        return sums

    def verify(self) -> list[tuple[Graph, int]]:
        """The certificate's patterns with their proved counts, or Rejected."""
        STEPS["taken"], magic, version = 0, self.take(8), self.number(4)
        require(magic == b"CAMELOTS" and version in (1, 2), "it is not a sumcheck certificate of version 1 or 2")
        return self.version1() if version == 1 else self.version2()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", help="two whole numbers a line, or DIMACS; it may be gzipped")
    parser.add_argument("certificate")
    question = parser.add_mutually_exclusive_group(required=True)
    question.add_argument("--pattern", default="", help="K7, C6, P4, empty3, 0-1,1-2,3 or 0>1,1>2")
    question.add_argument("--census", type=int, choices=range(3, 7), help="every induced pattern of this size")
    parser.add_argument("--connected", action="store_true", help="only the census's connected patterns")
    parser.add_argument("--induced", action="store_true", help="the question is of induced copies")
    parser.add_argument("--directed", action="store_true", help="keep arcs; a directed pattern implies it")
    given = parser.parse_args()
    directed, k = given.directed or ">" in given.pattern, given.census
    try:
        require(k or not given.connected, "--connected needs --census", ValueError)
        require(not (k and directed and k > 4), "a directed census has size 3 or 4", ValueError)
        asked = [x for x, _ in Graph(k, frozenset()).supergraphs(directed)] if k else [read_pattern(given.pattern)]
        asked = [x for x in asked if not given.connected or len(x.components()) == 1]
        graph, data = read_graph(given.graph, directed), io.FileIO(given.certificate).readall()
        for pattern, count in Check(graph, directed, asked, given.induced or bool(k), data).verify():
            print(f"{pattern.text(directed)}\t{count}" if k else count)
    except Rejected as error:
        parser.exit(1, f"rejected: {error}\n")
    except (ValueError, OSError, EOFError) as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    main()
