#include "certify/check/rounds.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/sha256.hpp"
#include "core/text.hpp"
#include "graph/graph_access.hpp"

namespace camelot::detail::check {

void require(bool holds, const char* otherwise) {
  if (!holds) throw ParseError(otherwise);
}

void require_bits(const VerifyOptions& options, unsigned bits) {
  if (options.bits <= bits) return;
  throw InvalidArgument(
      text("this sumcheck certificate gives at most {} bits of confidence, and {} were asked for",
           bits, options.bits));
}

Verdict accepted(unsigned bits) {
  return {.accepted = true, .error_bound = std::ldexp(1, -static_cast<int>(bits))};
}

Digest hash(std::string_view bytes) { return sha256(std::as_bytes(std::span(bytes))); }

Natural natural(std::string_view bytes) {
  return Natural::from_words(ByteReader(bytes).words(bytes.size() / 4, "a count"));
}

unsigned rank_bits(std::size_t n) { return std::bit_width(std::max<std::size_t>(n, 2) - 1); }

// A counting sort, which keeps ties in order of their numbers.
std::vector<Vertex> ranks_of(const Graph& graph, unsigned ranking) {
  const std::size_t n = graph.vertex_count();
  const auto starts = GraphAccess::starts(graph);
  std::vector<Vertex> ranks(n);  // At first the keys.
  Vertex most = 0;
  for (Vertex v = 0; ranking != 0 && v < n; ++v) {
    ranks[v] = starts[v + 1] - starts[v];
    most = std::max(most, ranks[v]);
  }
  for (Vertex v = 0; ranking == 2 && v < n; ++v) ranks[v] = most - ranks[v];
  std::vector<Vertex> next(std::size_t{most} + 2);
  for (const Vertex key : ranks) ++next[key + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (Vertex& key : ranks) key = next[key]++;
  return ranks;
}

Element sum_rising(GapField f, const BitFactors& x, const BitFactors& y) {
  Element sum = 0, any = 1;  // Over the bits so far: those pairs that rise, and all.
  for (std::size_t bit = 0; bit < x.size(); ++bit) {
    const Element same = f.add(f.mul(x[bit][0], y[bit][0]), f.mul(x[bit][1], y[bit][1]));
    sum = f.add(f.mul(sum, same), f.mul(any, f.mul(x[bit][0], y[bit][1])));
    any = f.mul(any, f.mul(f.add(x[bit][0], x[bit][1]), f.add(y[bit][0], y[bit][1])));
  }
  return sum;
}

Element sum_below(GapField f, const BitFactors& x, std::size_t n) {
  Element sum = 0, any = 1;
  for (std::size_t bit = 0; bit < x.size(); ++bit) {
    const bool is_set = (n >> bit & 1) != 0;
    sum = f.add(f.mul(sum, x[bit][is_set]), is_set ? f.mul(any, x[bit][0]) : 0);
    any = f.mul(any, f.add(x[bit][0], x[bit][1]));
  }
  return n >> x.size() != 0 ? any : sum;
}

Element take_element(GapField f, ByteReader& reader) {
  const auto x = reader.field<Element>("a round");
  require(x < f.p(), "an element is not reduced");
  return x;
}

Rounds::Rounds(GapField field, std::string opening, ByteReader& reader)
    : f_(field), reader_(reader), transcript_(std::move(opening)) {
  append_field(transcript_, f_.p());
  challenge();
}

Element Rounds::take() {
  const Element x = take_element(f_, reader_);
  append_field(transcript_, x);
  return x;
}

// Hashes the state with what was taken since, and gives the new state as a challenge.
Element Rounds::challenge() {
  const Digest state = hash(transcript_);
  transcript_.assign(state.begin(), state.end());
  return f_.residue(transcript_);
}

// Each g has degree 2, and is known at 0, 1 and 2.
BitFactors Rounds::follow(Element& claim, std::size_t count) {
  BitFactors point(count);
  for (auto& factors : point) {
    const Element g0 = take(), g2 = take(), g1 = f_.sub(claim, g0), x = challenge();
    const Element slope = f_.sub(g1, g0),
                  bend = f_.mul(f_.sub(f_.sub(g2, g1), slope), f_.p() / 2 + 1);
    claim = f_.add(g0, f_.mul(x, f_.add(slope, f_.mul(f_.sub(x, 1), bend))));
    factors = {f_.sub(1, x), x};
  }
  return point;
}

Stage Rounds::stage(Element claim, BitFactors& first, BitFactors& second) {
  Stage stage{.claim = claim};
  stage.r = follow(stage.claim, first.size());
  stage.s = follow(stage.claim, second.size());
  stage.rest = take();
  challenge();
  for (std::size_t bit = 0; bit < first.size(); ++bit) {
    for (const int value : {0, 1}) {
      first[bit][value] = f_.mul(first[bit][value], stage.r[bit][value]);
      second[bit][value] = f_.mul(second[bit][value], stage.s[bit][value]);
    }
  }
  return stage;
}

}  // namespace camelot::detail::check
