// The commands that write and check certificates.
#include "proof_output.hpp"
#include "question.hpp"

namespace camelot::cli {
namespace {

struct ProveArguments : QuestionArguments {
  ProofOptions proof;
  CertificateFile output;
};

struct VerifyArguments : QuestionArguments {
  std::string certificate;
  VerifierFlags verifier;
};

void note_quicker_count(const Question& question, const Forecast& certifying,
                        const Context& context) {
  constexpr double kLongSeconds = 60;
  constexpr double kFarSooner = 100;
  if (certifying.seconds < kLongSeconds) return;
  const double counting = question.counter()->count_seconds(*question.pattern(), context);
  if (counting * kFarSooner > certifying.seconds) return;
  note(
      "note: a certificate needs a search, and the count alone does not: `camelot count` would "
      "take about " +
      time_text(counting));
}

void add_prove(CommandLine& line, ProveArguments& arguments) {
  add_question(line, arguments);
  arguments.output.add_to(line);
  add_proof_choices(line, arguments.proof);
}

void add_certify(CommandLine& line, ProveArguments& arguments) {
  arguments.proof.scheme = Scheme::sumcheck;
  add_question(line, arguments);
  arguments.output.add_to(line);
  add_parts(line, arguments.proof);
}

int run_prove(const ProveArguments& arguments) {
  const Context context = arguments.device.context();
  arguments.output.require_writable(arguments.files());
  const Question question(arguments, context);
  const ProofPlan plan = question.plan(arguments.proof, context);
  const bool sumcheck = plan.statement().scheme == Scheme::sumcheck;
  const Forecast forecast = plan.forecast(context);
  note_proof(plan.statement());
  note((sumcheck ? "certifying: " : "proving: ") + describe(forecast, context));
  if (sumcheck) note_quicker_count(question, forecast, context);
  arguments.require_time(forecast.seconds, sumcheck ? "certifying" : "proving");
  note_later_verifying(plan, context);
  return arguments.output.deliver(arguments, Json(), plan.prove(context));
}

void add_verify(CommandLine& line, VerifyArguments& arguments) {
  add_question(line, arguments);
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
  const Question question(arguments, context);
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
  put_certificate(json, *certificate);
  return finish(arguments, json, line_of(certificate->count()));
}

}  // namespace

void add_proof_commands(Commands& commands) {
  commands.add("certify", add_certify, run_prove,
               "Count a pattern's copies and write a certificate that is quick to check");
  commands.add("prove", add_prove, run_prove,
               "Count a pattern's copies and write a proof that rests on no hash");
  commands.add("verify", add_verify, run_verify,
               "Check a certificate against a graph and a pattern");
}

}  // namespace camelot::cli
