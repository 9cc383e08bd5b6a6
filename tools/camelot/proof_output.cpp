#include "proof_output.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "counter/certificate_file.hpp"
#include "scheme/refusals.hpp"

namespace camelot::cli {
namespace {

constexpr std::array kSchemeNames{"auto", "dense", "tuples", "sumcheck"};

const char* name_of(Scheme scheme) { return kSchemeNames[static_cast<int>(scheme)]; }

std::size_t parts_of(const Statement& statement) {
  return std::accumulate(statement.moduli.begin(), statement.moduli.end(), std::size_t{1},
                         std::multiplies());
}

void put_statement(Json& json, const Statement& statement) {
  json["digest"] = to_hex(statement.input);
  if (statement.patterns.size() <= 1) put_pattern(json, statement.pattern);
  if (statement.version > 1) json["question"] = detail::question_text(statement);
  json["scheme"] = name_of(statement.scheme);
  if (statement.scheme == Scheme::sumcheck) {
    json["ranking"] = statement.ranking;
    if (statement.terms == 0) json["moduli"] = statement.moduli;
    if (statement.terms != 0) json["terms"] = statement.terms;
    json["parts"] = parts_of(statement);
    return;
  }
  json["levels"] = statement.levels;
  if (statement.scheme == Scheme::tuples) json["groups"] = statement.groups;
  json["primes"] = statement.primes;
}

}  // namespace

void add_parts(CommandLine& line, ProofOptions& options) {
  line.number<std::size_t>("--parts", options.parts,
                           "The fewest parts to split a sumcheck certificate's search into");
}

void add_proof_choices(CommandLine& line, ProofOptions& options) {
  line.number<unsigned>("--levels", options.levels,
                        "0 to 7; each makes the proof 7 times longer and cheaper to verify");
  line.choice(
      "--scheme", {kSchemeNames.begin(), kSchemeNames.end()},
      [&](std::size_t i) { options.scheme = static_cast<Scheme>(i); },
      "How the count becomes a proof; auto picks dense or tuples");
  add_parts(line, options);
}

void CertificateFile::add_to(CommandLine& line) {
  line.text("-o,--output", path, "The certificate to write", Need::required);
  add_force(line, replace);
}

void CertificateFile::require_writable(const std::vector<std::string>& inputs) const {
  cli::require_writable(path, detail::kCertificateFile, replace, inputs);
}

void CertificateFile::write(const Certificate& certificate) const {
  write_certificate(path, certificate, replace);
  note("wrote " + path);
}

void VerifierFlags::add_to(CommandLine& line) {
  line.number("--bits", bits, "A false proof passes with probability at most 2^-N (default: 64)");
}

VerifyOptions VerifierFlags::options(const Common& common, const Context& context) const {
  VerifyOptions all{.bits = bits};
  all.max_seconds = common.max_seconds.value_or(all.max_seconds);
  all.announce = [&context](const Forecast& forecast) {
    note("verifying: " + describe(forecast, context));
  };
  return all;
}

void note_proof(const Statement& statement) {
  note(statement.scheme == Scheme::sumcheck
           ? detail::text("proof: scheme sumcheck, {} in {}",
                          statement.terms == 0 ? "a listing" : quantity(statement.terms, "term"),
                          quantity(parts_of(statement), "part"))
           : detail::text("proof: scheme {}, levels {}, {}", name_of(statement.scheme),
                          statement.levels, quantity(statement.primes.size(), "prime")));
}

void put_certificate(Json& json, const Certificate& certificate) {
  if (certificate.has_count()) json["count"] = to_string(certificate.count());
  put_statement(json, certificate.statement());
}

void put_job(Json& json, const Job& job) {
  json["job"] = to_hex(job.digest());
  put_statement(json, job.statement());
  json["shards"] = job.sharding().shards;
  json["tolerate"] = job.sharding().tolerance;
}

void put_verdict(Json& json, const Verdict& verdict) {
  json["accepted"] = verdict.accepted;
  if (!verdict.accepted) {
    json["rejection"] = to_string(verdict.rejection);
    json["reason"] = verdict.reason;
    return note("rejected: " + verdict.reason);
  }
  json["error_bound"] = verdict.error_bound;
  if (verdict.points == 0) {
    return note(detail::text("accepted: a forger would need about 2^{:.0f} calls of SHA-256",
                             -std::log2(verdict.error_bound)));
  }
  json["points"] = verdict.points;
  note("accepted at " + quantity(verdict.points, "point") + ": " +
       (verdict.error_bound == 0
            ? "no false proof could pass"
            : detail::text("a false proof would pass with probability at most 2^-{}",
                           static_cast<int>(-std::log2(verdict.error_bound)))));
}

void note_later_verifying(const ProofPlan& plan, const Context& context) {
  const Context cpu{.device = Device::cpu, .threads = context.threads};
  note("to verify: " + describe(plan.verify_forecast(cpu), cpu));
}

std::string ranges_of(const std::vector<std::size_t>& sorted) {
  std::string text;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    const bool follows = i > 0 && sorted[i - 1] + 1 == sorted[i];
    if (follows && i + 1 < sorted.size() && sorted[i] + 1 == sorted[i + 1]) continue;
    text += detail::text("{}{}", (follows ? "-" : i > 0 ? "," : ""), sorted[i]);
  }
  return text;
}

std::vector<std::size_t> put_unreadable(Json& json, const Job& job,
                                        std::vector<std::size_t> missing) {
  std::erase_if(
      missing, [&](std::size_t index) { return job.shard_state(index) != ShardState::unreadable; });
  if (missing.empty()) return {};
  json["unreadable"] = missing;
  note("shards that cannot be read; check their permissions: " + ranges_of(missing));
  return missing;
}

}  // namespace camelot::cli
