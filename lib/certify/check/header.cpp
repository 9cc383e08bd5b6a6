#include "certify/check/header.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>
#include <set>

#include "certify/check/rounds.hpp"

namespace camelot::detail::check {
namespace {

class HeaderReader : public ByteReader {
 public:
  using ByteReader::ByteReader;

  unsigned byte(unsigned most, const char* what) {
    const unsigned value = field<std::uint8_t>(what);
    if (value > most) throw ParseError(std::string(what) + " is out of range");
    return value;
  }
  std::string_view bytes(std::uint64_t count, const char* what) {
    if (count > rest().size()) throw ParseError(std::string("cut short in ") + what);
    const auto taken = rest().substr(0, count);
    static_cast<ByteReader&>(*this) = ByteReader(rest().substr(count));
    return taken;
  }

  void read_labels(LabelTable& labels) {
    for (auto left = field<std::uint16_t>("the labels"); left > 0; --left) {
      Label label{.joined = byte(1, "a label's arc") != 0};
      label.roots = byte(3, "a label's roots");
      label.power = byte(255, "a label's power");
      for (Label::Lists* lists : {&label.needs, &label.bans}) {
        for (auto more = word("a label"); more > 0; --more) lists->insert(names());
      }
      require(labels.number(label) == labels_++, "a label is listed twice");
    }
  }
  Term term(unsigned most) {
    Term read(byte(most, "a number of vertices"));
    require(read.size != 0, "a term has no vertex");
    for (auto& cell : read.cells) {
      cell = field<std::uint16_t>("a term");
      require(cell < labels_, "a term names a label that is not listed");
    }
    return read;
  }

 private:
  std::vector<std::string> names() {
    std::vector<std::string> list;
    for (auto left = word("a label"); left > 0; --left)
      list.emplace_back(bytes(word("a colour"), "a colour"));
    require(std::ranges::adjacent_find(list, std::greater_equal()) == list.end(),
            "a list of colours is not sorted");
    return list;
  }

