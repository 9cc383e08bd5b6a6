// The commands that write and check certificates and jobs.
#include <array>
#include <cmath>
#include <numeric>

#include "camelot/core/error.hpp"
#include "core/integer.hpp"
#include "core/text.hpp"
#include "counter/certificate_file.hpp"
#include "graph_input.hpp"
#include "output.hpp"
#include "question.hpp"

namespace camelot::cli {
namespace {

constexpr std::array kSchemeNames{"auto", "dense", "tuples", "sumcheck"};

const char* name_of(Scheme scheme) { return kSchemeNames[static_cast<int>(scheme)]; }

std::size_t parts_of(const Statement& statement) {
  return std::accumulate(statement.moduli.begin(), statement.moduli.end(), std::size_t{1},
                         std::multiplies());
}

void note_proof(const Statement& statement) {
  note(statement.scheme == Scheme::sumcheck
           ? "proof: scheme sumcheck, " + quantity(parts_of(statement), "part")
           : detail::text("proof: scheme {}, levels {}, {}", name_of(statement.scheme),
                          statement.levels, quantity(statement.primes.size(), "prime")));
}

void note_job(const Job& job) {
  note("input: " + to_hex(job.statement().input));
  note_question(job.statement().pattern);
  note_proof(job.statement());
}

void put_statement(Json& json, const Statement& statement) {
  json["digest"] = to_hex(statement.input);
  put_pattern(json, statement.pattern);
  json["scheme"] = name_of(statement.scheme);
  if (statement.scheme == Scheme::sumcheck) {
    json["ranking"] = statement.ranking;
    json["moduli"] = statement.moduli;
    json["parts"] = parts_of(statement);
    return;
  }
  json["levels"] = statement.levels;
  if (statement.scheme == Scheme::tuples) json["groups"] = statement.groups;
  json["primes"] = statement.primes;
}

void put_certificate(Json& json, const Certificate& certificate) {
  json["count"] = to_string(certificate.count());
  put_statement(json, certificate.statement());
}

void put_job(Json& json, const Job& job) {
  json["job"] = to_hex(job.digest());
  put_statement(json, job.statement());
  json["shards"] = job.sharding().shards;
  json["tolerate"] = job.sharding().tolerance;
}

// Also notes the verdict.
void put_verdict(Json& json, const Verdict& verdict) {
  json["accepted"] = verdict.accepted;
  if (!verdict.accepted) {
    json["rejection"] = to_string(verdict.rejection);
    json["reason"] = verdict.reason;
    return note("rejected: " + verdict.reason);
  }
  json["error_bound"] = verdict.error_bound;
  if (verdict.points == 0) {
    return note("accepted: a forger would need about 2^126 calls of SHA-256");
  }
  json["points"] = verdict.points;
  note("accepted at " + quantity(verdict.points, "point") + ": " +
       (verdict.error_bound == 0
            ? "no false proof could pass"
            : detail::text("a false proof would pass with probability at most 2^-{}",
                           static_cast<int>(-std::log2(verdict.error_bound)))));
}

VerifyOptions announced(VerifyOptions options, const Context& context) {
  options.announce = [&context](const Forecast& forecast) {
    note("verifying: " + describe(forecast, context));
  };
  return options;
}

void note_later_verifying(const ProofPlan& plan, const Context& context) {
  const Context cpu{.device = Device::cpu, .threads = context.threads};
  note("to verify: " + describe(plan.verify_forecast(cpu), cpu));
}

// Such as "1,4-6", which Slurm's --array takes too.
std::string ranges_of(const std::vector<std::size_t>& sorted) {
  std::string text;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    const bool follows = i > 0 && sorted[i - 1] + 1 == sorted[i];
    if (follows && i + 1 < sorted.size() && sorted[i] + 1 == sorted[i + 1]) continue;
    text += detail::text("{}{}", (follows ? "-" : i > 0 ? "," : ""), sorted[i]);
  }
  return text;
}

// Notes and returns those of the missing shards that are there, but cannot be read.
std::vector<std::size_t> put_unreadable(Json& json, const Job& job,
                                        std::vector<std::size_t> missing) {
  std::erase_if(
      missing, [&](std::size_t index) { return job.shard_state(index) != ShardState::unreadable; });
  if (missing.empty()) return {};
  json["unreadable"] = missing;
  note("shards that cannot be read; check their permissions: " + ranges_of(missing));
  return missing;
}

void put_faults(Json& json, const Job& job, const Assembly<Certificate>& assembly) {
  json["wrong"] = assembly.wrong;
  json["missing"] = assembly.missing;
  if (!assembly.wrong.empty()) note("wrong shards: " + ranges_of(assembly.wrong));
  std::vector<std::size_t> lost;
  std::ranges::set_difference(assembly.missing, put_unreadable(json, job, assembly.missing),
                              std::back_inserter(lost));
  if (!lost.empty()) note("missing or malformed shards: " + ranges_of(lost));
  if (assembly.proof) return;
  if (job.statement().scheme == Scheme::sumcheck)
    return note("rerun those shards, and no others: camelot work JOB");
  if (!assembly.missing.empty()) note("rerun the missing shards: camelot work JOB");
  if (!assembly.wrong.empty()) {
    note("rerun each wrong shard I on a machine you trust: camelot work JOB --shard I --redo");
  } else if (assembly.missing.empty()) {
    note(
        "the wrong shards cannot be told from the right ones; rerun any shard I from a worker you "
        "doubt: camelot work JOB --shard I --redo");
  }
}

Json describe_path(const Arguments& arguments, const Context& context) {
  Json json;
  std::error_code absent;
  const bool is_job = std::filesystem::is_directory(arguments.input, absent);
  if (!is_job) arguments.refuse("--due", "anything but a job");
  if (is_job || !arguments.form.empty() || is_certificate_file(arguments.input)) {
    arguments.refuse(kReadingFlags, "anything but a graph");
  }
  if (!arguments.form.empty()) {
    const auto instance = classic::read_instance(arguments.form);
    json["kind"] = "instance";
    json["side"] = instance.side();
    json["prime"] = instance.prime();
    json["digest"] = to_hex(instance.digest());
  } else if (is_job) {
    const Job job = Job::open(arguments.input, context);
    json["kind"] = "job";
    json["version"] = Job::kFormatVersion;
    put_job(json, job);
    const auto missing = job.missing_shards();
    json["missing"] = missing;
    if (arguments.due) json["due"] = job.due_shards(context);
    put_unreadable(json, job, missing);
  } else if (is_certificate_file(arguments.input)) {
    const Certificate certificate = read_certificate(arguments.input);
    note("note: this is only what the certificate claims; `camelot verify` checks it");
    json["kind"] = "certificate";
    json["version"] = Certificate::kFormatVersion;
    put_certificate(json, certificate);
    if (const auto length = certificate.proof().length()) json["coefficients"] = length;
  } else {
    const GraphFile file = load_graph(arguments, context);
    json["kind"] = "graph";
    json["format"] = to_string(file.format);
    json["vertices"] = file.graph.vertex_count();
    json["edges"] = file.graph.edge_count();
    json["loops"] = file.loops;
    json["repeats"] = file.repeats;
    json["graphs"] = file.graph_count;
    json["digest"] = to_hex(file.graph.digest());
  }
  return json;
}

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

// Writes the certificate, and prints its count or adds it to `json`.
int deliver(const Arguments& arguments, Json json, const Certificate& certificate) {
  write_certificate(arguments.output, certificate, arguments.replace);
  note("wrote " + arguments.output);
  put_certificate(json, certificate);
  return finish(arguments, json, line_of(certificate.count()));
}

int run_prove(const Arguments& arguments) {
  const Context context = arguments.device.context();
  require_writable(arguments.output, detail::kCertificateFile, arguments.replace,
                   input_files(arguments));
  const Question question(arguments, context);
  const ProofPlan plan = question.plan(arguments.proof, context);
  const bool sumcheck = plan.statement().scheme == Scheme::sumcheck;
  const Forecast forecast = plan.forecast(context);
  note_proof(plan.statement());
  note((sumcheck ? "certifying: " : "proving: ") + describe(forecast, context));
  if (sumcheck) note_quicker_count(question, forecast, context);
  note_later_verifying(plan, context);
  return deliver(arguments, Json(), plan.prove(context));
}

int run_certify(const Arguments& given) {
  Arguments arguments = given;
  arguments.proof.scheme = Scheme::sumcheck;
  return run_prove(arguments);
}

int run_verify(const Arguments& given) {
  Arguments arguments = given;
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
    verdict = question.verify(*certificate, announced(arguments.verify, context), context);
  }
  Json json;
  put_verdict(json, verdict);
  if (!verdict.accepted) return finish(arguments, json, "", kRejected);
  put_certificate(json, *certificate);
  return finish(arguments, json, line_of(certificate->count()));
}

