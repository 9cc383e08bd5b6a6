#include "graph/read/pieces.hpp"

#include <algorithm>
#include <cstdint>

namespace camelot::detail {
namespace {

// How many places from 0 to `size` pass. Byte counters let the compiler use the widest vectors.
template <class Test>
std::size_t count_places(std::size_t size, const Test& test) {
  constexpr std::size_t kRun = 192;
  std::size_t count = 0, at = 0;
  for (; at + kRun <= size; at += kRun) {
    std::uint8_t few = 0;
    for (std::size_t i = 0; i < kRun; ++i) few += test(at + i);
    count += few;
  }
  for (; at < size; ++at) count += test(at);
  return count;
}

// As ending_length() sees them: each LF, and each CR that starts neither CR LF nor CR CR LF.
std::size_t count_line_ends(std::string_view text) {
  const char* const bytes = text.data();
  std::size_t count = count_places(text.size(), [=](std::size_t i) { return bytes[i] == '\n'; });
  if (text.find('\r') == text.npos) return count;
  const std::size_t body = text.size() - std::min<std::size_t>(text.size(), 2);
  count += count_places(body, [=](std::size_t i) {
    const bool doubled = (bytes[i + 1] == '\r') & (bytes[i + 2] == '\n');
    return (bytes[i] == '\r') & (bytes[i + 1] != '\n') & !doubled;
  });
  for (auto i = body; i < text.size(); ++i)
    count += text[i] == '\r' && ending_length(text.substr(i)) == 1;
  return count;
}

void copy_pairs(const Context& context, const Pairs& pairs, Edge* to) {
  constexpr std::size_t kTaskPairs = 1 << 19;
  parallel_ranges(context, pairs.size(), kTaskPairs, [&](std::size_t begin, std::size_t end) {
    std::copy(pairs.begin() + begin, pairs.begin() + end, to + begin);
  });
}

}  // namespace

std::vector<Piece> cut_into_pieces(const Source& source, TextPlace start) {
  std::vector<Piece> pieces;
  std::string_view rest(start.at, source.text.data() + source.text.size());
  if (rest.empty()) return {{start, start}};
  while (!rest.empty()) {
    const std::size_t size =
        std::min(rest.find('\n', source.budget.sizes().piece), rest.size() - 1) + 1;
    pieces.push_back({{start.at}, {start.at + size}});
    start.at += size;
    rest.remove_prefix(size);
  }
  parallel_for(source.context, pieces.size(), [&](std::size_t i, unsigned) {
    pieces[i].end.lines_before = count_line_ends(pieces[i].text());
  });
  for (std::size_t lines = start.lines_before; Piece& piece : pieces) {
    piece.start.lines_before = lines;
    lines = piece.end.lines_before += lines;
  }
  return pieces;
}

std::size_t most_rows(std::span<const Piece> pieces) {
  std::size_t rows = 0;
  for (const Piece& piece : pieces) rows += piece.most_rows();
  return rows;
}

void append_pairs(const Source& source, Pairs& all, std::span<Pairs* const> parts) {
  if (parts.size() == 1 && all.capacity() == 0) return all.swap(*parts[0]);
  std::vector<std::size_t> starts{all.size()};
  for (const Pairs* part : parts) starts.push_back(starts.back() + part->size());
  if (starts.back() > all.capacity()) {
    // A stream's pairs outgrow their room many times. Half as much again leaves less unused.
    Pairs longer;
    source.budget.reserve(longer, std::max(starts.back(), all.size() + all.size() / 2));
    longer.resize(all.size());
    copy_pairs(source.context, all, longer.data());
    all.swap(longer);
    source.budget.release(longer);
  }
  all.resize(starts.back());
  parallel_for(source.context, parts.size(), [&](std::size_t i, unsigned) {
    copy_pairs(source.context, *parts[i], all.data() + starts[i]);
    source.budget.release(*parts[i]);
  });
}

}  // namespace camelot::detail
