// A hub's heaviest inner loop is sliced among teams, since a row is linear in it. The counting
// engine's queue hands out the tasks, but its tables of 64-bit words cannot hold these 127-bit
// elements, so the kernels are the prover's own.
#include "certify/terms/team_program.hpp"

#include <algorithm>
#include <utility>

namespace camelot::detail {
namespace {

// It follows Contractor, call for call.
class TeamCompiler {
 public:
  TeamCompiler(const RowGroups& groups, TeamProgram& program) : groups_(groups), program_(program) {
    current_.fill(TeamStep::kEnd);
  }

  void run() {
    const Move& move = groups_.move;
    if (groups_.matrix != nullptr) program_.matrices.push_back(groups_.matrix);
    const Number images = make({.kind = Kind::range, .from = input(groups_.weights)});
    if (groups_.side != 0 && !groups_.keeps) {
      const unsigned root = move.rooted->root;
      current_[root] = make({.kind = Kind::want, .from = vector(root)});
    }
    loop(move, images);
    if (program_.inner_loops != 0) program_.steps[heaviest_.second].other = 1;
  }

 private:
  using Kind = TeamStep::Kind;
  using Number = std::uint16_t;

  template <class T>
  static Number number_in(std::vector<const T*>& known, const T* one) {
    const Number number = std::ranges::find(known, one) - known.begin();
    if (number == known.size()) known.push_back(one);
    return number;
  }
  Number input(const SparseVector& one) { return number_in(program_.inputs, &one); }
  Number vector(unsigned v) {
    return current_[v] != TeamStep::kEnd ? current_[v] : input(*groups_.factors.vectors[v]);
  }
  Number matrix(unsigned x, unsigned y) {
    return number_in(program_.matrices, groups_.factors.matrices[x][y]);
  }

  void emit(TeamStep step) {
    step.depth = depth_;
    step.jump = start_;
    program_.steps.push_back(step);
    if (step.kind == Kind::cross || step.kind == Kind::settle)
      program_.sums = std::max(program_.sums, depth_ + 1U);
  }
  Number make(TeamStep step) {
    step.to = TeamStep::kInputs + used_++;
    program_.vectors = std::max(program_.vectors, used_);
    emit(step);
    return step.to;
  }

  Number loop(const Move& move, Number images) {
    if (depth_ == 1) {
      ++program_.inner_loops;
      heaviest_ = std::max(heaviest_, {move.cost, program_.steps.size()});
      images = make({.kind = Kind::slice, .from = images});
    }
    const auto before = current_;
    const unsigned used = used_;
    const Number outer = std::exchange(start_, program_.steps.size());
    ++depth_;
    emit({.kind = Kind::next, .from = images});
    for (const unsigned v : Members(move.narrowed))
      current_[v] = make({.kind = Kind::narrow, .from = vector(v), .rows = matrix(move.vertex, v)});
    for (const auto& part : move.parts) emit({.kind = Kind::total, .from = at(*part)});
    emit({.kind = Kind::add, .from = move.rooted ? at(*move.rooted) : TeamStep::kEnd});
    program_.steps[std::exchange(start_, outer)].jump = program_.steps.size();
    --depth_;
    used_ = used;
    current_ = before;
    return make({.kind = Kind::settle});
  }

  Number at(const RootedMoves& moves) {
    const unsigned root = moves.root;
    const Number before = current_[root];
    for (const Move& move : moves.moves) {
      if (!move.pins) {
        current_[root] = make({.kind = Kind::cross,
                               .from = vector(root),
                               .other = at(*move.parts[0]),
                               .rows = matrix(root, move.vertex),
                               .back = matrix(move.vertex, root)});
      } else if (move.guide == Move::kNoGuide) {
        current_[root] = loop(move, vector(move.vertex));
      } else {
        current_[root] = loop(move, make({.kind = Kind::reach,
                                          .from = vector(move.vertex),
                                          .other = vector(move.guide),
                                          .rows = matrix(move.guide, move.vertex)}));
      }
    }
    const Number result = vector(root);
    current_[root] = before;
    return result;
  }

  const RowGroups& groups_;
  TeamProgram& program_;
  std::array<Number, kMaxShapeSize> current_{};  // kEnd stands for the vertex's own weights.
  unsigned used_ = 0;
  std::uint8_t depth_ = 0;
  Number start_ = TeamStep::kEnd;                   // Of the innermost loop.
  std::pair<double, std::size_t> heaviest_{-1, 0};  // An inner loop's cost, and its slice.
};

}  // namespace

TeamProgram::TeamProgram(const RowGroups& groups) { TeamCompiler(groups, *this).run(); }

}  // namespace camelot::detail
