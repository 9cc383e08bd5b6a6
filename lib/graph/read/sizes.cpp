#include "graph/read/sizes.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace camelot::detail {

void read_sizes(std::string_view remark, std::size_t line, Sizes& sizes) {
  constexpr std::size_t kLongest = 100;
  if (remark.size() > kLongest) return;
  auto plain = lower_case(remark);
  std::ranges::replace_if(
      plain, [](char c) { return std::string_view(":=,;#").find(c) != std::string_view::npos; },
      ' ');
  Sizes found = sizes;
  std::optional<std::uint64_t> number, *counted = nullptr;
  for (std::string_view rest = plain; !trimmed(rest).empty();) {
    const auto word = take_word(rest);
    if (is_among(word, "number of and")) continue;
    if (counted == nullptr && is_among(word, "nodes vertices")) {
      counted = &found.vertices;
    } else if (counted == nullptr && is_among(word, "edges links arcs")) {
      counted = &found.edges;
    } else {
      if (number) return;
      number = to_natural(word);
      if (!number) return;
    }
    if (counted == nullptr || !number) continue;
    *std::exchange(counted, nullptr) = std::exchange(number, std::nullopt);
    found.line = line;
  }
  if (counted == nullptr && !number) sizes = found;
}

std::string mismatch(std::uint64_t declared, std::uint64_t found, const std::string& what) {
  return text("{} {} are declared, but the file has {}{}", declared, what, found,
              found < declared ? "; it may be cut short" : "");
}

void refuse_sizes(std::size_t line, const std::string& cause) {
  throw LineError(line, cause, {{Setting::ignore_sizes, "", "if the rows are the whole graph"}});
}

void require_edges(const Source& source, const Parsed& parsed, std::uint64_t rows,
                   std::uint64_t declared, std::size_t line) {
  if (declared == rows || source.options.ignore_sizes) return;
  const auto cause = text("{} edges are declared, but the file has {}", declared, rows);
  if (declared > rows) refuse_sizes(line, cause + "; it may be cut short");
  std::uint64_t loops =
      count_loops(parsed.edges, source.context) + count_loops(parsed.arcs, source.context);
  for (const auto fair : {rows - loops, rows / 2, (rows - loops) / 2, (rows + loops) / 2}) {
    if (declared == fair) return;
  }
  Pairs pairs;
  source.budget.reserve(pairs, parsed.edges.size() + parsed.arcs.size());
  for (const auto* some : {&parsed.edges, &parsed.arcs})
    pairs.insert(pairs.end(), some->begin(), some->end());
  for (const bool as_arcs : {true, false}) {
    for (auto& [u, v] : pairs) {
      if (!as_arcs && u > v) std::swap(u, v);
    }
    parallel_sort(source.context, std::span(pairs), std::less());
    pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
    loops = count_loops(pairs, source.context);
    if (declared == pairs.size() || declared == pairs.size() - loops ||
        declared == pairs.size() - (loops + 1) / 2) {
      return source.budget.give_back(sizeof(Edge) * pairs.capacity());
    }
  }
  refuse_sizes(
      line, text("{}, and {} distinct ones; it may be cut short or changed", cause, pairs.size()));
}

}  // namespace camelot::detail
