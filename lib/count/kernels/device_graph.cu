#include <bit>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "core/cuda.cuh"
#include "core/execution.hpp"
#include "core/gpu_staging.hpp"
#include "core/integer.hpp"
#include "core/profile.hpp"
#include "count/kernels/device_graph.hpp"
#include "graph/graph_access.hpp"

namespace camelot::detail {
namespace {

constexpr int kLinkBits = 2;
constexpr double kNotWorthAsking = 1 << 26;
// Arcs are sorted this many at a time, at most, and take two keys each.
constexpr double kSortedArcs = 1 << 25, kSortedBytes = 2 * sizeof(std::uint64_t);

// CUB's calls first say how much scratch they need.
template <class Call>
void with_scratch(const char* name, const Context& context, const Call& call) {
  std::size_t bytes = 0;
  check_cuda(call(nullptr, bytes), name);
  DeviceVector<std::uint8_t> scratch(bytes + 1, context);
  check_cuda(call(scratch.data(), bytes), name);
}

// The vertex whose list holds the arc, which is from `low` to below `high`.
__device__ Vertex tail_of(const std::size_t* starts, Vertex low, Vertex high, std::size_t arc) {
  while (high - low > 1) {
    const Vertex middle = (low + high) / 2;
    (starts[middle] <= arc ? low : high) = middle;
  }
  return low;
}

// Calls body(arc, tail) for the arcs between two cuts. Of a warp's stretch of arcs, only the first
// and the last are sought among all the vertices.
template <class Body>
void for_each_arc(const std::size_t* starts, ListCut first, ListCut end, Stream stream, Body body) {
  constexpr std::size_t kLanes = 32;
  const std::size_t arcs = end.arc - first.arc, stretch = kLanes * (arcs < kSortedArcs / 4 ? 1 : 8);
  launch_for_each(
      "ranking", ceil_div(arcs, stretch) * kLanes, stream, [=] __device__(std::size_t index) {
        const std::size_t begin = first.arc + index / kLanes * stretch;
        const std::size_t past = min(begin + stretch, end.arc);
        const Vertex own = tail_of(starts, first.vertex, end.vertex, index % 2 ? past - 1 : begin);
        const Vertex low = __shfl_sync(~0U, own, 0), high = __shfl_sync(~0U, own, 1) + 1;
        for (auto arc = begin + index % kLanes; arc < past; arc += kLanes)
          body(arc, tail_of(starts, low, high, arc));
      });
}

void list_tails(GraphView graph, std::size_t arcs, Vertex* tails, Stream stream) {
  for_each_arc(graph.starts, {}, {graph.vertex_count, arcs, 0}, stream,
               [=] __device__(std::size_t arc, Vertex tail) { tails[arc] = tail; });
}

// The graph as it came, on the GPU. Links and colours are null if it has none.
struct Unranked {
  Vertex n;
  const std::size_t* starts;
  const Vertex* lists;
  const Link* links;
  const std::uint32_t* colours;
};

// Fills in `ranks`, the ranked colours, and the ranked degrees in place of the starts. Returns
// where each rank's list came from.
DeviceVector<std::uint64_t> rank_vertices(Unranked in, Ranking ranking, Vertex* ranks,
                                          std::size_t* degrees, std::uint32_t* colours,
                                          const Context& context) {
  DeviceVector<std::uint64_t> keys(in.n, context);
  launch_for_each(
      "ranking", in.n, context.stream, [=, keys = keys.data()] __device__(std::size_t v) {
        const std::uint64_t degree = in.starts[v + 1] - in.starts[v];
        keys[v] = (ranking == Ranking::falling_degree ? in.n - 1 - degree : degree) << 32 | v;
      });
  if (ranking != Ranking::by_number) sort_keys(keys, 32, 32 + std::bit_width(in.n), context);
  launch_for_each("ranking", in.n + 1, context.stream,
                  [=, keys = keys.data()] __device__(std::size_t rank) {
                    degrees[rank] = 0;
                    if (rank == in.n) return;
                    const auto v = static_cast<Vertex>(keys[rank]);
                    ranks[v] = rank;
                    degrees[rank] = in.starts[v + 1] - in.starts[v];
                    if (in.colours != nullptr) colours[rank] = in.colours[v];
                    keys[rank] = in.starts[v];
                  });
  return keys;
}

// Writes the ranked lists between two cuts.
void sort_arcs(Unranked in, const std::uint64_t* sources, const Vertex* ranks, GraphView out,
               ListCut first, ListCut end, const Context& context) {
  const int bits = std::bit_width(in.n), tail_bits = std::bit_width(end.vertex - first.vertex - 1);
  DeviceVector<std::uint64_t> keys(end.arc - first.arc, context);
  for_each_arc(
      out.starts, first, end, context.stream,
      [=, keys = keys.data()] __device__(std::size_t arc, Vertex tail) {
        const std::size_t source = sources[tail] + (arc - out.starts[tail]);
        const auto ends = std::uint64_t{tail - first.vertex} << bits | ranks[in.lists[source]];
        keys[arc - first.arc] =
            ends << kLinkBits | (in.links == nullptr ? 0 : static_cast<unsigned>(in.links[source]));
      });
  sort_keys(keys, kLinkBits, kLinkBits + bits + tail_bits, context);
  launch_for_each("ranking", keys.size(), context.stream,
                  [=, keys = keys.data()] __device__(std::size_t i) {
                    const_cast<Vertex*>(out.lists)[first.arc + i] =
                        keys[i] >> kLinkBits & ((Vertex{1} << bits) - 1);
                    if (in.links != nullptr)
                      const_cast<Link*>(out.links)[first.arc + i] =
                          static_cast<Link>(keys[i] % (1 << kLinkBits));
                  });
}

void measure_lists(std::size_t* starts, Vertex n, std::size_t first, Vertex* earlier,
                   Stream stream) {
  launch_for_each("ranking", n, stream,
                  [=] __device__(std::size_t v) { earlier[v] = starts[v + 1] - starts[v]; });
  launch_for_each("ranking", n + std::size_t{1}, stream,
                  [=] __device__(std::size_t v) { starts[v] -= first; });
}

// Returns the most earlier neighbours, and the most of all.
std::vector<Vertex> split_lists(GraphView graph, Vertex* earlier, const Context& context) {
  auto most = device_zeros<Vertex>(2, context);
  launch_for_each("ranking", graph.vertex_count, context.stream,
                  [=, most = most.data()] __device__(std::size_t v) {
                    const Vertex sizes[] = {earlier[v] = graph.place(v, v), graph.degree(v)};
                    const unsigned lanes = __activemask();
                    for (int i = 0; i < 2; ++i) {
                      const Vertex size = __reduce_max_sync(lanes, sizes[i]);
                      if (threadIdx.x % 32 + 1 == __ffs(lanes)) atomicMax(most + i, size);
                    }
                  });
  return most.to_host();
}

}  // namespace

void sort_keys(DeviceVector<std::uint64_t>& keys, int first_bit, int end_bit,
               const Context& context) {
  if (keys.size() < 2) return;
  DeviceVector<std::uint64_t> other(keys.size(), context);
  cub::DoubleBuffer<std::uint64_t> buffers(keys.data(), other.data());
  with_scratch("sorting", context, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, buffers, keys.size(), first_bit, end_bit,
                                          context.stream);
  });
  if (buffers.Current() != keys.data()) keys = std::move(other);
}

