#include "certify/check/verifier.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/execution.hpp"
#include "core/parallel.hpp"
#include "core/profile.hpp"
#include "core/text.hpp"
#include "graph/graph_access.hpp"
#include "scheme/refusals.hpp"

namespace camelot::detail::check {
namespace {

BitFactors joined(BitFactors first, const BitFactors& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Element residue_of(GapField f, const Natural& number) {
  const auto words = number.words();
  return f.residue({reinterpret_cast<const char*>(words.data()), words.size_bytes()});
}

// Of two's complement.
Element signed_residue(GapField f, std::string_view bytes) {
  const Element value = f.residue(bytes);
  return (bytes.back() & 0x80) == 0
             ? value
             : f.sub(value, f.residue(std::string(bytes.size(), '\0') + '\1'));
}

Verdict contradicted(const std::string& what) {
  return rejected(Rejection::false_proof, "it is false: the graph contradicts " + what);
}

// Empty if the header's question is the caller's, with each pattern in any numbering.
std::optional<Verdict> other_question(const Subject& subject, const Statement& asked,
                                      Header& header) {
  const Statement& stated = header.statement;
  const bool weighted = asked.has_weights || asked.has_vertex_weights;
  if (stated.patterns.size() != asked.patterns.size() || stated.per != asked.per ||
      stated.rooted != asked.rooted || stated.counted != asked.counted ||
      stated.has_weights != asked.has_weights ||
      stated.has_vertex_weights != asked.has_vertex_weights)
    return other_kind(stated, asked);
  for (std::size_t i = 0; i < asked.patterns.size(); ++i) {
    const Pattern &ours = asked.patterns[i], &theirs = stated.patterns[i];
    const bool induced = ours.is_induced() && theirs.is_induced();
    const auto form = [&](const Pattern& pattern) {
      return canonical(asked_term(pattern.induced(induced), stated, header.labels)).cells;
    };
    const bool has_root = !asked.rooted || asked.per == Per::vertex || ours.vertex_count() > 1;
    if (ours != theirs &&
        (ours.vertex_count() != theirs.vertex_count() || !has_root || form(ours) != form(theirs)))
      return other_pattern(theirs, ours);
    if (ours.is_induced() != theirs.is_induced()) return other_mode(theirs);
  }
  if (weighted && header.weights != subject.digest_of_weights())
    return rejected(Rejection::other_input, "it is for the same graph with other weights");
  return std::nullopt;
}

}  // namespace

Element drawn(GapField f, const Digest& digest, char letter, std::uint32_t number) {
  std::string bytes;
  append_field(bytes, digest);
  append_field(bytes, letter);
  append_word(bytes, number);
  append_field(bytes, f.p());
  const Digest state = hash(bytes);
  return f.residue({reinterpret_cast<const char*>(state.data()), state.size()});
}

// A table's point has up to 64 coordinates, and each adds to a forger's chance.
unsigned sound_bits(const Statement& question) {
  return question.per == Per::graph ? kSoundBits : 120;
}

unsigned answer_bits(Header& header, const Subject& subject) {
  const auto largest = [](const std::vector<std::int64_t>& weights) {
    std::uint64_t most = 0;
    for (const std::uint64_t weight : weights) most = std::max(most, std::min(weight, 0 - weight));
    return most;
  };
  std::uint64_t degree = 0;
  const auto starts = GraphAccess::starts(subject.graph);
  for (Vertex v = 0; v < subject.graph.vertex_count(); ++v)
    degree = std::max<std::uint64_t>(degree, starts[v + 1] - starts[v]);
  return answer_bits(header, degree, largest(subject.weights), largest(subject.vertex_weights));
}

Forecast verifying_cost(const Header& header, double steps) {
  constexpr double kStepSeconds = 3e-6, kByteSeconds = 1e-8;
  const double n = header.outline.vertices, m = header.outline.edges, body = header.body_size();
  const double items = header.inputs.size() * (4 * n + 2 * m) +
                       4.0 * header.rows() * header.statement.patterns.size();
  return {.seconds = kStepSeconds * steps + kByteSeconds * body +
                     kProfile.sumcheck.verify_step * header.primes * items,
          .host_bytes = 24 * n + (header.statement.has_weights ? 32 * m : 0) + 3 * body,
          .parts = header.parts()};
}

Natural listed_copies(const Header& header, std::string_view file) {
  require(file.size() >= header.size + header.body_size(), "cut short");
  require(file.size() == header.size + header.body_size(), "too long");
  Natural copies;
  for (std::size_t part = 0; header.is_listing && part < header.parts(); ++part)
    copies += natural(
        file.substr(header.size + part * header.part_size(0), header.primes * sizeof(Element)));
  return copies;
}

std::string FollowedPart::fault(GapField f, std::span<const Element> values) const {
  for (std::size_t i = 0; i < stages.size(); ++i) {
    const auto& [claim, rest, background, sign] = stages[i];
    const Element listed = sign == 0 ? 0 : values[0];
    values = values.subspan(sign == 0 ? 0 : 1);
    if (claim != f.mul(rest, sign < 0 ? f.sub(background, listed) : f.add(background, listed)))
      return text("stage {}", i);
  }
  Element product = known_totals;
  for (const Element total : values) product = f.mul(product, total);
  return last == product ? "" : "the last claim";
}

Verifier::Verifier(Subject subject, Header header, const Context& context)
    : subject_(std::move(subject)), header_(std::move(header)), inputs_(subject_, header_) {
  const Statement& question = header_.statement;
  require(header_.outline == Outline::of(subject_.graph), "it misstates the graph's size or kind");
  for (const Pattern& pattern : question.patterns) {
    require((pattern.colours().empty() || subject_.graph.is_coloured()) &&
                (!pattern.has_edge_colours() || subject_.graph.has_edge_colours()),
            "the pattern has colours, and the graph has none");
    divisors_.push_back(question.counted == Counted::copies
                            ? automorphism_count(asked_term(pattern, question, header_.labels))
                            : 1);
  }
  // BOUNDS. The true answer and the stated one are too close to differ by the primes' product.
  bits_ = answer_bits(header_, subject_);
  require(header_.primes == primes_for(bits_), "it has not the primes that its bound needs");
  require(8 * header_.width <= bits_ + 8, "its answer is wider than the bound allows");
  if (!header_.is_listing) expand(context);
}

// EXPANSION. It stops at the first term that the file lacks, so a short file cannot make it long.
void Verifier::expand(const Context& context) {
  std::map<std::u16string, std::size_t> unused;
  for (std::size_t i = 0; i < header_.leaves.size(); ++i) {
    check_cancelled(context);
    require(unused.emplace(canonical(header_.leaves[i].term).cells, i).second,
            "a leaf is repeated");
  }
  const auto leaf_of = [&](const Term& term) {
    const auto found = unused.extract(term.cells);
    require(!found.empty(), "a leaf is missing");
    return found.mapped();
  };
  expansion_.emplace(header_, leaf_of, context);
  require(unused.empty(), "a leaf is no term of the question");
}

// TABLES. The header's digest covers the graph's, the question and the whole answer.
BitFactors Verifier::root_point(GapField f, unsigned root) const {
  BitFactors point(header_.bits());
  for (unsigned bit = 0; bit < point.size(); ++bit) {
    const Element x = drawn(f, header_.digest, 'R', root * point.size() + bit);
    point[bit] = {f.sub(1, x), x};
  }
  return point;
}

std::vector<BitFactors> Verifier::first_weights(GapField f, std::size_t part) const {
  const std::size_t number = header_.leaf_of(part), bits = header_.bits();
  const Leaf& leaf = header_.leaves[number];
  std::size_t digits = part - header_.first_parts[number];
  std::vector weights(leaf.term.size, BitFactors(bits, {1, 1}));
  for (unsigned v = 0; v < leaf.term.size; ++v) {
    if (const unsigned roots = header_.labels[leaf.term.at(v, v)].roots)
      weights[v] = root_point(f, roots - 1);
    for (unsigned bit = 0; bit < leaf.shifts[v]; ++bit, digits /= 2) {
      if (bit < bits) weights[v][bit][1 - digits % 2] = 0;
      if (bit >= bits && digits % 2 != 0) weights[v][0] = {0, 0};
    }
  }
  return weights;
}

FollowedPart Verifier::follow(std::size_t part, unsigned prime, std::string_view bytes) const {
  require(bytes.size() == header_.part_size(part), "a part is cut short, or too long");
  const GapField f{kGaps[prime]};
  const Leaf& leaf = header_.leaves[header_.leaf_of(part)];
  const std::size_t values = header_.primes * sizeof(Element),
                    each = (bytes.size() - values) / header_.primes;
  const auto value = header_.is_listing ? bytes.substr(0, values)
                                        : bytes.substr(prime * sizeof(Element), sizeof(Element));
  ByteReader own(value), reader(bytes.substr(values + prime * each, each));
  FollowedPart followed;
  followed.value = followed.last = header_.is_listing ? f.residue(value) : take_element(f, own);

  // HASHING. Every challenge depends on the whole header, the part, its value and the prime.
  std::string opening;
  append_field(opening, header_.digest);
  append_word(opening, part);
  Rounds rounds(f, opening.append(value), reader);
  auto weights = first_weights(f, part);
  for (const auto& [a, b] : leaf.schedule) {
    const Stage stage = rounds.stage(followed.last, weights[a], weights[b]);
    followed.last = stage.rest;
    auto& equation =
        followed.stages.emplace_back(FollowedPart::Equation{stage.claim, stage.rest, 0, 1});
    if (!leaf.term.joins(a, b, header_.labels)) {
      equation.background = f.add(leaf.is_ordered(b, a) ? 0 : sum_rising(f, stage.r, stage.s),
                                  leaf.is_ordered(a, b) ? 0 : sum_rising(f, stage.s, stage.r));
      equation.sign = leaf.term.at(a, b) == 0 && leaf.term.at(b, a) == 0 ? 0 : -1;
    }
    if (equation.sign == 0) continue;
    followed.claims.push_back({leaf.input_of(a, b), leaf.is_ordered(b, a)
                                                        ? joined(stage.s, stage.r)
                                                        : joined(stage.r, stage.s)});
  }
  for (unsigned v = 0; v < weights.size(); ++v) {
    if (leaf.vectors[v] != 0) {
      followed.claims.push_back({{Input::Kind::vector, leaf.vectors[v]}, std::move(weights[v])});
    } else {
      followed.known_totals =
          f.mul(followed.known_totals, sum_below(f, weights[v], header_.outline.vertices));
    }
  }
  return followed;
}

Verdict Verifier::check_part(std::size_t part, std::string_view bytes, const Context& context) const
    try {
  if (header_.is_listing &&
      natural(bytes.substr(0, header_.primes * sizeof(Element))).bit_width() > bits_)
    return rejected(Rejection::wrong_count, text("the count of part {} exceeds the bound", part));
  const bool shared = kProfile.sumcheck.verify_step * header_.outline.edges > kProfile.cpu.task;
  for (unsigned prime = 0; prime < header_.primes; ++prime) {
    const GapField f{kGaps[prime]};
    const FollowedPart followed = follow(part, prime, bytes);
    std::vector<Element> values(followed.claims.size());
    parallel_for(inner_context(context, shared ? context.threads : 1), values.size(),
                 [&](std::size_t i, unsigned) {
                   values[i] = inputs_.sum(followed.claims[i].input, f, followed.claims[i].factors);
                 });
    if (const auto fault = followed.fault(f, values); !fault.empty())
      return contradicted(text("{} of part {}", fault, part));
  }
  return accepted(kSoundBits);
} catch (const ParseError& error) {
  return rejected(Rejection::malformed, error.what());
}

// TABLES. The rows' keys are the verifier's own, and an edge stands for both of its arcs.
std::string Verifier::wrong_column(GapField f, const std::vector<Element>& leaves) const {
  const Per per = header_.statement.per;
  const Graph& graph = subject_.graph;
  const auto sums = expansion_->evaluate(f, leaves);
  const auto pairs = per == Per::edge  ? graph.edges()
                     : per == Per::arc ? graph.arcs()
                                       : std::vector<Edge>();
  const RankFunction first(f, root_point(f, 0)), second(f, root_point(f, 1));
  const auto at = [&](Vertex u, Vertex v) {
    return f.mul(first(inputs_.ranks[u]), second(inputs_.ranks[v]));
  };
  std::vector<LongSum> stated(sums.size());
  for (std::size_t row = 0; row < header_.rows(); ++row) {
    Element weight = per == Per::vertex ? first(inputs_.ranks[row]) : 1;
    if (per > Per::vertex) weight = at(pairs[row].first, pairs[row].second);
    if (per == Per::edge) weight = f.add(weight, at(pairs[row].second, pairs[row].first));
    for (std::size_t column = 0; column < sums.size(); ++column)
      stated[column].add(f.mul(weight, signed_residue(f, header_.entry(row, column))));
  }
  for (std::size_t column = 0; column < sums.size(); ++column) {
    if (f.mul(f.reduce(stated[column]), residue_of(f, divisors_[column])) != sums[column])
      return text("its answer for {} is not the one that its terms give",
                  header_.statement.patterns[column].text());
  }
  return {};
}

// ONE READING. The claims on each input are summed with random factors, which are drawn once every
// part and every value is fixed. One more sumcheck leaves a single value of the input to be
// checked.
struct Verifier::Reading {
  void add(Claim claim, Element value) {
    const Element factor = drawn(f, seed, 'C', count++);
    auto& [sum, functions] = by_input[claim.input];
    sum = f.add(sum, f.mul(factor, value));
    functions.emplace_back(factor, std::move(claim.factors));
  }

