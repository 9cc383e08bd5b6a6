// A stage's table on the CPU: a search for the prefixes, whose terms are added in batches.
//
// The first stage has no weights, and takes population counts of the transposed batch. Later ones
// take masked vector additions of three 43-bit digits. The GPU uses the tensor cores for both, and
// leaves the rounds for u, and the stages of slot 0, whose T has rank one, to the CPU. On the GPU,
// rules that depend on an arc's direction are slower to set up, by a binary search for each edge of
// a frame.
#include <functional>
#include <mutex>
#include <numeric>
#include <optional>
#include <utility>

#include "certify/peel/frame.hpp"
#include "certify/peel/host_table.hpp"
#include "core/parallel.hpp"
#include "core/profile.hpp"
#include "count/kernels/targets.hpp"

#ifndef CAMELOT_PEEL_CPU_TABLES
#define CAMELOT_PEEL_CPU_TABLES
namespace camelot::detail {
namespace {

// What the threads of one stage share.
struct TableSearch {
  const PeelInstance& instance;
  const PeelStage& stage;
  std::span<const SlotMask> open;
  const SearchFrame* whole;  // Null if the instance is rooted.
  RowSums& sums;
  bool upper_half;
  Vertex first_root;
  unsigned slices;  // Of each root, by the image of slot 1.
  std::mutex mutex{};
  std::vector<std::function<void()>> last_flushes{};
};

}  // namespace
}  // namespace camelot::detail
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "certify/peel/cpu_tables.cpp"
#include <hwy/foreach_target.h>

#include "certify/peel/batch-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {
namespace {

class PrefixSearch final : public RootVisitor {
 public:
  PrefixSearch(TableSearch& search, const Context& context)
      : RootVisitor(context),
        search_(search),
        context_(context),
        instance_(search.instance),
        stop_(search.stage.row_slot),
        batch_(instance_, search.stage, search.sums, search.upper_half, pace()) {
    if (search.whole != nullptr) {
      enter(*search.whole);
      const std::scoped_lock lock(search.mutex);
      search.last_flushes.emplace_back([this]() HWY_ATTR {
        with_rows(frame_->planes(), [&](const auto& rows) HWY_ATTR { batch_.flush(rows); });
      });
    } else {
      own_frame_.emplace(instance_);
    }
  }

  void visit(Vertex task) override {
    const Vertex root = search_.first_root + task / search_.slices * instance_.moduli()[0];
    slice_ = task % search_.slices;
    if ((search_.open[root] & 1) == 0) return;
    if (own_frame_) {
      const auto members = instance_.reach(root);
      if (members.size() < stop_) return;
      own_frame_->gather(members);
      enter(*own_frame_);
    }
    pace().tick(frame_->members().size());
    const auto open = [&](Vertex v) { return search_.open[v]; };
    if (!frame_->first_sets(root, open, stop_ == 1 ? batch_.next() : sets(1))) return;
    with_rows(frame_->planes(), [&](const auto& rows) HWY_ATTR {
      if (stop_ == 1) {
        batch_.keep(rows);
      } else {
        walk(rows, 1);
      }
      if (own_frame_) batch_.flush(rows);
    });
  }

  // The last batches of a whole graph's frame are still to be added. The first call adds them all,
  // so that this too is shared among threads.
  Natural finish() override {
    const auto flushes = std::exchange(search_.last_flushes, {});
    parallel_for(context_, flushes.size(), [&](std::size_t i, unsigned) { flushes[i](); });
    return {};
  }

 private:
  void enter(const SearchFrame& frame) {
    frame_ = &frame;
    depth_words_ = instance_.most_sets() * frame.planes().words;
    sets_.grow(stop_ * depth_words_);
    batch_.enter(frame);
  }

  BitWord* sets(unsigned depth) { return sets_.data() + depth * depth_words_; }

  // The sets at `depth`, which is below stop_, are not empty.
  template <class Rows>
  HWY_NOINLINE void walk(const Rows& rows, unsigned depth) {
    const BitWord* from = sets(depth);
    const auto sources = instance_.sets(depth + 1);
    const bool last = depth + 1 == stop_;
    pace().tick(rows.size(from) * sources.size() * rows.row_steps());
    rows.for_each(from, [&](std::size_t v) HWY_ATTR {
      if (depth == 1 && v % search_.slices != slice_) return;
      BitWord* to = last ? batch_.next() : sets(depth + 1);
      for (const SetSource& source : sources) {
        const BitWord* row = batch_.row(rows, source.rule, v);
        if (!intersect(rows, from + source.from * rows.words(), row, to)) return;
        to += rows.words();
      }
      if (last) {
        batch_.keep(rows);
      } else {
        walk(rows, depth + 1);
      }
    });
  }

