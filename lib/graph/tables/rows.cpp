#include "graph/tables/rows.hpp"

#include <algorithm>
#include <utility>

#include "graph/tables/spelling.hpp"

namespace camelot::detail {
namespace {

constexpr std::size_t kMaxLinesInField = 100;

const char* line_end(const char* at, const char* end) { return std::find_if(at, end, is_line_end); }

bool starts_with_mark(std::string_view line) {
  return line.starts_with('#') || line.starts_with('%') || line.starts_with("//");
}

struct Quoted {
  const char* close = nullptr;
  std::size_t line_breaks = 0;
};

// A quote within a field follows `escape`: another quote, or the backslash of R's write.table.
Quoted find_closing(const char* open, const char* end, char escape) {
  Quoted field;
  for (const char* at = open + 1; at != end && field.line_breaks <= kMaxLinesInField; ++at) {
    if (*at == escape && at + 1 != end && at[1] == '"') {
      ++at;
    } else if (*at == '"') {
      return {at, field.line_breaks};
    } else if (is_line_end(*at)) {
      at += ending_length({at, end}) - 1;
      ++field.line_breaks;
    }
  }
  return field;
}

}  // namespace

RowReader::RowReader(const Source& source, const Dialect& dialect, std::size_t kept_fields)
    : source_(source),
      dialect_(dialect),
      kept_fields_(kept_fields),
      rest_(source.text),
      limit_(rest_.data() + rest_.size()) {
  for (const char c : std::string_view("\r\n \t\f\v"))
    stops_[c] = is_line_end(c) || !dialect.is_table();
  if (dialect.is_table()) stops_[static_cast<unsigned char>(dialect.separator)] = true;
}

RowReader::RowReader(const Source& source, const Dialect& dialect, std::size_t kept_fields,
                     const Piece& piece)
    : RowReader(source, dialect, kept_fields) {
  move_to(piece.start);
  stop_at(piece.end.at);
  started_ = true;
}

RowReader::~RowReader() { source_.budget.give_back(sizeof(std::string_view) * fields_.capacity()); }

inline void RowReader::keep(std::string_view field) {
  if (++width_ <= kept_fields_) source_.budget.push(fields_, field);
  if (!field.empty()) reach_ = width_;
}

// Returns `open` if the quotes do not enclose a whole field.
[[gnu::noinline]] const char* RowReader::take_quoted(const char* open, const char* end) {
  bool closes_on_its_line = false;
  for (const char escape : {'"', '\\'}) {
    const auto [close, line_breaks] = find_closing(open, end, escape);
    ran_out_ = close == nullptr && line_breaks <= kMaxLinesInField && source_.is_cut &&
               end == rest_.data() + rest_.size();
    if (ran_out_) return nullptr;
    if (close == nullptr) continue;
    closes_on_its_line |= line_breaks == 0;
    const char* after = close + 1;
    while (after != end && !stops(*after) && pads(*after)) ++after;
    if (after != end && !stops(*after)) continue;
    auto field = trimmed({open + 1, close});
    if (width_ < kept_fields_ && field.find('"') != field.npos) {
      auto& plain = unescaped_.emplace_back();
      for (std::size_t i = 0; i < field.size(); ++i) {
        i += field[i] == escape && field.substr(i + 1).starts_with('"');
        plain += field[i];
      }
      field = plain;
    }
    keep(field);
    line_breaks_ += line_breaks;
    return after;
  }
  stray_quote_ = true;
  return closes_on_its_line ? open : nullptr;
}

[[gnu::flatten]] const char* RowReader::split(const char* at, const char* end) {
  fields_.clear();
  if (!unescaped_.empty()) unescaped_.clear();
  width_ = reach_ = line_breaks_ = 0;
  const bool table = dialect_.is_table();
  for (bool may_annotate = true;;) {
    while (at != end && pads(*at)) ++at;
    const char* start = at;
    if (at == end || is_line_end(*at)) {
      if (table) keep({});
      return at;
    }
    if (*at == '"') {
      at = take_quoted(at, end);
      if (at == nullptr) return nullptr;
    } else if (*at == '#' && !table && width_ != 0) {
      const bool alone = at + 1 == end || stops(at[1]);
      if (alone || width_ >= std::max<std::size_t>(dialect_.width, 2)) return line_end(at, end);
    } else if (*at == '{' && width_ >= 2 && std::exchange(may_annotate, false)) {
      if (const auto rest = trimmed({at, line_end(at, end)}); rest.ends_with('}')) {
        keep(rest);
        return line_end(at, end);
      }
    }
    if (at == start) {
      while (at != end && !stops(*at)) ++at;
      const char* last = at;
      while (table && last != start && is_blank(last[-1])) --last;
      keep({start, last});
    }
    if (at == end || is_line_end(*at)) return at;
    ++at;
  }
}

// `line` starts with the mark.
bool RowReader::is_row_despite_mark(std::string_view line) {
  const bool stray_quote = stray_quote_;
  const bool splits = split(line.data(), line.data() + line.size()) != nullptr && width_ >= 2;
  stray_quote_ = stray_quote;
  if (splits && is_missing((*this)[0])) return true;  // A spreadsheet's #N/A.
  const auto remark = line.substr(std::min(line.find_first_not_of("#%/"), line.size()));
  if (!started_) preamble_ = remark;
  const bool attached = !remark.empty() && !is_blank(remark[0]);
  const bool fits = splits && (width_ == dialect_.width || dialect_.width == kAllFields);
  if (!fits || !(attached || (dialect_.is_table() && started_))) {
    return false;
  }
  using enum Dialect::Marked;
  const bool is_row =
      dialect_.marked == anywhere || (dialect_.marked == below_first_row && started_ && attached);
  record(is_row ? marked_ : set_aside_);
  return is_row;
}

bool RowReader::next() {
  while (rest_.data() < limit_) {
    line_ = ++lines_passed_;
    if (line_ % kLinesBetweenChecks == 0) check_cancelled(source_.context);
    const char* const begin = rest_.data();
    const char* const end = begin + rest_.size();
    const char* first = begin;
    while (first != end && pads(*first)) ++first;
    const char* stop = nullptr;
    if (starts_with_mark({first, end})) [[unlikely]] {
      stop = line_end(first, end);
      text_ = {begin, stop};
      if (!is_row_despite_mark({first, stop})) reach_ = 0;
    } else {
      stop = split(first, end);
      if (ran_out_) {
        --lines_passed_;
        break;
      }
      if (stop == nullptr) throw LineError(line_, "a quote is opened and not closed");
      text_ = {begin, stop};
    }
    rest_ = {stop, end};
    rest_.remove_prefix(ending_length(rest_));
    if (line_breaks_ != 0) record(continued_);
    lines_passed_ += line_breaks_;
    if (reach_ != 0) return started_ = true;
  }
  if (source_.is_cut && !is_bounded_) throw NeedsMoreText();
  return false;
}

Row RowReader::copy() const {
  source_.budget.take(sizeof(std::string) * fields_.size());
  return {{fields_.begin(), fields_.end()}, line_, std::string(text_)};
}

void RowReader::record(LineSample& sample) const {
  if (++sample.count <= LineSample::kKeptLines) sample.rows.push_back(copy());
}

void LineSample::append(const LineSample& later) {
  count += later.count;
  rows.insert(rows.end(), later.rows.begin(),
              later.rows.begin() + std::min(later.rows.size(), kKeptLines - rows.size()));
}

void refuse_rows(std::span<const Row> rows, std::size_t line, const std::string& cause,
                 std::vector<Advice> advice) {
  constexpr std::size_t kShownRows = 3;
  constexpr std::size_t kShownFields = 8;
  std::string message = cause;
  for (const Row& row : rows.first(std::min(rows.size(), kShownRows))) {
    message += text("\n  line {}:", row.line);
    for (std::size_t i = 0; i < std::min(row.size(), kShownFields); ++i) {
      message += ' ' + excerpt(row[i]);
    }
    if (row.size() > kShownFields) message += " ...";
  }
  throw LineError(line, message, std::move(advice));
}

}  // namespace camelot::detail
