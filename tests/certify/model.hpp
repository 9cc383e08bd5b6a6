// A literal model of a part of a sumcheck certificate. It lists every map at every stage and folds
// dense tables, with arithmetic of its own, so it suits only small questions.
#pragma once

#include <cstdint>
#include <string>

#include "certify/peel/plan.hpp"

namespace camelot::test {

// The bytes that the plan must give for this part. Only the plan's choices, its numbered
// pattern and its number of primes are read.
std::string model_part(const Graph& graph, const detail::PeelPlan& plan, const std::string& header,
                       std::uint32_t part);

// Whether the verifier's rule accepts these bytes, in time proportional to the square of the graph.
bool model_accepts(const Graph& graph, const detail::PeelPlan& plan, const std::string& header,
                   std::uint32_t part, const std::string& bytes);

}  // namespace camelot::test
