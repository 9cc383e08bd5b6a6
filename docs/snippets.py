"""Copies the manual's C++ from compiled code.

Usage: snippets.py [--check]

Each C++ block of a page follows a `snippet:` comment with a name, and gets the lines between the two
`//! [name]` marks in an example or in tests/manual. With --check nothing is written, and a page that
is out of date is an error.
"""

import re
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MARKED = re.compile(r"//! \[(.+)\]\n((?s:.*?)) *//! \[\1\]")
BLOCK = re.compile(r"(?:<!-- snippet: (.+) -->\n)?```cpp\n(?s:.*?)```")


def main() -> None:
    sources = [*ROOT.glob("examples/*.cpp"), *ROOT.glob("tests/manual/*.cpp")]
    snippets = {name: code for path in sources for name, code in MARKED.findall(path.read_text())}

    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:

        def fill(block: re.Match[str]) -> str:
            if block[1] not in snippets:
                sys.exit(f"{page}: this block names no snippet of compiled code:\n{block[0]}")
            return f"<!-- snippet: {block[1]} -->\n```cpp\n{textwrap.dedent(snippets[block[1]])}```"

        old = page.read_text()
        if (new := BLOCK.sub(fill, old)) == old:
            continue
        if "--check" in sys.argv:
            sys.exit(f"{page} is out of date; run ./dev docs")
        page.write_text(new)


if __name__ == "__main__":
    main()
