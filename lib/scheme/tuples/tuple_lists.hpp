// The tuple scheme's conditions and lists.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/graph/pattern.hpp"

namespace camelot::detail {

inline constexpr std::size_t kMaxGroupSize = 3;

// The three ordered groups of pattern vertices.
using Groups = std::array<std::vector<unsigned>, 3>;

// What the images u and v of two pattern vertices must satisfy, besides being distinct.
struct Relation {
  bool may_be_joined = true;
  bool may_be_apart = true;
  bool may_be_less = true;  // u < v.
  bool may_be_greater = true;

  [[nodiscard]] bool allows(Vertex u, Vertex v, bool joined) const {
    return (joined ? may_be_joined : may_be_apart) &&
           (u < v ? may_be_less : u > v && may_be_greater);
  }
};

// The edge, non-edge and order conditions, under which each copy has exactly one map.
class Conditions {
 public:
  explicit Conditions(const Pattern& pattern);
  [[nodiscard]] const Relation& operator()(unsigned a, unsigned b) const {
    return relations_[a][b];
  }

 private:
  std::array<std::array<Relation, Pattern::kMaxVertices>, Pattern::kMaxVertices> relations_;
};

// Places past the group's size repeat the last vertex.
using Tuple = std::array<Vertex, kMaxGroupSize>;

// Is told a time that the work will take at least, and throws if that is too long.
using TimeCheck = std::function<void(double seconds)>;

using TupleLists = std::array<std::vector<Tuple>, 3>;

// For each group, all tuples that meet the conditions inside it, in lexicographic order. The three
// are counted, and their time and memory checked, before any is stored. Throws ResourceError past
// 2^30 steps or 2^27 tuples for a group.
[[nodiscard]] TupleLists list_tuples(const Graph& graph, const Conditions& conditions,
                                     const Groups& groups, const TimeCheck& check,
                                     const Context& context);

}  // namespace camelot::detail
