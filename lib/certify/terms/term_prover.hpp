// The parts of a certificate whose leaves are terms.
#pragma once

#include <map>
#include <string>

#include "certify/check/verifier.hpp"
#include "certify/terms/row_rounds.hpp"
#include "count/kernels/roots.hpp"

namespace camelot::detail {

// For one prime and all of a leaf's parts, on one core.
struct TermCost {
  double seconds = 0;       // That the parts share, if they split the images of `heaviest`.
  double part_seconds = 0;  // That each has again.
  double host_seconds = 0;  // Of those, what is in no loop over a pin's rows.
  double cpu_scale = 1;     // A timed sample's seconds over these, for the CPU's forecast.
  double thread_bytes = 0;
  unsigned heaviest = 0, loops = 0;
  std::vector<double> stage_steps{};
};

[[nodiscard]] Shape shape_of(const check::Term& term, const check::LabelTable& labels);

// The matrices of one graph modulo one prime, each made once.
class InputRows {
 public:
  // It refers to the inputs.
  InputRows(const check::Inputs& inputs, unsigned prime)
      : inputs_(inputs), field_{check::kGaps[prime]} {}

  [[nodiscard]] const SparseRows& of(const check::Input& input, bool transposed);
  // Sets the matrices of all its edges.
  void fill(const check::Leaf& leaf, TermFactors& factors);
  // Drops all, if there are many.
  void tidy();

 private:
  const check::Inputs& inputs_;
  check::GapField field_;
  std::map<std::pair<check::Input, bool>, SparseRows> kept_;
};

// From a few rows of each stage, which do not depend on the machine.
[[nodiscard]] TermCost sample_term(const check::Leaf& leaf, const check::LabelTable& labels,
                                   const MoveChooser& chooser, InputRows& rows,
                                   std::size_t vertices, const Context& context);
// Sets the `cpu_scale` of the longest of the header's leaves.
void refine_costs(std::span<TermCost> costs, const check::Header& header,
                  const MoveChooser& chooser, InputRows& rows, const Context& context);

class TermProver {
 public:
  // It refers to its arguments. With no `gpu_bytes`, it keeps to the CPU.
  TermProver(const check::Verifier& verifier, const MoveChooser& chooser, double gpu_bytes);

  // The part's bytes.
  [[nodiscard]] std::string prove(std::size_t part, const TermCost& cost, const Pass& pass);

 private:
  const check::Verifier& verifier_;
  const MoveChooser& chooser_;
  std::deque<InputRows> rows_;  // For each prime.
  double gpu_bytes_;
};

}  // namespace camelot::detail
