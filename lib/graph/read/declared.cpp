#include "graph/read/declared.hpp"

#include <algorithm>
#include <utility>

#include "graph/read/weights.hpp"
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
  if (source_.keeps_weights() || source_.keeps_edge_colours()) list_attribute(offered_, attribute);
  if (attribute != last_attribute_) last_is_weight_ = is_weight_name(last_attribute_ = attribute);
  const auto weight = last_is_weight_ ? to_real(value) : std::nullopt;
  if (weight) {
    parsed_.file.weights_dropped = true;
    const bool is_colour = *weight == 0 && attribute == source_.options.edge_colours &&
                           zero_is_colour(attribute, source_.options.zeros);
    if (!is_colour) edges_[edge].weight = *weight;
  } else if (!value.empty()) {
    list_attribute(parsed_.file.edge_attributes, attribute);
  }
}

void DeclaredGraph::keep(std::size_t edge, std::string_view value, bool is_default) {
  source_.budget.make_room(given_, edges_.size() - given_.size());
  given_.resize(edges_.size());
  const Given given = is_default ? Given::by_default : Given::by_edge;
  if (given_[edge] == given && values_[edge] != value) {
    throw LineError(edges_[edge].line,
                    text("the edge has two values of {}: {} and {}",
                         excerpt(source_.options.weights), excerpt(values_[edge]), excerpt(value)));
  }
  given_[edge] = given;
  set_value(source_.budget, values_, edge, value);
}

void DeclaredGraph::keep_colour(std::size_t edge, std::string_view value, bool is_default) {
  // GML repeats a key for each member of a list.
  const bool adds = std::exchange(edges_[edge].has_own_colour, !is_default);
  set_value(source_.budget, edge_colours_, edge,
            adds ? text("{}|{}", edge_colours_[edge], value) : std::string(value));
}

void DeclaredGraph::require_attribute(Setting setting, const std::string& wanted) const {
  const bool weights = setting == Setting::weights;
  if (wanted.empty() || edges_.empty() || !(weights ? values_ : edge_colours_).empty()) return;
  std::string known;
  std::vector<Advice> advice;
  for (const auto& name : offered_) {
    known.append(known.empty() ? "; they have " : ", ").append(excerpt(name));
    advice.push_back({setting, name,
                      text("if {} holds the {}", excerpt(name), weights ? "weights" : "colours")});
  }
  throw LineError(0,
                  text("the edges have no attribute {}{}", excerpt(wanted),
                       known.empty() ? ", nor any other" : known),
                  advice);
}

std::size_t DeclaredGraph::add_edge(std::string_view source, std::string_view target,
                                    std::optional<bool> directed, std::size_t line) {
  source_.budget.push(edges_, {{labels_.add(source), labels_.add(target)}, directed, line});
  return edges_.size() - 1;
}

Parsed DeclaredGraph::finish(bool directed, bool may_rename) {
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
  require_attribute(Setting::weights, source_.options.weights);
  require_attribute(Setting::edge_colours, source_.options.edge_colours);
  for (std::size_t i = 0; i < edges_.size(); ++i) {
    const auto& [ends, own_direction, line, weight, has_own_colour] = edges_[i];
    for (const auto end : {ends.first, ends.second}) {
      if (declared[labels_.vertex(end)]) continue;
      throw LineError(
          line, text("the edge names node {}, which is not declared", excerpt(labels_.label(end))));
    }
    const Edge edge{labels_.vertex(ends.first), labels_.vertex(ends.second)};
    const bool is_arc = own_direction.value_or(directed), is_loop = ends.first == ends.second;
    if (source_.keeps_weights()) {
      const auto written = i < values_.size() ? std::string_view(values_[i]) : "";
      if (!parsed_.add_exact(source_, {edge, is_arc, line, exact_weight(written, line)}, is_loop))
        continue;
    } else {
      if (!parsed_.weigh(source_.options, weight, is_loop, line)) continue;
      parsed_.add(source_.budget, edge, is_arc);
    }
    if (i < edge_colours_.size()) parsed_.colour_last(source_, is_arc, edge_colours_[i]);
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
  if (may_rename && !rename_vertices(source_, parsed_, by_vertex(names_))) {
    rename_vertices(source_, parsed_, by_vertex(captions_));
  }
  parsed_.colours = by_vertex(colours_);
  require_colours(source_, parsed_);
  return std::move(parsed_);
}

}  // namespace camelot::detail
