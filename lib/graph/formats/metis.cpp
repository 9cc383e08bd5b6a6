// METIS: a line of sizes, and then a line of neighbours for each vertex.
#include <algorithm>
#include <numeric>

#include "graph/lists.hpp"
#include "graph/read/pieces.hpp"
#include "graph/read/sizes.hpp"
#include "graph/read/weights.hpp"

namespace camelot::detail {
namespace {

class MetisReader {
 public:
  explicit MetisReader(const Source& source) : source_(source) {}

  Parsed read() && {
    auto lines = source_.lines();
    if (!lines.next_content("%")) throw LineError(0, "there is no line with the graph's size");
    n_ = parsed_.vertex_count = lines.vertex_count();
    const auto declared = lines.natural("the number of edges");
    // The code's three digits announce vertex sizes, vertex weights and edge weights.
    const auto code = lines.line().empty() ? 0 : lines.natural("the format code");
    if (code > 111 || code % 10 > 1 || code / 10 % 10 > 1) {
      lines.fail(text("the format code must be up to three digits 0 or 1, not {}", code));
    }
    weighted_ = code % 10 == 1;
    if (source_.keeps_weights() && !weighted_) {
      lines.fail("the edges have no weights: no format code that ends in 1 follows the sizes");
    }
    const auto weights = lines.line().empty() ? 1 : lines.natural("the number of vertex weights");
    const bool multigraph = code == 100 && is_multigraph(lines, declared);
    leading_ = (multigraph ? 0 : code / 100) + code / 10 % 10 * std::max<std::uint64_t>(weights, 1);

    each_window(source_, lines.place(), [&](const Source& window, TextPlace start) {
      return read_rows(window, start, declared);
    });
    parsed_.file.weights_dropped = weighted_;
    if (source_.is_cut && source_.stream == nullptr) {
      require_symmetric(lines.number(), rows_);
      return std::move(parsed_);
    }
    require_symmetric(lines.number(), n_);
    const std::size_t listed = parsed_.edges.size();
    if (!multigraph && (declared < listed - count_loops(parsed_.edges, source_.context) ||
                        declared > listed + dropped_)) {
      throw LineError(lines.number(), mismatch(declared, listed + dropped_, "edges"));
    }
    return std::move(parsed_);
  }

 private:
  // Its `arcs` are the entries that name a lesser vertex, and its `edges` the others.
  struct Part : Parsed {
    std::uint64_t dropped = 0;
    std::vector<std::size_t> remarks;
  };

  // The 10th DIMACS challenge gives the code 100 to a multigraph, and counts every entry of its
  // rows.
  static bool is_multigraph(Lines lines, std::uint64_t declared) {
    std::uint64_t entries = 0;
    while (entries <= declared && lines.next_content("%")) {
      while (!lines.word().empty()) ++entries;
    }
    return entries == declared;
  }

  // A blank line is a vertex with no neighbour. Those at the end may have been trimmed away.
  static bool next_row(Lines& lines) {
    while (lines.next()) {
      if (!lines.line().starts_with('%')) return true;
    }
    return false;
  }

  TextPlace read_rows(const Source& window, TextPlace start, std::uint64_t declared) {
    const auto pieces = cut_into_pieces(window, start);
    std::vector<std::size_t> firsts(pieces.size() + 1, rows_);  // Each piece's first vertex.
    parallel_for(source_.context, pieces.size(), [&](std::size_t i, unsigned) {
      std::size_t rows = pieces[i].end.lines_before - pieces[i].start.lines_before;
      if (pieces[i].text().find('%') != std::string_view::npos) {
        rows = 0;
        for (auto lines = pieces[i].lines(source_.context); next_row(lines);) ++rows;
      }
      firsts[i + 1] = rows;
    });
    std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
    rows_ = firsts.back();
    const auto read = [&](const Piece& piece, Part& part) {
      auto lines = piece.lines(source_.context);
      for (std::size_t u = firsts[&piece - pieces.data()]; lines.next();) {
        if (lines.line().starts_with('%')) {
          part.remarks.push_back(u);
          continue;
        }
        if (u < n_) read_row(lines, u, part);
        ++u;
        if (!lines.line().empty()) lines.fail(text("all {} vertices have ended", n_));
      }
      return piece.end;
    };
    // Room is taken only once the file looks like METIS, since any edge list is tried as that.
    std::size_t taken = 0;
    return read_pieces<Part>(window, pieces, parsed_, read, [&](Part& part) {
      dropped_ += part.dropped;
      for (const std::size_t row : part.remarks) source_.budget.push(remarks_, row);
      parsed_.take_weights(source_.budget, part);
      if (++taken != 2 || rows_ > 2 * n_ || source_.is_cut) return;
      for (Pairs* pairs : {&parsed_.edges, &parsed_.arcs})
        source_.budget.reserve(*pairs, std::min<std::uint64_t>(declared, source_.text.size() / 4));
    });
  }

