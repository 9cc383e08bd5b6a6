"""The Python in the README and the manual runs as it is written, and prints what it says."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PRINTED = re.compile(r"^print\((.*)\)  # (\d+)$", re.MULTILINE)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "camelot_sdk" in page.read_text()], ids=lambda p: p.name
)
def test_page(page: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    code = "\n".join(BLOCK.findall(page.read_text()))
    code, stated = PRINTED.subn(r"assert str(\1) == '\2'", code)
    assert stated > 0 or page.name != "README.md"
    exec(compile(code, page, "exec"), {})


@pytest.mark.data
def test_the_consumers_tour(data: Path) -> None:
    runpy.run_path(str(data / "consumer/tour.py"))
