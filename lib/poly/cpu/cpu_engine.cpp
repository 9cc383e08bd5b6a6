// The primitives on the CPU, for one-word fields.
#include <bit>

#include "core/execution.hpp"
#include "core/integer.hpp"
#include "core/parallel.hpp"
#include "poly/cpu/cpu_ntt.hpp"
#include "poly/cpu/word_loops.hpp"
#include "poly/engine.hpp"
#include "poly/host_euclid.hpp"
#include "poly/primes.hpp"

namespace camelot::detail {
namespace {

using poly_cpu::NttTables;

// Coefficients in a thread's share of a batch: about half a millisecond of work.
constexpr std::size_t kTaskLength = std::size_t{1} << 15;
// One element of one level of a transform takes as long as this many schoolbook terms. So three
// primes take over from 233 by 233 coefficients, and one prime from 60 by 60.
constexpr double kTermsPerLevel = 1.3;

template <unsigned kNumber>
const NttTables& fixed_tables() {
  static const NttTables kTables(PrimeSet::fixed(kNumber), poly_cpu::kLeafLength);
  return kTables;
}

// A thread keeps the tables of the last primes that it met, since short products take less time
// than building them. A product over a wider field meets the same few again and again.
std::shared_ptr<const NttTables> own_tables(Modulus prime) {
  constexpr std::size_t kKept = 24;
  thread_local std::vector<std::shared_ptr<const NttTables>> kept;
  for (const auto& tables : kept) {
    if (tables->prime.modulus() == prime) return tables;
  }
  if (kept.size() == kKept) kept.erase(kept.begin());
  const std::size_t longest = std::size_t{1} << std::countr_zero(prime.prime() - 1);
  return kept.emplace_back(std::make_shared<NttTables>(NttPrime(prime), longest));
}

// A convolution by transforms, with its primes' tables.
struct TransformJob {
  const Convolution& job;
  Recombination crt;
  std::array<const NttTables*, kMaxCrtPrimes> tables{};
  const poly_cpu::NttLoops& loops = poly_cpu::ntt_loops();

  // Between spectra. The gap allows vector reads past the end, and spreads them over cache sets.
  [[nodiscard]] std::size_t distance() const { return job.size + poly_cpu::kOverread; }

  void forward(std::uint32_t* spectra, unsigned prime, unsigned operand, std::size_t item) const {
    loops.to_spectrum(*tables[prime], spectra + operand * distance(), job.size,
                      job.operand(operand).row(item), crt.field.prime());
  }
  void multiply(std::uint32_t* spectra, unsigned prime) const {
    loops.multiply_spectra(*tables[prime], job, spectra, distance());
  }
  void inverse(std::uint32_t* spectra, unsigned prime, unsigned output) const {
    loops.from_spectrum(*tables[prime], spectra + output * distance(), job.size);
  }
  // Coefficients [begin, end) of every output, from primes that lie `per_prime` spectra apart.
  void recombine(const std::uint32_t* spectra, std::size_t per_prime, std::size_t item,
                 std::size_t begin, std::size_t end) const {
    for (unsigned output = 0; output < job.outputs(); ++output) {
      loops.recombine(crt, job.out[output].at(item, begin),
                      spectra + output * distance() + job.first + begin, per_prime * distance(),
                      end - begin);
    }
  }

  // On one thread, each prime reuses the room of the operands before it.
  [[nodiscard]] std::size_t serial_words() const {
    return ((crt.count - 1) * job.outputs() + job.operands()) * distance();
  }
  void run_serial(std::uint32_t* space, std::size_t item, const Context& context) const {
    for (unsigned prime = 0; prime < crt.count; ++prime) {
      check_cancelled(context);
      std::uint32_t* spectra = space + prime * job.outputs() * distance();
      for (unsigned i = 0; i < job.operands(); ++i) forward(spectra, prime, i, item);
      multiply(spectra, prime);
      for (unsigned i = 0; i < job.outputs(); ++i) inverse(spectra, prime, i);
    }
    recombine(space, job.outputs(), item, 0, job.out[0].length);
  }

  // With a task for each transform of one item.
  [[nodiscard]] std::size_t parallel_words() const {
    return crt.count * job.operands() * distance();
  }
  void run_parallel(std::uint32_t* space, std::size_t item, const Context& context) const {
    const auto for_each_prime = [&](unsigned count, const auto& body) {
      parallel_for(context, crt.count * count, [&](std::size_t task, unsigned) {
        const auto prime = static_cast<unsigned>(task / count);
        body(space + prime * job.operands() * distance(), prime, task % count);
      });
    };
    for_each_prime(job.operands(), [&](std::uint32_t* spectra, unsigned prime, unsigned operand) {
      forward(spectra, prime, operand, item);
    });
    for_each_prime(
        1, [&](std::uint32_t* spectra, unsigned prime, unsigned) { multiply(spectra, prime); });
    for_each_prime(job.outputs(), [&](std::uint32_t* spectra, unsigned prime, unsigned output) {
      inverse(spectra, prime, output);
    });
    parallel_ranges(context, job.out[0].length, 8 * kTaskLength,
                    [&](std::size_t begin, std::size_t end) {
                      recombine(space, job.operands(), item, begin, end);
                    });
  }
};

class CpuEngine final : public Engine {
 public:
  CpuEngine(FieldRef field, const Context& context)
      : Engine(field, context, false),
        modulus_(field.word_modulus()),
        primes_(modulus_, /*prefer_30_bits=*/true) {}

