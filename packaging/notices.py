"""Gathers the licences of what a package holds, into a folder for each library."""

import argparse
import importlib.metadata
import json
import shutil
from pathlib import Path


def copy_from_conda(environment: Path, names: list[str], into: Path) -> None:
    records = [json.loads(path.read_text()) for path in environment.glob("conda-meta/*.json")]
    unpacked = {record["name"]: record["extracted_package_dir"] for record in records}
    for name in names:
        shutil.copytree(Path(unpacked[name], "info/licenses"), into / name, dirs_exist_ok=True)


def copy_from_nanobind(into: Path) -> None:
    nanobind = importlib.metadata.distribution("nanobind")
    header = Path(str(nanobind.locate_file("nanobind/ext/robin_map/include/tsl/robin_map.h")))
    for name, text in (
        ("nanobind", nanobind.read_text("licenses/LICENSE")),
        ("robin_map", "".join(header.read_text().partition("*/\n")[:2])),
    ):
        assert text is not None and "Copyright" in text, f"{name} has moved its licence"
        (into / name).mkdir(parents=True, exist_ok=True)
        (into / name / "LICENSE").write_text(text)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--conda", nargs="+", action="append", default=[], metavar="PREFIX NAME")
    parser.add_argument("--nanobind", action="store_true")
    arguments = parser.parse_args()
    for prefix, *packages in arguments.conda:
        copy_from_conda(Path(prefix), packages, arguments.folder)
    if arguments.nanobind:
        copy_from_nanobind(arguments.folder)