void exclusive_sums(DeviceVector<std::size_t>& values, const Context& context) {
  with_scratch("summing", context, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, values.data(), values.data(),
                                         values.size(), context.stream);
  });
}

std::vector<ListCut> cut_lists(const std::size_t* starts, const std::size_t* offsets,
                               std::size_t arc_weight, ListCut end, std::size_t most,
                               const Context& context) {
  const std::size_t runs = ceil_div(arc_weight * end.arc + end.offset, most);
  if (runs <= 1) return {{}, end};
  DeviceVector<ListCut> found(runs, context);
  launch_for_each("cutting lists", runs, context.stream,
                  [=, found = found.data()] __device__(std::size_t run) {
                    const auto cut = [&](Vertex v) {
                      return ListCut{v, starts[v], offsets == nullptr ? 0 : offsets[v]};
                    };
                    Vertex low = 0;
                    for (Vertex high = end.vertex; low < high;) {
                      const ListCut middle = cut((low + high) / 2);
                      const bool before = arc_weight * middle.arc + middle.offset < run * most;
                      before ? low = middle.vertex + 1 : high = middle.vertex;
                    }
                    found[run] = cut(low);
                  });
  auto cuts = found.to_host();
  cuts.push_back(end);
  cuts.erase(std::ranges::unique(cuts, {}, &ListCut::vertex).begin(), cuts.end());
  return cuts;
}

