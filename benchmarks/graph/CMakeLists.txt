camelot_benchmark(reading reading.cpp)
