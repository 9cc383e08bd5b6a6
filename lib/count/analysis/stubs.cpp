#include "count/analysis/stubs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <tuple>

#include "camelot/core/error.hpp"
#include "graph/graph_access.hpp"

namespace camelot::detail {
namespace {

using Index = Stubs::Index;

constexpr double kScale = 1024;

}  // namespace

Stubs::Stubs(const Graph& start, std::span<const std::uint32_t> kinds) : graph(start) {
  const auto starts = GraphAccess::starts(graph);
  const auto neighbours = GraphAccess::neighbours(graph);
  const auto links = GraphAccess::links(graph);
  if (neighbours.size() > std::numeric_limits<Index>::max()) {
    throw ResourceError("motifs take graphs of fewer than 2^31 edges");
  }
  const Vertex n = graph.vertex_count();
  const auto kind = [&](Vertex v) { return kinds.empty() ? 0 : kinds[v]; };

  // Each arc's group, and each vertex's class, numbered as they appear.
  std::map<std::tuple<std::uint32_t, std::uint32_t, Link>, Index> group_numbers;
  std::map<std::vector<Index>, Index> class_numbers;
  std::vector<Index> group_of(neighbours.size()), class_of(n), class_sizes;
  std::vector<Vertex> tails(neighbours.size());
  for (Vertex u = 0; u < n; ++u) {
    for (auto arc = starts[u]; arc < starts[u + 1]; ++arc) {
      const Link link = links.empty() ? Link::mutual : links[arc];
      const auto [at, fresh] =
          group_numbers.try_emplace({kind(u), kind(neighbours[arc]), link}, groups.size());
      if (fresh) groups.push_back({0, 0, 0, 0, link, kind(u) == kind(neighbours[arc])});
      group_of[arc] = at->second;
      tails[arc] = u;
    }
    std::vector degrees(group_of.begin() + starts[u], group_of.begin() + starts[u + 1]);
    std::ranges::sort(degrees);
    class_of[u] = class_numbers.try_emplace(std::move(degrees), class_numbers.size()).first->second;
    class_sizes.resize(class_numbers.size());
    ++class_sizes[class_of[u]];
  }

  std::vector<Index> arcs(neighbours.size()), stub_of(neighbours.size());
  std::iota(arcs.begin(), arcs.end(), 0);
  const auto key = [&](Index arc) { return std::pair(group_of[arc], class_of[tails[arc]]); };
  std::ranges::stable_sort(arcs, {}, key);
  first_out.resize(graph.is_directed() ? n : 0);
  out_count = first_out;
  for (Index s = 0; s < arcs.size(); ++s) {
    const Index arc = arcs[s];
    const Vertex u = tails[arc];
    Group& group = groups[group_of[arc]];
    if (group.count++ == 0) group.first = s, group.first_bin = bins.size();
    if (s == 0 || key(arc) != key(arcs[s - 1])) {
      bins.push_back({s, 0, group_of[arc], class_sizes[class_of[u]]});
      ++group.bin_count;
    }
    ++bins.back().count;
    if (group.link == Link::out && group.one_kind && out_count[u]++ == 0) first_out[u] = s;
    owners.push_back(u);
    bin_of.push_back(bins.size() - 1);
    stub_of[arc] = s;
  }
  // Tails come in order, so each is the next neighbour of its head.
  std::vector<std::size_t> next(starts.begin(), starts.end());
  mates.resize(size());
  for (Index arc = 0; arc < size(); ++arc) mates[stub_of[arc]] = stub_of[next[neighbours[arc]]++];
}

// No switch applies if, in each group, each vertex has all the neighbours of one with fewer.
bool Stubs::is_rigid() const {
  for (const Group& group : groups) {
    std::vector<std::pair<Index, Index>> runs;  // Each vertex's number of stubs, and its first.
    for (Index s = group.first; s < group.first + group.count; ++s) {
      if (runs.empty() || owners[s] != owners[s - 1]) runs.emplace_back(0, s);
      ++runs.back().first;
    }
    std::ranges::sort(runs);
    for (std::size_t i = 1; i < runs.size(); ++i) {
      const Vertex greater = owners[runs[i].second];
      const auto [count, first] = runs[i - 1];
      for (Index s = first; s < first + count; ++s) {
        const Vertex v = owners[mates[s]];
        if (v == greater ? graph.is_directed() : graph.link(greater, v) != group.link) return false;
      }
    }
  }
  return true;
}

void Memory::add(std::span<const Index> mates) {
  const auto& [graph, owners, first_mates, bin_of, bins, groups, first_out, out_count] = stubs_;
  std::vector<Index> between(bins.size());
  std::vector<Index> marks(
      graph.vertex_count());  // 1 plus the first stub of the run that it was in.
  for (Index b = 0; b < bins.size(); ++b) {
    const Index first = bins[b].first, end = first + bins[b].count;
    const Index each = bins[b].count / bins[b].vertices;
    for (Index run = first; run < end; run += each) {
      for (Index s = run; s < run + each; ++s) marks[owners[first_mates[s]]] = run + 1;
      for (Index s = run; s < run + each; ++s) bins_[b].kept += marks[owners[mates[s]]] == run + 1;
    }
    for (Index s = first; s < end; ++s) ++between[bin_of[mates[s]]];
    double expected = 0;
    for (Index s = first; s < end; ++s) {
      const Index other = bin_of[first_mates[s]];
      const bool same_vertices = owners[bins[other].first] == owners[first];
      expected +=
          between[other] / (1.0 * bins[b].vertices * (bins[other].vertices - same_vertices));
    }
    for (Index s = first; s < end; ++s) between[bin_of[mates[s]]] = 0;
    bins_[b].expected += std::llround(kScale * expected);
    bins_[b].stubs += bins[b].count;
  }
}

Memory& Memory::operator+=(const Memory& other) {
  for (std::size_t b = 0; b < bins_.size(); ++b) {
    bins_[b].stubs += other.bins_[b].stubs;
    bins_[b].kept += other.bins_[b].kept;
    bins_[b].expected += other.bins_[b].expected;
  }
  return *this;
}

bool Memory::is_below(double share) const {
  // An edge within a bin counts twice, and there may be many bins.
  constexpr double kDeviations = 7, kSpare = 4;
  return std::ranges::all_of(bins_, [&](const Sums& bin) {
    const double expected = bin.expected / kScale;
    const double movable = std::max(bin.stubs - expected, 0.0);
    const double variance = expected * movable / std::max<double>(bin.stubs, 1);
    return bin.kept - expected <= share * movable + kDeviations * std::sqrt(variance) + kSpare;
  });
}

}  // namespace camelot::detail
