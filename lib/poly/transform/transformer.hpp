// One direction of a planned transform on one device, with its tables.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "camelot/poly/ntt.hpp"
#include "field/any_field.hpp"

namespace camelot::detail {

// Forward, coefficient i is multiplied by weight * ratio^i, and the polynomial is then evaluated at
// the powers of `root`. The inverse takes the steps backwards, and is given the inverse root.
struct TransformSpec {
  AnyField field;
  std::size_t length;  // A power of two, at least 2.
  NttOrder order;
  bool inverse;
  AnyElement root;
  AnyElement weight;
  AnyElement ratio;

  // The entries of a table of the weights: none if all are 1, and one if all are equal.
  [[nodiscard]] std::size_t weights() const {
    return ratio != field.one() ? length : weight != field.one() ? 1 : 0;
  }
};

// Threads may share one.
class Transformer {
 public:
  virtual ~Transformer() = default;

  // Transforms `batch` consecutive arrays in the device's memory. On the GPU it only enqueues.
  virtual void run(std::uint32_t* data, std::size_t batch, const Context& context) const = 0;
};

[[nodiscard]] std::unique_ptr<Transformer> make_cpu_transformer(const TransformSpec& spec,
                                                                const Context& context);
// A `lasting` one serves any stream of its GPU, and waits for that GPU when it is made and when it
// is destroyed. Otherwise it serves the context's stream, and never waits. Only with CUDA.
[[nodiscard]] std::unique_ptr<Transformer> make_gpu_transformer(const TransformSpec& spec,
                                                                const Context& context,
                                                                bool lasting);

// Completes a table of `count` entries, a power of two, from its first: entry i is that times
// base^i, or with the bits of i `reversed`. scale(known, factor) must multiply the first `known`
// entries into the next as many.
template <class Scale>
void fill_powers(const AnyField& field, std::size_t count, const AnyElement& base, bool reversed,
                 const Scale& scale) {
  std::vector<AnyElement> squares;
  for (AnyElement x = base; std::size_t{1} << squares.size() < count; x = field.mul(x, x)) {
    squares.push_back(x);
  }
  for (std::size_t bit = 0; bit < squares.size(); ++bit) {
    scale(std::size_t{1} << bit, squares[reversed ? squares.size() - 1 - bit : bit]);
  }
}

}  // namespace camelot::detail
