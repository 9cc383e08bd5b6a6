// What the commands that write or check proofs share.
#pragma once

#include "camelot/job/job.hpp"
#include "output.hpp"

namespace camelot::cli {

void add_parts(CommandLine& line, ProofOptions& options);
// With add_parts().
void add_proof_choices(CommandLine& line, ProofOptions& options);

struct CertificateFile {
  std::string path;
  Replace replace = Replace::own_kind;

  void add_to(CommandLine& line);
  // Throws now if write() could not write it.
  void require_writable(const std::vector<std::string>& inputs) const;
  void write(const Certificate& certificate) const;
};

struct VerifierFlags {
  unsigned bits = VerifyOptions().bits;

  void add_to(CommandLine& line);
  // They note the cost of a check. They refer to the context.
  [[nodiscard]] VerifyOptions options(const Common& common, const Context& context) const;
};

void note_proof(const Statement& statement);
void note_later_verifying(const ProofPlan& plan, const Context& context);

void put_certificate(Json& json, const Certificate& certificate);
void put_job(Json& json, const Job& job);
// Also notes the verdict.
void put_verdict(Json& json, const Verdict& verdict);
// Notes and returns those of the missing shards that are there, but cannot be read.
std::vector<std::size_t> put_unreadable(Json& json, const Job& job,
                                        std::vector<std::size_t> missing);

// Such as "1,4-6", which Slurm's --array takes too.
[[nodiscard]] std::string ranges_of(const std::vector<std::size_t>& sorted);

}  // namespace camelot::cli
