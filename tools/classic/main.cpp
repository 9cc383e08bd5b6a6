// `camelot-classic`: the commands and files of Petteri Kaski's six-subgraph program.
// docs/classic.md is its manual.
#include <algorithm>
#include <iostream>

#include "camelot/classic/classic.hpp"
#include "classic/classic_files.hpp"
#include "core/text.hpp"
#include "support/program.hpp"

namespace camelot::cli {
namespace {

struct Arguments {
  DeviceFlags device;
  std::uint32_t modulus = 0;
  unsigned k = 0;
  std::uint64_t seed = 0;
  std::uint64_t first = 0;
  std::uint64_t count = 0;
  std::uint64_t batch = 0;
  std::string input;
  std::string proof;
  std::string output;
  Replace replace = Replace::own_kind;
  std::vector<std::string> files;  // Evaluation files, and then the output.
};

int print_value(std::uint32_t value) {
  clear_progress();
  std::cout << detail::text("value: {:11}\n", value);
  return kDone;
}

classic::Evaluations read_all_but_last(const std::vector<std::string>& files) {
  std::vector<classic::Evaluations> parts;
  for (std::size_t i = 0; i + 1 < files.size(); ++i) {
    parts.push_back(classic::read_evaluations(files[i]));
  }
  return classic::join(parts);
}

// The evaluations that a proof is to be made from, once the proof is known to be writable.
classic::Evaluations read_for_proof(const Arguments& arguments) {
  const auto& files = arguments.files;
  require_writable(files.back(), detail::kProofFile, arguments.replace,
                   {files.begin(), files.end() - 1});
  return read_all_but_last(files);
}

int run_create(const Arguments& arguments, const Context&) {
  classic::write_instance(arguments.output,
                          classic::Instance::random(arguments.modulus, arguments.k, arguments.seed),
                          arguments.replace);
  return kDone;
}

int run_force(const Arguments& arguments, const Context& context) {
  return print_value(classic::direct_sum(classic::read_instance(arguments.input), context));
}

int run_evaluate(const Arguments& arguments, const Context& context) {
  require_writable(arguments.output, detail::kEvaluationFile, arguments.replace, {arguments.input});
  classic::write_evaluations(
      arguments.output,
      classic::evaluate(classic::read_instance(arguments.input), arguments.first, arguments.count,
                        arguments.batch, context),
      arguments.replace);
  return kDone;
}

std::vector<std::pair<std::uint32_t, std::uint32_t>> distinct_points(
    const classic::Evaluations& values) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> points;
  points.reserve(values.x.size());
  for (std::size_t i = 0; i < values.x.size(); ++i) points.emplace_back(values.x[i], values.y[i]);
  std::ranges::sort(points);
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return points;
}

int run_cat(const Arguments& arguments, const Context&) {
  const auto joined = read_all_but_last(arguments.files);
  const auto& output = arguments.files.back();
  // After `cat *.eval`, the last of them stands where the output's name was forgotten.
  if (arguments.replace == Replace::own_kind && detail::kEvaluationFile.holds(output)) {
    const auto old = classic::read_evaluations(output);
    if (old.prime != joined.prime ||
        !std::ranges::includes(distinct_points(joined), distinct_points(old))) {
      throw IoError(
          detail::text("cannot write {}: it has points that the other files lack", output),
          {{Setting::force, "", "to lose them"}});
    }
  }
  classic::write_evaluations(output, joined, arguments.replace);
  return kDone;
}

int run_interpolate(const Arguments& arguments, const Context& context) {
  const Proof proof = classic::interpolate(arguments.k, read_for_proof(arguments), context);
  classic::write_proof(arguments.files.back(), proof, arguments.replace);
  return print_value(classic::value(proof, context));
}

int run_corrupt(const Arguments& arguments, const Context&) {
  classic::write_evaluations(
      arguments.output,
      classic::corrupt(classic::read_evaluations(arguments.input), arguments.count, arguments.seed),
      arguments.replace);
  return kDone;
}

int run_decode(const Arguments& arguments, const Context& context) {
  const auto decoding = classic::decode(arguments.k, read_for_proof(arguments), context);
  if (!decoding) {
    note("decoding failed: too many values are wrong; add more points");
    return kRejected;
  }
  classic::write_proof(arguments.files.back(), decoding->proof, arguments.replace);
  const auto value = classic::value(decoding->proof, context);
  clear_progress();
  for (const auto& [x, claimed, correct] : decoding->wrong) {
    std::cout << detail::text("x = {:10} has y = {:10} whereas p(x) = {:10}\n", x, claimed,
                              correct);
  }
  return print_value(value);
}

int run_verify(const Arguments& arguments, const Context& context) {
  const auto instance = classic::read_instance(arguments.input);
  const Verdict verdict = classic::verify(instance, classic::read_proof(arguments.proof),
                                          arguments.count, arguments.seed, context);
  note(verdict.accepted ? "accepted at " + quantity(verdict.points, "point")
                        : "rejected: " + verdict.reason);
  return verdict.accepted ? kDone : kRejected;
}

int run_test(const Arguments& arguments, const Context& context) {
  int status = kDone;
  for (const auto& [name, size, seconds, passed] : classic::self_test(arguments.modulus, context)) {
    clear_progress();
    std::cout << detail::text("{:24}{:8}{:12.3f} ms  {}\n", name, size, seconds * 1000,
                              passed ? "ok" : "FAILED");
    if (!passed) status = kRejected;
  }
  return status;
}

int run(int argc, char** argv) {
  constexpr Need kNeeded = Need::required;
  Arguments a;
  CommandLine program("camelot-classic", "The commands and files of the six-subgraph program.");
  a.device.add_to(program);
  std::function<int()> chosen;
  const auto command = [&](const char* name, int (*action)(const Arguments&, const Context&),
                           const char* help) {
    auto line = program.subcommand(name, help, chosen,
                                   [&, action] { return action(a, a.device.context()); });
    a.device.add_to(line);
    return line;
  };

  auto create = command("create", run_create, "Write a random instance");
  create.number("MODULUS", a.modulus, "An odd prime below 2^31", kNeeded);
  create.number("K", a.k, "The matrices have side 2^K", kNeeded);
  create.number("SEED", a.seed, "The same seed gives the same file", kNeeded);
  create.text("INSTANCE", a.output, "The file to write", kNeeded);

  auto force = command("force", run_force, "Compute the six-fold sum directly");
  force.text("INSTANCE", a.input, "The instance", kNeeded);

  auto evaluate = command("evaluate", run_evaluate, "Evaluate the proof polynomial");
  evaluate.text("INSTANCE", a.input, "The instance", kNeeded);
  evaluate.number("FIRST", a.first, "The first point", kNeeded);
  evaluate.number("COUNT", a.count, "How many consecutive points", kNeeded);
  evaluate.number("BATCH", a.batch, "How many at a time; 0 is fastest", kNeeded);
  evaluate.text("EVAL", a.output, "The file to write", kNeeded);

  auto cat = command("cat", run_cat, "Join evaluation files");
  cat.texts("FILES", a.files, 2, "EVAL... OUT");

  auto interpolate = command("interpolate", run_interpolate, "Make a proof from 3*7^K - 2 points");
  interpolate.number("K", a.k, "The instance's K", kNeeded);
  interpolate.texts("FILES", a.files, 2, "EVAL... PROOF");

  auto corrupt = command("corrupt", run_corrupt, "Change values at random");
  corrupt.number("COUNT", a.count, "How many", kNeeded);
  corrupt.number("SEED", a.seed, "The same seed gives the same file", kNeeded);
  corrupt.text("EVAL", a.input, "The evaluations", kNeeded);
  corrupt.text("OUT", a.output, "The file to write", kNeeded);

  auto decode = command("decode", run_decode, "Make a proof from more points, some of them wrong");
  decode.number("K", a.k, "The instance's K", kNeeded);
  decode.texts("FILES", a.files, 2, "EVAL... PROOF");

  auto verify = command("verify", run_verify, "Check a proof at random points");
  verify.number("POINTS", a.count, "How many", kNeeded);
  verify.number("SEED", a.seed, "It is mixed with the system's randomness", kNeeded);
  verify.text("INSTANCE", a.input, "The instance", kNeeded);
  verify.text("PROOF", a.proof, "The proof", kNeeded);

  auto test = command("test", run_test, "Check and time the algebra");
  test.number("MODULUS", a.modulus, "An odd prime below 2^31", kNeeded);

  for (auto* writer : {&create, &evaluate, &cat, &interpolate, &corrupt, &decode})
    add_force(*writer, a.replace);
  return program.parse(argc, argv) ? chosen() : kDone;
}

}  // namespace
}  // namespace camelot::cli

int main(int argc, char** argv) {
  return camelot::cli::run_program("camelot-classic",
                                   [&] { return camelot::cli::run(argc, argv); });
}
