// The readers' rules for labels, columns and zeros, so that what Python holds is understood as its
// file is.
#include <algorithm>

#include "camelot/graph/read.hpp"
#include "graph/read/labels.hpp"
#include "graph/read/weights.hpp"
#include "graph/tables/column_names.hpp"
#include "graph/tables/spelling.hpp"
#include "runner.hpp"

namespace camelot::python {
namespace {

using Texts = std::vector<std::string>;

auto order_of(const Texts& texts) {
  std::vector<Vertex> order;
  {
    const Unlocked unlocked;
    const Context context;
    detail::ReadBudget budget(context);
    detail::NameList labels;
    for (const auto& label : texts) labels.add(label, budget);
    order = detail::label_order(labels, context);
  }
  return to_array(std::move(order), {texts.size()});
}

void append_row(std::string& table, const Texts& cells) {
  for (const auto& cell : cells) {
    table += '"';
    for (const char c : cell) {
      if (c == '"') table += c;
      table += static_cast<unsigned char>(c) < ' ' ? '_' : c;
    }
    table += &cell == &cells.back() ? "\"\n" : "\",";
  }
}

// A file's first two columns may be taken for their place alone. A DataFrame's are not: its names
// for rows, which would show it to be a matrix, are in none of its columns.
bool are_named(const Texts& names, detail::Ends ends) {
  const auto is_pair = [&](const detail::NamedPair& pair) {
    return pair.strength != detail::NamedPair::Strength::series &&
           std::ranges::is_permutation(pair.columns, ends);
  };
  if (detail::id_columns(names) || std::ranges::any_of(detail::named_pairs(names), is_pair))
    return true;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const bool is_other = detail::is_attribute_name(names[i]) || detail::is_index_name(names[i]);
    if (i != ends[0] && i != ends[1] && !is_other) return false;
  }
  return true;
}

// The two columns of ends, as the reader finds them in these rows.
std::optional<std::pair<std::size_t, std::size_t>> table_ends(Texts names, std::vector<Texts> rows,
                                                              bool directed, bool bipartite) {
  const bool has_choice = names.size() - std::ranges::count(names, "") > 2;
  for (auto& name : names) {
    if (detail::is_integer(name)) name.insert(0, "column");  // Or they would be the graph's sizes.
  }
  std::string table;
  append_row(table, names);
  for (auto& row : rows) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      // Python refuses missing ends itself, and takes any other label if there is no choice.
      auto& cell = row.at(i);
      if (names[i].empty() && cell.empty()) continue;
      if (cell.find_first_not_of(' ') == cell.npos) cell = "NA";
      if (!has_choice && !detail::is_integer(cell)) cell = detail::text("name {}", cell);
    }
    append_row(table, row);
  }
  const GraphFile file = parse_graph(table, {.format = GraphFormat::edge_list,
                                             .header = true,
                                             .bipartite = bipartite,
                                             .separator = ',',
                                             .labels = LabelRule::text,
                                             .directed = directed,
                                             .zeros = ZeroRule::keep});
  const detail::Ends ends{file.columns[0] - 1, file.columns[1] - 1};
  if (!are_named(names, ends)) return std::nullopt;
  return std::pair(ends[0], ends[1]);
}

bool are_two_spaces(const Texts& names) {
  const auto ids = detail::id_columns(names);
  return ids && ids->two_spaces;
}

bool zero_is_edge(int zeros, bool is_loop) try {
  return detail::zero_is_edge(static_cast<ZeroRule>(zeros), is_loop, 0);
} catch (const ParseError& doubt) {
  throw InvalidArgument(doubt.what(), {doubt.advice().begin(), doubt.advice().end()});
}

}  // namespace

void bind_tables(nb::module_& module) {
  module.def("order_of", order_of);
  module.def("table_ends", table_ends);
  module.def("are_two_spaces", are_two_spaces);
  module.def("weight_column",
             [](const Texts& names, const std::vector<std::size_t>& numbers, std::size_t a,
                std::size_t b) { return detail::weight_column(names, numbers, {a, b}); });
  module.def("colours_in_cell",
             [](const std::string& cell) { return detail::colours_in_cell(cell); });
  module.def("is_weight_name",
             [](const std::string& name) { return detail::is_weight_name(name); });
  module.def("zero_is_edge", zero_is_edge);
  module.def("require_rule_for_full_matrix",
             [](int zeros) { detail::require_rule_for_full_matrix(static_cast<ZeroRule>(zeros)); });
  module.def("zero_is_colour", [](const std::string& name, int zeros) {
    return detail::zero_is_colour(name, static_cast<ZeroRule>(zeros));
  });
  module.def("name_different_kinds", [](const std::string& first, const std::string& second) {
    return detail::name_different_kinds(first, second);
  });
}

}  // namespace camelot::python
