// All that decides whether a sumcheck certificate of version 1 is true.
#include "certify/check/first_version.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "certify/check/rounds.hpp"
#include "core/bytes.hpp"
#include "core/execution.hpp"
#include "core/parallel.hpp"
#include "core/profile.hpp"
#include "core/text.hpp"
#include "scheme/refusals.hpp"

namespace camelot::detail {
namespace {

using namespace check;

constexpr std::size_t kMostFirstParts = 100'000;
constexpr unsigned kArcs = 1, kColours = 2;  // The bits of a header's kind.

std::size_t part_bytes(std::size_t primes, std::size_t pairs, unsigned bits) {
  return sizeof(Element) * primes * (1 + pairs * (4 * bits + 1));
}

// The primes of a part of this size, or 0. Under five vertices the bound is at most (2^31)^4, and
// one serves. From five on there are more pairs than primes, so part_bytes() fits only one number.
unsigned primes_of(std::size_t size, std::size_t pairs) {
  for (unsigned primes = 1; primes <= (pairs < 10 ? 1 : kGaps.size()); ++primes) {
    for (unsigned bits = 1; bits <= rank_bits(Graph::kMaxVertices); ++bits) {
      if (part_bytes(primes, pairs, bits) == size) return primes;
    }
  }
  return 0;
}

std::string_view colour(const Pattern& pattern, unsigned v) {
  return pattern.colours().empty() ? Pattern::kAnyColour : pattern.colours()[v];
}

// Whether a's first vertices, sent to `image`, begin an isomorphism to b, which is as large.
bool extends(const Pattern& a, const Pattern& b, std::vector<unsigned> image) {
  if (a.vertex_count() > 9) return a.link(0, 1) == b.link(0, 1);  // They are complete or empty.
  for (unsigned j = 0; j < image.size(); ++j) {
    if (colour(a, j) != colour(b, image[j])) return false;
    for (unsigned i = 0; i < j; ++i) {
      if (image[i] == image[j] || a.link(i, j) != b.link(image[i], image[j])) return false;
    }
  }
  if (image.size() == a.vertex_count()) return true;
  for (image.push_back(0); image.back() < b.vertex_count(); ++image.back()) {
    if (std::ranges::count(image, image.back()) == 1 && extends(a, b, image)) return true;
  }
  return false;
}

Forecast cost(const Graph& graph, std::size_t pairs, unsigned primes, std::size_t parts,
              const Context& context) {
  constexpr double kRoundSteps = 200;  // A hash, beside a vertex or an edge.
  const unsigned bits = rank_bits(graph.vertex_count());
  const double n = std::ldexp(1, bits), m = graph.edge_count();
  const double steps = std::max<double>(1, pairs) * (n + m + 2 * bits * kRoundSteps);
  const double threads = std::clamp<double>(pairs, 1, thread_count(context));
  return {.seconds = kProfile.sumcheck.verify_step * steps * primes * parts,
          .host_bytes = (graph.is_directed() ? 3 : 1) * (8 * n + 4 * m) + (8 + 16 * threads) * n,
          .parts = parts};
}

}  // namespace

SumcheckHeader::SumcheckHeader(std::string_view file) {
  ByteReader reader(file);
  const auto byte = [&](const char* what) -> unsigned { return reader.field<std::uint8_t>(what); };
  reader.expect_header(kSumcheckMagic, 1, "certificate");
  statement.scheme = Scheme::sumcheck;
  statement.input = reader.field<Digest>("the graph's digest");
  const unsigned k = byte("the pattern"), induced = byte("the mode");
  statement.ranking = byte("the ranking");
  const unsigned kind = byte("the kind");
  require(k >= 1 && k <= 64, "the pattern has not 1 to 64 vertices");
  require(induced <= 1, "the mode is not 0 or 1");
  require(statement.ranking <= 2, "the ranking is not 0, 1 or 2");
  require(kind <= kArcs + kColours, "it is of a kind that this release does not know");

  const std::size_t pairs = k * (k - 1) / 2;
  std::vector<Edge> arcs;
  for (unsigned j = 0; j < k; ++j) {
    for (unsigned i = 0; i < j; ++i) {
      const unsigned link = byte("the pair types") * ((kind & kArcs) != 0 ? 1 : 3);
      require(link <= 3, "a pair type is out of range");
      if ((link & 1) != 0) arcs.emplace_back(i, j);
      if ((link & 2) != 0) arcs.emplace_back(j, i);
    }
  }
  require(k <= 9 || ((kind & kColours) == 0 && (arcs.empty() || arcs.size() == 2 * pairs)),
          "a pattern of over 9 vertices must be complete or empty, and have no colours");
  Pattern pattern = (kind & kArcs) != 0 && k <= 9 ? Pattern::directed(k, arcs) : Pattern(k, arcs);

  for (std::vector<bool> listed(k * k); statement.schedule.size() < pairs;) {
    const unsigned a = byte("the schedule"), b = byte("the schedule");
    require(a < k && b < k && a != b && !listed[a * k + b], "the schedule is not every pair once");
    listed[a * k + b] = listed[b * k + a] = true;
    statement.schedule.emplace_back(a, b);
  }
  if ((kind & kColours) != 0) {
    std::vector<std::string> names(k);
    for (auto& name : names) {
      for (auto left = reader.word("the colours"); left > 0; --left)
        name += reader.field<char>("the colours");
    }
    pattern = pattern.with_colours(std::move(names));
  }
  statement.pattern = pattern.induced(induced == 1);
  statement.moduli = reader.words(k, "the moduli");
  for (const auto modulus : statement.moduli) {
    parts *= modulus;  // Below 2^49, since every running product is checked.
    require(parts >= 1 && parts <= kMostFirstParts, "the number of parts is not 1 to 100,000");
  }
  bytes = file.substr(0, file.size() - reader.rest().size());
}

Natural SumcheckHeader::claimed_count(std::string_view body) const {
  const std::size_t size = body.size() / parts;
  const unsigned primes = primes_of(size, statement.schedule.size());
  require(primes != 0 && size * parts == body.size(),
          "cut short, or too long: no graph gives its length");
  Natural count;
  for (std::size_t at = 0; at < body.size(); at += size)
    count += natural(body.substr(at, primes * sizeof(Element)));
  return count;
}

SumcheckVerifier::SumcheckVerifier(Graph graph, SumcheckHeader header, const Context& context)
    : graph_(std::move(graph)), header_(std::move(header)) {
  const Pattern& pattern = *header_.statement.pattern;
  if (!pattern.colours().empty() && !graph_.is_coloured()) {
    throw InvalidArgument("the pattern has colours, and the graph has none");
  }
  require_memory(context, false, forecast(1, context).host_bytes, "verifying");
  rank_ = ranks_of(graph_, header_.statement.ranking);
  for (const Link link : {Link::out, Link::in, Link::mutual}) {
    if (link == Link::mutual || graph_.is_directed()) list_later_neighbours(link);
  }
  // image(i) < image(j) if an automorphism fixes 0 .. i-1 and sends i to j.
  ordered_.resize(pattern.vertex_count());
  std::vector<unsigned> image;
  for (unsigned i = 0; i < pattern.vertex_count(); image.back() = i++) {
    for (image.push_back(i + 1); image.back() < pattern.vertex_count(); ++image.back()) {
      if (extends(pattern, pattern, image)) ordered_[i] |= std::uint64_t{1} << image.back();
    }
  }
  bound_ = count_bound();
  const Natural half = Natural(1ULL << 63) * (1ULL << 63) * 2;
  for (Natural product = half - kGaps[0]; product <= bound_; product *= half - kGaps[primes_++]) {
    require(primes_ < kGaps.size(), "its count may need more than eight primes");
  }
}

// Vertices keep their numbers here, since inputs often number neighbours closely.
void SumcheckVerifier::list_later_neighbours(Link link) {
  auto& [starts, all] = later_[static_cast<int>(link)];
  starts.resize(rank_.size() + 1);
  all.resize(graph_.edge_count() + 1);
  for (Vertex u = 0; u < rank_.size(); ++u) {
    const auto neighbours = graph_.neighbours(u);
    const auto links = graph_.links(u);
    std::size_t end = starts[u];
    for (std::size_t i = 0; i < neighbours.size(); ++i) {
      all[end] = neighbours[i];
      if (links.empty() || links[i] == link) end += rank_[neighbours[i]] > rank_[u] ? 1 : 0;
    }
    starts[u + 1] = end;
  }
}

Natural SumcheckVerifier::count_bound() const {
  std::size_t most = 0, most_later = 0;
  for (Vertex v = 0; v < rank_.size(); ++v) {
    std::size_t later = 0;
    for (const auto& [starts, all] : later_)
      later += starts.empty() ? 0 : starts[v + 1] - starts[v];
    most_later = std::max(most_later, later);
    most = std::max(most, graph_.neighbours(v).size());
  }
  Natural bound = 1;
  for (unsigned j = 0; j < ordered_.size(); ++j) {
    std::size_t choices = rank_.size();
    for (unsigned i = 0; i < j; ++i) {
      if (!header_.statement.pattern->adjacent(i, j)) continue;
      choices = std::min(choices, (ordered_[i] >> j & 1) != 0 ? most_later : most);
    }
    bound *= choices;
  }
  return bound;
}

std::size_t SumcheckVerifier::part_size() const {
  return part_bytes(primes_, header_.statement.schedule.size(), rank_bits(rank_.size()));
}

Forecast SumcheckVerifier::forecast(std::size_t parts, const Context& context) const {
  return cost(graph_, header_.statement.schedule.size(), primes_, parts, context);
}

// One part, modulo one prime.
struct SumcheckVerifier::Check {
  // The sum of x(u) * y(w) over the ranks u < w whose link suits `wanted`. Pairs that are apart are
  // never listed: if they suit, it starts from all pairs, and takes away those that do not.
  [[nodiscard]] Element rising(const BitFactors& x, const BitFactors& y, Link wanted) const {
    const auto suits = [&, want = static_cast<unsigned>(wanted)](unsigned link) {
      return v.header_.statement.pattern->is_induced() ? link == want : (link & want) == want;
    };
    Element listed = 0;
    for (unsigned link = 1; link <= 3; ++link) {
      if (suits(link) != suits(0) && !v.later_[link].starts.empty())
        listed = f.add(listed, over(v.later_[link], x, y));
    }
    return suits(0) ? f.sub(sum_rising(f, x, y), listed) : listed;
  }

