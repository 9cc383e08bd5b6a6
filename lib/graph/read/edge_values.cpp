#include "graph/read/edge_values.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "graph/read/lines.hpp"

namespace camelot::detail {
namespace {

[[noreturn]] void refuse_both(const EdgeValue& first, const EdgeValue& second,
                              const GraphFile& file, std::string_view noun) {
  std::vector<Advice> advice;
  if (first.directed && second.directed && first.ends != second.ends) {
    advice.push_back({Setting::directed, "", text("if each direction has its own {}", noun)});
  }
  const auto where = [](const EdgeValue& value) {
    return value.line == 0 ? value.text : text("{} on line {}", value.text, value.line);
  };
  throw LineError(
      second.line,
      text("{} and {} are joined with two {}s: {}, and {}", excerpt(file.names[first.ends.first]),
           excerpt(file.names[first.ends.second]), noun, where(first), where(second)),
      advice);
}

}  // namespace

void keep_value(ReadBudget& budget, std::vector<EdgeValue>& values, EdgeValue value) {
  if (value.text.capacity() > std::string().capacity()) budget.take(value.text.capacity());
  budget.push(values, std::move(value));
}

std::vector<std::string> values_by_edge(std::vector<EdgeValue> values, const GraphFile& file,
                                        std::string_view noun, ReadBudget& budget) {
  const bool directed = file.graph.is_directed();
  std::erase_if(values, [](const auto& value) { return value.ends.first == value.ends.second; });
  for (std::size_t i = 0, listed = values.size(); directed && i < listed; ++i) {
    if (values[i].directed) continue;
    EdgeValue back = values[i];
    std::swap(back.ends.first, back.ends.second);
    keep_value(budget, values, std::move(back));
  }
  const auto place = [directed](const EdgeValue& value) {
    const auto [u, v] = value.ends;
    return directed || u < v ? Edge(u, v) : Edge(v, u);
  };
  std::ranges::sort(values, {},
                    [&](const EdgeValue& value) { return std::pair(place(value), value.line); });
  std::vector<std::string> texts;
  budget.reserve(texts, values.size());
  for (std::size_t first = 0, next = 0; first < values.size(); first = next) {
    for (; next < values.size() && place(values[next]) == place(values[first]); ++next) {
      if (values[next].text != values[first].text)
        refuse_both(values[first], values[next], file, noun);
    }
    texts.push_back(std::move(values[first].text));
  }
  assert(texts.size() == (directed ? file.graph.arcs().size() : file.graph.edge_count()));
  return texts;
}

}  // namespace camelot::detail
