// Node-link JSON: an object with the arrays "nodes" and "links" or "edges". What a link's ends mean
// depends on all the nodes and links, so their fields are gathered first.
#include <algorithm>
#include <cstdint>
#include <istream>
#include <nlohmann/json.hpp>
#include <optional>
#include <streambuf>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "graph/read/declared.hpp"

namespace camelot::detail {
namespace {

// The nodes, or the links.
struct JsonObjects {
  struct Object {
    std::size_t first_field, line;
  };
  std::vector<Object> objects;
  NameList fields;               // Each one's key, and then its value.
  std::vector<char> is_natural;  // By field: whether it is a number that could be a place.

  [[nodiscard]] std::size_t size() const { return objects.size(); }
  [[nodiscard]] std::string_view key(std::size_t field) const { return fields[2 * field]; }
  [[nodiscard]] std::string_view value(std::size_t field) const { return fields[2 * field + 1]; }
  [[nodiscard]] std::size_t end(std::size_t i) const {
    return i + 1 < size() ? objects[i + 1].first_field : is_natural.size();
  }
  [[nodiscard]] std::optional<std::size_t> find(std::size_t i, std::string_view name) const {
    std::optional<std::size_t> found;
    for (auto field = objects[i].first_field; field < end(i); ++field) {
      if (key(field) != name) continue;
      if (found) throw LineError(objects[i].line, excerpt(name) + " is given twice");
      found = field;
    }
    return found;
  }
  [[nodiscard]] std::size_t require(std::size_t i, std::string_view name) const {
    if (const auto field = find(i, name)) return *field;
    throw LineError(objects[i].line, excerpt(name) + " is missing");
  }
};

struct NodeLinkFile {
  JsonObjects nodes, links;
  std::string links_key;
  std::optional<bool> directed, multigraph;
};

// The handler of nlohmann's SAX parser. It is the parser's input too, so that it knows the line.
class NodeLinkScanner : std::streambuf {
 public:
  explicit NodeLinkScanner(const Source& source) : source_(source), counted_(source.text.data()) {
    char* const start = const_cast<char*>(source.text.data());
    setg(start, start, start + source.text.size());
  }

  NodeLinkFile scan() {
    std::istream stream(this);
    nlohmann::json::sax_parse(stream, this);
    if (!has_nodes_ || file_.links_key.empty()) {
      throw LineError(0, text("this is JSON, but not node-link JSON: it has no array {}",
                              has_nodes_ ? R"("links" or "edges")" : R"("nodes")"));
    }
    return std::move(file_);
  }

