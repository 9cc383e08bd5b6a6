#include "certify/terms/moves.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "count/eliminate/pinning.hpp"

namespace camelot::detail {
namespace {

// The share of a vertex's neighbours that another neighbour of theirs has too.
constexpr double kShared = 0.25;
// In steps of a gather.
constexpr double kScatterCost = 3, kVertexCost = 8, kPinCost = 60;
// Up to this size, every choice is tried.
constexpr unsigned kSmallPart = 6;

class MoveSearch {
 public:
  MoveSearch(const MoveChooser& sizes, const Shape& shape) : sizes_(sizes), shape_(shape) {}

  // `part` holds the pin. The root is the pin itself if the result is a number.
  Move pin(VertexMask pinned, VertexMask part, unsigned vertex, unsigned root) {
    part &= ~(1U << vertex);
    Move move{.vertex = vertex, .pins = true, .narrowed = shape_.rows[vertex] & part};
    const double scan = sizes_.degree * (size_of(pinned) > 0 ? kShared * 2 : 1);
    move.cost = kPinCost + 2 * size_of(move.narrowed) * scan;
    pinned |= 1U << vertex;
    const VertexMask near = shape_.neighbours(pinned);
    for (const VertexMask piece : shape_.components(part)) {
      const auto moves = (piece >> root & 1) != 0 ? move.rooted = at(pinned, piece, root)
                                                  : move.parts.emplace_back(total(pinned, piece));
      move.cost += moves->cost + kVertexCost * moves->support;
      for (const unsigned x : Members(cyclic_part(shape_, piece) != 0 ? piece & near : 0)) {
        for (const unsigned y : Members(shape_.rows[x] & piece & near)) {
          if ((move.narrowed >> y & 1) != 0)
            move.shortened.emplace_back(x, y), move.cost += images(pinned, x) * scan;
        }
      }
    }
    return move;
  }

 private:
  using Moves = std::shared_ptr<const RootedMoves>;

  [[nodiscard]] double images(VertexMask pinned, unsigned v) const {
    const unsigned ties = size_of(shape_.rows[v] & pinned);
    return ties == 0 ? sizes_.vertices : std::max(1.0, sizes_.degree * std::pow(kShared, ties - 1));
  }

  // Those of a large part are its best tied.
  [[nodiscard]] VertexMask worth_trying(VertexMask pinned, VertexMask part) const {
    if (size_of(part) <= kSmallPart) return shape_.without_twins(part);
    const auto key = [&](unsigned v) {
      return 2 * size_of(shape_.rows[v] & pinned) + size_of(shape_.rows[v] & part);
    };
    unsigned best = std::countr_zero(part);
    for (const unsigned v : Members(part)) best = key(v) > key(best) ? v : best;
    return 1U << best;
  }

  Moves total(VertexMask pinned, VertexMask part) {
    Moves best;
    for (const unsigned root : Members(worth_trying(pinned, part))) {
      const Moves moves = at(pinned, part, root);
      if (!best || moves->cost + moves->support < best->cost + best->support) best = moves;
    }
    return best;
  }

  Moves at(VertexMask pinned, VertexMask part, unsigned root) {
    const std::uint32_t key = (pinned << kMaxShapeSize | part) << 4 | root;
    if (const auto known = known_.find(key); known != known_.end()) return known->second;
    RootedMoves result{.root = root, .moves = {}, .support = images(pinned, root)};
    auto pieces = shape_.components(part & ~(1U << root));
    // An edge may narrow the root's images for a pin.
    std::ranges::stable_sort(pieces, {},
                             [&](VertexMask piece) { return size_of(piece & shape_.rows[root]); });
    for (const VertexMask piece : pieces) {
      if (size_of(piece & shape_.rows[root]) == 1) {
        cross(pinned, piece, result);
      } else {
        pin_best(pinned, piece | 1U << root, result);
      }
    }
    return known_[key] = std::make_shared<const RootedMoves>(std::move(result));
  }

  void cross(VertexMask pinned, VertexMask piece, RootedMoves& result) {
    const unsigned next = std::countr_zero(piece & shape_.rows[result.root]);
    const Moves beyond = at(pinned, piece, next);
    const bool is_short =
        size_of(pinned) > 1 && beyond->support < sizes_.degree && result.support < sizes_.degree;
    const double list = sizes_.degree * (is_short ? kShared : 1);
    const auto scan = [&](double support) {
      return std::min(sizes_.arcs, support * list) + kVertexCost * support;
    };
    result.cost +=
        beyond->cost + std::min(kScatterCost * scan(beyond->support), scan(result.support));
    result.support = std::min(result.support, beyond->support * list);
    result.moves.push_back({.vertex = next, .parts = {beyond}});
  }

  void pin_best(VertexMask pinned, VertexMask part, RootedMoves& result) {
    double least = INFINITY, support = 0;
    Move best;
    for (const unsigned v :
         Members(worth_trying(pinned, cyclic_part(shape_, part)) | 1U << result.root)) {
      Move move = pin(pinned, part, v, result.root);
      double count = v == result.root ? result.support : images(pinned, v);
      for (const unsigned guide :
           Members(count == sizes_.vertices ? move.narrowed & shape_.neighbours(pinned) : 0)) {
        if (move.guide == Move::kNoGuide || images(pinned, guide) < images(pinned, move.guide))
          move.guide = guide;
        count = std::min(count, images(pinned, guide) * sizes_.degree);
      }
      // Images that no pin has chosen have the plain mean degree.
      const double cost =
          count * move.cost *
          (count == sizes_.vertices ? std::sqrt(sizes_.arcs / sizes_.vertices / sizes_.degree) : 1);
      if (cost >= least) continue;
      least = cost;
      support = count * (move.rooted ? move.rooted->support : 1);
      best = std::move(move);
    }
    result.cost += least;
    result.support = std::min(result.support, support);
    result.moves.push_back(std::move(best));
  }

