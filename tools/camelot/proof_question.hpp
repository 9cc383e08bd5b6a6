// The question of a command that writes or checks a proof.
#pragma once

#include "askings.hpp"

namespace camelot::cli {

struct ProofArguments : CountArguments {
  std::optional<unsigned> census, orbits;
  bool connected = false, edges = false;

  // The pattern or --form, and every other question that a sumcheck certificate takes.
  void add_to(CommandLine& line);
};

// A graph and a query, or an instance of weights.
class ProofQuestion {
 public:
  // Reads the input, and notes the question. It refers to the arguments.
  ProofQuestion(const ProofArguments& arguments, const Context& context);

  [[nodiscard]] ProofPlan plan(const ProofOptions& options, const Context& context) const;
  [[nodiscard]] Verdict verify(const Certificate& certificate, const VerifyOptions& options,
                               const Context& context) const;
  // Predicted, with no proof. It is 0 for an instance of weights.
  [[nodiscard]] double count_seconds(const Context& context) const;
  // Prints the answer as the command that counts it does, with `json` and what the certificate is.
  // `output` is a file that was written.
  void print(Json json, const Certificate& certificate, const std::string& output = {}) const;

 private:
  const ProofArguments& arguments_;
  Asking asking_;
  GraphFile file_;
  Query query_;
  std::optional<FormCounter> weights_;
};

}  // namespace camelot::cli
