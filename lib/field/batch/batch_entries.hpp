// The batch operations, written once for both devices over the classes of arithmetic.hpp.
#pragma once

#include <cstddef>
#include <cstdint>

#include "camelot/field/batch.hpp"
#include "core/integer.hpp"
#include "field/arithmetic.hpp"

namespace camelot::detail {

// For device memory, the exponent included. Only in a build with CUDA.
void launch_batch(FieldRef field, const Batch& batch, const Context& context);

// The entries [begin, end), which are not none, on this thread.
void run_batch_range(FieldRef field, const Batch& batch, std::size_t begin, std::size_t end);

// Any operation but inv, on as many of the entries [begin, end) as fill vectors. Returns the first
// entry that is left.
std::size_t run_whole_vectors(Modulus field, const Batch& batch, std::size_t begin,
                              std::size_t end);
// A multiple of an array, which replaces `out` or is taken from it. `out` may be `a`.
struct Multiple {
  std::uint32_t* out;
  const std::uint32_t* a;
  std::size_t count;
  bool subtract;
};

// As many entries as fill vectors, with a lifted factor. Returns their number.
std::size_t run_whole_vectors(Modulus field, const Multiple& job, std::uint32_t factor);
std::size_t run_whole_vectors(LimbModulus<false> field, const Multiple& job, std::uint64_t factor);

// By value, so that the compiler knows that no store changes them.
template <class Arithmetic>
void run_multiple(const Arithmetic field, const Multiple job,
                  const typename Arithmetic::Element& factor) {
  const typename Arithmetic::Element lifted = field.lift(factor);
  std::size_t i = 0;
  if constexpr (sizeof lifted <= sizeof(std::uint64_t)) {
    if (job.count * sizeof lifted >= 64) i = run_whole_vectors(field.raw, job, lifted);
  }
  for (; i < job.count; ++i) {
    const auto term = field.raw.mul(field.load(job.a, i), lifted);
    field.store(job.out, i, job.subtract ? field.raw.sub(field.load(job.out, i), term) : term);
  }
}

// Entry i of a sum, difference, product or square.
template <class Arithmetic>
CAMELOT_LIMB_FUNCTION void combine_entry(const Arithmetic& field, const Batch& batch,
                                         std::size_t i) {
  const auto a = field.load(batch.a, i);
  const auto b = field.load(batch.b, i);
  if (batch.operation == BatchOperation::add) {
    field.store(batch.out, i, field.raw.add(a, b));
  } else if (batch.operation == BatchOperation::sub) {
    field.store(batch.out, i, field.raw.sub(a, b));
  } else {
    const bool square = batch.operation == BatchOperation::square;
    field.store(batch.out, i, field.lift(square ? field.raw.square(a) : field.raw.mul(a, b)));
  }
}

template <class Arithmetic>
CAMELOT_LIMB_FUNCTION void raise_entry(const Arithmetic& field, const Batch& batch, std::size_t i) {
  auto power = field.one();
  if (batch.exponent_words != 0) {
    const auto base = field.load(batch.a, i);
    power = field.raw.mul(
        power, raise(field.raw, power, field.lift(base), batch.exponent, batch.exponent_words));
  }
  field.store(batch.out, i, power);
}

// The entries first, first + stride, and so on below end.
struct Group {
  std::size_t first;
  std::size_t stride;
  std::size_t end;
};

// Montgomery's trick on a group that is not empty. Whatever constant the raw products divide by
// cancels, so nothing is lifted. `prefixes` may be batch.out but not batch.a. It keeps the running
// product once for every `Run` entries: a longer run trades products for memory traffic.
template <int Run, class Arithmetic>
CAMELOT_LIMB_FUNCTION void invert_group(const Arithmetic& field, const Batch& batch,
                                        std::uint32_t* prefixes, const Group& group) {
  using Element = typename Arithmetic::Element;
  Element factors[Run]{};
  bool zero[Run]{};
  const auto load_run = [&](std::size_t start) {
    CAMELOT_UNROLL
    for (int r = 0; r < Run; ++r) {
      const std::size_t i = start + r * group.stride;
      factors[r] = i < group.end ? field.load(batch.a, i) : Element{};
      zero[r] = factors[r] == Element{};
      if (zero[r]) factors[r] = field.one();
    }
  };

  Element running = field.one();
  std::size_t start = group.first;
  for (; start < group.end; start += Run * group.stride) {
    load_run(start);
    field.store(prefixes, start, running);
    CAMELOT_UNROLL
    for (int r = 0; r < Run; ++r) running = field.raw.mul(running, factors[r]);
  }
  running = field.inv(running);
  while (start != group.first) {
    start -= Run * group.stride;
    Element before[Run] = {field.load(prefixes, start)};
    load_run(start);
    CAMELOT_UNROLL
    for (int r = 1; r < Run; ++r) before[r] = field.raw.mul(before[r - 1], factors[r - 1]);
    CAMELOT_UNROLL
    for (int r = Run - 1; r >= 0; --r) {
      const std::size_t i = start + r * group.stride;
      const Element inverse = field.raw.mul(running, before[r]);
      if (i < group.end) field.store(batch.out, i, zero[r] ? Element{} : inverse);
      running = field.raw.mul(running, factors[r]);
    }
  }
}

}  // namespace camelot::detail
