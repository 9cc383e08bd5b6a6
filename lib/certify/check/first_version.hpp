// Reading and checking sumcheck certificates of version 1. docs/formats.md defines them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "camelot/field/natural.hpp"
#include "camelot/proof/forecast.hpp"
#include "camelot/scheme/statement.hpp"

namespace camelot::detail {

inline constexpr std::string_view kSumcheckMagic = "CAMELOTS";

struct SumcheckHeader {
  // Reads the header that `file` starts with. Throws ParseError.
  explicit SumcheckHeader(std::string_view file);

  // The sum of the counts in `body`, which follows the header. It needs no graph, and so proves
  // nothing. Throws ParseError if no graph gives a body of that length.
  [[nodiscard]] Natural claimed_count(std::string_view body) const;

  Statement statement;
  std::size_t parts = 1;
  std::string bytes;
};

// Checks parts under a header that is about this graph.
class SumcheckVerifier {
 public:
  // Takes time O(n + m). Throws ParseError if eight primes do not exceed the bound on the count,
  // and InvalidArgument if the pattern has colours and the graph has none.
  SumcheckVerifier(Graph graph, SumcheckHeader header, const Context& context);

  [[nodiscard]] const SumcheckHeader& header() const { return header_; }
  [[nodiscard]] std::size_t part_size() const;
  // The cost of checking so many parts.
  [[nodiscard]] Forecast forecast(std::size_t parts, const Context& context) const;
  // Whether these part_size() bytes prove their count of part number `part`.
  [[nodiscard]] Verdict check(std::size_t part, std::string_view bytes,
                              const Context& context) const;

 private:
  struct Check;
  // For each vertex, some of its neighbours of higher rank.
  struct LaterNeighbours {
    std::vector<std::size_t> starts;
    std::vector<Vertex> all;
  };

  void list_later_neighbours(Link link);
  [[nodiscard]] Natural count_bound() const;

  Graph graph_;
  SumcheckHeader header_;
  std::vector<Vertex> rank_;
  std::array<LaterNeighbours, 4> later_;  // By the link to them.
  std::vector<std::uint64_t> ordered_;    // Bit j of entry i: i < j, and image(i) < image(j).
  Natural bound_;
  unsigned primes_ = 1;
};

// The whole verifier, for the caller's question and an untrusted file.
[[nodiscard]] Verdict verify_sumcheck(const Graph& graph, const Pattern& pattern,
                                      std::string_view file, const VerifyOptions& options,
                                      const Context& context);

}  // namespace camelot::detail