  void read_row(Lines& lines, Vertex u, Part& part) const {
    for (std::uint64_t i = 0; i < leading_; ++i) lines.real("a vertex weight");
    while (!lines.line().empty()) {
      const Vertex v = lines.vertex(n_);
      const auto line = lines.number();
      bool kept = true;
      if (source_.keeps_weights()) {
        // Both listings keep their weights, so that the two are compared.
        kept = part.add_exact(source_, {{u, v}, u > v, line, exact_weight(lines.word(), line)},
                              u == v);
        if (kept) part.values.back().directed = false;
      } else {
        if (weighted_)
          kept = part.weigh(source_.options, lines.real("an edge weight"), u == v, line);
        if (kept) part.add(source_.budget, {u, v}, u > v);
      }
      part.dropped += !kept && u <= v;
    }
  }

  // The keys of the pairs that are no loops, in order.
  Bulk<std::uint64_t> sorted(const Pairs& pairs, bool has_loops,
                             const std::function<void()>& release) {
    source_.budget.take(sizeof(std::uint64_t) * pairs.size());
    const auto keys = [&pairs](std::size_t at, std::span<std::uint64_t> out) {
      for (auto& key : out) key = PairKey::of(pairs[at].first, pairs[at].second, Link::none), ++at;
    };
    auto all = sorted_keys({n_, pairs.size(), keys, release}, source_.context);
    if (has_loops)
      std::erase_if(all, [](auto key) { return PairKey::low(key) == PairKey::high(key); });
    return all;
  }

  // Among the first `known` vertices, whose rows follow the line `top`. The arcs are dropped.
  void require_symmetric(std::size_t top, std::size_t known) {
    if (parsed_.edges.empty() && parsed_.arcs.empty()) return;
    auto downward = sorted(parsed_.arcs, false, [&] { source_.budget.release(parsed_.arcs); });
    auto upward = sorted(parsed_.edges, count_loops(parsed_.edges, source_.context) != 0, [] {});
    if (known < n_) std::erase_if(upward, [&](auto key) { return PairKey::high(key) >= known; });
    const auto [up, down] = std::ranges::mismatch(upward, downward);
    source_.budget.give_back(sizeof(std::uint64_t) * (upward.capacity() + downward.capacity()));
    if (up == upward.end() && down == downward.end()) return;
    const bool unanswered_up = down == downward.end() || (up != upward.end() && *up < *down);
    const Vertex u = unanswered_up ? PairKey::low(*up) : PairKey::high(*down),
                 v = unanswered_up ? PairKey::high(*up) : PairKey::low(*down);
    throw LineError(top + 1 + u + (std::ranges::upper_bound(remarks_, u) - remarks_.begin()),
                    text("vertex {} lists vertex {}, which does not list it back", u + 1, v + 1));
  }

  const Source& source_;
  Parsed parsed_;
  std::size_t n_ = 0, rows_ = 0;
  std::vector<std::size_t> remarks_;  // How many rows stand above each comment.
  std::uint64_t leading_ = 0;         // The numbers before a row's neighbours.
  std::uint64_t dropped_ = 0;
  bool weighted_ = false;
};

}  // namespace

Parsed read_metis(const Source& source) { return MetisReader(source).read(); }

}  // namespace camelot::detail
