// GraphML, through expat. Graphs nested in nodes are part of the graph around them.
#include <expat.h>
#include <iconv.h>

#include <algorithm>
#include <exception>
#include <map>
#include <memory>
#include <new>

#include "graph/read/declared.hpp"

namespace camelot::detail {
namespace {

// Expat knows only UTF-8, UTF-16 and Latin-1, and each by one name.
struct OtherEncoding {
  std::string name;
};

std::string to_utf8(const Source& source, const std::string& encoding) {
  constexpr std::size_t kMostGrowth = 3;
  std::string converted;
  source.budget.reserve(converted, kMostGrowth * source.text.size());
  converted.resize(kMostGrowth * source.text.size());
  const iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw LineError(1, "the encoding " + excerpt(encoding) + " is unknown");
  char *from = const_cast<char*>(source.text.data()), *to = converted.data();
  std::size_t left = source.text.size(), room = converted.size();
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  converted.resize(converted.size() - room);
  if (left == 0) return converted;
  throw LineError(1 + std::ranges::count(converted, '\n'),
                  "this is not text in the encoding " + excerpt(encoding));
}

class GraphmlReader {
 public:
  // `encoding` overrides the one that the text declares, unless it is null.
  GraphmlReader(const Source& source, GraphSink& sink, const char* encoding)
      : source_(source), sink_(sink), parser_(XML_ParserCreate(encoding), XML_ParserFree) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* name, const char** attributes) {
          guard(self, [&](GraphmlReader& reader) { reader.open(name, attributes); });
        },
        [](void* self, const char*) {
          guard(self, [](GraphmlReader& reader) { reader.close(); });
        });
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* data, int length) {
      guard(self, [&](GraphmlReader& reader) { reader.add_text({data, data + length}); });
    });
    XML_SetStartDoctypeDeclHandler(parser_.get(), [](void* self, auto...) {
      static_cast<GraphmlReader*>(self)->has_doctype_ = true;
    });
    XML_SetDefaultHandlerExpand(parser_.get(), [](void* self, const char* data, int length) {
      guard(self, [&](GraphmlReader& reader) { reader.check_markup({data, data + length}); });
    });
    XML_SetUnknownEncodingHandler(
        parser_.get(),
        [](void* self, const char* name, XML_Encoding*) -> int {
          guard(self, [&](GraphmlReader&) { throw OtherEncoding{name}; });
          return XML_STATUS_ERROR;
        },
        this);
    // Entities can expand without bound or name other files, and graphs do not need them.
    XML_SetEntityDeclHandler(parser_.get(), [](void* self, auto...) {
      guard(self, [](GraphmlReader& reader) { reader.fail("entities may not be declared"); });
    });
  }

  void read() {
    constexpr std::size_t kChunkBytes = 1 << 20;  // Expat copies each chunk, and counts in int.
    for (auto rest = source_.text;;) {
      const auto chunk = rest.substr(0, kChunkBytes);
      rest.remove_prefix(chunk.size());
      const auto status = XML_Parse(parser_.get(), chunk.data(), chunk.size(), rest.empty());
      if (failure_) std::rethrow_exception(failure_);
      if (status != XML_STATUS_OK) fail(XML_ErrorString(XML_GetErrorCode(parser_.get())));
      if (rest.empty()) break;
    }
    if (sink_.count() == 0) throw LineError(0, "there is no <graph>");
  }

 private:
  struct Key {
    std::string name;
    bool of_nodes = false, of_edges = false;
    std::string fallback{};
    bool is_weight = false, is_colour = false;
  };
  struct Binding {
    std::string name, address;
    std::size_t depth;
  };
  // A graph, a node or an edge that is open.
  struct Scope {
    bool directed = false;
    std::optional<std::size_t> node{}, edge{};
  };

  // An exception must not pass through expat's C frames.
  template <class Action>
  static void guard(void* self, const Action& action) {
    auto& reader = *static_cast<GraphmlReader*>(self);
    if (reader.failure_) return;
    try {
      action(reader);
    } catch (...) {
      reader.failure_ = std::current_exception();
      XML_StopParser(reader.parser_.get(), XML_FALSE);
    }
  }

