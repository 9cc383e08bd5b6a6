#include "certify/check/inputs.hpp"

#include <algorithm>

#include "certify/check/rounds.hpp"
#include "graph/graph_access.hpp"

namespace camelot::detail::check {
namespace {

// Whether a vertex or an arc with these colours meets the label.
bool meets(const Label& label, bool present, std::span<const std::uint32_t> colours,
           std::span<const std::string> names) {
  const auto has_one = [&](const std::vector<std::string>& list) {
    return list.empty() ? present : std::ranges::any_of(colours, [&](auto colour) {
      return std::ranges::binary_search(list, names[colour]);
    });
  };
  return (present || !label.joined) && std::ranges::all_of(label.needs, has_one) &&
         std::ranges::none_of(label.bans, has_one);
}

}  // namespace

Digest Subject::digest_of_weights() const {
  std::string bytes;
  for (const auto* list : {&weights, &vertex_weights}) {
    for (const std::int64_t weight : *list) append_field(bytes, weight);
  }
  return hash(bytes);
}

Inputs::Inputs(const Subject& given, const Header& header)
    : subject(given),
      ranks(ranks_of(given.graph, header.statement.ranking)),
      labels_(header.labels) {
  const Graph& graph = subject.graph;
  if (subject.weights.empty()) return;
  by_arc_.resize(2 * graph.edge_count());
  for (std::size_t i = 0; const auto& [u, v] : graph.is_directed() ? graph.arcs() : graph.edges()) {
    by_arc_[GraphAccess::arc(graph, u, v)] = subject.weights[i];
    if (!graph.is_directed()) by_arc_[GraphAccess::arc(graph, v, u)] = subject.weights[i];
    ++i;
  }
}

Inputs::Entries::Entries(const Inputs& inputs, const Input& input, GapField field)
    : inputs_(inputs),
      f_(field),
      label_(inputs.labels_[input.label]),
      back_power_(inputs.subject.graph.is_directed() ? inputs.labels_[input.back].power : 0),
      rising_(input.kind == Input::Kind::rising),
      ranks_(inputs.ranks.data()),
      links_(GraphAccess::links(inputs.subject.graph).data()) {
  const Graph& graph = inputs.subject.graph;
  if (input.kind == Input::Kind::vector) {
    for (std::uint32_t colour = 0; colour < graph.colour_names().size(); ++colour)
      listed_.push_back(meets(label_, true, {&colour, 1}, graph.colour_names()) ? 1 : 0);
    return;
  }
  const auto* const colouring = GraphAccess::edge_colouring(graph);
  if (colouring != nullptr) kinds_ = colouring->kinds.data();
  const Label& back = inputs.labels_[input.back];
  for (std::size_t kind = 0; kind < (colouring == nullptr ? 1 : colouring->colours.size());
       ++kind) {
    std::span<const std::uint32_t> out, in;
    if (colouring != nullptr)
      out = colouring->colours[kind], in = colouring->colours[colouring->reverses[kind]];
    for (unsigned link = 0; link <= 3; ++link) {
      const auto names = graph.edge_colour_names();
      const bool suits =
          meets(label_, (link & 1) != 0, out, names) && meets(back, (link & 2) != 0, in, names);
      // If pairs that are not joined suit the labels, the matrix lists the pairs that do not.
      listed_.push_back(suits == (label_.joined || back.joined) ? 1 : 0);
    }
  }
}

Element Inputs::Entries::power(std::int64_t base, unsigned exponent) const {
  const Element x = base < 0 ? f_.p() - (0 - static_cast<std::uint64_t>(base)) : base;
  Element product = 1;
  while (exponent-- > 0) product = f_.mul(product, x);
  return product;
}

Element Inputs::Entries::at_vertex(Vertex v) const {
  const Subject& subject = inputs_.subject;
  if (!label_.needs.empty() && listed_[subject.graph.colours()[v]] == 0) return 0;
  return label_.power == 0 ? 1 : power(subject.vertex_weights[v], label_.power);
}

Element Inputs::Entries::weight(Vertex u, Vertex v, std::size_t arc) const {
  const Element forward = power(inputs_.by_arc_[arc], label_.power);
  if (back_power_ == 0) return forward;
  return f_.mul(forward,
                power(inputs_.by_arc_[GraphAccess::arc(inputs_.subject.graph, v, u)], back_power_));
}

Element Inputs::sum(const Input& input, GapField f, const BitFactors& factors) const {
  const Entries entries(*this, input, f);
  const std::size_t n = ranks.size(), bits = rank_bits(n);
  const RankFunction x(f, std::span(factors).first(bits)), y(f, std::span(factors).last(bits));
  if (input.kind == Input::Kind::vector)
    return x.dot(ranks, [&](Vertex v) { return entries.at_vertex(v); });
  // By rank, which keeps the hubs together. The first is 0, which saves a branch.
  std::vector<Element> ys(1 + n);
  for (Vertex rank = 0; rank < n; ++rank) ys[1 + rank] = y(rank);
  const auto starts = GraphAccess::starts(subject.graph);
  const auto heads = GraphAccess::neighbours(subject.graph);
  if (entries.is_plain()) {
    return x.dot(ranks, [&](Vertex u) {
      // No vertex is its own neighbour.
      const Vertex least = input.kind == Input::Kind::rising ? ranks[u] : 0;
      LongSum row;
      for (std::size_t arc = starts[u]; arc < starts[u + 1]; ++arc) {
        const Vertex rank = ranks[heads[arc]];
        row.add(ys[(1 + rank) * (rank >= least ? 1 : 0)]);
      }
      return f.reduce(row);
    });
  }
  return x.dot(ranks, [&](Vertex u) {
    LongSum row;
    for (std::size_t arc = starts[u]; arc < starts[u + 1]; ++arc) {
      const Vertex v = heads[arc];
      const Element listed = ys[entries.lists(u, v, arc) ? 1 + ranks[v] : 0];
      row.add(entries.is_weighted() ? f.mul(listed, entries.weight(u, v, arc)) : listed);
    }
    return f.reduce(row);
  });
}

}  // namespace camelot::detail::check