  TableSearch& search_;
  const Context& context_;
  const PeelInstance& instance_;
  const unsigned stop_;
  PrefixBatch batch_;
  std::optional<SearchFrame> own_frame_;
  const SearchFrame* frame_ = nullptr;
  AlignedWords sets_;
  std::size_t depth_words_ = 0;
  unsigned slice_ = 0;
};

std::unique_ptr<RootVisitor> make_prefix_search(TableSearch& search, const Context& context) {
  return std::make_unique<PrefixSearch>(search, context);
}

}  // namespace
}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace camelot::detail {
namespace {

HWY_EXPORT(make_prefix_search);

class CpuTableMaker final : public TableMaker {
 public:
  CpuTableMaker(const PeelInstance& instance, double table_bytes, double search_bytes,
                const Context& context)
      : instance_(instance),
        room_(TableRoom::on_cpu(instance, table_bytes, thread_count(context))),
        visitor_bytes_(batch_bytes(instance)),
        search_context_(context) {
    if (instance.is_rooted()) {
      visitor_bytes_ += SearchFrame::bytes_for(instance);
    } else {
      vertices_.resize(instance.graph().vertex_count());
      std::iota(vertices_.begin(), vertices_.end(), 0);
      whole_.emplace(instance).gather(vertices_);
    }
    search_context_.threads = static_cast<unsigned>(
        std::clamp<double>(search_bytes / visitor_bytes_, 1, thread_count(context)));
  }

  void start_part(std::uint32_t part, std::span<const SlotMask> open) override {
    first_root_ = part % instance_.moduli()[0];
    open_ = open;
  }

  std::unique_ptr<CellTable> make(const PeelStage& stage, const Pass& pass) override {
    const auto search = [this, stage](const ColumnFold& fold, const Pass& one) {
      return host_table(instance_, stage, fold, room_.places(),
                        std::bind_front(&CpuTableMaker::add_terms, this, stage), one);
    };
    return streamed_table(instance_, stage, room_, search, pass);
  }

 private:
  void add_terms(const PeelStage& stage, RowSums& sums, bool upper_half, const Pass& pass) const {
    const std::size_t n = instance_.graph().vertex_count();
    const std::size_t roots =
        first_root_ < n ? ceil_div(n - first_root_, instance_.moduli()[0]) : 0;
    TableSearch search{instance_, stage,      open_,       whole_ ? &*whole_ : nullptr,
                       sums,      upper_half, first_root_, slices(stage, pass, roots)};
    const auto make_visitor = [&](const Context& context) {
      return HWY_DYNAMIC_DISPATCH(make_prefix_search)(search, context);
    };
    sum_over_roots({roots * search.slices, visitor_bytes_, make_visitor},
                   {search_context_, pass.meter, pass.seconds, pass.units});
  }

  // A few roots may hold most of the work. Each slice builds its root's frame again.
  [[nodiscard]] unsigned slices(const PeelStage& stage, const Pass& pass, std::size_t roots) const {
    constexpr double kLeastSliceSeconds = 4 * kProfile.cpu.task, kMostSlices = 64;
    if (stage.row_slot == 1 || roots == 0) return 1;
    const double wanted = std::min(pass.seconds / kLeastSliceSeconds / roots, kMostSlices);
    return static_cast<unsigned>(std::max(1.0, wanted));
  }

  const PeelInstance& instance_;
  TableRoom room_;
  double visitor_bytes_;
  Context search_context_;
  std::vector<Vertex> vertices_;
  std::optional<SearchFrame> whole_;
  Vertex first_root_ = 0;
  std::span<const SlotMask> open_;
};

}  // namespace

double batch_bytes(const PeelInstance& instance) {
  constexpr double kPrefixBytes = 100, kMemberBytes = 64;
  const std::size_t side = instance.widest_frame(), words = AdjacencyBits::words_for(side);
  // Narrower frames may have longer batches.
  const double set_words =
      std::max(batch_prefixes(words) * words, batch_prefixes(0) * std::min<std::size_t>(words, 32));
  const double gathered = 1.0 * sizeof(Element127) * instance.slots();
  return sizeof(BitWord) * set_words * (instance.most_sets() + 2) +
         kPrefixBytes * batch_prefixes(0) + (kMemberBytes + gathered) * side;
}

std::unique_ptr<TableMaker> cpu_table_maker(const PeelInstance& instance, double table_bytes,
                                            double search_bytes, const Context& context) {
  return std::make_unique<CpuTableMaker>(instance, table_bytes, search_bytes, context);
}

}  // namespace camelot::detail
#endif
