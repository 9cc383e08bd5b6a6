camelot_sources(camelot
  motifs.cpp
  stubs.cpp
  switching.cpp
)
