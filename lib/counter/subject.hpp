// Between a caller's graph and query, and a certificate's numbering of the vertices by their names.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "camelot/count/query.hpp"
#include "camelot/proof/proof.hpp"
#include "certify/check/inputs.hpp"

namespace camelot::detail {

// With no choices of a prover.
[[nodiscard]] Statement question_of(const Query& query);

// Throws InvalidArgument for weights that are not integers below 2^63 in size.
[[nodiscard]] check::Subject subject_of(const Graph& graph, const Query& query);

// The header's bytes, with the answer that counting gives if it has one.
[[nodiscard]] std::string answered_header(check::Header header, const check::Subject& subject,
                                          const Context& context);

// The subject whose graph has this digest: by names, or failing that as it is numbered.
[[nodiscard]] std::optional<check::Subject> subject_with(const Digest& digest, const Graph& graph,
                                                         const Query& query);
// Why a header is about another graph.
[[nodiscard]] Verdict other_subject(const check::Header& header, const Graph& graph);

// The answer in a certificate of terms, with the rows of `graph`. Throws InvalidArgument if it is
// about another.
[[nodiscard]] Counts answer_in(const Graph& graph, const check::Header& header);

// What `judge` says of the subject that has the header's digest, or else how the graph differs.
[[nodiscard]] Verdict verdict_on(const Graph& graph, const Query& query,
                                 const check::Header& header,
                                 const std::function<Verdict(const check::Subject&)>& judge,
                                 const Context& context);

}  // namespace camelot::detail
