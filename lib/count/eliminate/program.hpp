// A program that evaluates terms by elimination. It depends on no graph.
//
// A scope is a graph in sorts: sets of cells, each of which stands for a vertex, and links between
// them. The top scope is the graph itself. A scope below pins some cells of its parent, and has a
// copy of part of the parent for each pin: the cells near it, and those that they reach. So a term
// with a cycle becomes a term with one vertex fewer, until only trees are left.
//
// Pins, cells and links are the spaces on which tables lie. Every step adds a product of tables,
// read through maps between spaces, to another.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <vector>

#include "graph/term.hpp"

namespace camelot::detail {

// A place in one of the program's lists.
using Id = std::uint32_t;

enum class Map : std::uint32_t {
  same,
  from,  // From a link to its first cell,
  to,    // its second,
  flip,  // and its reverse, if both cells are of one sort.
  pin,   // From a cell to its pin. In the top scope, to its graph.
  up,    // To the cell or link of the parent.
  via,   // From a near cell to the parent's link from the pin.
};

struct Factor {
  Id table = 0;
  Map map = Map::same;
  auto operator<=>(const Factor&) const = default;
};

// For each element of the space, adds `times` the product of the factors at the target.
struct Step {
  static constexpr unsigned kMaxFactors = 3;

  Id space = 0;
  Map target = Map::same;
  std::uint32_t count = 0;
  std::array<Factor, kMaxFactors> all{};
  std::uint32_t times = 1;

  [[nodiscard]] std::span<const Factor> factors() const { return {all.data(), count}; }
  auto operator<=>(const Step&) const = default;
};

struct Program {
  // The top scope's spaces. Its pins are the graphs, if there are several side by side.
  static constexpr Id kGraphs = 0, kVertices = 1, kArcs = 2;

  // Whether a cell's vertex must come after its pin's, or may also be the same.
  enum class Ceiling : std::uint32_t { none, loose, strict };

  struct Space {
    enum class Kind : std::uint32_t { pins, near, reached, links };
    Kind kind;
    Id scope;
    Id parent;  // Where `up` leads.
    // The sorts of links, of which the first is no later. Cells are found from the space `first`,
    // along the parent's links `second`. The links that reach cells are the space after theirs.
    Id first = 0, second = 0;
    Ceiling ceiling = Ceiling::none;
    Id place = 0;  // Among its scope's.
  };

  struct Table {
    Id space;
    std::vector<Step> steps;  // None for an input.
    Label input = 0;
    Id place = 0;  // Among its scope's.
  };

  struct Scope {
    Id pins;
    // If only trees are left, the distance from a pin to its farthest cell. Otherwise 0.
    unsigned radius;
    unsigned depth;
    Id spaces = 0, tables = 0;
  };

  struct Action {
    enum class Kind {
      open,     // Makes the table, of zeros.
      add,      // Runs the step.
      set,      // As `open` and `add`.
      visit,    // Runs a round, which adds to tables that are open.
      close,    // The table is complete. An input is loaded now.
      deliver,  // It is a result.
      drop,
    };
    Kind kind;
    Id id;  // A table, or a round.
    Step step{};
  };

  struct Use {
    Id space;
    bool with_links = false;         // Whether a step maps it to the parent's links.
    unsigned steps = 0, tables = 0;  // On it; and the most at one time.
  };

  // What is done in a scope, for each batch of pins, in one pass over them.
  struct Round {
    Id scope;
    std::vector<Use> uses{};  // In order of their spaces.
    std::vector<Action> actions{};
  };

  // Fills in the rounds, of which the first is the top scope's, to deliver these tables of it.
  void schedule(std::span<const Id> results);

  std::vector<Scope> scopes;
  std::vector<Space> spaces;
  std::vector<Table> tables;
  std::vector<Round> rounds;
};

}  // namespace camelot::detail