DeviceGraph::DeviceGraph(const Graph& graph, Ranking ranking, const Context& context)
    : ranking_(ranking) {
  const GpuScope scope(context);
  const auto n = static_cast<Vertex>(graph.vertex_count());
  const std::size_t arcs = 2 * graph.edge_count();
  const double held = 48.0 * n + (graph.is_directed() ? 10.0 : 8.0) * arcs;
  const double least_keys = kSortedBytes * std::min(arcs / 64.0 + 1, kSortedArcs);
  require_memory(context, true, held + least_keys, "ordering the graph");
  if (n + arcs < kProfile.count.gpu_ordered_from && !graph.is_directed() && !graph.is_coloured()) {
    const RankedGraph ranked(graph, ranking, context);
    std::vector<Vertex> tails;
    for (Vertex v = 0; v < n; ++v) tails.resize(ranked.start(v + 1), v);
    starts_ = DeviceVector(GraphAccess::starts(ranked.graph()), context);
    lists_ = DeviceVector(GraphAccess::neighbours(ranked.graph()), context);
    earlier_ = DeviceVector<Vertex>({ranked.view().earlier, n}, context);
    tails_ = DeviceVector(tails, context);
    most_earlier_ = ranked.most_earlier();
    most_neighbours_ = ranked.most_neighbours();
    return;
  }
  double key_bytes = kSortedBytes * std::min<double>(arcs + 1, kSortedArcs);
  if (context.memory_budget != 0 || held > kNotWorthAsking)
    key_bytes =
        std::min(key_bytes, std::max(least_keys, (available_memory(context, true) - held) / 2));
  const DeviceVector<std::size_t> starts(GraphAccess::starts(graph), context);
  // The lists as they came lend their room to the tails.
  tails_ = DeviceVector(GraphAccess::neighbours(graph), context);
  const DeviceVector<Link> links(GraphAccess::links(graph), context);
  const DeviceVector<std::uint32_t> colours(graph.colours(), context);
  const Unranked in{n, starts.data(), tails_.data(), links.data(), colours.data()};

  DeviceVector<Vertex> ranks(n, context);
  starts_ = DeviceVector<std::size_t>(n + 1, context);
  colours_ = DeviceVector<std::uint32_t>(colours.size(), context);
  const auto sources =
      rank_vertices(in, ranking, ranks.data(), starts_.data(), colours_.data(), context);
  exclusive_sums(starts_, context);

  lists_ = DeviceVector<Vertex>(arcs, context);
  links_ = DeviceVector<Link>(links.size(), context);
  const auto cuts = cut_lists(starts_.data(), nullptr, 1, {n, arcs, 0},
                              static_cast<std::size_t>(key_bytes / kSortedBytes), context);
  for (std::size_t i = 1; i < cuts.size(); ++i)
    sort_arcs(in, sources.data(), ranks.data(), view(), cuts[i - 1], cuts[i], context);
  list_tails(view(), arcs, tails_.data(), context.stream);

  earlier_ = std::move(ranks);
  const auto most = split_lists(view(), earlier_.data(), context);
  most_earlier_ = most[0];
  most_neighbours_ = most[1];
}

DeviceGraph::DeviceGraph(const Partition& partition, RankRange range, bool with_tails,
                         const Context& context)
    : ranking_(partition.graph().ranking()), first_(range.first) {
  const GpuScope scope(context);
  const auto starts = partition.starts(range);
  const Vertex n = range.end - range.first;
  starts_ = DeviceVector(starts, context);
  earlier_ = DeviceVector<Vertex>(n, context);
  measure_lists(starts_.data(), n, starts.front(), earlier_.data(), context.stream);
  lists_ = DeviceVector<Vertex>(starts.back() - starts.front(), context);
  const auto write = [&](void* to, std::size_t begin, std::size_t end) {
    partition.copy(starts.front() + begin / sizeof(Vertex),
                   {static_cast<Vertex*>(to), (end - begin) / sizeof(Vertex)});
  };
  gpu::upload_written(lists_.data(), sizeof(Vertex) * arc_count(), write, context);
  most_earlier_ = most_neighbours_ = partition.graph().most_earlier();
  if (!with_tails) return;
  tails_ = DeviceVector<Vertex>(arc_count(), context);
  list_tails(view(), arc_count(), tails_.data(), context.stream);
}

double DeviceGraph::spare_bytes(const Context& context, double wanted) const {
  if (context.memory_budget != 0) {
    wanted = std::min(
        wanted, context.memory_budget - 20.0 * vertex_count() - 8.0 * arc_count() - links_.size());
  }
  return wanted < kNotWorthAsking ? wanted
                                  : std::min<double>(wanted, 0.9 * gpu::free_memory(context));
}

}  // namespace camelot::detail
