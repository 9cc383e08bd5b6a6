// Parsing a long text on all threads, with the result and the first error that one thread would
// give.
//
// A piece has 1 MiB. A table's weights or edge colours, and KONECT's `dynamic`, are checked on all
// threads and then listed on one. Lines that end in CR alone take one thread.
#pragma once

#include <exception>
#include <optional>
#include <span>
#include <vector>

#include "graph/read/stream.hpp"

namespace camelot::detail {

// Whole lines.
struct Piece {
  TextPlace start, end;

  [[nodiscard]] std::string_view text() const { return {start.at, end.at}; }
  // No more rows of two fields than this start in it.
  [[nodiscard]] std::size_t most_rows() const {
    return std::min<std::size_t>(end.lines_before - start.lines_before, text().size() / 4) + 1;
  }
  [[nodiscard]] Lines lines(const Context& context) const {
    return {text(), context, start.lines_before};
  }
};

// The source's text from `start` on, in one piece or more. The cuts do not depend on the number of
// threads.
[[nodiscard]] std::vector<Piece> cut_into_pieces(const Source& source, TextPlace start);
[[nodiscard]] std::size_t most_rows(std::span<const Piece> pieces);

// Moves the parts to the end of `all`.
void append_pairs(const Source& source, Pairs& all, std::span<Pairs* const> parts);

// Threads call read(piece, part), each for a new Part, which has the Pairs `edges` and `arcs`. Then
// take(part) is called for each in order, while no thread reads, and those pairs go to `parsed`.
// What `read` throws is thrown after that part is taken.
//
// `read` returns where it stopped. That is past the piece if its last row goes on, within quotes.
// What was made of the next piece is then void, and it is read again from the right place. It is
// short of the piece's end if the row goes on past a text that is cut, and then all stop there.
// Returns where the last one stopped.
template <class Part, class Read, class Take>
TextPlace read_pieces(const Source& source, std::span<const Piece> pieces, Parsed& parsed,
                      const Read& read, const Take& take) {
  struct Attempt {
    Part part{};
    TextPlace stop{};
    std::exception_ptr fault{};
  };
  const auto attempt = [&](const Piece& piece, Attempt& made) {
    try {
      made.stop = read(piece, made.part);
    } catch (const ParseError&) {
      made.fault = std::current_exception();
    }
  };
  TextPlace place = pieces.front().start;
  std::optional<ProgressMeter> meter;
  if (pieces.size() > 1 && source.stream == nullptr && !source.is_cut)
    meter.emplace(source.context, "reading", pieces.back().end.at - place.at);
  // The first waves are short, since what they settle spares the later ones work.
  constexpr std::size_t kMostForAThread = 16;
  const std::size_t threads = pieces.size() > 1 ? thread_count(source.context) : 1;
  for (std::size_t size = threads; !pieces.empty();
       size = std::min(size + threads, kMostForAThread * threads)) {
    const auto wave = pieces.first(std::min(size, pieces.size()));
    pieces = pieces.subspan(wave.size());
    std::vector<Attempt> attempts(wave.size());
    parallel_for(source.context, wave.size(),
                 [&](std::size_t i, unsigned) { attempt(wave[i], attempts[i]); });
    std::vector<Pairs*> edges, arcs;
    for (std::size_t i = 0; i < wave.size(); ++i) {
      Attempt& made = attempts[i];
      if (place.at != wave[i].start.at) {
        source.budget.release(made.part.edges), source.budget.release(made.part.arcs);
        if (place.at < wave[i].start.at || place.at >= wave[i].end.at) continue;
        attempt({place, wave[i].end}, made = Attempt());
      }
      take(made.part);
      if (made.fault) std::rethrow_exception(made.fault);
      place = made.stop;
      edges.push_back(&made.part.edges), arcs.push_back(&made.part.arcs);
    }
    append_pairs(source, parsed.edges, edges);
    append_pairs(source, parsed.arcs, arcs);
    if (meter) meter->advance(wave.back().end.at - wave.front().start.at);
  }
  return place;
}

}  // namespace camelot::detail
