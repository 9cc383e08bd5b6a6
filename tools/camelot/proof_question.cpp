#include "proof_question.hpp"

#include <unistd.h>

#include <iostream>

#include "proof_output.hpp"

namespace camelot::cli {
namespace {

constexpr std::string_view kCountedFlags = "--per --maps --homomorphisms --weights";
constexpr std::string_view kTableFlags = "--census --orbits --connected --edges --method";

Asking asking_of(const ProofArguments& arguments) {
  if (!arguments.census) arguments.refuse("--connected", "anything but --census");
  if (!arguments.orbits) arguments.refuse("--edges", "anything but --orbits");
  if (!arguments.census && !arguments.orbits) return count_asking(arguments);
  const char* const table = arguments.census ? "--census" : "--orbits";
  arguments.refuse(detail::text("--pattern --induced --pattern-colours {} {}", kCountedFlags,
                                arguments.census ? "--orbits" : ""),
                   table);
  if (arguments.input.empty()) throw InvalidArgument("GRAPH is required");
  if (arguments.census) return census_asking(arguments, *arguments.census, arguments.connected);
  return orbit_asking(arguments, *arguments.orbits, arguments.edges);
}

}  // namespace

void ProofArguments::add_to(CommandLine& line) {
  add_question(line, *this);
  add_counted(line);
  line.number<unsigned>("--census", census, "In place of a pattern: the census of this size");
  line.flag("--connected", connected, "Only the census's connected patterns");
  line.number<unsigned>("--orbits", orbits, "In place of a pattern: the orbits of up to this size");
  line.flag("--edges", edges, "The orbits of edges or arcs");
}

ProofQuestion::ProofQuestion(const ProofArguments& arguments, const Context& context)
    : arguments_(arguments) {
  if (!arguments.form.empty()) {
    arguments.refuse(detail::text("{} {}", kCountedFlags, kTableFlags), "--form");
    weights_ = asked_weights(arguments);
    return;
  }
  asking_ = asking_of(arguments);
  file_ = load_graph(arguments, context, asking_.directed);
  query_ = asking_.query({arguments, false, file_, true});
  query_.method = arguments.answer.method;
  if (!arguments.read.weights.empty()) query_.weights = Weights::decimals(file_.weights);
}

ProofPlan ProofQuestion::plan(const ProofOptions& options, const Context& context) const {
  if (weights_) return weights_->plan(options, context);
  const SubgraphCounter counter(file_.graph);
  if (options.scheme == Scheme::sumcheck) return counter.plan(query_, options, context);
  arguments_.refuse(detail::text("{} {}", kCountedFlags, kTableFlags),
                    "a polynomial proof; a sumcheck certificate takes it");
  if (query_.patterns.size() > 1)
    throw InvalidArgument(detail::text("a polynomial proof is of one pattern, and these are {}",
                                       query_.patterns.size()));
  return counter.plan(query_.patterns[0], options, context);
}

Verdict ProofQuestion::verify(const Certificate& certificate, const VerifyOptions& options,
                              const Context& context) const {
  return weights_ ? weights_->verify(certificate, options, context)
                  : SubgraphCounter(file_.graph).verify(query_, certificate, options, context);
}

double ProofQuestion::count_seconds(const Context& context) const {
  Query any = query_;
  any.method = Method::automatic;
  return weights_ ? 0 : QueryPlan(file_.graph, any, context).forecast().seconds;
}

void ProofQuestion::print(Json json, const Certificate& certificate,
                          const std::string& output) const {
  put_certificate(json, certificate);
  if (certificate.has_count()) {
    finish(arguments_, json, line_of(certificate.count()), kDone, output);
    return;
  }
  // An answer after a certificate would spoil it.
  auto* const own = std::cout.rdbuf();
  if (is_open_as(STDOUT_FILENO, output)) std::cout.rdbuf(std::cerr.rdbuf());
  asking_.print({arguments_, false, file_, true, std::move(json)}, query_,
                SubgraphCounter(file_.graph).answer(certificate), 0);
  std::cout.rdbuf(own);
}

}  // namespace camelot::cli