  // The sum of x(u) * y(w) over the listed edges: the pass over the graph.
  [[nodiscard]] Element over(const LaterNeighbours& edges, const BitFactors& x,
                             const BitFactors& y) const {
    const RankFunction x_at(f, x), y_at(f, y);
    std::vector<Element> ys(v.rank_.size());
    for (Vertex w = 0; w < ys.size(); ++w) ys[w] = y_at(v.rank_[w]);
    return x_at.dot(v.rank_, [&](Vertex u) {
      LongSum row;
      for (auto at = edges.starts[u]; at < edges.starts[u + 1]; ++at) row.add(ys[edges.all[at]]);
      return f.reduce(row);
    });
  }

  // M_ab(r, s): the image of a is below that of b, or above it, unless an order condition forbids.
  [[nodiscard]] Element rule(unsigned a, unsigned b, const Stage& stage) const {
    const Pattern& pattern = *v.header_.statement.pattern;
    return f.add((v.ordered_[b] >> a & 1) != 0 ? 0 : rising(stage.r, stage.s, pattern.link(a, b)),
                 (v.ordered_[a] >> b & 1) != 0 ? 0 : rising(stage.s, stage.r, pattern.link(b, a)));
  }

  // The sum of w_i over the real vertices that have its colour and its digit of the part.
  [[nodiscard]] Element total_weight(unsigned i, const BitFactors& weight,
                                     std::uint32_t digit) const {
    const std::string_view name = colour(*v.header_.statement.pattern, i);
    const auto names = v.graph_.colour_names();
    const std::size_t wanted = std::ranges::find(names, name) - names.begin();
    const RankFunction weight_at(f, weight);
    LongSum total;
    for (Vertex u = 0; u < v.rank_.size(); ++u) {
      if (name != Pattern::kAnyColour && v.graph_.colours()[u] != wanted) continue;
      if (v.rank_[u] % v.header_.statement.moduli[i] == digit) total.add(weight_at(v.rank_[u]));
    }
    return f.reduce(total);
  }

