// docs/formats.md gives the layout of these files.
#include "camelot/job/problem_job.hpp"

#include <chrono>
#include <vector>

#include "core/execution.hpp"
#include "core/text.hpp"
#include "counter/statement.hpp"
#include "job/job_file.hpp"
#include "job/polynomial_shards.hpp"
#include "job/shard_files.hpp"
#include "proof/polynomial/protocol.hpp"

namespace camelot {
namespace detail {
namespace {

constexpr std::string_view kProofMagic = "CAMELOTQ";

// P's values at two fixed points for each prime, and how long one took.
struct Fingerprint {
  static constexpr std::size_t kPoints = 2;

  Fingerprint(const AnyPolynomial& polynomial, const Context& context) {
    const Context quiet = inner_context(context, context.threads);
    EvaluationStage stage(polynomial, {}, 0, quiet);
    const auto start = std::chrono::steady_clock::now();
    for (const auto prime : polynomial.primes) {
      const std::uint32_t points[kPoints] = {3141592653U % prime, 2718281828U % prime};
      for (const auto value : stage.evaluate(prime, points)) values.push_back(value);
    }
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    seconds_per_point = took.count() / static_cast<double>(values.size());
  }

  std::vector<std::uint32_t> values;
  double seconds_per_point = 0;
};

class ProblemShards final : public PolynomialShards {
 public:
  ProblemShards(AnyPolynomial polynomial, Sharding sharding, const Context& context)
      : PolynomialShards(polynomial.primes, polynomial.length(), sharding),
        polynomial_(std::move(polynomial)),
        fingerprint_(polynomial_, context) {}

  [[nodiscard]] const std::vector<std::uint32_t>& fingerprint() const {
    return fingerprint_.values;
  }

  void work(const ShardFiles& files, std::span<const std::size_t> shards,
            const WorkOptions& options, const Context& context) const override {
    evaluate(polynomial_, fingerprint_.seconds_per_point, files, shards, options, context);
  }

 private:
  AnyPolynomial polynomial_;
  Fingerprint fingerprint_;
};

struct ProblemFile {
  std::size_t length = 0;
  std::vector<std::uint32_t> primes{};
  std::vector<std::uint32_t> fingerprint{};
  Sharding sharding{};
  std::string input{};
  Digest digest{};
};

ProblemFile read_problem_file(const std::filesystem::path& folder, const Context& context) {
  return parse_job_file(folder, context, [](std::string_view bytes) {
    ByteReader reader = unseal(bytes, kProblemJob, "job of a program's own problem");
    ProblemFile file{.length = reader.word("the length"), .primes = reader.list("the primes")};
    file.fingerprint = reader.words(Fingerprint::kPoints * file.primes.size(), "the fingerprint");
    file.sharding = {reader.word("the shards"), reader.word("the tolerance")};
    file.input = reader.rest();
    file.digest = job_digest(bytes);
    if (file.length == 0) throw ParseError("its polynomial has no coefficients");
    parse_untrusted([&] {
      require_proof_primes(file.primes, file.length);
      return shard_points(file.primes, file.length, file.sharding);
    });
    return file;
  });
}

}  // namespace

AnyProblemJob AnyProblemJob::create(const std::filesystem::path& folder, AnyPolynomial polynomial,
                                    Sharding sharding, std::string_view input,
                                    const Context& context) {
  require_valid(polynomial);
  std::string bytes(kProblemJob);
  append_word(bytes, kFormatVersion);
  append_word(bytes, polynomial.length());
  append_list(bytes, polynomial.primes);
  auto shards = std::make_shared<const ProblemShards>(std::move(polynomial), sharding, context);
  append_words(bytes, shards->fingerprint());
  append_word(bytes, sharding.shards);
  append_word(bytes, sharding.tolerance);
  if (bytes.size() + input.size() + sizeof(Digest) > kMaxJobBytes) {
    throw InvalidArgument(text("a job may have 8 GiB, and its input has {} bytes", input.size()));
  }
  bytes += input;
  seal(bytes);
  write_job(folder, bytes);
  return {folder, std::move(shards), sharding, job_digest(bytes)};
}

AnyProblemJob AnyProblemJob::open(const std::filesystem::path& folder, AnyPolynomial polynomial,
                                  const Context& context) {
  require_valid(polynomial);
  const ProblemFile file = read_problem_file(folder, context);
  const auto require_same = [&](bool same, const std::string& difference) {
    if (same) return;
    throw InvalidArgument(
        text("{} holds the job of another problem: {}", folder.string(), difference));
  };
  require_same(file.length == polynomial.length(),
               text("its degree bound is {}, not {}", file.length - 1, polynomial.degree_bound));
  require_same(file.primes == polynomial.primes, "its primes differ");
  auto shards =
      std::make_shared<const ProblemShards>(std::move(polynomial), file.sharding, context);
  require_same(file.fingerprint == shards->fingerprint(),
               "its polynomial has other values, so the input or the evaluator differs");
  return {folder, std::move(shards), file.sharding, file.digest};
}

Assembly<Proof> assemble_folder(const JobFolder& job, const AnyPolynomial& polynomial,
                                unsigned bits, const Context& context) {
  return assemble_any(polynomial, job.sharding(), ShardFiles(job).read_all(context), bits,
                      /*spot_check=*/true, context);
}

}  // namespace detail

std::string read_job_input(const std::filesystem::path& folder) {
  return detail::read_problem_file(folder, {}).input;
}

void write_proof_file(const std::filesystem::path& path, const Proof& proof, Replace replace) {
  constexpr detail::FileKind kKind{
      "a proof", [](const std::filesystem::path& file) {
        return detail::start_of_file(file, detail::kProofMagic.size()) == detail::kProofMagic;
      }};
  detail::require_proof_primes(proof.primes(), proof.length());
  std::string bytes(detail::kProofMagic);
  detail::append_word(bytes, JobFolder::kFormatVersion);
  detail::append_word(bytes, proof.length());
  detail::append_list(bytes, proof.primes());
  detail::append_words(bytes, proof.coefficients());
  detail::seal(bytes);
  kKind.write(path, bytes, replace);
}

Proof read_proof_file(const std::filesystem::path& path) {
  return detail::parse_file(path, detail::kMaxJobBytes, [](std::string_view bytes) {
    auto reader = detail::unseal(bytes, detail::kProofMagic, "proof of a program's own problem");
    const std::uint64_t length = reader.word("the length");
    auto primes = reader.list("the primes");
    auto coefficients = reader.words(length * primes.size(), "the coefficients");
    reader.expect_end();
    return detail::parse_untrusted(
        [&] { return Proof(std::move(primes), std::move(coefficients)); });
  });
}

}  // namespace camelot
