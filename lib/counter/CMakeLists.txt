camelot_sources(camelot
  certificate.cpp
  counter.cpp
  polynomial_task.cpp
  statement.cpp
  sumcheck_task.cpp
)