  // What is false; empty if nothing is.
  std::string run(std::size_t part, std::string_view count, const Context& context) {
    const Statement& statement = v.header_.statement;
    std::string opening = v.header_.bytes;
    append_word(opening, part);
    Rounds rounds(f, opening.append(count), reader);
    Element claim = f.residue(count);
    std::vector<Stage> stages;
    std::vector weights(statement.moduli.size(), BitFactors(rank_bits(v.rank_.size()), {1, 1}));
    for (const auto& [a, b] : statement.schedule) {
      claim = stages.emplace_back(rounds.stage(claim, weights[a], weights[b])).rest;
    }

    std::vector<Element> rules(stages.size());
    parallel_for(context, stages.size(), [&](std::size_t i, unsigned) {
      rules[i] = rule(statement.schedule[i].first, statement.schedule[i].second, stages[i]);
    });
    for (std::size_t i = 0; i < stages.size(); ++i) {
      if (stages[i].claim != f.mul(stages[i].rest, rules[i])) return text("stage {}", i);
    }
    Element product = 1;
    for (unsigned i = 0; i < weights.size(); part /= statement.moduli[i++]) {
      product = f.mul(product, total_weight(i, weights[i], part % statement.moduli[i]));
    }
    return claim == product ? "" : "the last claim";
  }