  std::size_t labels_ = 1;
};

Pattern pattern_of(const Term& term, bool directed, LabelTable& labels) {
  std::vector<Edge> arcs;
  std::vector<std::vector<std::string>> choices(term.size);
  for (unsigned u = 0; u < term.size; ++u) {
    for (const auto& any_of : labels[term.at(u, u)].needs) choices[u] = any_of;
    for (unsigned v = 0; v < term.size; ++v) {
      if (labels[term.at(u, v)].joined) arcs.emplace_back(u, v);
    }
  }
  Pattern pattern = directed ? Pattern::directed(term.size, arcs) : Pattern(term.size, arcs);
  for (unsigned u = 0; u < term.size; ++u) {
    for (unsigned v = 0; v < term.size; ++v) {
      if (u == v) continue;
      for (const auto& any_of : labels[term.at(u, v)].needs)
        pattern = pattern.with_edge_colour({u, v}, any_of);
      for (const auto& banned : labels[term.at(u, v)].bans)
        pattern = pattern.without({u, v}, banned);
    }
  }
  pattern = pattern.with_colour_choices(std::move(choices));
  require(Term(pattern, labels).cells == term.cells, "a pattern has labels that no pattern has");
  return pattern;
}

void read_leaf(HeaderReader& reader, Header& header) {
  Leaf& leaf = header.leaves.emplace_back(
      Leaf{header.is_listing ? Term(header.statement.patterns[0], header.labels)
                             : reader.term(kMaxTermSize)});
  const unsigned k = leaf.term.size;
  std::set<Edge> due;
  for (unsigned b = 0; b < k; ++b) {
    for (unsigned a = 0; a < b; ++a) {
      if (header.is_listing || leaf.term.joins(a, b, header.labels)) due.emplace(a, b);
    }
  }
  while (!due.empty()) {
    const unsigned a = reader.byte(k - 1, "the schedule"), b = reader.byte(k - 1, "the schedule");
    require(due.erase(std::minmax(a, b)) == 1, "the schedule is not every pair once");
    leaf.schedule.emplace_back(a, b);
  }
  for (unsigned left = kMaxShifts; leaf.shifts.size() < k;)
    left -= leaf.shifts.emplace_back(reader.byte(left, "the number of parts"));
}

void read_question(HeaderReader& reader, Header& header) {
  Statement& asked = header.statement;
  asked.per = static_cast<Per>(reader.byte(3, "the kind of row"));
  asked.rooted = reader.byte(asked.per != Per::graph ? 1 : 0, "the rooting") != 0;
  asked.counted = static_cast<Counted>(reader.byte(2, "what is counted"));
  asked.has_weights = reader.byte(1, "the weighting") != 0;
  asked.has_vertex_weights = reader.byte(1, "the weighting") != 0;
  const bool weighted = asked.has_weights || asked.has_vertex_weights;
  if (weighted) header.weights = reader.field<Digest>("the weights' digest");
  const bool may_list =
      !weighted && asked.per == Per::graph && asked.counted != Counted::homomorphisms;
  header.is_listing = reader.byte(may_list ? 1 : 0, "the kind of leaf") != 0;
  reader.read_labels(header.labels);
  const auto count = reader.word("the patterns");
  require(count >= 1 && count <= (header.is_listing ? 1 : 1 << 16),
          "the number of patterns is out of range");
  while (asked.patterns.size() < count) {
    const bool induced =
        reader.byte(asked.counted != Counted::homomorphisms ? 1 : 0, "the mode") != 0;
    const bool directed = reader.byte(1, "a pattern's direction") != 0;
    const Term term = reader.term(header.is_listing ? Pattern::kMaxCliqueVertices : kMaxTermSize);
    require(term.size <= kMaxTermSize || term.is_uniform(),
            "a pattern of over 12 vertices must have them all alike");
    require(!asked.rooted || asked.per == Per::vertex ||
                (term.size > 1 && (header.labels[term.at(0, 1)].joined ||
                                   (asked.per == Per::edge && term.joins(0, 1, header.labels)))),
            "a rooted pattern has no edge or arc from 0 to 1");
    asked.patterns.push_back(pattern_of(term, directed, header.labels).induced(induced));
  }
  asked.pattern = asked.patterns[0];
}

}  // namespace

Outline Outline::of(const Graph& graph) {
  Outline outline{graph.vertex_count(), graph.edge_count(), 2 * graph.edge_count()};
  for (Vertex v = 0; graph.is_directed() && v < outline.vertices; ++v)
    outline.arcs -= std::ranges::count(graph.links(v), Link::in);
  outline.kind = (graph.is_directed() ? kDirected : 0) + (graph.is_coloured() ? kColoured : 0) +
                 (graph.has_edge_colours() ? kEdgesColoured : 0);
  return outline;
}

std::size_t Leaf::parts() const {
  return std::size_t{1} << std::accumulate(shifts.begin(), shifts.end(), 0);
}

Input Leaf::input_of(unsigned a, unsigned b) const {
  if (is_ordered(b, a)) std::swap(a, b);
  return {is_ordered(a, b) ? Input::Kind::rising : Input::Kind::matrix, term.at(a, b),
          term.at(b, a)};
}

std::vector<Input> Leaf::inputs() const {
  std::vector<Input> all;
  for (const auto& [a, b] : schedule) {
    if (term.at(a, b) != 0 || term.at(b, a) != 0) all.push_back(input_of(a, b));
  }
  for (const Term::Id bare : vectors) {
    if (bare != 0) all.push_back({Input::Kind::vector, bare});
  }
  return all;
}

// SYMMETRY. Automorphisms keep every label, and so every colour, power and root. Joined twins never
// share an image, so each order of theirs has the same sum.
void Leaf::derive(bool is_listing, LabelTable& labels) {
  vectors.resize(term.size);
  ordered.assign(term.size, 0);
  ways = 1;
  for (unsigned i = 0; i < term.size; ++i) {
    vectors[i] = labels.changed(term.at(i, i), [](Label& label) { label.roots = 0; });
    for (unsigned h = i + 1; h < term.size; ++h) {
      if (is_listing ? can_move(term, i, h) : term.joins(i, h, labels) && term.twins(i, h))
        ordered[i] |= std::uint64_t{1} << h;
    }
    if (!is_listing) ways *= 1 + std::popcount(ordered[i]);
  }
}

Header::Header(std::string_view file) {
  HeaderReader reader(file);
  reader.expect_header(kMagic, kVersion, "certificate");
  statement.scheme = Scheme::sumcheck;
  statement.input = reader.field<Digest>("the graph's digest");
  for (auto* number : {&outline.vertices, &outline.edges, &outline.arcs})
    *number = reader.field<std::uint64_t>("the graph's size");
  require(outline.vertices >> 32 == 0 && (outline.edges | outline.arcs) >> 40 == 0,
          "the graph's size is out of range");
  outline.kind = reader.byte(7, "the graph's kind");
  parse_untrusted([&] { read_question(reader, *this); });
  statement.ranking = reader.byte(2, "the ranking");
  primes = reader.byte(kGaps.size(), "the number of primes");
  require(primes != 0, "the number of primes is out of range");
  const auto count = reader.word("the leaves");
  require(count <= (is_listing ? 1 : kMaxParts) && (count != 0 || !is_listing),
          "the number of leaves is out of range");
  while (leaves.size() < count) read_leaf(reader, *this);
  if (!is_listing) {
    width = reader.byte(128, "the width of the answer");
    require(width != 0, "the width of the answer is out of range");
    answer = reader.bytes(rows() * statement.patterns.size() * width, "the answer");
  }
  size = file.size() - reader.rest().size();
  digest = hash(file.substr(0, size));
  lay_out();
}

void Header::lay_out() {
  first_parts = {0};
  inputs.clear();
  claims = parts_size = 0;
  std::set<Input> seen;
  for (Leaf& leaf : leaves) {
    leaf.derive(is_listing, labels);
    first_parts.push_back(parts() + leaf.parts());
    require(parts() <= kMaxParts, "the number of parts is out of range");
    parts_size += leaf.parts() * part_size(parts() - 1);
    for (const Input& input : leaf.inputs()) {
      claims += leaf.parts();
      if (seen.insert(input).second) inputs.push_back(input);
    }
  }
  statement.version = kVersion;
  statement.terms = is_listing ? 0 : leaves.size();
  statement.moduli = {static_cast<std::uint32_t>(parts())};
  if (!is_listing) return;
  statement.schedule = leaves[0].schedule;
  statement.moduli.clear();
  for (const auto shift : leaves[0].shifts) statement.moduli.push_back(1U << shift);
}

unsigned Header::bits() const { return rank_bits(outline.vertices); }

std::uint64_t Header::rows() const {
  return std::array{std::uint64_t{1}, outline.vertices, outline.edges,
                    outline.arcs}[static_cast<int>(statement.per)];
}

std::size_t Header::leaf_of(std::size_t part) const {
  return std::ranges::upper_bound(first_parts, part) - first_parts.begin() - 1;
}

std::size_t Header::part_size(std::size_t part) const {
  return sizeof(Element) * primes * (1 + leaves[leaf_of(part)].schedule.size() * (4 * bits() + 1));
}

std::uint64_t Header::body_size() const {
  std::uint64_t elements = claims;
  for (const Input& input : inputs)
    elements += (input.kind == Input::Kind::vector ? 2 : 4) * bits();
  return parts_size + sizeof(Element) * primes * elements;
}

}  // namespace camelot::detail::check