  bool null() { return scalar("null", Kind::null); }
  bool boolean(bool value) { return scalar(value ? "true" : "false", Kind::boolean); }
  bool number_integer(std::int64_t value) { return scalar(std::to_string(value), Kind::number); }
  bool number_unsigned(std::uint64_t value) { return scalar(std::to_string(value), Kind::natural); }
  bool number_float(double /*rounded*/, std::string written) {
    std::ranges::replace(written, ',', '.');  // The parser puts in the locale's mark.
    return scalar(written, Kind::number);
  }
  bool string(const std::string& value) { return scalar(value, Kind::string); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open('{'); }
  bool start_array(std::size_t /*size*/) { return open('['); }
  bool end_object() { return close('}'); }
  bool end_array() { return close(']'); }
  bool key(const std::string& name) {
    if (depth_ == kInFile) section_ = name;
    if (depth_ == kInObject) key_ = name;
    if (depth_ > kInObject) append(inner_key_ = name, ": ");
    return true;
  }
  bool parse_error(std::size_t /*place*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) {
    std::string_view cause = error.what();
    const bool ran_out = !source_.text.ends_with('}') || cause.find("end of input") != cause.npos;
    if (depth_ != 0 && gptr() == egptr() && ran_out)
      fail("the JSON is not closed; the file may be cut short");
    const std::string_view rest(gptr() - (gptr() == eback() ? 0 : 1), egptr());
    if (rest.starts_with("NaN") || rest.starts_with("Infinity"))
      fail("JSON has no NaN or Infinity; write null");
    cause = cause.substr(0, cause.find("; last read"));
    if (const auto dash = cause.find(" - "); dash != cause.npos) cause.remove_prefix(dash + 3);
    if (cause.starts_with('[')) cause.remove_prefix(cause.find(' ') + 1);
    constexpr std::size_t kMostBytes = 120;
    fail(text("this is not valid JSON: {}", cause.substr(0, kMostBytes)));
  }

 private:
  enum class Kind : std::uint8_t { null, boolean, natural, number, string };
  static constexpr std::size_t kInFile = 1, kInArray = 2, kInObject = 3, kInValue = 4;

  std::size_t line() {
    line_ += std::count(counted_, static_cast<const char*>(gptr()), '\n');
    counted_ = gptr();
    return line_;
  }
  [[noreturn]] void fail(const std::string& message) { throw LineError(line(), message); }

  void start_item() { source_.budget.push(list_->objects, {list_->is_natural.size(), line()}); }
  void add_field(std::string_view name, std::string_view value, Kind kind) {
    if (kind == Kind::null) return;
    list_->fields.add(name, source_.budget);
    list_->fields.add(value, source_.budget);
    source_.budget.push(list_->is_natural, static_cast<char>(kind == Kind::natural));
  }
  // An array or an object is a value by its text. NetworkX writes a tuple as an array.
  void append(std::string_view part, std::string_view after = "") {
    if (list_ == nullptr) return;
    source_.budget.make_room(compound_, part.size() + after.size());
    compound_.append(part).append(after);
  }
  [[nodiscard]] bool in_links() const { return list_ == &file_.links; }
  [[nodiscard]] bool is_colour_list() const {
    return in_links() && key_ == source_.options.edge_colours && compound_.starts_with('[');
  }

  void set_flag(std::string_view value) {
    if (section_ != "directed" && section_ != "multigraph") return;
    auto& flag = section_ == "directed" ? file_.directed : file_.multigraph;
    if (flag) fail(excerpt(section_) + " is given twice");
    if (!is_among(value, "true false 1 0")) fail(excerpt(section_) + " must be true or false");
    flag = value == "true" || value == "1";
  }

  bool scalar(std::string_view value, Kind kind) {
    if (depth_ == kInFile) set_flag(value);
    if (list_ == nullptr) return true;
    if (depth_ == kInArray) {
      if (in_links()) fail("a link must be an object");
      start_item();
      add_field("id", value, kind);
    } else if (depth_ == kInObject || (depth_ == kInValue && is_colour_list())) {
      add_field(key_, value, kind);
    } else {
      if (depth_ == kInValue && inner_key_ == "id") end_ = {std::string(value), Kind::string};
      if (depth_ == kInValue && inner_key_ == "index" && !end_) end_ = {std::string(value), kind};
      append(kind == Kind::string ? text("\"{}\"", value) : std::string(value), ", ");
    }
    return true;
  }

  bool open(char bracket) {
    check_cancelled(source_.context);
    if (depth_ == kMaxNesting) fail(text("JSON is nested more than {} deep", kMaxNesting));
    if (depth_ == kInFile) set_flag("");
    if (depth_ == kInFile && bracket == '[' && is_among(section_, "nodes links edges")) {
      const bool is_nodes = section_ == "nodes";
      if (is_nodes ? std::exchange(has_nodes_, true)
                   : !std::exchange(file_.links_key, section_).empty()) {
        fail(text("{} is a second array of {}", excerpt(section_), is_nodes ? "nodes" : "links"));
      }
      list_ = is_nodes ? &file_.nodes : &file_.links;
    } else if (list_ != nullptr && depth_ == kInArray) {
      if (bracket != '{') fail(text("a {} must be an object", in_links() ? "link" : "node"));
      start_item();
    } else if (list_ != nullptr) {
      if (depth_ == kInObject) compound_.clear(), inner_key_.clear(), end_.reset();
      if (is_colour_list()) fail("a list of colours may hold only strings and numbers");
      append({&bracket, 1});
    }
    ++depth_;
    return true;
  }

  bool close(char bracket) {
    if (--depth_ == kInFile) list_ = nullptr;
    if (list_ == nullptr || depth_ < kInObject) return true;
    if (compound_.ends_with(", ")) compound_.resize(compound_.size() - 2);
    append({&bracket, 1}, depth_ == kInObject ? "" : ", ");
    if (depth_ != kInObject) return true;
    // D3's simulation replaces each end by its node.
    if (in_links() && bracket == '}' && end_ && (key_ == "source" || key_ == "target")) {
      add_field(key_, end_->first, end_->second);
    } else if (!is_colour_list()) {
      add_field(key_, compound_, Kind::string);
    }
    return true;
  }

  const Source& source_;
  NodeLinkFile file_;
  JsonObjects* list_ = nullptr;  // The array that is open, if it is one of the two.
  std::string section_, key_, inner_key_, compound_;
  std::optional<std::pair<std::string, Kind>> end_;
  const char* counted_;
  std::size_t depth_ = 0, line_ = 1;
  bool has_nodes_ = false;
};

// One way to take the links' ends.
struct EndsReading {
  bool fits = true;
  bool is_in_order = true;  // As NetworkX lists edges: by the place of the first end.
  std::size_t last = 0;

  void add(std::optional<std::size_t> from, std::optional<std::size_t> to, bool directed) {
    fits = fits && from && to;
    if (fits) is_in_order &= std::exchange(last, *from) <= *from && (directed || *from <= *to);
  }
};

// Whether the ends are places in "nodes", and not the nodes' values of `id_key`. If some could be
// either, `doubt` is the line of the first.
bool ends_are_places(const Source& source, const NodeLinkFile& file, std::string_view id_key,
                     std::size_t& doubt) {
  const JsonObjects &nodes = file.nodes, &links = file.links;
  std::vector<std::pair<std::string_view, std::size_t>> ids;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (const auto id = nodes.find(i, id_key)) source.budget.push(ids, {nodes.value(*id), i});
  }
  std::ranges::sort(ids);
  EndsReading by_id, by_place;
  std::string_view example;
  for (std::size_t i = 0; i < links.size() && by_place.fits; ++i) {
    const auto meanings = [&](const char* name) {
      const auto field = links.require(i, name);
      const auto end = links.value(field);
      std::optional<std::size_t> named, place = to_natural(end);
      if (links.is_natural[field] == 0 || place >= nodes.size()) place.reset();
      const auto id = std::ranges::lower_bound(ids, std::pair(end, std::size_t{0}));
      if (id != ids.end() && id->first == end) named = id->second;
      if (doubt == 0 && named && place && named != place)
        doubt = links.objects[i].line, example = end;
      return std::pair(named, place);
    };
    const auto from = meanings("source"), to = meanings("target");
    by_id.add(from.first, to.first, file.directed.value_or(false));
    by_place.add(from.second, to.second, file.directed.value_or(false));
  }
  source.budget.release(ids);
  if (!by_place.fits || (by_id.fits && doubt == 0)) return id_key != "id" && by_place.fits;
  // Only NetworkX says "multigraph". Before version 2 it wrote places, and always under "links".
  const bool may_be_old = file.links_key == "links" && by_place.is_in_order;
  if (file.multigraph && id_key == "id" && (!may_be_old || (by_id.fits && by_id.is_in_order)))
    return false;
  if (!by_id.fits) return true;
  throw LineError(doubt,
                  text("the end {0} may be a node's {1} or its place in \"nodes\"; write the "
                       "ends as strings if they are {1}s, or else remove the {1}s",
                       example, id_key));
}

}  // namespace

bool is_node_link(std::string_view text) {
  // A comment is not JSON, and the parser will say where.
  while (text.starts_with("//")) text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  for (const char opening : {'{', '"'}) {
    while (!text.empty() && is_white(text[0])) text.remove_prefix(1);
    if (!text.starts_with(opening)) return false;
    text.remove_prefix(1);
  }
  return text.starts_with("nodes\"") || text.find("\"nodes\"") != text.npos;
}

Parsed read_node_link(const Source& source) {
  const NodeLinkFile file = NodeLinkScanner(source).scan();
  const JsonObjects &nodes = file.nodes, &links = file.links;
  const ReadOptions& options = source.options;
  const auto any_has = [&](std::string_view name) {
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (nodes.find(i, name)) return true;
    }
    return false;
  };
  const std::string_view id_key = any_has("id") ? "id" : "name";
  std::size_t doubt = 0;
  const bool by_place = ends_are_places(source, file, id_key, doubt);
  const bool is_numbered = id_key != "id" && (by_place || !any_has("name"));
  const auto id_at = [&](std::size_t i) {
    return is_numbered ? std::to_string(i) : std::string(nodes.value(nodes.require(i, id_key)));
  };
  DeclaredGraph graph(source);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    graph.add_node(id_at(i), nodes.objects[i].line);
    for (auto field = nodes.objects[i].first_field; field < nodes.end(i); ++field) {
      if (const auto key = nodes.key(field); !key.empty() && key != "id")
        graph.describe(i, key, nodes.value(field));
    }
  }
  for (std::size_t i = 0; i < links.size(); ++i) {
    if (i % kLinesBetweenChecks == 0) check_cancelled(source.context);
    const auto line = links.objects[i].line;
    const auto end = [&](const char* name) {
      const auto field = links.require(i, name);
      const auto written = links.value(field);
      if (by_place) return id_at(to_natural(written).value_or(0));
      if (!is_numbered || links.is_natural[field] != 0) return std::string(written);
      throw LineError(line,
                      text("the link names node {}, but no node has an id", excerpt(written)));
    };
    std::optional<bool> directed;
    if (const auto own = links.find(i, "directed")) {
      const auto value = links.value(*own);
      if (!is_among(value, "true false 1 0"))
        throw LineError(line, "\"directed\" must be true or false");
      directed = value == "true" || value == "1";
    }
    const auto from = end("source"), to = end("target");
    graph.add_edge(from, to, directed, line);
    for (auto field = links.objects[i].first_field; field < links.end(i); ++field) {
      const auto key = links.key(field), value = links.value(field);
      if (key.empty()) continue;
      if (key == options.weights) graph.keep(i, value);
      if (key == options.edge_colours) graph.keep_colour(i, value);
      // The last two only number the links.
      if (!is_among(key, "source target directed index") &&
          (key != "key" || file.multigraph != true))
        graph.describe_edge(i, key, value);
    }
  }
  Parsed parsed = graph.finish(file.directed.value_or(true));
  if (!file.directed) {  // As under a table's header.
    parsed.directions = Directions::named;
    parsed.file.column_names = {"source", "target"};
  }
  if (by_place && doubt != 0) {
    parsed.note(doubt,
                text("the ends are taken as places in \"nodes\", since not all are {}s", id_key));
  }
  return parsed;
}

}  // namespace camelot::detail