// Expat 2.9 prefers a 64-bit form of this call, which earlier versions lack.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  [[nodiscard]] std::size_t line() const { return XML_GetCurrentLineNumber(parser_.get()); }
#pragma GCC diagnostic pop
  [[noreturn]] void fail(const std::string& message) const { throw LineError(line(), message); }

  static std::optional<std::string_view> find(const char** attributes, std::string_view name) {
    for (; *attributes != nullptr; attributes += 2) {
      if (name == attributes[0]) return attributes[1];
    }
    return std::nullopt;
  }

  std::string_view require(const char** attributes, std::string_view name) const {
    const auto value = find(attributes, name);
    if (!value) fail(text("the attribute {} is missing", excerpt(name)));
    return *value;
  }

  // Under a DOCTYPE, expat leaves out an unknown entity, which the outside DTD might have declared.
  void check_markup(std::string_view markup) {
    if (!checking_) return;
    for (const char c : markup) {  // A long tag may come in pieces.
      if (c == '&' || !entity_.empty()) entity_ += c;
      if (c != ';' || entity_.empty()) continue;
      if (entity_[1] != '#' && !is_among(entity_, "&amp; &lt; &gt; &quot; &apos;")) {
        fail("undefined entity " + excerpt(entity_));
      }
      entity_.clear();
    }
  }

  // Removes the name's prefix. Expat could resolve it, but would refuse the many files that use a
  // prefix without declaring it; that stands for itself here.
  std::string take_namespace(std::string_view& name, const char** attributes) {
    while (!bindings_.empty() && bindings_.back().depth >= depth_) bindings_.pop_back();
    for (; *attributes != nullptr; attributes += 2) {
      if (!std::string_view(attributes[0]).starts_with("xmlns")) continue;
      source_.budget.push(bindings_, {attributes[0], attributes[1], depth_});
    }
    const auto colon = name.find(':');
    const auto prefix = name.substr(0, colon == name.npos ? 0 : colon);
    name.remove_prefix(colon + 1);
    const auto declaration = prefix.empty() ? "xmlns" : text("xmlns:{}", prefix);
    const auto found =
        std::find_if(bindings_.rbegin(), bindings_.rend(),
                     [&](const Binding& binding) { return binding.name == declaration; });
    return found == bindings_.rend() ? std::string(prefix) : found->address;
  }

  void open(std::string_view name, const char** attributes) {
    check_cancelled(source_.context);
    if (++depth_ > kMaxNesting) fail(text("elements are nested more than {} deep", kMaxNesting));
    if (ignored_from_ != 0) return;
    const auto space = take_namespace(name, attributes);
    if (depth_ == 1) {
      if (name != "graphml") refuse_root(name);
      namespace_ = space;
    } else if (!space.empty() && space != namespace_ &&
               !space.starts_with("http://graphml.graphdrawing.org/")) {
      ignored_from_ = depth_;
    } else if (graph_) {
      open_in_graph(name, attributes);
    } else if (depth_ == 2 && name == "graph" && sink_.start()) {
      graph_.emplace(source_);
      choose_keys(source_.options.weights, &Key::is_weight);
      choose_keys(source_.options.edge_colours, &Key::is_colour);
      open_in_graph(name, attributes);
    } else if (depth_ == 2 && name == "key") {
      const auto id = find(attributes, "id").value_or("");
      source_.budget.take(2 * sizeof(Key));
      key_ = &keys_[std::string(id)];
      *key_ = {std::string(find(attributes, "attr.name").value_or(id)),
               is_among(find(attributes, "for").value_or("all"), "node all"),
               is_among(find(attributes, "for").value_or("all"), "edge all")};
    } else {
      if (depth_ == 3 && name == "default") start_value(key_);
      ignored_from_ = depth_;
    }
  }

  // A name goes before an id. NetworkX declares a name once for each type that its values have.
  void choose_keys(const std::string& wanted, bool Key::* is_kept) {
    if (wanted.empty()) return;
    bool named = false;
    for (auto& [id, key] : keys_) {
      key.*is_kept = key.of_edges && key.name == wanted;
      named |= key.*is_kept;
    }
    if (const auto key = keys_.find(wanted); !named && key != keys_.end())
      key->second.*is_kept = true;
  }

  [[noreturn]] void refuse_root(std::string_view name) const {
    const char* other = name == "gexf" ? "GEXF" : name == "graph" ? "XGMML" : nullptr;
    if (other == nullptr) fail("expected <graphml>, found " + excerpt(name));
    fail(text("this is {}, which Camelot does not read; save the graph as GraphML", other));
  }

  void open_in_graph(std::string_view name, const char** attributes) {
    if (has_doctype_ && (name == "node" || name == "edge")) {
      checking_ = true;
      XML_DefaultCurrent(parser_.get());
      checking_ = false;
    }
    Scope scope{scopes_.empty() ? false : scopes_.back().directed};
    if (name == "graph") {
      if (const auto way = find(attributes, "edgedefault")) scope.directed = way == "directed";
    } else if (name == "node") {
      scope.node = graph_->add_node(require(attributes, "id"), line());
    } else if (name == "edge") {
      const auto own = find(attributes, "directed");
      scope.edge = graph_->add_edge(require(attributes, "source"), require(attributes, "target"),
                                    own ? own == "true" || own == "1" : scope.directed, line());
    } else if (name == "hyperedge" || name == "locator") {
      fail(excerpt(name) + " elements are not supported");
    } else {
      if (name == "data") open_data(find(attributes, "key").value_or(""));
      ignored_from_ = depth_;
      return;
    }
    scopes_.push_back(scope);
    for (const Key* key : with_fallbacks_) {
      if (scope.node ? key->of_nodes && key->name != "name" && key->name != "label" : key->of_edges)
        describe(*key, key->fallback, /*is_default=*/true);
    }
  }

  void open_data(std::string_view id) {
    const auto key = keys_.find(id);
    if (key != keys_.end()) start_value(&key->second);
  }

  void describe(const Key& key, std::string_view value, bool is_default) {
    const Scope& scope = scopes_.back();
    if (scope.node) graph_->describe(*scope.node, key.name, value);
    if (scope.edge) graph_->describe_edge(*scope.edge, key.name, value);
    if (scope.edge && key.is_weight) graph_->keep(*scope.edge, value, is_default);
    if (scope.edge && key.is_colour) graph_->keep_colour(*scope.edge, value, is_default);
  }

  void start_value(Key* key) {
    reading_ = key;
    value_.clear();
  }

  void add_text(std::string_view more) {
    if (reading_ == nullptr || depth_ != ignored_from_) return;
    source_.budget.make_room(value_, more.size());
    value_ += more;
  }

  void finish_value() {
    constexpr std::string_view kSpace = " \t\r\n";
    value_.erase(value_.find_last_not_of(kSpace) + 1);
    value_.erase(0, value_.find_first_not_of(kSpace));
    if (graph_) {
      describe(*reading_, value_, /*is_default=*/false);
    } else if (!value_.empty()) {
      constexpr std::size_t kMaxListed = 100;
      reading_->fallback = value_;
      // Each node and edge goes through this list.
      if (with_fallbacks_.size() == kMaxListed)
        fail(text("more than {} keys have defaults", kMaxListed));
      with_fallbacks_.push_back(reading_);
    }
    reading_ = nullptr;
  }

  void close() {
    if (ignored_from_ == depth_) {
      if (reading_ != nullptr) finish_value();
      ignored_from_ = 0;
    } else if (ignored_from_ == 0 && graph_) {
      scopes_.pop_back();
      if (scopes_.empty()) {
        auto parsed = graph_->finish(false);
        graph_.reset();
        sink_.put(std::move(parsed));
      }
    }
    --depth_;
  }

  const Source& source_;
  GraphSink& sink_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  std::exception_ptr failure_;
  std::string namespace_, value_, entity_;
  std::map<std::string, Key, std::less<>> keys_;
  std::vector<const Key*> with_fallbacks_;
  Key* key_ = nullptr;      // The last that was declared.
  Key* reading_ = nullptr;  // The key whose value is being read.
  std::optional<DeclaredGraph> graph_;
  std::vector<Scope> scopes_;
  std::vector<Binding> bindings_;
  std::size_t depth_ = 0;
  std::size_t ignored_from_ = 0;  // The depth of the element being passed over, or 0.
  bool has_doctype_ = false, checking_ = false;
};

}  // namespace

void read_graphml(const Source& source, GraphSink& sink) try {
  GraphmlReader(source, sink, nullptr).read();
} catch (const OtherEncoding& encoding) {
  const std::string converted = to_utf8(source, encoding.name);
  GraphmlReader({converted, source.options, source.context, source.budget}, sink, "UTF-8").read();
}

}  // namespace camelot::detail