  const MoveChooser& sizes_;
  const Shape& shape_;
  std::unordered_map<std::uint32_t, Moves> known_;
};

// The smallest piece that hangs on a vertex or an edge and has none of `kept`, and what it hangs
// on.
std::pair<VertexMask, VertexMask> loosest_piece(const Shape& shape, VertexMask left,
                                                VertexMask kept) {
  for (const unsigned v : Members(left & ~kept)) {
    if (size_of(shape.rows[v] & left) == 1) return {1U << v, shape.rows[v] & left};
  }
  std::pair<VertexMask, VertexMask> best{0, 0};
  for (const unsigned x : Members(left)) {
    for (const unsigned y : Members((shape.rows[x] & left & ((1U << x) - 1)) | 1U << x)) {
      const VertexMask cut = 1U << x | 1U << y;
      for (const VertexMask piece : shape.components(left & ~cut)) {
        const bool hangs = (piece & kept) == 0 && (shape.neighbours(piece) & cut) == cut;
        if (hangs && (best.first == 0 || size_of(piece | cut) < size_of(best.first | best.second)))
          best = {piece, cut};
      }
    }
  }
  return best;
}

Shape core_of(const Shape& shape) { return shape.select(cyclic_part(shape, shape.all())); }

}  // namespace

void remove_edge(Shape& shape, Edge edge) {
  shape.rows[edge.first] &= ~(1U << edge.second);
  shape.rows[edge.second] &= ~(1U << edge.first);
}

MoveChooser::MoveChooser(const Graph& graph)
    : vertices(std::max<double>(1, graph.vertex_count())),
      arcs(std::max<double>(1, 2 * graph.edge_count())),
      degree(0) {
  for (Vertex v = 0; v < graph.vertex_count(); ++v)
    degree += std::pow(graph.neighbours(v).size(), 2);
  degree = std::max(1.0, degree / arcs);
}

StageMoves MoveChooser::stage(const Shape& shape, unsigned a, unsigned b) const {
  MoveSearch search(*this, shape);
  StageMoves stage;
  const VertexMask kept = 1U << a | 1U << b;
  VertexMask left = shape.all();
  const double pins = arcs / degree;  // As many as have the work of all, if each has that degree.
  while (true) {
    const auto [piece, cut] = loosest_piece(shape, left, kept);
    if (piece == 0) break;
    const unsigned x = std::countr_zero(cut), y = std::bit_width(cut) - 1;
    left &= ~piece;
    if (size_of(piece | cut) == 2) {
      stage.folds.push_back({x, x, {.vertex = static_cast<unsigned>(std::countr_zero(piece))}});
      continue;
    }
    Fold one{x, y, search.pin(0, piece | cut, x, y)}, other{y, x, search.pin(0, piece | cut, y, x)};
    stage.cost +=
        pins * stage.folds.emplace_back(one.move.cost <= other.move.cost ? one : other).move.cost;
  }
  for (const VertexMask part : shape.components(left)) {
    if ((part & kept) == 0) stage.alone |= part;
    if ((part & kept) != kept) continue;
    stage.rows = search.pin(0, part, a, b);
    // Rows that are linear in one list need only meet their own block's, and are made just once.
    stage.cost += pins * stage.rows->cost * (size_of(stage.rows->narrowed) == 1 ? 1 : 1.5);
  }
  return stage;
}

std::pair<double, Edge> MoveChooser::best_start(const Shape& shape) {
  const VertexMask core = cyclic_part(shape, shape.all());
  const bool is_small = size_of(core) <= kSmallPart;
  Shape bare = shape;
  for (unsigned v = 0; v < shape.size; ++v) bare.rows[v] &= (core >> v & 1) != 0 ? core : 0;
  // A large core loses its vertices one by one, from the least degree.
  std::vector<std::pair<unsigned, Edge>> edges;
  for (const unsigned a : Members(bare.without_twins(core))) {
    for (const unsigned b : Members(bare.without_twins(bare.rows[a])))
      edges.push_back({is_small ? 0 : std::min(bare.degree(a), bare.degree(b)), {a, b}});
  }
  std::ranges::sort(edges);
  std::pair<double, Edge> best{INFINITY, {}};
  for (unsigned least = 0; const auto& [lesser, edge] : edges) {
    if (lesser > least && best.first != INFINITY) break;
    least = lesser;
    Shape rest = bare;
    remove_edge(rest, edge);
    if (rest.components(core).size() > 1) continue;
    double cost = stage(rest, edge.first, edge.second).cost;
    if (is_small && cost < best.first && cyclic_part(rest, core) != 0) {
      const Shape next = canonical(core_of(rest));
      if (!costs_.contains(next)) costs_.emplace(next, best_start(next).first);
      cost += costs_[next];
    }
    best = std::min(best, {cost, edge});
  }
  return best;
}

std::vector<Edge> MoveChooser::schedule(Shape shape) {
  std::vector<Edge> edges;
  while (cyclic_part(shape, shape.all()) != 0)
    remove_edge(shape, edges.emplace_back(best_start(shape).second));
  while (shape.edge_count() != 0) {
    unsigned leaf = 0;
    while (shape.degree(leaf) != 1) ++leaf;
    remove_edge(shape, edges.emplace_back(std::countr_zero(shape.rows[leaf]), leaf));
  }
  return edges;
}

}  // namespace camelot::detail
