// The rounds for u in the sum of T(u, v) * M(u, v), when T comes only a row at a time.
//
// A pass takes the rows in blocks, and sums G[p][q] = T(row p) . M(row q) over the blocks. That
// small table pays for as many rounds as a block's rows have bits. The rounds merge each block into
// one row, and the next pass takes those in blocks.
#pragma once

#include <functional>
#include <vector>

#include "certify/terms/gpu_terms.hpp"

namespace camelot::detail {

// The entries of merged rows that are kept from one pass for the next, at most.
inline constexpr double kMostKeptEntries = 1 << 22;
// The bits of the first blocks on the CPU, for rows that are linear in one list; and of later ones.
inline constexpr unsigned kLinearBits = 4, kLaterBits = 2;

// Contractors for all threads, which share some factors; or else a share of the GPU.
class Crew {
 public:
  // With no `gpu_bytes`, it keeps to the CPU.
  Crew(Field127 field, std::size_t vertices, double gpu_bytes, const Pass& pass);

  // Calls body(first, end, contractor, worker) on ranges that cover the count, and are multiples of
  // `unit`. Little work, in steps, stays on one thread.
  void share(const TermFactors& factors, std::size_t count, std::size_t unit, double steps,
             const std::function<void(std::size_t, std::size_t, Contractor&, unsigned)>& body);

  [[nodiscard]] bool has_gpu() const { return gpu_bytes_ != 0; }
  [[nodiscard]] GroupSums on_gpu(const RowGroups& groups);

  const Field127 field;
  const std::size_t vertices;
  const Context& context;
  std::deque<Contractor> members;
  LastingRows lasting;
  std::uint64_t units = 0;  // Each loop's share of the progress.

 private:
  double gpu_bytes_;
  ProgressMeter& meter_;
};

struct RowsTask {
  const TermFactors& factors;
  const Move& move;  // It pins the vertex of u.
  const SparseRows& matrix;
  Element127 factor;  // Of all of T.
  unsigned bits;
  double steps;  // For all the rows.
};

// The bits of a block, for rows that are not linear in one list.
[[nodiscard]] unsigned block_bits(double steps, double arcs);

// `open` is given the sum, and returns the transcript. Gives the challenges, and sets `row` to T
// there.
[[nodiscard]] Elements127 prove_rows(Crew& crew, const RowsTask& task,
                                     const std::function<Transcript&(Element127)>& open,
                                     Elements127& row);

}  // namespace camelot::detail
