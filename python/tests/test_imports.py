"""The package's modules form layers."""

import ast
import graphlib
from collections.abc import Iterator
from pathlib import Path

import camelot_sdk


def imported(node: ast.AST) -> Iterator[str]:
    """The sibling modules that running this code may import."""
    if isinstance(node, ast.ImportFrom) and node.level == 1:
        yield from [node.module] if node.module else (alias.name for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imported(child)


def test_no_module_imports_itself_through_others() -> None:
    sources = Path(camelot_sdk.__file__).parent.glob("*.py")
    uses = {source.stem: set(imported(ast.parse(source.read_text()))) for source in sources}
    order = list(graphlib.TopologicalSorter(uses).static_order())  # It raises at a circle.
    assert order.index("_elements") < order.index("_polynomials") < order.index("_field")
