#include "graph/read/declared.hpp"

#include <algorithm>

#include "graph/tables/column_names.hpp"

namespace camelot::detail {

void set_value(ReadBudget& budget, std::vector<std::string>& values, std::size_t place,
               std::string_view value) {
  if (place >= values.size()) {
    budget.make_room(values, place + 1 - values.size());
    values.resize(place + 1);
  }
  budget.make_room(values[place], value.size());
  values[place] = value;
}

std::size_t DeclaredGraph::add_node(std::optional<std::string_view> id, std::size_t line) {
  source_.budget.push(nodes_, {id ? std::optional(labels_.add(*id)) : std::nullopt, line});
  return nodes_.size() - 1;
}

void DeclaredGraph::describe(std::size_t node, std::string_view attribute, std::string_view value) {
  if (attribute == "name") set_value(source_.budget, names_, node, value);
  if (attribute == "label") set_value(source_.budget, captions_, node, value);
  list_attribute(parsed_.file.vertex_attributes, attribute);
  if (attribute == source_.options.colour_attribute) {
    set_value(source_.budget, colours_, node, value);
  }
}

void DeclaredGraph::describe_edge(std::size_t edge, std::string_view attribute,
                                  std::string_view value) {
  const auto weight = is_weight_name(attribute) ? to_real(value) : std::nullopt;
  if (weight) {
    parsed_.file.weights_dropped = true;
    edges_[edge].weight = *weight;
  } else if (!value.empty()) {
    list_attribute(parsed_.file.edge_attributes, attribute);
  }
}

std::size_t DeclaredGraph::add_edge(std::string_view source, std::string_view target,
                                    std::optional<bool> directed, std::size_t line) {
  source_.budget.push(edges_, {{labels_.add(source), labels_.add(target)}, directed, line});
  return edges_.size() - 1;
}

Parsed DeclaredGraph::finish(bool directed) {
  NameList ids;
  std::vector<bool> declared(labels_.number(ids));
  std::vector<Vertex> vertices;
  for (const auto& [id, line] : nodes_) {
    source_.budget.push(vertices, id ? labels_.vertex(*id) : ids.size());
    if (!id) {
      ids.add("", source_.budget);
    } else if (declared[vertices.back()]) {
      throw LineError(line, text("node {} is declared twice", excerpt(labels_.label(*id))));
    } else {
      declared[vertices.back()] = true;
    }
  }
  for (const auto& [ends, own_direction, line, weight] : edges_) {
    for (const auto end : {ends.first, ends.second}) {
      if (declared[labels_.vertex(end)]) continue;
      throw LineError(
          line, text("the edge names node {}, which is not declared", excerpt(labels_.label(end))));
    }
    if (!parsed_.weigh(source_.options, weight, ends.first == ends.second, line)) continue;
    parsed_.add(source_.budget, {labels_.vertex(ends.first), labels_.vertex(ends.second)},
                own_direction.value_or(directed));
  }
  parsed_.vertex_count = ids.size();
  parsed_.directions = Directions::declared;
  parsed_.file.names = to_names(std::move(ids));
  const auto by_vertex = [&](std::vector<std::string>& by_place) {
    source_.budget.take(by_place.empty() ? 0 : sizeof(std::string) * vertices.size());
    std::vector<std::string> values(by_place.empty() ? 0 : vertices.size());
    for (std::size_t i = 0; i < by_place.size(); ++i) values[vertices[i]] = std::move(by_place[i]);
    return values;
  };
  if (!rename_vertices(source_, parsed_, by_vertex(names_))) {
    rename_vertices(source_, parsed_, by_vertex(captions_));
  }
  parsed_.colours = by_vertex(colours_);
  require_colours(source_, parsed_);
  return std::move(parsed_);
}

}  // namespace camelot::detail
