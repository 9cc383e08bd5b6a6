"""Lets the wheel's copy of Highway load with the libgcc of manylinux_2_28.

Highway needs a later one only to print 16-bit floats, which Camelot never asks of it. That one
function becomes optional.
"""

import sys
from pathlib import Path

import lief

path = Path(sys.argv[1]).resolve()
library = lief.ELF.parse(path)
assert library is not None
conversion = library.get_dynamic_symbol("__extendhfdf2")
conversion.binding = lief.ELF.Symbol.BINDING.WEAK
conversion.symbol_version.as_global()
library.find_version_requirement("libgcc_s.so.1").remove_aux_requirement("GCC_12.0.0")
path.unlink()  # It is a hard link into the cache of packages.
library.write(path)
