#include "graph/formats/xml.hpp"

#include <expat.h>
#include <iconv.h>

#include <algorithm>
#include <new>

namespace camelot::detail {
namespace {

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

class XmlRootFinder : XmlReader {
 public:
  using XmlReader::XmlReader;

  // Empty if the text is faulty before its root.
  std::string root() {
    try {
      try {
        parse(source().text, nullptr);
      } catch (const OtherEncoding&) {
        parse(source().text, "ISO-8859-1");
      }
    } catch (const LineError&) {
      return root_;
    }
    return root_;
  }

 private:
  Content open(std::string_view name) override {
    root_ = name;
    fail("the rest is not needed");
  }

  std::string root_;
};

}  // namespace

std::string xml_root(const Source& source) { return XmlRootFinder(source).root(); }

// An exception must not pass through expat's C frames.
template <class Action>
void XmlReader::guard(void* self, const Action& action) {
  auto& reader = *static_cast<XmlReader*>(self);
  if (reader.failure_) return;
  try {
    action(reader);
  } catch (...) {
    reader.failure_ = std::current_exception();
    XML_StopParser(reader.parser_.get(), XML_FALSE);
  }
}

void XmlReader::set_handlers() {
  XML_SetUserData(parser_.get(), this);
  XML_SetElementHandler(
      parser_.get(),
      [](void* self, const char* name, const char** attributes) {
        guard(self, [&](XmlReader& reader) { reader.enter(name, attributes); });
      },
      [](void* self, const char*) { guard(self, [](XmlReader& reader) { reader.leave(); }); });
  XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* data, int length) {
    guard(self, [&](XmlReader& reader) { reader.add_text({data, data + length}); });
  });
  XML_SetStartDoctypeDeclHandler(parser_.get(), [](void* self, auto...) {
    static_cast<XmlReader*>(self)->has_doctype_ = true;
  });
  XML_SetDefaultHandlerExpand(parser_.get(), [](void* self, const char* data, int length) {
    guard(self, [&](XmlReader& reader) { reader.check_markup({data, data + length}); });
  });
  XML_SetUnknownEncodingHandler(
      parser_.get(),
      [](void* self, const char* name, XML_Encoding*) -> int {
        guard(self, [&](XmlReader&) { throw OtherEncoding{name}; });
        return XML_STATUS_ERROR;
      },
      this);
  // Entities can expand without bound or name other files, and graphs do not need them.
  XML_SetEntityDeclHandler(parser_.get(), [](void* self, auto...) {
    guard(self, [](XmlReader& reader) { reader.fail("entities may not be declared"); });
  });
}

void XmlReader::parse(std::string_view bytes, const char* encoding) {
  parser_ = {XML_ParserCreate(encoding), XML_ParserFree};
  if (!parser_) throw std::bad_alloc();
  failure_ = nullptr;
  set_handlers();
  constexpr std::size_t kChunkBytes = 1 << 20;  // Expat copies each chunk, and counts in int.
  for (auto rest = bytes;;) {
    const auto chunk = rest.substr(0, kChunkBytes);
    rest.remove_prefix(chunk.size());
    const auto status = XML_Parse(parser_.get(), chunk.data(), chunk.size(), rest.empty());
    if (failure_) std::rethrow_exception(failure_);
    if (status != XML_STATUS_OK) fail(XML_ErrorString(XML_GetErrorCode(parser_.get())));
    if (rest.empty()) break;
  }
}

void XmlReader::read() try { parse(source_.text, nullptr); } catch (const OtherEncoding& encoding) {
  parse(to_utf8(source_, encoding.name), "UTF-8");
}

// Expat 2.9 prefers a 64-bit form of this call, which earlier versions lack.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
std::size_t XmlReader::line() const { return XML_GetCurrentLineNumber(parser_.get()); }
#pragma GCC diagnostic pop

[[gnu::flatten]] std::optional<std::string_view> XmlReader::find(std::string_view name) const {
  for (const char** pair = attributes_; *pair != nullptr; pair += 2) {
    if (name[0] == pair[0][0] && name == pair[0]) return pair[1];
  }
  return std::nullopt;
}

std::string_view XmlReader::require(std::string_view name) const {
  const auto value = find(name);
  if (!value) fail(text("the attribute {} is missing", excerpt(name)));
  return *value;
}

void XmlReader::require_root(std::string_view name, GraphFormat format) const {
  if (name == to_string(format)) return;
  if (name == "graph")
    fail("this is XGMML, which Camelot does not read; save the graph as GraphML");
  std::vector<Advice> advice;
  if (is_among(name, "graphml gexf"))
    advice.push_back({Setting::format, std::string(name), "to read it"});
  throw LineError(line(), text("expected <{}>, found {}", to_string(format), excerpt(name)),
                  advice);
}

void XmlReader::require_known_entities() {
  if (!has_doctype_) return;
  checking_ = true;
  XML_DefaultCurrent(parser_.get());
  checking_ = false;
}

void XmlReader::check_markup(std::string_view markup) {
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
std::string_view XmlReader::take_namespace(std::string_view& name) {
  while (!bindings_.empty() && bindings_.back().depth >= depth_) bindings_.pop_back();
  for (const char** pair = attributes_; *pair != nullptr; pair += 2) {
    if (pair[0][0] != 'x') continue;
    const std::string_view key = pair[0];
    if (key == "xmlns" || (key.starts_with("xmlns:") && key != "xmlns:"))
      source_.budget.push(bindings_,
                          {key == "xmlns" ? "" : pair[0] + key.find(':') + 1, pair[1], depth_});
  }
  const auto colon = name.find(':');
  const auto prefix = name.substr(0, colon == name.npos ? 0 : colon);
  name.remove_prefix(colon + 1);
  const auto found = std::find_if(bindings_.rbegin(), bindings_.rend(),
                                  [&](const Binding& binding) { return binding.prefix == prefix; });
  return found == bindings_.rend() ? prefix : found->address;
}

void XmlReader::enter(std::string_view name, const char** attributes) {
  check_cancelled(source_.context);
  if (++depth_ > kMaxNesting) fail(text("elements are nested more than {} deep", kMaxNesting));
  if (ignored_from_ != 0) return;
  attributes_ = attributes;
  const auto space = take_namespace(name);
  if (depth_ == 1) namespace_ = space;
  const bool is_own =
      space.empty() || space == namespace_ || (!family_.empty() && space.starts_with(family_));
  const Content content = is_own ? open(name) : Content::nothing;
  if (content != Content::elements) ignored_from_ = depth_;
  keeps_text_ = content == Content::text;
  value_.clear();
}

void XmlReader::add_text(std::string_view more) {
  if (!keeps_text_ || depth_ != ignored_from_) return;
  source_.budget.make_room(value_, more.size());
  value_ += more;
}

void XmlReader::leave() {
  if (ignored_from_ == 0) {
    close();
  } else if (ignored_from_ == depth_) {
    std::string_view value = value_;
    while (!value.empty() && is_white(value.back())) value.remove_suffix(1);
    while (!value.empty() && is_white(value.front())) value.remove_prefix(1);
    if (keeps_text_) take_text(value);
    ignored_from_ = 0;
  }
  --depth_;
}

}  // namespace camelot::detail
