// The commands that write and check certificates.
#include <atomic>
#include <chrono>
#include <cmath>
#include <thread>

#include "core/execution.hpp"
#include "proof_output.hpp"
#include "proof_question.hpp"

namespace camelot::cli {
namespace {

struct ProveArguments : ProofArguments {
  ProofOptions proof;
  CertificateFile output;
};

struct VerifyArguments : ProofArguments {
  std::string certificate;
  VerifierFlags verifier;
};

// Infinite if it takes long to tell, since only a note depends on it.
double count_seconds_if_soon_known(const ProofQuestion& question, const Context& context) {
  using namespace std::chrono_literals;
  std::atomic<bool> is_late = false;
  const std::jthread timer(
      [&, end = std::chrono::steady_clock::now() + 2s](const std::stop_token& stop) {
        while (!stop.stop_requested() && std::chrono::steady_clock::now() < end &&
               (context.cancel == nullptr || !*context.cancel))
          std::this_thread::sleep_for(20ms);
        is_late = true;
      });
  Context limited = context;
  limited.cancel = &is_late;
  try {
    return question.count_seconds(limited);
  } catch (const Cancelled&) {
    detail::check_cancelled(context);
    return INFINITY;
  }
}

void note_quicker_count(const ProofQuestion& question, const Forecast& certifying,
                        const Context& context) {
  constexpr double kLongSeconds = 60;
  constexpr double kFarSooner = 100;
  if (certifying.seconds < kLongSeconds) return;
  const double counting = count_seconds_if_soon_known(question, context);
  if (counting * kFarSooner > certifying.seconds) return;
  note("note: with no certificate, the answer would take about " + time_text(counting));
}

void add_prove(CommandLine& line, ProveArguments& arguments) {
  arguments.add_to(line);
  arguments.output.add_to(line);
  add_proof_choices(line, arguments.proof);
}

void add_certify(CommandLine& line, ProveArguments& arguments) {
  arguments.proof.scheme = Scheme::sumcheck;
  arguments.add_to(line);
  arguments.output.add_to(line);
  add_parts(line, arguments.proof);
  arguments.answer.add_method(line);
}

int run_prove(const ProveArguments& arguments) {
  const Context context = arguments.device.context();
  arguments.output.require_writable(arguments.files());
  const ProofQuestion question(arguments, context);
  const ProofPlan plan = question.plan(arguments.proof, context);
  const bool sumcheck = plan.statement().scheme == Scheme::sumcheck;
  const Forecast forecast = plan.forecast(context);
  note_proof(plan.statement());
  note((sumcheck ? "certifying: " : "proving: ") + describe(forecast, context));
  if (sumcheck) note_quicker_count(question, forecast, context);
  arguments.require_time(forecast.seconds, sumcheck ? "certifying" : "proving");
  note_later_verifying(plan, context);
  const Certificate certificate = plan.prove(context);
  arguments.output.write(certificate);
  question.print(Json::object(), certificate, arguments.output.path);
  return kDone;
}

void add_verify(CommandLine& line, VerifyArguments& arguments) {
  arguments.add_to(line);
  line.text("CERT", arguments.certificate, "The certificate");
  arguments.verifier.add_to(line);
}

int run_verify(const VerifyArguments& given) {
  VerifyArguments arguments = given;
  if (!arguments.form.empty() && arguments.certificate.empty()) {
    arguments.certificate.swap(arguments.input);  // With no GRAPH, the first path is CERT.
  }
  if (arguments.certificate.empty()) throw InvalidArgument("CERT is required");
  const Context context = arguments.device.context();
  const ProofQuestion question(arguments, context);
  std::optional<Certificate> certificate;
  Verdict verdict;
  try {
    certificate = read_certificate(arguments.certificate);
  } catch (const ParseError& malformed) {
    verdict = detail::rejected(Rejection::malformed, malformed.what());
  }
  if (certificate) {
    verdict =
        question.verify(*certificate, arguments.verifier.options(arguments, context), context);
  }
  Json json;
  put_verdict(json, verdict);
  if (!verdict.accepted) return finish(arguments, json, "", kRejected);
  question.print(json, *certificate);
  return kDone;
}

}  // namespace

void add_proof_commands(Commands& commands) {
  commands.add("certify", add_certify, run_prove,
               "Count, and write a certificate that is quick to check");
  commands.add("prove", add_prove, run_prove,
               "Count a pattern's copies and write a proof that rests on no hash");
  commands.add("verify", add_verify, run_verify,
               "Check a certificate against a graph and a question");
}

}  // namespace camelot::cli