int run_plan(const Arguments& arguments) {
  const Context context = arguments.device.context();
  ProofOptions options = arguments.proof;
  const bool sumcheck = options.scheme == Scheme::sumcheck;
  const std::size_t shards = arguments.sharding.shards;
  if (sumcheck && shards != 0 && options.parts.value_or(1) <= Sharding::kMaxShards) {
    options.parts = detail::round_up(options.parts.value_or(1), shards);  // Equally many for each.
  }
  const ProofPlan plan = Question(arguments, context).plan(options, context);
  note_proof(plan.statement());
  const Job job = Job::create(arguments.output, plan, arguments.sharding);
  note("each shard: " + describe(job.forecast(1, context), context));
  note_later_verifying(plan, context);
  const std::size_t tolerance = job.sharding().tolerance;
  note(detail::text(
      "wrote {}, a job of {}{}", arguments.output, quantity(shards, "shard"),
      sumcheck ? ""
               : detail::text(" that tolerates {} wrong or {} missing", tolerance, 2 * tolerance)));
  Json json;
  put_job(json, job);
  return finish(arguments, json, "");
}

int run_work(const Arguments& arguments) {
  arguments.refuse(kReadingFlags, "a job");
  if (arguments.work.redo && !arguments.shard) throw InvalidArgument("--redo needs --shard");
  const Context context = arguments.device.context();
  const Job job = Job::open(arguments.input, context);
  note_job(job);
  std::vector<std::size_t> due;
  if (!arguments.shard) {
    due = job.due_shards(context);
  } else if (arguments.work.redo || job.is_due(*arguments.shard, context)) {
    due = {*arguments.shard};
  }
  Json json;
  put_unreadable(json, job, due);
  if (due.empty()) {
    note(arguments.shard ? "that shard is finished already; --redo computes it again"
                         : "no shard is missing");
  } else {
    note("working: " + quantity(due.size(), "shard") + ", " +
         describe(job.forecast(due.size(), context), context));
    job.work(due, arguments.work, context);
    note("finished shards: " + ranges_of(due));
  }
  json["finished"] = due;
  return finish(arguments, json, "");
}

