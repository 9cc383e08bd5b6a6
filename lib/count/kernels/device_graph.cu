#include <bit>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "core/cuda.cuh"
#include "core/execution.hpp"
#include "core/profile.hpp"
#include "count/kernels/device_graph.hpp"
#include "graph/graph_access.hpp"

namespace camelot::detail {
namespace {

constexpr int kLinkBits = 2;

// CUB's calls first say how much scratch they need.
template <class Call>
void with_scratch(const char* name, const Context& context, const Call& call) {
  std::size_t bytes = 0;
  check_cuda(call(nullptr, bytes), name);
  DeviceVector<std::uint8_t> scratch(bytes + 1, context);
  check_cuda(call(scratch.data(), bytes), name);
}

// The vertex whose list holds the arc.
__device__ Vertex tail_of(const std::size_t* starts, Vertex n, std::size_t arc) {
  Vertex low = 0;
  for (Vertex high = n; high - low > 1;) {
    const Vertex middle = (low + high) / 2;
    (starts[middle] <= arc ? low : high) = middle;
  }
  return low;
}

// The graph as it came, on the GPU. Links and colours are null if it has none.
struct Unranked {
  Vertex n;
  const std::size_t* starts;
  const Vertex* lists;
  const Link* links;
  const std::uint32_t* colours;
};

// Fills in `ranks`, the ranked colours, and the ranked degrees in place of the starts.
void rank_vertices(Unranked in, Ranking ranking, Vertex* ranks, std::size_t* degrees,
                   std::uint32_t* colours, const Context& context) {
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
                  });
}

void sort_arcs(Unranked in, std::size_t arcs, const Vertex* ranks, Vertex* tails, Vertex* lists,
               Link* links, const Context& context) {
  const int bits = std::bit_width(in.n);
  DeviceVector<std::uint64_t> keys(arcs, context);
  launch_for_each(
      "ranking", arcs, context.stream, [=, keys = keys.data()] __device__(std::size_t arc) {
        const std::uint64_t ends =
            std::uint64_t{ranks[tail_of(in.starts, in.n, arc)]} << bits | ranks[in.lists[arc]];
        keys[arc] =
            ends << kLinkBits | (in.links == nullptr ? 0 : static_cast<unsigned>(in.links[arc]));
      });
  sort_keys(keys, kLinkBits, kLinkBits + 2 * bits, context);
  launch_for_each("ranking", arcs, context.stream,
                  [=, keys = keys.data()] __device__(std::size_t arc) {
                    tails[arc] = keys[arc] >> (kLinkBits + bits);
                    lists[arc] = keys[arc] >> kLinkBits & ((Vertex{1} << bits) - 1);
                    if (in.links != nullptr)
                      links[arc] = static_cast<Link>(keys[arc] % (1 << kLinkBits));
                  });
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

DeviceGraph::DeviceGraph(const Graph& graph, Ranking ranking, const Context& context)
    : ranking_(ranking) {
  const GpuScope scope(context);
  const auto n = static_cast<Vertex>(graph.vertex_count());
  const std::size_t arcs = 2 * graph.edge_count();
  require_memory(context, true, 52.0 * n + 30.0 * arcs, "ordering the graph");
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
  const DeviceVector<std::size_t> starts(GraphAccess::starts(graph), context);
  const DeviceVector<Vertex> lists(GraphAccess::neighbours(graph), context);
  const DeviceVector<Link> links(GraphAccess::links(graph), context);
  const DeviceVector<std::uint32_t> colours(graph.colours(), context);
  const Unranked in{n, starts.data(), lists.data(), links.data(), colours.data()};

  DeviceVector<Vertex> ranks(n, context);
  starts_ = DeviceVector<std::size_t>(n + 1, context);
  colours_ = DeviceVector<std::uint32_t>(colours.size(), context);
  rank_vertices(in, ranking, ranks.data(), starts_.data(), colours_.data(), context);
  exclusive_sums(starts_, context);

  tails_ = DeviceVector<Vertex>(arcs, context);
  lists_ = DeviceVector<Vertex>(arcs, context);
  links_ = DeviceVector<Link>(links.size(), context);
  sort_arcs(in, arcs, ranks.data(), tails_.data(), lists_.data(), links_.data(), context);

  earlier_ = std::move(ranks);
  const auto most = split_lists(view(), earlier_.data(), context);
  most_earlier_ = most[0];
  most_neighbours_ = most[1];
}

double DeviceGraph::spare_bytes(const Context& context, double wanted) const {
  constexpr double kNotWorthAsking = 1 << 26;
  if (context.memory_budget != 0) {
    wanted = std::min(wanted, context.memory_budget - 20.0 * vertex_count() - 9.0 * arc_count());
  }
  return wanted < kNotWorthAsking ? wanted
                                  : std::min<double>(wanted, 0.9 * gpu::free_memory(context));
}

}  // namespace camelot::detail
