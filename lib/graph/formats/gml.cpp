// GML: nested lists of keys and values.
#include <algorithm>
#include <array>
#include <charconv>

#include "graph/read/declared.hpp"
#include "graph/unicode.hpp"

namespace camelot::detail {
namespace {

bool is_mark(std::string_view token, char mark) { return token.size() == 1 && token[0] == mark; }

std::string_view unquoted(std::string_view value) {
  return value.starts_with('"') ? value.substr(1, value.size() - 2) : value;
}

// GML writes quotes, ampersands and whatever is not ASCII as entities.
std::string without_entities(std::string_view value) {
  constexpr std::size_t kLongestEntity = 10;
  if (value.find('&') == value.npos) return std::string(value);
  std::string plain;
  for (; !value.empty(); value.remove_prefix(1)) {
    const auto end = value[0] == '&' ? value.substr(0, kLongestEntity).find(';') : value.npos;
    const auto name = end == value.npos ? "" : value.substr(1, end - 1);
    unsigned code = name == "quot" ? '"' : name == "amp" ? '&' : name == "lt" ? '<' : 0;
    if (name == "gt") code = '>';
    if (name.starts_with('#')) {
      const bool hexadecimal = name.starts_with("#x");
      std::from_chars(name.begin() + 1 + hexadecimal, name.end(), code, hexadecimal ? 16 : 10);
    }
    const auto known = code != 0 ? utf8_of(code) : std::string();
    plain += known.empty() ? value.substr(0, 1) : known;
    if (!known.empty()) value.remove_prefix(end);
  }
  return plain;
}

class GmlReader {
 public:
  explicit GmlReader(const Source& source) : source_(source), rest_(source.text) {}

  void read(GraphSink& sink) {
    read_list(0, [&](std::string_view key, std::string_view value) {
      by_gephi_ |= key == "Creator" && value.starts_with("\"Gephi");
      if (key == "graph" && is_mark(value, '[') && sink.start()) {
        sink.put(read_graph());
      } else {
        skip(value, 1);
      }
    });
    if (sink.count() == 0) throw LineError(0, "there is no \"graph [\"");
  }

 private:
  std::string_view take(std::size_t length) {
    const auto taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    for (const char c : taken) {
      line_ += c == '\r' || (c == '\n' && previous_ != '\r');
      previous_ = c;
    }
    return taken;
  }

  // A bracket, a word, or a string with its quotes; empty at the end of the text.
  [[gnu::flatten, gnu::noinline]] std::string_view token() {
    const auto is_bracket = [](char c) { return c == '[' || c == ']'; };
    while (!rest_.empty() && (is_white(rest_[0]) || rest_[0] == '#')) {
      if (rest_[0] == ' ')
        rest_.remove_prefix(1), previous_ = ' ';
      else
        take(rest_[0] == '#' ? rest_.find_first_of("\r\n") : 1);
    }
    if (rest_.empty() || is_bracket(rest_[0])) return take(1);
    if (rest_[0] == '"') {
      const auto close = rest_.find('"', 1);
      if (close == rest_.npos) throw LineError(line_, "a quote is opened and not closed");
      return take(close + 1);
    }
    const auto ends = [&](char c) { return is_white(c) || is_bracket(c) || c == '"'; };
    const std::string_view word(rest_.begin(), std::ranges::find_if(rest_, ends));
    rest_.remove_prefix(word.size());
    previous_ = word.back();
    return word;
  }

  // Calls visit(key, value) up to the list's end. Where the value is "[", it must read that list.
  template <class Visit>
  void read_list(std::size_t depth, const Visit& visit) {
    const auto opened = line_;
    if (depth > kMaxNesting) {
      throw LineError(line_, text("lists are nested more than {} deep", kMaxNesting));
    }
    check_cancelled(source_.context);
    for (auto key = token(); depth == 0 ? !key.empty() : !is_mark(key, ']'); key = token()) {
      if (key.empty()) throw LineError(opened, "a list is opened and not closed");
      if (key[0] == '[' || key[0] == ']' || key[0] == '"' || is_digit(key[0])) {
        throw LineError(line_, "expected a key, found " + excerpt(key));
      }
      const auto value = token();
      if (value.empty() || is_mark(value, ']'))
        throw LineError(line_, excerpt(key) + " has no value");
      visit(key, value);
    }
  }