int run_assemble(const Arguments& arguments) {
  arguments.refuse(kReadingFlags, "a job");
  const Context context = arguments.device.context();
  require_writable(arguments.output, detail::kCertificateFile, arguments.replace,
                   {arguments.input + "/job", arguments.input + "/shards"});
  const Job job = Job::open_to_assemble(arguments.input, arguments.verify, context);
  note_job(job);
  const auto assembly = job.assemble(announced(arguments.verify, context), context);
  Json json;
  put_verdict(json, assembly.verdict);
  put_faults(json, job, assembly);
  if (!assembly.proof) return finish(arguments, json, "", kRejected);
  return deliver(arguments, json, *assembly.proof);
}

int run_info(const Arguments& arguments) {
  if (arguments.input.empty() == arguments.form.empty()) {
    throw InvalidArgument("info takes either PATH or --form");
  }
  const Json json = describe_path(arguments, arguments.device.context());
  std::string text;
  for (const auto& [key, value] : json.items()) {
    const auto words = value.is_string() ? value.get<std::string>() : dumped(value);
    text += key + ": " + printable(words) + '\n';
  }
  return finish(arguments, json, text);
}

void add_parts(CommandLine& line, Arguments& arguments) {
  line.number<std::size_t>("--parts", arguments.proof.parts,
                           "The fewest parts to split a sumcheck certificate's search into");
}

