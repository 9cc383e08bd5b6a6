// What a certificate of version 2 says before its rounds. docs/formats.md defines it.
#pragma once

#include <string_view>
#include <vector>

#include "camelot/scheme/statement.hpp"
#include "certify/check/term.hpp"

namespace camelot::detail::check {

inline constexpr std::string_view kMagic = "CAMELOTS";
inline constexpr std::uint32_t kVersion = 2;
inline constexpr unsigned kMaxShifts = 16;  // A leaf has at most 2^16 parts.
inline constexpr std::size_t kMaxParts = std::size_t{1} << 17;

// What tells a user how two graphs differ. Nothing rests on it that the digest does not cover.
struct Outline {
  static constexpr std::uint8_t kDirected = 1, kColoured = 2, kEdgesColoured = 4;

  [[nodiscard]] static Outline of(const Graph& graph);
  [[nodiscard]] bool is_directed() const { return (kind & kDirected) != 0; }
  bool operator==(const Outline&) const = default;

  std::uint64_t vertices = 0, edges = 0, arcs = 0;
  std::uint8_t kind = 0;
};

// A vector or a matrix that the graph gives.
struct Input {
  enum class Kind : std::uint8_t { vector, matrix, rising };  // The last is 0 unless row < column.

  Kind kind;
  Term::Id label, back = 0;
  auto operator<=>(const Input&) const = default;
};

struct Leaf {
  [[nodiscard]] std::size_t parts() const;
  // Whether the image of u must rank below that of v.
  [[nodiscard]] bool is_ordered(unsigned u, unsigned v) const { return (ordered[u] >> v & 1) != 0; }
  // The matrix of a pair, whose rows are the images of b if is_ordered(b, a), and else of a.
  [[nodiscard]] Input input_of(unsigned a, unsigned b) const;
  // One for each claim that a part leaves.
  [[nodiscard]] std::vector<Input> inputs() const;
  // Sets the members from `vectors` on.
  void derive(bool is_listing, LabelTable& labels);

  Term term;
  std::vector<Edge> schedule{};
  std::vector<std::uint8_t> shifts{};  // Each vertex's images are split into 2^this classes.
  std::vector<Term::Id> vectors{};     // Each vertex's label, without its roots.
  std::vector<std::uint64_t> ordered{};
  std::uint32_t ways = 1;  // The maps of a term for each one that meets the order.
};

struct Header {
  Header() = default;
  // Reads the header that `file` starts with, and refers to its answer there. Throws ParseError.
  explicit Header(std::string_view file);

  [[nodiscard]] unsigned bits() const;
  [[nodiscard]] std::uint64_t rows() const;
  [[nodiscard]] std::string_view entry(std::size_t row, std::size_t column) const {
    return answer.substr((row * statement.patterns.size() + column) * width, width);
  }
  // Fills in the members below that follow from the leaves.
  void lay_out();
  [[nodiscard]] std::size_t parts() const { return first_parts.back(); }
  [[nodiscard]] std::size_t leaf_of(std::size_t part) const;
  [[nodiscard]] std::size_t part_size(std::size_t part) const;
  // Of all that follows the header.
  [[nodiscard]] std::uint64_t body_size() const;

  Statement statement;
  Outline outline;
  Digest weights{};
  unsigned primes = 1;
  bool is_listing = false;  // Then its one leaf is the pattern, and there is no answer here.
  LabelTable labels;
  std::vector<Leaf> leaves;
  unsigned width = 0;  // Of an entry of the answer, in two's complement.
  std::string_view answer;

  std::size_t size = 0;
  Digest digest{};                       // Of its bytes.
  std::vector<std::size_t> first_parts;  // Of each leaf, and then the number of parts.
  std::vector<Input> inputs;             // In the order of their first claims.
  std::uint64_t claims = 0, parts_size = 0;
};

}  // namespace camelot::detail::check
