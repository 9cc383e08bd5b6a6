/// @file
/// @brief Jobs, and files of proofs, for a problem of your own.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "camelot/core/replace.hpp"
#include "camelot/job/job_folder.hpp"
#include "camelot/proof/shards.hpp"

namespace camelot {
namespace detail {

// A ProblemJob with its type erased.
class AnyProblemJob : public JobFolder {
 public:
  [[nodiscard]] static AnyProblemJob create(const std::filesystem::path& folder,
                                            AnyPolynomial polynomial, Sharding sharding,
                                            std::string_view input, const Context& context);
  [[nodiscard]] static AnyProblemJob open(const std::filesystem::path& folder,
                                          AnyPolynomial polynomial, const Context& context);

 private:
  using JobFolder::JobFolder;
};

[[nodiscard]] Assembly<Proof> assemble_folder(const JobFolder& job, const AnyPolynomial& polynomial,
                                              unsigned bits, const Context& context);

// As erase_type(), but the result keeps the problem alive.
template <ProofPolynomial T>
[[nodiscard]] AnyPolynomial erase_shared(const std::shared_ptr<const T>& problem) {
  AnyPolynomial erased = erase_type(*problem);
  erased.evaluate = [problem](Modulus field, auto points, auto values, const Context& context) {
    problem->evaluate(field, points, values, context);
  };
  return erased;
}

}  // namespace detail

/// @brief An Assembly, with the answer if there is a proof.
template <class Answer>
struct Solved : Assembly<Proof> {
  /// @brief The answer; empty unless the proof was verified.
  std::optional<Answer> answer{};
};

/// @brief A folder of shards for a ProofPolynomial, of which it holds a copy.
///
/// The folder knows its problem by the degree bound, the primes, and P's values at two fixed points
/// for each prime. So making or opening a job costs those evaluations, and notices another input or
/// a changed evaluator. That guards against mistakes; against lies, assemble() verifies.
/// Its workers are your own program, since `camelot work` has not your evaluator.
/// @snippet snippets_test.cpp problem job
template <ProofPolynomial T>
class ProblemJob : public JobFolder {
 public:
  /// @brief Writes a job into a folder that is new, is empty, or holds this same job already.
  /// @param folder Where to keep it.
  /// @param problem What to prove.
  /// @param sharding How to split it.
  /// @param input Any bytes from which a worker can make the problem again; see read_job_input().
  /// @param context Passed to the evaluator.
  /// @throws InvalidArgument as evaluate_shard() does.
  /// @throws IoError if the folder holds anything else or cannot be written, and ResourceError if
  /// the disk is full.
  [[nodiscard]] static ProblemJob create(const std::filesystem::path& folder, T problem,
                                         Sharding sharding, std::string_view input = {},
                                         const Context& context = {}) {
    auto kept = std::make_shared<const T>(std::move(problem));
    return {
        detail::AnyProblemJob::create(folder, detail::erase_shared(kept), sharding, input, context),
        kept};
  }
  /// @brief Opens a job that was made for this problem, trusting nothing in it.
  /// @throws IoError if there is none, and ParseError if it is damaged or of another kind.
  /// @throws InvalidArgument, saying what differs, if it is of another problem.
  [[nodiscard]] static ProblemJob open(const std::filesystem::path& folder, T problem,
                                       const Context& context = {}) {
    auto kept = std::make_shared<const T>(std::move(problem));
    return {detail::AnyProblemJob::open(folder, detail::erase_shared(kept), context), kept};
  }

  /// @brief The problem.
  [[nodiscard]] const T& problem() const noexcept { return *problem_; }

  /// @brief Decodes the shards, verifies the result and names the faulty shards, as
  /// camelot::assemble() does, and reads off the answer. It changes nothing in the folder.
  ///
  /// A shard that is not ShardState::finished counts as missing.
  [[nodiscard]] auto assemble(unsigned bits = kDefaultVerifyBits,
                              const Context& context = {}) const {
    Solved<decltype(problem_->answer(std::declval<const Proof&>()))> result{
        detail::assemble_folder(*this, detail::erase_type(*problem_), bits, context)};
    if (result.proof) result.answer.emplace(problem_->answer(*result.proof));
    return result;
  }

 private:
  ProblemJob(JobFolder shards, std::shared_ptr<const T> problem)
      : JobFolder(std::move(shards)), problem_(std::move(problem)) {}

  std::shared_ptr<const T> problem_;
};

/// @brief The bytes that ProblemJob::create() was given as `input`.
/// @throws IoError or ParseError, as ProblemJob::open() does.
[[nodiscard]] std::string read_job_input(const std::filesystem::path& folder);

/// @brief Writes a proof's file, whole or not at all, in linear time.
/// @throws InvalidArgument if the proof has no primes.
/// @throws IoError, also for a file that `replace` protects, or ResourceError if the disk is full.
void write_proof_file(const std::filesystem::path& path, const Proof& proof,
                      Replace replace = Replace::own_kind);

/// @brief Reads a proof's file, of at most 8 GiB. Only verify() says whether the proof is true.
/// @throws IoError if it cannot be read, and ParseError if it is damaged or of another kind.
[[nodiscard]] Proof read_proof_file(const std::filesystem::path& path);

}  // namespace camelot
