#include "certify/header_bytes.hpp"

#include "core/bytes.hpp"

namespace camelot::detail {

std::string header_bytes(check::Header header) {
  const Statement& asked = header.statement;
  std::string head(check::kMagic), labels, rest;
  const auto put = [](std::string& bytes, std::initializer_list<unsigned> values) {
    for (const unsigned value : values) bytes += static_cast<char>(value);
  };
  check::LabelTable used;
  const auto put_term = [&](const check::Term& term) {
    put(rest, {term.size});
    for (const auto cell : term.cells)
      append_field(rest, std::uint16_t{used.number(header.labels[cell])});
  };
  append_word(rest, asked.patterns.size());
  for (const Pattern& pattern : asked.patterns) {
    put(rest, {pattern.is_induced(), pattern.is_directed()});
    put_term(check::Term(pattern.induced(false), header.labels));
  }
  put(rest, {asked.ranking, header.primes});
  append_word(rest, header.leaves.size());
  for (const check::Leaf& leaf : header.leaves) {
    if (!header.is_listing) put_term(leaf.term);
    for (const auto& [a, b] : leaf.schedule) put(rest, {a, b});
    rest.append(leaf.shifts.begin(), leaf.shifts.end());
  }
  if (!header.is_listing) put(rest, {header.width});

  append_field(labels, static_cast<std::uint16_t>(used.size() - 1));
  for (std::size_t id = 1; id < used.size(); ++id) {
    const check::Label& label = used[id];
    put(labels, {label.joined, label.roots, label.power});
    for (const auto* lists : {&label.needs, &label.bans}) {
      append_word(labels, lists->size());
      for (const auto& names : *lists) {
        append_word(labels, names.size());
        for (const auto& name : names) append_word(labels, name.size()), labels += name;
      }
    }
  }

  append_word(head, check::kVersion);
  append_field(head, asked.input);
  for (const auto number : {header.outline.vertices, header.outline.edges, header.outline.arcs})
    append_field(head, number);
  put(head, {header.outline.kind, static_cast<unsigned>(asked.per), asked.rooted,
             static_cast<unsigned>(asked.counted), asked.has_weights, asked.has_vertex_weights});
  if (asked.has_weights || asked.has_vertex_weights) append_field(head, header.weights);
  put(head, {header.is_listing});
  return (head + labels + rest).append(header.answer);
}

}  // namespace camelot::detail
