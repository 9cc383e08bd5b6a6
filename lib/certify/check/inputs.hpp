// The vectors and matrices that labels stand for in one graph: the verifier's only reading of it.
#pragma once

#include <cstdint>
#include <vector>

#include "certify/check/field.hpp"
#include "certify/check/header.hpp"

namespace camelot::detail::check {

// A graph in the order of its names, with the weights of a question, which may be none.
struct Subject {
  [[nodiscard]] Digest digest_of_weights() const;

  Graph graph;
  std::vector<std::int64_t> weights{};  // For each of its edges, or arcs if it is directed.
  std::vector<std::int64_t> vertex_weights{};
};

class Inputs {
 public:
  // It refers to its arguments. There are as many weights as the graph needs, or none.
  Inputs(const Subject& subject, const Header& header);

  // The entries of one input, by the vertices' own numbers and the places in their lists.
  class Entries {
   public:
    Entries(const Inputs& inputs, const Input& input, GapField field);

    [[nodiscard]] Element at_vertex(Vertex v) const;
    // Pairs that are not joined have the entry 0.
    [[nodiscard]] bool lists(Vertex u, Vertex v, std::size_t arc) const {
      const std::size_t link = links_ == nullptr ? 3 : static_cast<std::size_t>(links_[arc]);
      return (listed_[(kinds_ == nullptr ? 0 : 4 * kinds_[arc]) + link] &
              (!rising_ || ranks_[u] < ranks_[v] ? 1 : 0)) != 0;
    }
    [[nodiscard]] bool is_weighted() const { return label_.power != 0 || back_power_ != 0; }
    // Whether every edge has the entry 1, but for the order.
    [[nodiscard]] bool is_plain() const {
      return links_ == nullptr && kinds_ == nullptr && listed_[3] != 0 && !is_weighted();
    }
    [[nodiscard]] Element weight(Vertex u, Vertex v, std::size_t arc) const;

   private:
    [[nodiscard]] Element power(std::int64_t base, unsigned exponent) const;

    const Inputs& inputs_;
    GapField f_;
    const Label& label_;
    unsigned back_power_;
    bool rising_;
    const Vertex* ranks_;
    const Link* links_;
    const std::uint32_t* kinds_ = nullptr;
    std::vector<std::uint8_t> listed_;  // By a vertex's colour; or by a pair's kind and link.
  };

  // The sum of the input times the function, whose factors are those of the row and then the
  // column.
  [[nodiscard]] Element sum(const Input& input, GapField f, const BitFactors& factors) const;

  const Subject& subject;
  const std::vector<Vertex> ranks;

 private:
  const LabelTable& labels_;
  std::vector<std::int64_t> by_arc_;
};

}  // namespace camelot::detail::check
