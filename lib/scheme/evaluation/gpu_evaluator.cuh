// What both schemes share on the GPU: coefficients, batches of points, and the totals.
#pragma once

#include <optional>

#include "matrix/tensor/byte_product.cuh"
#include "scheme/evaluation/gpu_coefficients.cuh"
#include "scheme/scheme.hpp"

namespace camelot::detail {

// Where kernels add up the forms that make P's value at each point of a batch. Each point has
// several slots, because atomic additions to one address queue up.
struct PointTotals {
  static constexpr unsigned kSlots = 16;
  std::uint64_t* data;
  std::size_t points;

  [[nodiscard]] __device__ std::uint64_t* slot(std::size_t point) const {
    return data + (blockIdx.x + blockIdx.y) % kSlots * points + point;
  }
};

// What one point takes.
struct GpuPointCost {
  ByteShape product;
  double other_seconds;
  double other_bytes;
  std::size_t least_batch;  // Fewer points at once waste work.
};

class GpuEvaluator : public Evaluator {
 public:
  // `fixed_bytes` is what the scheme keeps on the GPU for all points.
  [[nodiscard]] static Cost cost(unsigned levels, const GpuPointCost& point, double fixed_bytes,
                                 double points);

  void evaluate(Modulus field, std::span<const std::uint32_t> points,
                std::span<std::uint32_t> values, const Context& context) final;

 protected:
  GpuEvaluator(unsigned levels, const GpuPointCost& point, std::size_t true_inner,
               double fixed_bytes, const Context& context);

  // The moduli for the product's sums. These suffice for the worst entries.
  [[nodiscard]] virtual ByteBasis choose_basis(Modulus field) const { return {field, inner_}; }
  // Called when the prime changes or the batches grow.
  virtual void load(Modulus field, std::size_t batch) = 0;
  // Enqueues the work of `count` points. The factors' planes hold zeros wherever no earlier call
  // since load() has written.
  virtual void add_values(const ByteBasis& basis, ResidueProducts& products,
                          CoefficientTables coefficients, std::size_t count,
                          PointTotals totals) = 0;

  // The GPU and the stream of all work.
  [[nodiscard]] const Context& home() const { return home_; }

 private:
  struct Loaded {
    ByteBasis basis;
    std::size_t batch;
    std::size_t round;  // Points between two waits for the GPU.
    GpuCoefficients coefficients;
    ResidueProducts products;
  };

  void reload(Modulus field, std::size_t batch);

  unsigned levels_;
  GpuPointCost point_;
  std::size_t inner_;
  Context home_;
  std::size_t largest_batch_;
  std::optional<Loaded> loaded_;
};

}  // namespace camelot::detail
