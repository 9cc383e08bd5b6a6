#include "graph/tables/column_names.hpp"

#include <algorithm>
#include <map>

#include "graph/read/lines.hpp"

namespace camelot::detail {
namespace {

using enum NamedPair::Strength;

struct Opposites {
  std::string_view first, second;
  NamedPair::Strength strength;
  std::string_view neighbours = {};  // What would make a series of them.
};

constexpr std::array<Opposites, 23> kOpposites{{{"source", "target", ends},
                                                {"from", "to", ends},
                                                {"src", "dst", ends},
                                                {"src", "dest", ends},
                                                {"src", "tgt", ends},
                                                {"src", "trg", ends},
                                                {"source", "destination", ends},
                                                {"origin", "destination", ends},
                                                {"origin", "dest", ends},
                                                {"sender", "receiver", ends},
                                                {"sender", "recipient", ends},
                                                {"ego", "alter", ends},
                                                {"citing", "cited", ends},
                                                {"bait", "prey", ends},
                                                {"parent", "child", parallel},
                                                {"start", "end", ambiguous},
                                                {"head", "tail", ambiguous},
                                                {"u", "v", parallel},
                                                {"i", "j", parallel},
                                                {"0", "1", parallel, "2"},
                                                {"1", "2", parallel, "0 3"},
                                                {"a", "b", parallel, "c"},
                                                {"x", "y", ambiguous, "z"}}};

constexpr std::string_view kMeasures =
    "weight weights score combinedscore time timestamp date year count value rating degree type "
    "kind sign distance length cost capacity strength frequency pvalue relation interaction "
    "group class color colour category community cluster";
constexpr std::string_view kNoWeights =
    "time timestamp t date year month day start end type kind relation interaction group class "
    "color "
    "colour category community cluster layer label name pvalue";
constexpr std::string_view kTags = "label name description";
constexpr std::string_view kKinds =
    "user customer member person people author actor student director employee voter item movie "
    "film product book song track artist event paper business tag course company committee plant "
    "pollinator host parasite drug compound disease gene protein pathway word document";
constexpr std::string_view kStems = "v x var col column vertex interactor name label";

// Without "node" and "id": FromNodeId gives "from".
std::string essence(std::string_view name) {
  auto rest = squeezed(name);
  for (const std::string_view filler : {"node", "id"}) {
    if (const auto at = rest.find(filler); at != rest.npos) rest.erase(at, filler.size());
  }
  return rest;
}

}  // namespace

std::string squeezed(std::string_view name) {
  constexpr std::size_t kMaxLength = 80;
  auto letters = lower_case(name.substr(0, kMaxLength));
  std::erase_if(letters,
                [](char c) { return !is_digit(c) && (c < 'a' || c > 'z') && c >> 7 == 0; });
  return letters;
}

std::vector<NamedPair> named_pairs(const std::vector<std::string>& names) {
  std::multimap<std::string, std::size_t> places;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!is_index_name(names[i])) places.emplace(essence(names[i]), i);
  }
  std::vector<NamedPair> pairs;
  for (const auto& [name, place] : places) {
    for (const auto& [first, second, strength, neighbours] : kOpposites) {
      for (auto at = name.find(first); at != name.npos; at = name.find(first, at + 1)) {
        const auto before = name.substr(0, at);
        const auto after = name.substr(at + first.size());
        const auto find = [&](std::string_view middle) {
          return places.find(text("{}{}{}", before, middle, after));
        };
        const auto other = find(second);
        const auto rest = before + after;
        const bool numbered = !neighbours.empty();
        const bool splits_a_word =
            first.size() == 1 && !is_digit(first[0]) && !before.empty() && !after.empty();
        if (other == places.end() || splits_a_word || is_among(rest, kMeasures)) continue;
        NamedPair pair{{place, other->second},
                       rest.empty() ? strength : std::min(strength, parallel),
                       first.size() > 1,
                       numbered};
        for (auto more = neighbours; !more.empty();) {
          if (find(take_word(more)) != places.end()) pair.strength = series;
        }
        pairs.push_back(pair);
      }
    }
  }
  std::ranges::stable_sort(pairs, {},
                           [](const auto& pair) { return std::ranges::min(pair.columns); });
  return pairs;
}

