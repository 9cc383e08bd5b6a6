// The loops of rows.hpp, on one thread of the CPU.
#pragma once

#include "count/kernels/rows.hpp"

namespace camelot::detail {

inline constexpr unsigned kCpuLanes = 16;

// For tables that are not wide.
void add_products(const Product& product, Index begin, Index end);

// Adds `times` each of the terms to its sum, modulo 2^64.
void add_multiple(Word* sums, const Word* terms, Word times, std::size_t count);

// For one group of lanes.
void run_lanes(const Product& product);
void run_lanes(const Spread& spread);
void run_lanes(const Floors& floors);

}  // namespace camelot::detail
