#include "counter/subject.hpp"

#include <algorithm>
#include <cstring>
#include <future>
#include <numeric>

#include "certify/check/verifier.hpp"
#include "certify/header_bytes.hpp"
#include "core/execution.hpp"
#include "core/text.hpp"
#include "count/plan/planner.hpp"
#include "count/plan/weights.hpp"
#include "graph/graph_access.hpp"
#include "scheme/refusals.hpp"

namespace camelot::detail {
namespace {

// For each row of the graph by names, the row of the graph as it is numbered.
std::vector<std::size_t> own_rows(const Graph& graph, const Graph& by_names, Per per) {
  std::vector<std::size_t> rows(row_count(graph, per));
  std::iota(rows.begin(), rows.end(), 0);
  const auto* const order = GraphAccess::name_order(graph);
  if (order == nullptr || per == Per::graph) return rows;
  if (per == Per::vertex) return {order->begin(), order->end()};
  const auto own = per == Per::edge ? graph.edges() : graph.arcs();
  for (std::size_t row = 0;
       const auto& [u, v] : per == Per::edge ? by_names.edges() : by_names.arcs()) {
    Edge pair{(*order)[u], (*order)[v]};
    if (per == Per::edge && pair.first > pair.second) std::swap(pair.first, pair.second);
    rows[row++] = std::ranges::lower_bound(own, pair) - own.begin();
  }
  return rows;
}

std::vector<std::int64_t> integers_of(const Weights& weights, const Graph& graph,
                                      const Graph& by_names, Per per) {
  const WeightList* const list = weights.list();
  if (list == nullptr) return {};
  if (list->exponent != 0 || list->prime != 0 || list->bits >= 63)
    throw InvalidArgument(
        "a certificate takes weights that are integers below 2^63 in size; scale them first");
  const auto words = list->residues(Ring{}, 0, list->size());
  std::vector<std::int64_t> integers(words.size());
  std::ranges::transform(own_rows(graph, by_names, per), integers.begin(),
                         [&](std::size_t row) { return words[row]; });
  return integers;
}

Graph as_numbered(const Graph& graph) { return GraphAccess::with_name_order(graph, {}); }

std::string more_or_fewer(std::uint64_t stated, std::uint64_t found, const char* one,
                          const char* several) {
  const std::uint64_t gap = std::max(stated, found) - std::min(stated, found);
  return gap == 0 ? ""
                  : text(", {} {} {}", gap == 1 ? "one" : std::to_string(gap),
                         gap == 1 ? one : several, stated < found ? "fewer" : "more");
}

}  // namespace

Statement question_of(const Query& query) {
  return {.pattern = query.patterns[0],
          .scheme = Scheme::sumcheck,
          .patterns = query.patterns,
          .per = query.per,
          .rooted = query.rooted,
          .counted = query.counted,
          .has_weights = query.weights.list() != nullptr,
          .has_vertex_weights = query.vertex_weights.list() != nullptr};
}

check::Subject subject_of(const Graph& graph, const Query& query) {
  const Graph by_names = GraphAccess::by_names(graph);
  return {by_names,
          integers_of(query.weights, graph, by_names, graph.is_directed() ? Per::arc : Per::edge),
          integers_of(query.vertex_weights, graph, by_names, Per::vertex)};
}

std::string answered_header(check::Header header, const check::Subject& subject,
                            const Context& context) {
  if (header.is_listing) return header_bytes(std::move(header));
  const Statement& asked = header.statement;
  Query query{asked.patterns, asked.per, asked.rooted, asked.counted};
  if (asked.has_weights) query.weights = Weights::integers(subject.weights);
  if (asked.has_vertex_weights) query.vertex_weights = Weights::integers(subject.vertex_weights);
  const Integers values = Planner(subject.graph, query, context).run().values;
  const std::size_t stored = values.width * sizeof(Word);
  const auto byte = [&](std::size_t i, std::size_t at) -> std::uint8_t {
    return at < stored             ? values.words[i * values.width + at / 8] >> at % 8 * 8
           : values.is_negative(i) ? 0xff
                                   : 0;
  };
  header.width = 1;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::uint8_t sign = byte(i, stored);
    for (unsigned at = header.width; at <= stored; ++at) {
      if (byte(i, at) != sign || (byte(i, at - 1) ^ sign) >> 7 != 0) header.width = at + 1;
    }
  }
  std::string answer(values.size() * header.width, '\0');
  for (std::size_t at = 0; at < answer.size(); ++at)
    answer[at] = static_cast<char>(byte(at / header.width, at % header.width));
  header.answer = answer;
  return header_bytes(std::move(header));
}