  const SumcheckVerifier& v;
  GapField f;
  ByteReader& reader;
};

Verdict SumcheckVerifier::check(std::size_t part, std::string_view bytes,
                                const Context& context) const try {
  require(bytes.size() == part_size(), "cut short, or too long, for this graph and pattern");
  const std::string_view count = bytes.substr(0, primes_ * sizeof(Element));
  if (natural(count) > bound_) {
    return rejected(Rejection::wrong_count,
                    text("the count of part {} exceeds the bound {}", part, to_string(bound_)));
  }
  const bool shared = forecast(1, context).seconds > kProfile.cpu.task;
  const Context team = inner_context(context, shared ? context.threads : 1);
  ByteReader reader(bytes.substr(count.size()));
  for (unsigned prime = 0; prime < primes_; ++prime) {
    check_cancelled(context);
    const std::string fault = Check{*this, {kGaps[prime]}, reader}.run(part, count, team);
    if (fault.empty()) continue;
    return rejected(Rejection::false_proof,
                    text("it is false: the graph contradicts {} of part {}", fault, part));
  }
  return accepted(kSoundBits);
} catch (const ParseError& error) {
  return rejected(Rejection::malformed, error.what());
}

Verdict verify_sumcheck(const Graph& graph, const Pattern& pattern, std::string_view file,
                        const VerifyOptions& options, const Context& context) try {
  require_bits(options, kSoundBits);
  const SumcheckHeader header(file);
  const Statement& statement = header.statement;
  const Pattern& stated = *statement.pattern;
  if (const Digest digest = graph.digest(); digest != statement.input)
    return other_graph(statement.input, digest);
  if (stated.vertex_count() != pattern.vertex_count() || !extends(pattern, stated, {}))
    return other_pattern(stated, pattern);
  if (stated.is_induced() != pattern.is_induced()) return other_mode(stated);

  // The length and the cost are settled before anything of the graph's size is derived.
  const std::string_view body = file.substr(header.bytes.size());
  const std::size_t pairs = statement.schedule.size(), size = body.size() / header.parts;
  const unsigned primes = primes_of(size, pairs);
  require(primes != 0 && body.size() == header.parts * part_bytes(primes, pairs,
                                                                  rank_bits(graph.vertex_count())),
          "cut short, or too long, for this graph");
  admit(cost(graph, pairs, primes, header.parts, context), options);

  const SumcheckVerifier verifier(graph, header, context);
  ProgressMeter meter(context, "verifying", header.parts);
  Verdict verdict;
  for (std::size_t part = 0; part < header.parts; ++part, meter.advance(1)) {
    verdict = verifier.check(part, body.substr(part * size, size), context);
    if (!verdict.accepted) break;
  }
  return verdict;
} catch (const ParseError& error) {
  return rejected(Rejection::malformed, error.what());
}

}  // namespace camelot::detail