  bool holds(const Verifier& verifier, std::size_t number, ByteReader& reader) {
    const Input& input = verifier.header_.inputs[number];
    auto& [claim, functions] = by_input[input];
    std::string opening;
    append_field(opening, seed);
    append_word(opening, number);
    const BitFactors point = Rounds(f, opening, reader).follow(claim, functions[0].second.size());
    Element at_point = 0;
    for (auto& [product, factors] : functions) {
      for (std::size_t bit = 0; bit < point.size(); ++bit)
        product = f.mul(product, f.line(factors[bit][0], factors[bit][1], point[bit][1]));
      at_point = f.add(at_point, product);
    }
    return claim == f.mul(at_point, verifier.inputs_.sum(input, f, point));
  }

  GapField f;
  Digest seed;
  std::uint32_t count = 0;
  std::map<Input, std::pair<Element, std::vector<std::pair<Element, BitFactors>>>> by_input{};
};

Verdict Verifier::check(std::string_view file, const Context& context) const try {
  if (listed_copies(header_, file).bit_width() > bits_)
    return rejected(Rejection::wrong_count, "its count exceeds the bound");
  const std::size_t parts_end = header_.size + header_.parts_size;
  const std::size_t values_end = parts_end + header_.primes * header_.claims * sizeof(Element);
  const Digest seed = hash(file.substr(0, values_end));
  ByteReader stated(file.substr(parts_end)), rounds(file.substr(values_end));
  ProgressMeter meter(context, "verifying",
                      header_.primes * (header_.parts() + header_.inputs.size()));
  for (unsigned prime = 0; prime < header_.primes; ++prime) {
    const GapField f{kGaps[prime]};
    Reading reading{f, seed};
    std::vector<Element> leaves(header_.leaves.size());
    for (std::size_t part = 0, at = header_.size; part < header_.parts();
         at += header_.part_size(part++)) {
      FollowedPart followed = follow(part, prime, file.substr(at, header_.part_size(part)));
      std::vector<Element> values(followed.claims.size());
      for (Element& value : values) value = take_element(f, stated);
      if (const auto fault = followed.fault(f, values); !fault.empty())
        return contradicted(text("{} of part {}", fault, part));
      for (std::size_t i = 0; i < values.size(); ++i)
        reading.add(std::move(followed.claims[i]), values[i]);
      const std::size_t leaf = header_.leaf_of(part);
      leaves[leaf] = f.add(leaves[leaf], f.mul(followed.value, header_.leaves[leaf].ways));
      meter.advance(1);
    }
    if (const auto wrong = header_.is_listing ? "" : wrong_column(f, leaves); !wrong.empty())
      return rejected(Rejection::wrong_count, wrong);
    for (std::size_t number = 0; number < header_.inputs.size(); ++number, meter.advance(1)) {
      if (!reading.holds(*this, number, rounds))
        return contradicted("the values that it gives the graph");
    }
  }
  return accepted(sound_bits(header_.statement));
} catch (const ParseError& error) {
  return rejected(Rejection::malformed, error.what());
}

Verdict verify(const Subject& subject, const Statement& question, Header header,
               std::string_view file, const VerifyOptions& options, const Context& context) try {
  require_bits(options, sound_bits(question));
  if (auto other = other_question(subject, question, header)) return *other;
  const Forecast cost = verifying_cost(header, 0);
  admit(cost, options);
  require_memory(context, false, cost.host_bytes, "verifying");
  return Verifier(subject, std::move(header), context).check(file, context);
} catch (const ParseError& error) {
  return rejected(Rejection::malformed, error.what());
}

}  // namespace camelot::detail::check