std::optional<check::Subject> subject_with(const Digest& digest, const Graph& graph,
                                           const Query& query) {
  if (auto subject = subject_of(graph, query); subject.graph.digest() == digest) return subject;
  if (GraphAccess::name_order(graph) != nullptr && graph.digest() == digest)
    return subject_of(as_numbered(graph), query);
  return std::nullopt;
}

Verdict other_subject(const check::Header& header, const Graph& graph) {
  const check::Outline &stated = header.outline, found = check::Outline::of(graph);
  std::string how = more_or_fewer(stated.vertices, found.vertices, "vertex", "vertices") +
                    more_or_fewer(stated.edges, found.edges, "edge", "edges");
  if (stated.is_directed() && found.is_directed())
    how += more_or_fewer(stated.arcs, found.arcs, "arc", "arcs");
  for (unsigned bit = 1;
       const char* what : {"directions", "colours of vertices", "colours of edges"}) {
    if (((stated.kind ^ found.kind) & bit) != 0)
      how += text(", {}{}", (stated.kind & bit) != 0 ? "" : "no ", what);
    bit *= 2;
  }
  if (how.empty())
    return other_graph(header.statement.input, GraphAccess::by_names(graph).digest());
  return rejected(Rejection::other_input, "it is for another graph, which has" + how.substr(1));
}

Verdict verdict_on(const Graph& graph, const Query& query, const check::Header& header,
                   const std::function<Verdict(const check::Subject&)>& judge,
                   const Context& context) {
  constexpr std::size_t kEdgesWorthAThread = 1 << 14;
  if (graph.edge_count() < kEdgesWorthAThread || thread_count(context) == 1 ||
      GraphAccess::name_order(graph) != nullptr || header.outline != check::Outline::of(graph)) {
    const auto subject = subject_with(header.statement.input, graph, query);
    return subject ? judge(*subject) : other_subject(header, graph);
  }
  // The digest takes longer than all the rest, and cannot itself be shared among threads.
  auto digest = std::async([&] { return graph.digest(); });
  const Verdict verdict = judge(subject_of(graph, query));
  return digest.get() == header.statement.input ? verdict : other_subject(header, graph);
}

Counts answer_in(const Graph& graph, const check::Header& header) {
  const Graph by_names = GraphAccess::by_names(graph);
  const bool is_named = by_names.digest() == header.statement.input;
  if ((!is_named && graph.digest() != header.statement.input) ||
      header.outline != check::Outline::of(graph))
    throw InvalidArgument("the certificate has no answer in this graph: " +
                          other_subject(header, graph).reason);
  const auto rows = own_rows(is_named ? graph : as_numbered(graph), by_names, header.statement.per);
  const std::size_t columns = header.statement.patterns.size();
  CountTable table{Integers(rows.size() * columns, (header.width + 7) / 8, true),
                   std::vector<long>(columns),
                   {0, rows.size()}};
  for (std::size_t i = 0; i < table.values.size(); ++i) {
    const auto bytes = header.entry(i / columns, i % columns);
    const auto entry = table.values[rows[i / columns] * columns + i % columns];
    std::ranges::fill(entry, (bytes.back() & 0x80) != 0 ? ~Word{0} : 0);
    std::memcpy(entry.data(), bytes.data(), bytes.size());
  }
  table.values.narrow();
  return Counts(std::move(table));
}

}  // namespace camelot::detail