Heading way_of(std::string_view first, std::string_view second, bool between) {
  constexpr std::pair<std::string_view, std::string_view> kWays[] = {
      {"tail", "head"},        {"pre", "post"},  {"presynaptic", "postsynaptic"},
      {"regulator", "target"}, {"tf", "target"}, {"follower", "followee"},
      {"follower", "followed"}};
  const auto a = essence(first), b = essence(second);
  if (a == "head" && b == "tail") return between ? Heading::forward : Heading::doubtful;
  for (const auto& [from, to] : kWays) {
    if (a == from && b == to) return Heading::forward;
    if (a == to && b == from) return Heading::backward;
  }
  return Heading::unknown;
}

std::optional<IdColumns> id_columns(const std::vector<std::string>& names) {
  IdColumns found;
  std::array<std::string_view, 2> spaces;
  for (const std::size_t side : {0, 1}) {
    const std::string_view mark = side == 0 ? ":START_ID" : ":END_ID";
    const auto is_marked = [&](const std::string& name) { return name.find(mark) != name.npos; };
    if (std::ranges::count_if(names, is_marked) != 1) return std::nullopt;
    const auto name = std::ranges::find_if(names, is_marked);
    found.columns[side] = name - names.begin();
    spaces[side] = std::string_view(*name).substr(name->find(mark) + mark.size());
  }
  found.two_spaces = spaces[0] != spaces[1];
  return found;
}

bool is_weight_name(std::string_view name) {
  const auto word = squeezed(name.substr(0, name.find(':')));  // Neo4j has weight:float.
  return is_among(word, "weight weights w value edgeweight");
}

bool zero_is_colour(std::string_view name, ZeroRule zeros) {
  return zeros != ZeroRule::drop || !is_weight_name(name);
}

std::optional<std::size_t> weight_column(const std::vector<std::string>& names,
                                         const std::vector<std::size_t>& numbers, Ends ends) {
  const auto name = [&](std::size_t i) {
    return i < names.size() ? std::string_view(names[i]) : "";
  };
  std::optional<std::size_t> first;
  for (const auto i : numbers) {
    if (i == ends[0] || i == ends[1]) continue;
    if (is_weight_name(name(i))) return i;
    const bool is_other = is_id_name(name(i)) || is_among(squeezed(name(i)), kNoWeights);
    if (!first && i > std::ranges::min(ends) && !is_other) first = i;
  }
  return first;
}

bool is_index_name(std::string_view name) {
  return name.empty() || name.starts_with("Unnamed: ") || name == "...1";
}

bool is_id_name(std::string_view name) {
  return is_among(squeezed(name), "id index idx row no key edge edgeid linkid rowid interactionid");
}

bool is_attribute_name(std::string_view name) {
  const auto word = squeezed(name);
  return is_among(word, kMeasures) || is_among(word, kTags);
}

bool is_usual_name(std::string_view name) {
  auto word = essence(name);
  const auto is_end = [&](const Opposites& pair) {
    return pair.neighbours.empty() && (word == pair.first || word == pair.second);
  };
  if (std::ranges::any_of(kOpposites, is_end)) return true;
  if (word.empty() || squeezed(name).size() == 1) return false;
  word.pop_back();
  return word.empty() || is_among(word, kKinds) || is_among(word, kStems);
}

bool name_different_kinds(std::string_view first, std::string_view second) {
  const auto kind = [](std::string_view name) {
    auto word = essence(name);
    if (word.ends_with('s') && !is_among(word, kKinds)) word.pop_back();
    return is_among(word, kKinds) ? word : "";
  };
  return !kind(first).empty() && !kind(second).empty() && kind(first) != kind(second);
}

}  // namespace camelot::detail
