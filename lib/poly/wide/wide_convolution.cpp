#include "poly/wide/wide_convolution.hpp"

#include <algorithm>
#include <utility>

#include "core/execution.hpp"
#include "core/gpu.hpp"
#include "core/integer.hpp"
#include "core/parallel.hpp"
#include "poly/primitives.hpp"

namespace camelot::detail {
namespace {

// Smaller jobs take less time than starting a thread for their primes.
constexpr std::size_t kThreadedElements = std::size_t{1} << 11;
constexpr std::size_t kTaskProducts = std::size_t{1} << 14;

std::size_t operand_elements(const Convolution& job) {
  std::size_t length = 0;
  for (unsigned i = 0; i < job.operands(); ++i) length += job.operand(i).length;
  return job.batch * length;
}

std::size_t output_elements(const Convolution& job) {
  return job.batch * job.outputs() * job.out[0].length;
}

// The same job on one prime's planes.
Convolution on_planes(Convolution job, std::uint32_t* operands, std::uint32_t* outputs) {
  const auto place = [&](std::array<Rows, Convolution::kMaxEntries>& entries, unsigned count,
                         std::uint32_t*& next) {
    for (unsigned i = 0; i < count; ++i) {
      const std::size_t length = entries[i].length;
      entries[i] = {next, length, 1, static_cast<std::ptrdiff_t>(length)};
      next += job.batch * length;
    }
  };
  place(job.left, job.rows * job.inner, operands);
  place(job.right, job.inner * job.columns, operands);
  place(job.out, job.outputs(), outputs);
  return job;
}

}  // namespace

WideConvolver::WideConvolver(FieldRef field, Context context, bool on_gpu)
    : field_(field), context_(std::move(context)), on_gpu_(on_gpu) {
  if (!on_gpu && LimbConvolver::serves(field)) floats_.emplace(field);
}

void WideConvolver::operator()(const Convolution& job, Engine& home) {
  check_cancelled(context_);
  const std::size_t outputs = output_elements(job);
  if (outputs == 0) return;
  // On the GPU only the cost of a call counts against the residues.
  const std::size_t converted = on_gpu_ ? 0 : operand_elements(job) + outputs;
  // Outputs near the ends of a product have fewer terms than the others.
  const double products =
      std::min(1.0 * outputs * job.terms(), 1.0 * job.batch * job.outputs() * job.inner *
                                                job.left[0].length * job.right[0].length);
  if (floats_ && floats_->beats_schoolbook(job, products)) {
    (*floats_)(job, context_);
  } else if (!floats_ && (home.in_gpu_memory() || !direct_is_faster(field_, products, converted))) {
    convolve_by_residues(job, home);
  } else if (field_.words == 2) {
    convolve_directly<LimbArithmetic>(job);
  } else {
    convolve_directly<HostArithmetic>(job);
  }
}

template <class Arithmetic>
void WideConvolver::convolve_directly(const Convolution& job) const {
  const std::size_t length = job.out[0].length;
  const auto run = [&, field = Arithmetic(field_)](std::size_t begin, std::size_t end) {
    for (std::size_t item = begin / length, i = begin % length; begin < end; ++begin) {
      for (unsigned output = 0; output < job.outputs(); ++output) {
        schoolbook_element(field, job, item, output, i);
      }
      if (++i == length) i = 0, ++item;
    }
  };
  const std::size_t grain = ceil_div(kTaskProducts * (field_.words == 2 ? 32 : 1), job.terms());
  if (job.batch * length <= grain) return run(0, job.batch * length);
  parallel_ranges(context_, job.batch * length, grain, run);
}

void WideConvolver::prepare(std::size_t terms) {
  if (basis_ && basis_->size() >= ResidueBasis::size_for(field_, terms)) return;
  basis_.emplace(field_, terms, context_, on_gpu_);
  while (engines_.size() < basis_->size()) {
    engines_.push_back(make_engine(ResidueBasis::word_field(engines_.size()),
                                   inner_context(context_, 1), on_gpu_));
  }
}

void WideConvolver::convolve_by_residues(const Convolution& job, Engine& home) {
  prepare(job.terms());
  const std::size_t elements = operand_elements(job) + output_elements(job);
  // Each CPU engine keeps room for its operands' transforms.
  basis_->require_room(elements + (on_gpu_ ? 0 : job.operands() * job.size));
  const ResiduePlanes operands = split_operands(job, home);
  const ResiduePlanes outputs = basis_->allocate(output_elements(job));
  const bool threaded = !on_gpu_ && elements >= kThreadedElements;
  parallel_for(inner_context(context_, threaded ? thread_count(context_) : 1), basis_->size(),
               [&](std::size_t prime, unsigned) {
                 engines_[prime]->convolve(on_planes(job, operands[prime], outputs[prime]));
                 // The next prime then finds its room in the cache, and not on fresh pages.
                 if (threaded) engines_[prime]->drop_workspace();
               });
  join_outputs(job, outputs, home);
}

ResiduePlanes WideConvolver::split_operands(const Convolution& job, Engine& home) const {
  const std::size_t count = operand_elements(job);
  if (home.in_gpu_memory()) {
    const Array gathered = home.allocate(count);
    for (std::size_t i = 0, first = 0; i < job.operands(); ++i) {
      const Rows& operand = job.operand(i);
      home.assign(gathered.split(first, operand.length, operand.length), operand, job.batch);
      first += job.batch * operand.length;
    }
    return basis_->split(gathered.data, count);
  }
  if constexpr (kWithCuda) {
    if (on_gpu_ && job.batch == 1) {  // Long rows are not worth gathering first.
      DeviceVector<std::uint32_t> copy(count * field_.words, context_);
      std::uint32_t* next = copy.data();
      for (unsigned i = 0; i < job.operands(); ++i) {
        const std::size_t words = job.operand(i).length * field_.words;
        gpu::upload(next, job.operand(i).data, words * sizeof *next, context_);
        next += words;
      }
      return basis_->split(copy.data(), count);
    }
  }
  const HostWords gathered = allocate_words(count * field_.words);
  std::uint32_t* next = gathered.get();
  for (unsigned i = 0; i < job.operands(); ++i) {
    const Rows& operand = job.operand(i);
    for (std::size_t item = 0; item < job.batch; ++item) {
      next = std::copy_n(operand.at(item, 0), operand.length * field_.words, next);
    }
  }
  if (!on_gpu_) return basis_->split(gathered.get(), count);
  const DeviceVector<std::uint32_t> copy({gathered.get(), next}, context_);
  return basis_->split(copy.data(), count);
}

void WideConvolver::join_outputs(const Convolution& job, const ResiduePlanes& planes,
                                 Engine& home) const {
  if (home.in_gpu_memory()) {
    const Array joined = home.allocate(planes.count);
    basis_->join(joined.data, planes);
    const std::size_t length = job.out[0].length;
    for (unsigned i = 0; i < job.outputs(); ++i) {
      home.assign(job.out[i], joined.split(i * job.batch * length, length, length), job.batch);
    }
    return;
  }
  const std::size_t words = planes.count * field_.words;
  // A single row needs no second copy.
  const bool single = job.batch * job.outputs() == 1;
  const HostWords scratch = allocate_words(single ? 0 : words);
  std::uint32_t* joined = single ? job.out[0].data : scratch.get();
  if (!on_gpu_) {
    basis_->join(joined, planes);
  } else if constexpr (kWithCuda) {
    DeviceVector<std::uint32_t> result(words, context_);
    basis_->join(result.data(), planes);
    gpu::download(joined, result.data(), words * sizeof *joined, context_);
  }
  if (single) return;
  const std::size_t row_words = job.out[0].length * field_.words;
  for (unsigned i = 0; i < job.outputs(); ++i) {
    for (std::size_t item = 0; item < job.batch; ++item, joined += row_words) {
      std::copy_n(joined, row_words, job.out[i].at(item, 0));
    }
  }
}

}  // namespace camelot::detail
