"""Where and how a call computes."""

import math
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any, Literal, TypeAlias, TypedDict

from . import _core
from ._errors import InvalidArgument, choice, whole

Device: TypeAlias = Literal["auto", "cpu", "gpu"] | int
Reporter: TypeAlias = Callable[[str, int, int], object]

_DEVICES = {"auto": 0, "cpu": 1, "gpu": 2}
_SIZE = re.compile(r"(\d+(?:\.\d+)?) *(?:([kmgt])(i?))?b?", re.IGNORECASE | re.ASCII)


class Settings(TypedDict, total=False):
    """The keywords of every call that may do much work. None of them changes a count."""

    device: Device
    """`"auto"` takes a GPU if the work gains from one; or `"cpu"`, `"gpu"` or a GPU's number."""
    threads: int | None
    """The most CPU threads to use; all by default."""
    memory: int | str | None
    """The most working memory to plan for, in bytes or as `"8GB"`; what is free by default."""
    max_seconds: float | None
    """Work that is forecast to take longer is refused, and work that does is stopped."""
    progress: bool | Reporter
    """True for a tqdm bar, or a function of the stage, the units done and their total."""


def gpu_count() -> int:
    """The number of GPUs that CUDA reports; 0 with no driver, or in a build without CUDA."""
    return _core.gpu_count()


def gpu_available(gpu: int = 0) -> bool:
    """Whether this GPU exists and this build has code for it."""
    return _core.gpu_available(whole("gpu", gpu))


def gpu_name(gpu: int = 0) -> str:
    """The GPU's product name. Raises DeviceError, with the reason, if it is not usable."""
    return _core.gpu_name(whole("gpu", gpu))


def _bytes_in(memory: int | str) -> int:
    if isinstance(memory, str):
        if not (size := _SIZE.fullmatch(memory)):
            raise InvalidArgument(f"memory must be a size such as '8GB', got {memory!r}")
        unit = (1024 if size[3] else 1000) ** " kmgt".index((size[2] or " ").lower())
        memory = int(Fraction(size[1]) * unit)
    return whole("memory", memory, least=1, bits=63)


class _Bar:
    """One tqdm bar, which starts again for each stage."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._stage = ""

    def __call__(self, stage: str, done: int, total: int) -> None:
        if self._bar is None:
            from tqdm.auto import tqdm

            layout = "{l_bar}{bar}| {elapsed}<{remaining}"  # The units mean nothing to a reader.
            self._bar = tqdm(desc=stage, total=total, leave=False, bar_format=layout)
        elif stage != self._stage or total != self._bar.total or done < self._bar.n:
            self._bar.set_description(stage, refresh=False)
            self._bar.reset(total)
        self._stage = stage
        self._bar.update(done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


class Running:
    """Gives the native runner for some Settings, and tidies its bar away afterwards."""

    def __init__(
        self,
        device: Device = "auto",
        threads: int | None = None,
        memory: int | str | None = None,
        max_seconds: float | None = None,
        progress: bool | Reporter = False,
    ) -> None:
        if max_seconds is not None and not max_seconds >= 0:
            raise InvalidArgument(f"max_seconds must be a number from 0, got {max_seconds!r}")
        if isinstance(device, str):
            kind, gpu = choice("device", device, _DEVICES), 0
        else:
            kind, gpu = _DEVICES["gpu"], whole("device", device)
        if kind == _DEVICES["gpu"]:
            gpu_name(gpu)  # So that a call which never uses a GPU still refuses an absent one.
        self._bar = _Bar() if progress and not callable(progress) else None
        self._runner = _core.Runner(
            kind,
            gpu,
            0 if threads is None else whole("threads", threads, least=1),
            0 if memory is None else _bytes_in(memory),
            math.inf if max_seconds is None else float(max_seconds),
            progress if callable(progress) else self._bar,
        )

    def __enter__(self) -> _core.Runner:
        return self._runner

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()


DEFAULT = Running().__enter__()
"""The runner of operators, which take no settings."""
