// GraphML, through expat. Graphs nested in nodes are part of the graph around them.
#include <expat.h>

#include <exception>
#include <memory>
#include <new>

#include "core/execution.hpp"
#include "graph/read/formats.hpp"
#include "graph/read/labels.hpp"

namespace camelot::detail {
namespace {

class GraphmlReader {
 public:
  explicit GraphmlReader(const Source& source) : source_(source), graph_(source.text.size()) {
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
    // Entities can expand without bound or name other files, and graphs do not need them.
    XML_SetEntityDeclHandler(parser_.get(), [](void* self, auto...) {
      guard(self, [](GraphmlReader& reader) { reader.fail("entities may not be declared"); });
    });
  }

  Parsed read() {
    constexpr std::size_t kChunkBytes = 1 << 26;  // Expat copies each chunk, and counts in int.
    for (auto rest = source_.text;;) {
      const auto chunk = rest.substr(0, kChunkBytes);
      rest.remove_prefix(chunk.size());
      const auto status = XML_Parse(parser_.get(), chunk.data(), chunk.size(), rest.empty());
      if (failure_) std::rethrow_exception(failure_);
      if (status != XML_STATUS_OK) fail(XML_ErrorString(XML_GetErrorCode(parser_.get())));
      if (rest.empty()) break;
    }
    if (graphs_ == 0) throw ParseError("there is no <graph>");
    return {graph_.finish(), graphs_};
  }

 private:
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

  std::string_view attribute(const char** attributes, std::string_view name) const {
    for (; *attributes != nullptr; attributes += 2) {
      if (name == attributes[0]) return attributes[1];
    }
    fail("the attribute " + excerpt(name) + " is missing");
  }

  void open(std::string_view name, const char** attributes) {
    check_cancelled(source_.context);
    if (++depth_ > kMaxNesting) {
      fail("elements are nested more than " + std::to_string(kMaxNesting) + " deep");
    }
    if (ignored_from_ != 0) return;
    name.remove_prefix(name.find(':') + 1);  // Any namespace prefix.
    if (depth_ == 1) {
      if (name != "graphml") fail("expected <graphml>, found " + excerpt(name));
    } else if (depth_ == 2) {
      if (name != "graph" || !source_.wants(++graphs_)) ignored_from_ = depth_;
    } else if (name == "node") {
      graph_.add_node(attribute(attributes, "id"), line());
    } else if (name == "edge") {
      graph_.add_edge(attribute(attributes, "source"), attribute(attributes, "target"), line());
    } else if (name == "hyperedge" || name == "locator") {
      fail(excerpt(name) + " elements are not supported");
    } else if (name != "graph") {
      ignored_from_ = depth_;
    }
  }

  void close() {
    if (ignored_from_ == depth_--) ignored_from_ = 0;
  }

  const Source& source_;
  DeclaredGraph graph_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr),
                                                                  XML_ParserFree};
  std::exception_ptr failure_;
  std::size_t depth_ = 0, graphs_ = 0;
  std::size_t ignored_from_ = 0;  // The depth of the element being passed over, or 0.
};

}  // namespace

Parsed read_graphml(const Source& source) { return GraphmlReader(source).read(); }

}  // namespace camelot::detail