  void skip(std::string_view value, std::size_t depth) {
    if (!is_mark(value, '[')) return;
    read_list(depth, [this, depth](auto, std::string_view inner) { skip(inner, depth + 1); });
  }

  // Gephi writes ids with no quotes, as in `id Jean Valjean`. A word goes on with the id unless it
  // is a usual key, or stands before a number, a string or a list as a key does.
  std::string_view with_further_words(std::string_view id) {
    if (to_real(id) && !by_gephi_) return id;
    while (true) {
      auto line = rest_.substr(0, rest_.substr(0, kLongestId).find_first_of("\r\n]"));
      const auto word = take_word(line);
      const auto next = take_word(line);
      const bool starts_value =
          next.starts_with('"') || next.starts_with('[') || (to_real(next) && !by_gephi_);
      if (word.empty() || word[0] == '#' || word.find_first_of("[\"") != word.npos ||
          starts_value ||
          is_among(word, "id label name source target value weight directed graphics") ||
          word == source_.options.colour_attribute || word == source_.options.weights ||
          word == source_.options.edge_colours) {
        return id;
      }
      take(word.end() - rest_.begin());
      id = {id.begin(), word.end()};
    }
  }

  // The values of `keys` in the list of a node or an edge. Its other plain values go to `visit`.
  template <std::size_t N, class Visit>
  auto read_values(const std::array<std::string_view, N>& keys, const Visit& visit) {
    std::array<std::optional<std::string_view>, N> values;
    read_list(2, [&](std::string_view key, std::string_view value) {
      const std::size_t i = std::ranges::find(keys, key) - keys.begin();
      if (is_mark(value, '[')) return skip(value, 3);
      if (i == N) return visit(key, unquoted(value));
      if (values[i]) throw LineError(line_, excerpt(key) + " is given twice");
      values[i] = value.starts_with('"') ? unquoted(value) : with_further_words(value);
    });
    return values;
  }

  void read_node(DeclaredGraph& graph) {
    const auto line = line_;
    attributes_.clear();
    const auto [id] = read_values<1>(
        {"id"}, [&](auto key, auto value) { source_.budget.push(attributes_, {key, value}); });
    const auto node = graph.add_node(id, line);
    for (const auto& [key, value] : attributes_) graph.describe(node, key, without_entities(value));
  }

  void read_edge(DeclaredGraph& graph) {
    const auto line = line_;
    std::optional<bool> directed;
    attributes_.clear();
    const auto [source, target] = read_values<2>({"source", "target"}, [&](auto key, auto value) {
      if (key != "directed") return source_.budget.push(attributes_, {key, value});
      if (source_.options.reading > 1) directed = to_real(value).value_or(0) != 0;
    });
    if (!source || !target) {
      throw LineError(line, text("\"{}\" is missing", source ? "target" : "source"));
    }
    const auto edge = graph.add_edge(*source, *target, directed, line);
    for (const auto& [key, value] : attributes_) {
      graph.describe_edge(edge, key, value);
      if (key == source_.options.weights) graph.keep(edge, value);
      if (key == source_.options.edge_colours && value != "_networkx_list_start")
        graph.keep_colour(edge, without_entities(value));
    }
  }

  Parsed read_graph() {
    DeclaredGraph graph(source_);
    bool directed = false;
    read_list(1, [&](std::string_view key, std::string_view value) {
      if (key == "directed") directed = to_real(unquoted(value)).value_or(0) != 0;
      if (key != "node" && key != "edge") return skip(value, 2);
      if (!is_mark(value, '[')) throw LineError(line_, "expected [ after " + excerpt(key));
      key == "node" ? read_node(graph) : read_edge(graph);
    });
    return graph.finish(directed);
  }

  static constexpr std::size_t kLongestId = 1000;

  const Source& source_;
  std::string_view rest_;
  std::size_t line_ = 1;
  char previous_ = 0;
  bool by_gephi_ = false;
  std::vector<std::pair<std::string_view, std::string_view>> attributes_;
};

}  // namespace

void read_gml(const Source& source, GraphSink& sink) { GmlReader(source).read(sink); }

}  // namespace camelot::detail