  void map(ElementOp op, Rows out, Rows a, Rows b, std::size_t rows) override {
    if (out.length != 0) poly_cpu::word_loops().map(modulus_, op, out, a, b, rows);
  }

  void ramp(Rows out, std::uint32_t first, int increment) override {
    for (std::size_t i = 0; i < out.length; ++i, first += increment) {
      *out.at(0, i) = modulus_.to_form(first);
    }
  }

  std::size_t find_last(Rows a, bool zero) override {
    std::size_t end = a.length;
    while (end != 0 && (*a.at(0, end - 1) == 0) != zero) --end;
    return end;
  }

  void convolve(const Convolution& job) override {
    check_cancelled(context());
    if (!prefers_schoolbook(job)) return convolve_by_transforms(job);
    parallel_ranges(context(), job.batch, ceil_div(4 * kTaskLength, job.size),
                    [&](std::size_t begin, std::size_t end) {
                      poly_cpu::word_loops().schoolbook(modulus_, job, begin, end);
                    });
  }

  Degrees euclid_steps(const EuclidSteps& job) override { return any_euclid_steps(field(), job); }

  void ss_level(const SsLevel& level) override { poly_cpu::word_loops().ss_level(modulus_, level); }

  void drop_workspace() override {
    workspace_.reset();
    workspace_words_ = 0;
  }

 private:
  [[nodiscard]] bool prefers_schoolbook(const Convolution& job) const {
    if (job.schoolbook || job.size < poly_cpu::kShortestTransform) return true;
    // Outputs near the ends of a product have fewer terms than the others.
    const std::size_t per_output = std::min(job.out[0].length * job.terms(),
                                            job.inner * job.left[0].length * job.right[0].length);
    const std::size_t transforms = primes_.needed(job) * (job.operands() + job.outputs());
    const std::size_t levels = transforms * job.size * std::countr_zero(job.size);
    return static_cast<double>(job.outputs() * per_output) <=
           kTermsPerLevel * static_cast<double>(levels);
  }

  const NttTables& tables(unsigned number) {
    constexpr std::array kFixed{fixed_tables<0>, fixed_tables<1>, fixed_tables<2>, fixed_tables<3>,
                                fixed_tables<4>, fixed_tables<5>, fixed_tables<6>};
    static_assert(kFixed.size() == PrimeSet::kOwn);
    if (number != PrimeSet::kOwn) return kFixed[number]();
    if (!own_tables_) own_tables_ = own_tables(modulus_);
    return *own_tables_;
  }

  // Kept between convolutions, since fresh pages cost as much as a pass over them.
  std::uint32_t* workspace(std::size_t words) {
    if (words > workspace_words_) {
      drop_workspace();
      workspace_ = allocate_words(words);
      workspace_words_ = words;
    }
    return workspace_.get();
  }

  void convolve_by_transforms(const Convolution& job) {
    const PrimeSet::Plan plan = primes_.plan(job, job.size / poly_cpu::ntt_loops().vector_length);
    TransformJob work{job, plan.recombination};
    for (unsigned i = 0; i < work.crt.count; ++i) work.tables[i] = &tables(plan.numbers[i]);

    const std::size_t threads = job.batch * job.size > kTaskLength ? thread_count(context()) : 1;
    if (job.size > kTaskLength && job.batch < std::min<std::size_t>(threads, work.crt.count + 1)) {
      std::uint32_t* space = workspace(work.parallel_words());
      for (std::size_t item = 0; item < job.batch; ++item)
        work.run_parallel(space, item, context());
      return;
    }
    const std::size_t grain = ceil_div(kTaskLength, job.size);
    const std::size_t tasks = ceil_div(job.batch, grain);
    std::uint32_t* space = workspace(std::min(threads, tasks) * work.serial_words());
    const Context team = inner_context(context(), static_cast<unsigned>(threads));
    parallel_for(team, tasks, [&](std::size_t task, unsigned worker) {
      for (std::size_t item = task * grain; item < std::min(job.batch, (task + 1) * grain);
           ++item) {
        work.run_serial(space + worker * work.serial_words(), item, context());
      }
    });
  }

  Modulus modulus_;
  PrimeSet primes_;
  std::shared_ptr<const NttTables> own_tables_;
  HostWords workspace_;
  std::size_t workspace_words_ = 0;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(FieldRef field, const Context& context) {
  return std::make_unique<CpuEngine>(field, context);
}

}  // namespace camelot::detail
