# The library's layers, from the bottom. Each is a folder of include/camelot, lib and tests, and may
# include only itself and those before it.
set(camelot_layers core field poly matrix code graph count proof scheme certify classic counter job)

# The folders of lib/count, from the bottom. Those joined by "+" may not include each other.
set(camelot_count_layers kernels eliminate+match+search+pivot plan analysis)
