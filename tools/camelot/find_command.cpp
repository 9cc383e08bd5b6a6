// The command that lists the copies of given patterns.
#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <utility>

#include "answers.hpp"
#include "camelot/count/find.hpp"
#include "question.hpp"

namespace camelot::cli {
namespace {

struct FindArguments : QuestionArguments {
  FindOptions find;
  std::string through;
};

void add_find(CommandLine& line, FindArguments& arguments) {
  add_patterns(line, arguments);
  line.number<std::uint64_t>("--limit", arguments.find.limit, "The most rows for each pattern");
  line.text("--through", arguments.through, "Only the copies that hold the vertex of this name");
  line.flag("--maps", arguments.find.maps, "A row for each one-to-one map, not for each copy");
}

Vertex vertex_named(const VertexNames& names, const std::string& name) {
  std::vector<Vertex> found;
  for (Vertex v = 0; v < names.size(); ++v) {
    if (names[v] == name) found.push_back(v);
  }
  if (found.size() == 1) return found[0];
  throw InvalidArgument(detail::text("--through: {} the name \"{}\"",
                                     found.empty() ? "no vertex has" : "both sides have", name));
}

// With several patterns, a row starts with its pattern's number, and has the columns of the
// largest.
std::vector<std::string> header_of(const std::vector<Pattern>& patterns) {
  const Pattern& largest = *std::ranges::max_element(patterns, {}, &Pattern::vertex_count);
  bool agree = true;
  for (const Pattern& pattern : patterns) {
    for (unsigned v = 0; v < pattern.vertex_count(); ++v)
      agree &= pattern.name(v) == largest.name(v);
  }
  std::vector<std::string> header(patterns.size() > 1 ? 1 : 0, "pattern");
  for (unsigned v = 0; v < largest.vertex_count(); ++v)
    header.push_back(agree ? largest.name(v) : std::to_string(v));
  return header;
}

// Writes rows as fast as a search finds them. A reader that has gone ends the listing.
class CopyRows {
 public:
  CopyRows(const VertexNames& names, bool json) : json_(json), buffer_(2 * kBlock, 0) {
    for (const auto& cell : name_cells(names, json, true)) {
      cells_.append(cell) += json ? ',' : '\t';
      ends_.push_back(cells_.size());
    }
    cells_.append(kStride, ' ');
    std::signal(SIGPIPE, SIG_IGN);
  }

  void add_text(std::string_view text) {
    make_room(text.size());
    used_ += text.copy(&buffer_[used_], text.size());
  }
  // The next rows start with `prefix`, and end with so many empty cells.
  void start_pattern(const std::string& prefix, std::size_t blanks) {
    prefix_ = json_ ? ",[" + prefix : prefix;
    suffix_.clear();
    while (blanks-- > 0) suffix_ += json_ ? ",null" : "\t";
    suffix_ += json_ ? ']' : '\n';
  }
  bool add(std::span<const Vertex> copy) {
    add_text(std::string_view(prefix_).substr(json_ && rows_ == 0));
    for (const Vertex v : copy) {
      const std::size_t length = ends_[v + 1] - ends_[v];
      make_room(length);
      // A copy of a fixed size is far quicker.
      std::memcpy(&buffer_[used_], &cells_[ends_[v]], kStride);
      if (length > kStride) std::memcpy(&buffer_[used_], &cells_[ends_[v]], length);
      used_ += length;
    }
    --used_;
    add_text(suffix_);
    // Rows that come slowly are shown as they come.
    constexpr std::size_t kFewRows = 64;
    ++rows_;
    const bool is_due = (rows_ < kFewRows || rows_ % kFewRows == 0) && Clock::now() > due_;
    return used_ < kBlock && !is_due ? true : flush();
  }
  bool flush() {
    if (is_closed_) return false;
    clear_progress();
    is_closed_ = !std::cout.write(buffer_.data(), std::exchange(used_, 0)).flush();
    if (is_closed_ && errno != EPIPE) throw ResourceError("cannot write to standard output");
    due_ = Clock::now() + std::chrono::milliseconds(100);
    return !is_closed_;
  }
  [[nodiscard]] bool is_closed() const { return is_closed_; }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::size_t kBlock = 1 << 17, kStride = 16;

  void make_room(std::size_t bytes) {
    if (used_ + bytes + kStride > buffer_.size()) buffer_.resize(2 * (used_ + bytes + kStride));
  }

  bool json_, is_closed_ = false;
  std::string buffer_, cells_, prefix_, suffix_;
  std::vector<std::size_t> ends_{0};
  std::size_t used_ = 0;
  std::uint64_t rows_ = 0;
  Clock::time_point due_{};
};

int run_find(const FindArguments& arguments) {
  const Context context = arguments.device.cpu_context("listing");
  const AskedPatterns asked(arguments);
  const GraphFile file = load_graph(arguments, context, asked.is_directed());
  const auto patterns = asked.in(file);
  FindOptions options = arguments.find;
  if (std::ranges::count(arguments.given, "--through") != 0)
    options.through = vertex_named(file.names, arguments.through);
  note_questions(patterns, file.graph, options.maps ? "one-to-one maps" : "copies");
  // A pattern that cannot be asked is refused before any row is written.
  for (const Pattern& pattern : patterns)
    find_copies(file.graph, pattern, {}, {.limit = 0}, context);

  const auto header = header_of(patterns);
  std::string opening;
  for (const auto& cell : header) opening.append("\t").append(table_cell(cell));
  CopyRows rows(file.names, arguments.json);
  rows.add_text(arguments.json ? detail::text(R"({{"columns":{},"rows":[)", dumped(header))
                               : opening.substr(1) + '\n');
  const bool several = patterns.size() > 1;
  const CopyVisitor add = [&](std::span<const Vertex> copy) { return rows.add(copy); };
  try {
    for (std::size_t i = 0; i < patterns.size() && !rows.is_closed(); ++i) {
      rows.start_pattern(several ? detail::text("{}{}", i + 1, arguments.json ? ',' : '\t') : "",
                         header.size() - several - patterns[i].vertex_count());
      find_copies(file.graph, patterns[i], add, options, context);
    }
  } catch (const Error&) {
    if (arguments.json) rows.add_text("]}\n");  // The error follows, as an object of its own.
    rows.flush();
    throw;
  }
  if (arguments.json) rows.add_text("]}\n");
  // Nothing may be left to write at exit.
  if (!rows.flush()) std::_Exit(kDone);
  return kDone;
}

}  // namespace

void add_find_command(Commands& commands) {
  commands.add("find", add_find, run_find, "List the copies of some patterns, one in each row");
}

}  // namespace camelot::cli
