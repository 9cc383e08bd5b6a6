camelot_sources(camelot
  polynomial/power_sums.cpp
  polynomial/proof.cpp
  polynomial/protocol.cpp
  polynomial/shards.cpp
)
