"""Settings, signals, threads and processes."""

import ast
import contextlib
import multiprocessing
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pytest

import camelot_sdk as camelot
from camelot_sdk import _core

CLUB = camelot.Graph(nx.karate_club_graph())


def endless(**options: Any) -> None:
    camelot.motifs(CLUB, 4, samples=10**7, **options)


@contextlib.contextmanager
def alarms(handler: Callable[..., object]) -> Iterator[None]:
    before = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def test_ctrl_c_stops_a_call() -> None:
    # The timer's thread runs only if the call releases the interpreter's lock.
    dense = camelot.Graph.from_adjacency(np.random.default_rng(0).random((900, 900)) < 0.5)
    dense = camelot.Graph(dense, directed=False)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        camelot.cliques(dense)
    signal.signal(signal.SIGINT, before)
    assert camelot.count(CLUB, "K4") == 11


def test_only_a_handler_that_raises_stops_a_call() -> None:
    heard: list[int] = []

    def handler(number: int, _: object) -> None:
        heard.append(number)
        if len(heard) == 3:
            raise TimeoutError

    with alarms(handler), pytest.raises(TimeoutError):
        endless()
    assert len(heard) >= 3


def test_progress_comes_on_the_callers_thread() -> None:
    def report(stage: str, done: int, total: int) -> None:
        assert threading.current_thread() is threading.main_thread()
        assert stage
        assert done <= total
        raise LookupError

    with pytest.raises(LookupError):
        endless(progress=report)


def test_a_bar_is_drawn_only_on_request(capfd: pytest.CaptureFixture[str]) -> None:
    quiet = camelot.motifs(CLUB, 3)
    assert capfd.readouterr() == ("", "")
    assert camelot.motifs(CLUB, 3, progress=True).equals(quiet)
    assert "%|" in capfd.readouterr().err


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("start", ["threads", "fork", "spawn"])
def test_pools(start: str) -> None:
    patterns = [camelot.Pattern(name, induced=True) for name in ("C4", "K5", "C6")]
    expected = [camelot.count(CLUB, pattern) for pattern in patterns]
    camelot.motifs(CLUB, 3)  # The library's threads are then running.
    with (
        ThreadPoolExecutor(3)
        if start == "threads"
        else ProcessPoolExecutor(1, multiprocessing.get_context(start))
    ) as pool:
        certificates = list(pool.map(camelot.certify, [CLUB] * 3, patterns))
        assert [certificate.count for certificate in certificates] == expected
        assert pool.submit(camelot.motifs, CLUB, 3).result().equals(camelot.motifs(CLUB, 3))
        with pytest.raises(camelot.InvalidArgument, match="99"):
            pool.submit(camelot.census, CLUB, 99).result()


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"device": "cuda"}, ValueError),
        ({"device": 999}, camelot.DeviceError),
        ({"threads": 0}, ValueError),
        ({"threads": 1.5}, TypeError),
        ({"memory": "lots"}, ValueError),
        ({"memory": -1}, ValueError),
        ({"per": "node"}, ValueError),
        ({"treads": 2}, TypeError),
    ],
)
def test_bad_settings(options: Any, error: type[Exception]) -> None:
    with pytest.raises(error):
        camelot.count(CLUB, "K3", **options)


def test_the_memory_budget() -> None:
    ring = camelot.Graph(np.column_stack([np.arange(20_000), np.arange(1, 20_001)]))
    with pytest.raises(camelot.ResourceError, match="pass memory='"):
        camelot.orbits(ring, 5, memory="1kB")
    assert camelot.orbits(ring, 3, memory="0.5 GiB", threads=1, device="cpu").loc[5, "o0"] == 2


def test_counting_needs_no_other_library() -> None:
    script = (
        "import sys, numpy, camelot_sdk\n"
        "assert camelot_sdk.count(numpy.array([[0, 1], [1, 2], [2, 0]]), 'K3') == 1\n"
        "assert not {'igraph', 'networkx', 'pandas', 'scipy', 'tqdm'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_stub_lists_what_the_module_has() -> None:
    stub = ast.parse(Path(camelot.__file__).with_name("_core.pyi").read_text())
    defined = {n.name: n for n in stub.body if isinstance(n, ast.FunctionDef | ast.ClassDef)}

    def public(names: Any) -> set[str]:
        return {name for name in names if not name.startswith("_")}

    def members(node: Any) -> set[str]:
        own = public(item.name if hasattr(item, "name") else item.target.id for item in node.body)
        return own.union(*(members(defined[base.id]) for base in node.bases))

    assert public(defined) == public(dir(_core))
    for name in public(defined):
        if isinstance(defined[name], ast.ClassDef):
            assert members(defined[name]) == public(dir(getattr(_core, name))), name


def test_gpus_are_only_offered() -> None:
    assert camelot.count(CLUB, "K4", gpus=3, device="cpu") == 11
    with pytest.raises(camelot.InvalidArgument, match="gpus must be at least 1"):
        camelot.count(CLUB, "K4", gpus=0)


@pytest.mark.gpu
def test_the_gpu_agrees_with_the_cpu() -> None:
    graph = camelot.Graph(nx.gnp_random_graph(120, 0.3, seed=1))
    assert camelot.gpu_count() > 0
    assert camelot.gpu_name()
    for pattern in "K5", camelot.Pattern("C5", induced=True):
        expected = camelot.count(graph, pattern, device="cpu")
        assert camelot.count(graph, pattern, device="gpu") == expected
        certificate = camelot.certify(graph, pattern, device=0)
        assert camelot.verify(graph, pattern, certificate).count == expected
    assert camelot.verify(CLUB, "K4", camelot.prove(CLUB, "K4", device="gpu")).count == 11
    f = camelot.Field(998244353).poly(np.arange(5000))
    assert f.multiply(f, device="gpu") == f.multiply(f, device="cpu")
