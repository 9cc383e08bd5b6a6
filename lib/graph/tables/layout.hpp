// Which reading of a table is the only fair one. Each call refuses a table that leaves two.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graph/read/sizes.hpp"
#include "graph/tables/column_names.hpp"
#include "graph/tables/survey.hpp"

namespace camelot::detail {

// What the comments above the rows declare, in the manner of KONECT and SNAP.
struct Declaration {
  bool konect = false, bipartite = false, dynamic = false;
  std::optional<bool> directed;
  Sizes sizes{};
};
[[nodiscard]] Declaration read_declaration(const Source& source);

struct Header {
  bool is_first_row = false;
  // Each stands over its column. They may come from a comment, and there may be none.
  std::vector<std::string> names{};
  // Whether they account for every column, and so may choose among them.
  bool is_complete = false;
  Sizes sizes{};  // If it is no row of names, but these.
  // The columns that the caller gives for the edges' weights and colours.
  std::optional<std::size_t> weights{}, colours{};

  [[nodiscard]] std::string_view operator[](std::size_t i) const {
    return i < names.size() ? std::string_view(names[i]) : std::string_view();
  }
};

// If the first row is no header, it is counted in `survey`.
[[nodiscard]] Header find_header(const Source& source, Survey& survey, Parsed& parsed);

// The column with this name, or else this number from 1.
[[nodiscard]] std::size_t find_column(const Survey& survey, const Header& header,
                                      std::string_view wanted);

[[nodiscard]] Ends find_ends(const Source& source, const Survey& survey, const Header& header,
                             const Declaration& declaration, Parsed& parsed);

// Empty if the table is no adjacency matrix.
[[nodiscard]] std::optional<Parsed> read_if_matrix(const Source& source, const Survey& survey);

// Why the content does not settle on two columns as the ends, and the pairs that might be instead.
struct Objection {
  std::string cause;
  std::vector<Ends> rivals;
};

// What the values in a table's columns say about pairs of them.
class Evidence {
 public:
  struct Pair {
    Ends ends;
    double shared = 0, vertices = 0;  // Values in both columns, and in either.
    double overlap = 0;               // Their ratio.
    double loops = 0;                 // The share of the first rows in which the two are equal.
    [[nodiscard]] bool has(std::size_t i) const { return ends[0] == i || ends[1] == i; }
  };

  Evidence(const Survey& survey, const Header& header);

  [[nodiscard]] Pair pair(Ends ends) const;
  // A column that holds nothing, or the weights, or that the header marks as row numbers.
  [[nodiscard]] bool is_filler(std::size_t i) const;
  // The first two columns that are not.
  [[nodiscard]] Ends leading() const;

  // To columns that have nothing for them but their place.
  [[nodiscard]] std::optional<Objection> against_leading(Ends ends) const;
  // To a pair of names that other columns stand before.
  [[nodiscard]] std::optional<Objection> against_named(const NamedPair& named) const;

 private:
  [[nodiscard]] const Column& column(std::size_t i) const { return survey_.column(i); }
  [[nodiscard]] double distinct(std::size_t i) const { return column(i).values.distinct(); }
  [[nodiscard]] bool is_binary(Ends ends) const;
  [[nodiscard]] bool is_fair(const Pair& pair) const;
  [[nodiscard]] const char* flaw(const Pair& taken) const;
  [[nodiscard]] const char* challenge(const Pair& taken, const Pair& rival) const;

  const Survey& survey_;
  const Header& header_;
  std::vector<Pair> fair_;  // Those that could be the ends, the most overlapping first.
};

}  // namespace camelot::detail
