#include "certify/peel/gpu_sums.cuh"

namespace camelot::detail {
namespace {

void make_rule_cells(const DeviceGraph& graph, HashedSums sums, PairRule rule,
                     const std::uint64_t* open, unsigned slot, Stream stream) {
  const std::size_t arcs = graph.arc_count();
  launch_for_each("starting a table", arcs + (rule.complement ? graph.vertex_count() : 0), stream,
                  [=, view = graph.view(), tails = graph.tails()] __device__(std::size_t i) {
                    const Vertex row = i < arcs ? tails[i] : i - arcs;
                    const Vertex column = i < arcs ? view.lists[i] : row;
                    if ((open[row] >> slot & 1) == 0 || (rule.ordered && column < row)) return;
                    if (i >= arcs || rule.lists(view.link(i))) sums.find(row, column);
                  });
}

// Counts the keys, and writes them in any order unless `keys` is null.
void list_keys(HashedSums sums, unsigned long long* count, std::uint64_t* keys, Stream stream) {
  launch_for_each("listing a table", sums.capacity, stream, [=] __device__(std::size_t place) {
    if (sums.tags[place] == 0) return;
    const std::size_t i = atomicAdd(count, 1);
    if (keys != nullptr) keys[i] = sums.tags[place] - 1;
  });
}

}  // namespace

DeviceSums::DeviceSums(const DeviceGraph& graph, unsigned bits, std::size_t capacity, PairRule rule,
                       const std::uint64_t* open, unsigned slot, const Context& context)
    : graph_(graph.view()),
      rule_(rule),
      context_(context),
      tags_(device_zeros<unsigned long long>(capacity, context)),
      counters_(device_zeros<unsigned long long>(3, context)),
      digits_(device_zeros<std::uint64_t>(4 * capacity, context)),
      view_{capacity, graph.vertex_count(), bits, tags_.data(), digits_.data(), counters_.data()} {
  make_rule_cells(graph, view_, rule, open, slot, context.stream);
}

DeviceCells DeviceSums::cells(Field127 field, const Element127* row_weights,
                              const Element127* column_weights) {
  list_keys(view_, counters_.data() + 1, nullptr, context_.stream);
  const std::size_t count = counters_.to_host()[1];
  DeviceCells cells{
      .bits = view_.bits, .keys = DeviceVector<std::uint64_t>(count, context_), .t = {}, .m = {}};
  if (count == 0) return cells;
  list_keys(view_, counters_.data() + 2, cells.keys.data(), context_.stream);
  sort_keys(cells.keys, 0, static_cast<int>(2 * view_.bits), context_);
  cells.t = DeviceVector<Element127>(count, context_);
  cells.m = DeviceVector<Element127>(count, context_);
  launch_for_each(
      "weighting a table", count, context_.stream,
      [=, sums = view_, graph = graph_, rule = rule_, keys = cells.keys.data(), t = cells.t.data(),
       m = cells.m.data()] __device__(std::size_t i) {
        const Vertex row = keys[i] >> sums.bits, column = keys[i] ^ std::uint64_t{row} << sums.bits;
        const auto sum = ElementSum::of_digits(sums.digits + 4 * sums.find(row, column));
        t[i] = field.mul(field.reduce(sum), field.mul(row_weights[row], column_weights[column]));
        const bool placed = rule.ordered ? row < column : row != column;
        m[i] = placed && rule.lists(graph.link(row, column)) != rule.complement;
      });
  return cells;
}

}  // namespace camelot::detail
