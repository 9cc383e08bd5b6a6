// The commands that write a job, work on it and assemble it.
#include <bit>

#include "proof_output.hpp"
#include "proof_question.hpp"
#include "scheme/refusals.hpp"

namespace camelot::cli {
namespace {

struct PlanArguments : ProofArguments {
  ProofOptions proof;
  Sharding sharding;
  std::string output;
};

struct WorkArguments : Common {
  std::string job;
  std::optional<std::size_t> shard;
  WorkOptions work;
};

struct AssembleArguments : Common {
  std::string job;
  CertificateFile output;
  VerifierFlags verifier;
};

void note_job(const Job& job) {
  note("input: " + to_hex(job.statement().input));
  if (job.statement().version == 1) note_question(job.statement().pattern);
  if (job.statement().version > 1)
    note("question: " + detail::question_text(job.statement()) +
         (job.statement().pattern->is_induced() ? ", induced" : ""));
  note_proof(job.statement());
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

void add_plan(CommandLine& line, PlanArguments& arguments) {
  arguments.add_to(line);
  arguments.answer.add_method(line);
  line.number("--shards", arguments.sharding.shards, "How many shards", Need::required);
  line.number(
      "--tolerate", arguments.sharding.tolerance,
      "How many may be wrong; two missing ones count as one wrong. Not for sumcheck (default: 0)");
  line.text("-o,--output", arguments.output, "The job's folder", Need::required);
  add_proof_choices(line, arguments.proof);
}

// Parts come in powers of two, so other numbers of shards need several each to be nearly equal.
std::size_t parts_for(std::size_t shards) {
  return std::has_single_bit(shards) || shards > 8192 ? shards : 4 * shards;
}

int run_plan(const PlanArguments& arguments) {
  const Context context = arguments.device.context();
  ProofOptions options = arguments.proof;
  const bool sumcheck = options.scheme == Scheme::sumcheck;
  const std::size_t shards = arguments.sharding.shards;
  if (sumcheck && shards != 0)
    options.parts = std::max(options.parts.value_or(parts_for(shards)), shards);
  const ProofPlan plan = ProofQuestion(arguments, context).plan(options, context);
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

void add_work(CommandLine& line, WorkArguments& arguments) {
  line.text("JOB", arguments.job, "The job's folder", Need::required);
  line.number<std::size_t>("--shard", arguments.shard, "Only this shard, numbered from 0");
  line.flag("--redo", arguments.work.redo, "Compute that shard again, and replace it");
  line.seconds(
      "--save-every", [&](double seconds) { arguments.work.save_every = seconds; },
      "Time between saves (default: 2)");
}

int run_work(const WorkArguments& arguments) {
  arguments.refuse(kReadingFlags, "a job");
  if (arguments.work.redo && !arguments.shard) throw InvalidArgument("--redo needs --shard");
  const Context context = arguments.device.context();
  const Job job = Job::open(arguments.job, context);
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
    const Forecast forecast = job.forecast(due.size(), context);
    note("working: " + quantity(due.size(), "shard") + ", " + describe(forecast, context));
    arguments.require_time(forecast.seconds, "the work");
    job.work(due, arguments.work, context);
    note("finished shards: " + ranges_of(due));
  }
  json["finished"] = due;
  return finish(arguments, json, "");
}

void add_assemble(CommandLine& line, AssembleArguments& arguments) {
  line.text("JOB", arguments.job, "The job's folder", Need::required);
  arguments.output.add_to(line);
  arguments.verifier.add_to(line);
}

int run_assemble(const AssembleArguments& arguments) {
  arguments.refuse(kReadingFlags, "a job");
  const Context context = arguments.device.context();
  arguments.output.require_writable({arguments.job + "/job", arguments.job + "/shards"});
  const VerifyOptions options = arguments.verifier.options(arguments, context);
  const Job job = Job::open_to_assemble(arguments.job,
                                        VerifyOptions{options.bits, options.max_seconds}, context);
  note_job(job);
  const auto assembly = job.assemble(options, context);
  Json json;
  put_verdict(json, assembly.verdict);
  put_faults(json, job, assembly);
  if (!assembly.proof) return finish(arguments, json, "", kRejected);
  const Certificate& certificate = *assembly.proof;
  arguments.output.write(certificate);
  put_certificate(json, certificate);
  if (!certificate.has_count()) note("`camelot verify` prints its answer, with the graph's names");
  return finish(arguments, json, certificate.has_count() ? line_of(certificate.count()) : "", kDone,
                arguments.output.path);
}

}  // namespace

void add_job_commands(Commands& commands) {
  commands.add("plan", add_plan, run_plan, "Write a job, for workers that may crash or lie");
  commands.add("work", add_work, run_work, "Compute one shard of a job, or all that are due");
  commands.add("assemble", add_assemble, run_assemble, "Make a job's shards into a certificate");
}

}  // namespace camelot::cli
