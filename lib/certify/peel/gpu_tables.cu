// A stage's table on the GPU.
#include <bit>
#include <cmath>

#include "certify/peel/gpu_rows.cuh"

namespace camelot::detail {
namespace {

template <bool kCounted>
struct RowBody {
  static constexpr unsigned kLeastBlocks = 4;

  __device__ void operator()(TaskQueue& queue, std::uint32_t* shared, std::uint32_t* stack) const {
    WarpRow<kCounted> search(program, field, sums, queue, *reinterpret_cast<RowRoom*>(shared),
                             stack, side);
    for (Task task{}; queue.take(task);) {
      const std::size_t first = task.unit / program.slices * run;
      for (std::size_t unit = first; unit < first + run && unit < frames.units; ++unit) {
        search.run(frames, unit, task.unit % program.slices);
      }
    }
  }

  RowProgram program;
  Field127 field;
  TermSink sums;
  DeviceFrames frames;
  unsigned side;
  unsigned run;  // The rows in a task.
};

class GpuTableMaker final : public TableMaker {
 public:
  GpuTableMaker(const PeelInstance& instance, double spare_bytes, const Context& context)
      : instance_(instance),
        room_(TableRoom::on_gpu(instance, spare_bytes)),
        context_(context),
        n_(instance.graph().vertex_count()),
        // Ranking it again changes nothing, but tells it which side of a list is short.
        graph_(instance.graph().graph(), instance.graph().ranking(), context),
        weights_(instance.slots() * n_, context),
        free_bytes_(graph_.spare_bytes(context, INFINITY) -
                    1.0 * sizeof(Element127) * weights_.size()) {}

  void start_part(std::uint32_t, std::span<const SlotMask> open) override {
    open_ = DeviceVector<SlotMask>(open, context_);
  }

  std::unique_ptr<CellTable> make(const PeelStage& stage, const Pass& pass) override {
    upload_weights(stage);
    return streamed_table(instance_, stage, room_,
                          std::bind_front(&GpuTableMaker::folded_table, this, stage), pass);
  }

 private:
  [[nodiscard]] Element127* weights(unsigned slot) { return weights_.data() + slot * n_; }

  FoldedTable folded_table(const PeelStage& stage, const ColumnFold& fold, const Pass& pass) {
    const PairRule& rule = instance_.rule(stage.row_slot, stage.column_slot);
    const DeviceSums sums(graph_, instance_, stage, fold, open_.data(), weights_.data(), context_);
    const double listed =
        n_ + graph_.arc_count() / (rule.ordered ? 2.0 : 1.0) / instance_.moduli()[stage.row_slot];
    const double most = std::min(room_.places() + listed, sums.most_cells());
    double count = std::min(stage.entries + listed, most);
    Pass attempt = pass;
    const auto add_terms = [&](const TermSink& sink) {
      search(stage, sink, kGpuCellBytes * count, attempt);
      attempt.units = 0;
    };
    // Predictions are generous, by up to about twice. A table that is too small is made again.
    const bool may_fit = most == sums.most_cells() || stage.entries < 2 * most;
    for (; may_fit; count = std::min(2 * count, most)) {
      if (auto cells = sums.cells(count, add_terms))
        return device_cell_table(stage.field, rule.background(), *std::move(cells), context_);
      if (count == most) break;
    }
    return sums.blocks(listed, room_.places(), add_terms);
  }

  // A stage changes the weights of its own two slots.
  void upload_weights(const PeelStage& stage) {
    if (stage.row_slot + 2 == instance_.slots()) stale_ = ~SlotMask{0};
    for (unsigned slot = stage.row_slot; slot < instance_.slots(); ++slot) {
      if ((stale_ >> slot & 1) == 0) continue;
      gpu::upload(weights(slot), stage.weights[slot].data(), n_ * sizeof(Element127), context_);
      stale_ ^= SlotMask{1} << slot;
    }
    stale_ |= SlotMask{1} << stage.row_slot | SlotMask{1} << stage.column_slot;
  }

  void search(const PeelStage& stage, const TermSink& sums, double table_bytes, const Pass& pass) {
    // Enough tasks to balance the warps, and not so many that taking them is the work.
    constexpr std::size_t kFewestTasks = 1 << 16, kMostTasks = 1 << 19;
    constexpr double kWantedBytes = 8e9;
    const double spare = std::clamp(free_bytes_ - table_bytes, 0.0, kWantedBytes);
    // Each slice of a frame's row may add to a cell for each member, and a tally takes 2^32 terms.
    const std::size_t most_slices =
        std::clamp<std::size_t>((1U << 31) / (graph_.arc_count() + n_), 1, kWarpLanes);
    const auto work = [&](const DeviceFrames& frames, double share) {
      const auto slices =
          std::bit_floor(std::clamp<std::size_t>(kFewestTasks / frames.units, 1, most_slices));
      const RowProgram program = RowProgram::of(instance_, stage, slices);
      const unsigned side = instance_.widest_frame(), run = ceil_div(frames.units, kMostTasks);
      TaskList tasks(ceil_div(frames.units, run) * program.slices, context_);
      const WarpRoom room{sizeof(RowRoom) / sizeof(std::uint32_t),
                          WarpRow<false>::stack_words(program, side), spare / 4};
      if (program.counted_slot != RowProgram::kNone) {
        run_warps(tasks, nullptr, 1, room,
                  RowBody<true>{program, stage.field, sums, frames, side, run}, pass.part(share));
      } else {
        run_warps(tasks, nullptr, 1, room,
                  RowBody<false>{program, stage.field, sums, frames, side, run}, pass.part(share));
      }
    };
    for_each_frame_batch(graph_, instance_, stage, {open_.data(), weights_.data()}, kept_,
                         3 * spare / 4, context_, work);
  }

  const PeelInstance& instance_;
  TableRoom room_;
  const Context& context_;
  std::size_t n_;
  DeviceGraph graph_;
  DeviceVector<SlotMask> open_;
  DeviceVector<Element127> weights_;
  KeptMatrices kept_;
  double free_bytes_;
  SlotMask stale_ = 0;
};

}  // namespace

std::unique_ptr<TableMaker> gpu_table_maker(const PeelInstance& instance, double spare_bytes,
                                            const Context& context) {
  return std::make_unique<GpuTableMaker>(instance, spare_bytes, context);
}

}  // namespace camelot::detail
