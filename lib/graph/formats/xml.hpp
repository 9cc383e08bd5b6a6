// XML through expat, for GraphML and GEXF.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "graph/formats/formats.hpp"

struct XML_ParserStruct;

namespace camelot::detail {

// Each node and edge goes through the attributes that have defaults.
inline constexpr std::size_t kMaxDefaults = 100;

// Passes on the elements that are in the root's namespace or in none, without their prefixes.
class XmlReader {
 public:
  // Namespaces that start with `family` count as the root's too, unless it is empty.
  explicit XmlReader(const Source& source, std::string_view family = {})
      : source_(source), family_(family) {}
  XmlReader(const XmlReader&) = delete;
  XmlReader& operator=(const XmlReader&) = delete;
  virtual ~XmlReader() = default;

  // Reads the text in the encoding that it declares.
  void read();

 protected:
  // What is wanted of an element: its children and then close(), take_text(), or nothing.
  enum class Content : std::uint8_t { elements, text, nothing };

  // Expat knows only UTF-8, UTF-16 and Latin-1, and each by one name.
  struct OtherEncoding {
    std::string name;
  };

  virtual Content open(std::string_view name) = 0;
  virtual void close() {}
  virtual void take_text(std::string_view /*trimmed_text*/) {}

  // `encoding` overrides the one that the text declares, unless it is null.
  void parse(std::string_view bytes, const char* encoding);

  // These three are for the element that is being opened.
  [[nodiscard]] std::optional<std::string_view> find(std::string_view name) const;
  [[nodiscard]] std::string_view require(std::string_view name) const;
  // Under a DOCTYPE, expat leaves out an unknown entity, which the outside DTD might have declared.
  void require_known_entities();

  [[nodiscard]] const Source& source() const { return source_; }
  // The root's is 1.
  [[nodiscard]] std::size_t depth() const { return depth_; }
  [[nodiscard]] std::size_t line() const;
  [[noreturn]] void fail(const std::string& message) const { throw LineError(line(), message); }
  void require_root(std::string_view name, GraphFormat format) const;

 private:
  struct Binding {
    std::string prefix, address;
    std::size_t depth;
  };

  template <class Action>
  static void guard(void* self, const Action& action);
  void set_handlers();
  void check_markup(std::string_view markup);
  std::string_view take_namespace(std::string_view& name);
  void enter(std::string_view name, const char** attributes);
  void add_text(std::string_view more);
  void leave();

  const Source& source_;
  std::string_view family_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> parser_{nullptr, nullptr};
  std::exception_ptr failure_;
  const char** attributes_ = nullptr;
  std::string namespace_, value_, entity_;
  std::vector<Binding> bindings_;
  std::size_t depth_ = 0;
  std::size_t ignored_from_ = 0;  // The depth of the element whose children are passed over, or 0.
  bool has_doctype_ = false, checking_ = false, keeps_text_ = false;
};

}  // namespace camelot::detail
