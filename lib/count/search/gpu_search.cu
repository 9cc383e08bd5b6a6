// Counting any pattern on the GPU. In bits the last two vertices are counted together.
#include "core/profile.hpp"
#include "count/search/search.hpp"
#include "count/search/warp_bit_walk.cuh"
#include "count/search/warp_list_walk.cuh"

namespace camelot::detail {
namespace {

// The slots that a walk fills.
CAMELOT_HOST_DEVICE unsigned walked_slots(const Rules& rules, bool over_bits) {
  return rules.size - (over_bits && rules.size > 3 ? 2 : 1);
}

// The ways to fill the slots that are left. All lanes get the same number.
__device__ std::uint64_t count_rest(const Rules& rules, const WarpBitWalk& walk) {
  const unsigned first = walked_slots(rules, true), second = first + 1;
  const std::uint32_t* a = walk.candidates(first, first);
  const unsigned size_a = walk.rows().common(a, a);
  if (second == rules.size) return size_a;
  const WarpRows rows = walk.plane(first, second);
  const std::uint32_t* b = walk.candidates(first, second);
  const unsigned size_b = rows.common(b, b);
  const bool joined = rules.are_joined(first, second);
  const std::uint64_t pairs = joined ? 0 : std::uint64_t{size_a} * size_b - rows.common(a, b);
  std::uint64_t edges = 0;
  if (joined || rules.are_apart(first, second)) {
    const bool swapped = size_b < size_a && rules.plane[first][second] == 0;
    // A matrix has at most 2^14 rows, so this fits a word.
    edges = __reduce_add_sync(
        kAllLanes, rows.edges_between(swapped ? b : a, swapped ? size_b : size_a, swapped ? a : b));
  }
  // If they are ordered, they are twins, with one set.
  return (joined ? edges : pairs - edges) >> rules.are_ordered(first, second);
}

// One tally, or one for each unit.
struct MapTotals {
  // Calls walk(task, maps) for each task of this warp. It adds to the lane's own `maps`.
  template <class Walk>
  __device__ void add_tasks(TaskQueue& queue, const Walk& walk) const {
    Tally maps = 0;
    for (Task task{}; queue.take(task);) {
      task.unit = task.unit * share.count + share.index;
      walk(task, maps);
      if (!by_unit || !__any_sync(kAllLanes, maps != 0)) continue;
      add_to_tally(digits + DeviceTally::kDigits * (first_unit + task.unit), maps);
      maps = 0;
    }
    add_to_tally(digits, maps);
  }

  std::uint64_t* digits;
  bool by_unit;
  std::size_t first_unit = 0;  // The queue's tasks are this share of the units from there on.
  RootShare share{};
};

template <class Matrix>
struct BitWalkBody {
  static constexpr unsigned kLeastBlocks = 8;

  __device__ void operator()(TaskQueue& queue, std::uint32_t*, std::uint32_t* stack) const {
    WarpBitWalk walk(rules, stack);
    totals.add_tasks(queue, [&](const Task& task, Tally& maps) {
      walk.walk(matrix, task, walked_slots(rules, true), queue, [&] {
        const std::uint64_t ways = count_rest(rules, walk);
        if (lane_index() == 0) maps += ways;
      });
    });
  }

  Rules rules;
  Matrix matrix;
  MapTotals totals;
};

struct ListWalkBody {
  static constexpr unsigned kLeastBlocks = 8;

  __device__ void operator()(TaskQueue& queue, std::uint32_t* shared, std::uint32_t*) const {
    WarpListWalk walk(graph, rules, queue, shared, bits);
    totals.add_tasks(queue, [&](const Task& task, Tally& maps) {
      walk.walk(tails, task, [&] { maps += walk.count_last(); });
    });
  }

  Rules rules;
  GraphView graph;
  const Vertex* tails;
  MapTotals totals;
  const std::uint32_t* bits;
};

// Arcs stand in order of their tails, so by falling degree the hubs' come first, and are sliced.
void add_maps(const DeviceGraph& graph, const Rules& rules, Search::Kind kind, MapTotals totals,
              RootShare share, const Pass& pass) {
  constexpr double kWantedBytes = 1 << 30, kMostMatrixBytes = 4e9, kMostTasks = 1e8;
  const Context& context = pass.context;
  // Any arc between two hubs can hold a large share of the work. So the longer the search, the more
  // arcs are sliced, and the more finely, while taking the tasks stays a small part of it.
  const bool by_lists = kind == Search::Kind::lists;
  const bool is_short = pass.seconds * share.count < kProfile.count.gpu_fine_slices_from;
  unsigned slices = is_short ? 16 : by_lists ? 128 : 32;
  if (walked_slots(rules, !by_lists) == 2 && rules.are_joined(0, 1)) slices = 1;
  const auto heavy = static_cast<std::size_t>(
      std::min(pass.seconds / kProfile.count.gpu_task, kMostTasks) / slices);
  const auto run = [&](std::size_t first, std::size_t end, WarpRoom room, auto body,
                       const Pass& part) {
    const RootShare own = share.from(first);
    body.totals.first_unit = first, body.totals.share = own;
    TaskList tasks((end - first + own.count - 1 - own.index) / own.count, context);
    run_warps(tasks, nullptr, slices, room, body, part, heavy);
  };
  if (kind == Search::Kind::local_bits) {
    const double spare = graph.spare_bytes(context, kWantedBytes);
    const WarpRoom room{0, WarpBitWalk::stack_words(rules, graph.most_neighbours()), spare / 4};
    const auto batch = [&](const LocalMatrices& local, double fraction) {
      run(local.first_arc, local.end_arc, room, BitWalkBody<LocalMatrices>{rules, local, totals},
          pass.part(fraction));
    };
    return for_each_matrix_batch({graph, NeighbourSide::all, rules.size - 1}, spare / 2, context,
                                 batch);
  }
  const double bytes = rules.planes * AdjacencyBits::bytes_for(graph.vertex_count());
  std::optional<DeviceAdjacency> whole;
  if (!by_lists || bytes <= graph.spare_bytes(context, std::min(bytes, kMostMatrixBytes)))
    whole.emplace(graph, rules, context);
  if (by_lists) {
    const auto* bits = whole ? whole->view().bits : nullptr;
    return run(0, walk_units(graph, rules), {WarpListWalk::kStackWords},
               ListWalkBody{rules, graph.view(), graph.tails(), totals, bits}, pass);
  }
  WarpRoom room{0, WarpBitWalk::stack_words(rules, graph.vertex_count())};
  if (room.stack_words > WarpRoom::kMaxSharedWords)
    room.spare_bytes = graph.spare_bytes(context, kWantedBytes) / 4;
  run(0, walk_units(graph, rules), room, BitWalkBody<WholeMatrix>{rules, whole->view(), totals},
      pass);
}

}  // namespace

std::vector<Tally> gpu_search(const DeviceGraph& graph, const Rules& rules, Search::Kind kind,
                              bool by_unit, const Pass& pass) {
  const GpuScope scope(pass.context);
  DeviceTally totals(pass.context, by_unit ? walk_units(graph, rules) : 1);
  for_each_share(pass, 1, graph.arc_count(), [&](std::size_t, RootShare share, const Pass& part) {
    add_maps(graph, rules, kind, {totals.digits(), by_unit}, share, part);
  });
  auto maps = totals.values();
  if (pass.peers != nullptr) pass.peers->add_up(std::span(maps));
  return maps;
}

}  // namespace camelot::detail