void add_proof_choices(CommandLine& line, Arguments& arguments) {
  line.number<unsigned>("--levels", arguments.proof.levels,
                        "0 to 7; each makes the proof 7 times longer and cheaper to verify");
  line.choice(
      "--scheme", {kSchemeNames.begin(), kSchemeNames.end()},
      [&](std::size_t i) { arguments.proof.scheme = static_cast<Scheme>(i); },
      "How the count becomes a proof; auto picks dense or tuples");
  add_parts(line, arguments);
}

void add_verifier_limits(CommandLine& line, Arguments& arguments) {
  line.number("--bits", arguments.verify.bits,
              "A false proof passes with probability at most 2^-N (default: 64)");
  line.seconds("--max-seconds", arguments.verify.max_seconds,
               "Refuse a check that is predicted to take longer (default: 3600)");
}

}  // namespace

void add_proof_commands(Commands& commands) {
  Arguments& arguments = commands.arguments();
  auto certify =
      commands.add("certify", run_certify,
                   "Count a pattern's copies and write a certificate that is quick to check");
  add_question(certify, arguments);
  certify.text("-o,--output", arguments.output, "The certificate to write", Need::required);
  add_force(certify, arguments.replace);
  add_parts(certify, arguments);

  auto prove = commands.add("prove", run_prove,
                            "Count a pattern's copies and write a proof that rests on no hash");
  add_question(prove, arguments);
  prove.text("-o,--output", arguments.output, "The certificate to write", Need::required);
  add_force(prove, arguments.replace);
  add_proof_choices(prove, arguments);

  auto verify =
      commands.add("verify", run_verify, "Check a certificate against a graph and a pattern");
  add_question(verify, arguments);
  verify.text("CERT", arguments.certificate, "The certificate");
  add_verifier_limits(verify, arguments);

  auto plan = commands.add("plan", run_plan, "Write a job, for workers that may crash or lie");
  add_question(plan, arguments);
  plan.number("--shards", arguments.sharding.shards, "How many shards", Need::required);
  plan.number(
      "--tolerate", arguments.sharding.tolerance,
      "How many may be wrong; two missing ones count as one wrong. Not for sumcheck (default: 0)");
  plan.text("-o,--output", arguments.output, "The job's folder", Need::required);
  add_proof_choices(plan, arguments);

  auto work = commands.add("work", run_work, "Compute one shard of a job, or all that are due");
  work.text("JOB", arguments.input, "The job's folder", Need::required);
  work.number<std::size_t>("--shard", arguments.shard, "Only this shard, numbered from 0");
  work.flag("--redo", arguments.work.redo, "Compute that shard again, and replace it");
  work.seconds("--save-every", arguments.work.save_every, "Time between saves (default: 2)");

  auto assemble = commands.add("assemble", run_assemble, "Make a job's shards into a certificate");
  assemble.text("JOB", arguments.input, "The job's folder", Need::required);
  assemble.text("-o,--output", arguments.output, "The certificate to write", Need::required);
  add_force(assemble, arguments.replace);
  add_verifier_limits(assemble, arguments);

  auto info =
      commands.add("info", run_info, "Describe a graph, a certificate, a job or an instance");
  info.text("PATH", arguments.input, "A graph file, a certificate or a job's folder");
  info.text("--form", arguments.form, "A classic instance of weights, in place of PATH");
  info.flag("--due", arguments.due, "Also list the shards that `work` would compute");
  add_reading(info, arguments);
}

}  // namespace camelot::cli
