// The ends of a graph's edges, sorted into those that may take each other's place.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "camelot/graph/graph.hpp"

namespace camelot::detail {

// A stub is one end of an edge, and stays with its vertex. Stubs of one group have the same kind of
// vertex, the same kind at the other end, and the same link. Those of one bin also have vertices
// that are alike: with equally many stubs in every group. So a random graph is as likely as the one
// with two such vertices exchanged.
struct Stubs {
  using Index = std::uint32_t;

  struct Bin {
    Index first, count;
    Index group;
    Index vertices;
  };
  struct Group {
    Index first, count;
    Index first_bin, bin_count;
    Link link;
    bool one_kind;  // Its edges join vertices of the same kind.
  };

  // `kinds` has a number for each vertex, or is empty if all are of one kind.
  Stubs(const Graph& graph, std::span<const std::uint32_t> kinds);

  [[nodiscard]] std::size_t size() const { return owners.size(); }
  // Whether no switch can change the graph, as with a star or a clique. It may miss that of a
  // directed graph.
  [[nodiscard]] bool is_rigid() const;

  Graph graph;
  // By group, then by bin, then by vertex.
  std::vector<Vertex> owners;
  std::vector<Index> mates, bin_of;  // In `graph`.
  std::vector<Bin> bins;
  std::vector<Group> groups;
  // Each vertex's one-way arcs to its own kind. Empty if the graph is undirected.
  std::vector<Index> first_out, out_count;
};

// How much of the first graph is left in others, bin by bin. By symmetry, an edge between two bins
// is there in a random graph with the chance that is their density in it.
class Memory {
 public:
  explicit Memory(const Stubs& stubs) : stubs_(stubs), bins_(stubs.bins.size()) {}

  // Adds the graph in which stub s is joined to mates[s].
  void add(std::span<const Stubs::Index> mates);
  Memory& operator+=(const Memory& other);
  // Whether no bin has kept more than `share` of its edges, beyond those that chance explains.
  [[nodiscard]] bool is_below(double share) const;

 private:
  // Integers, so that the order of the sums changes nothing. `expected` is in 1,024ths.
  struct Sums {
    std::uint64_t stubs = 0, kept = 0, expected = 0;
  };

  const Stubs& stubs_;
  std::vector<Sums> bins_;
};

}  // namespace camelot::detail
