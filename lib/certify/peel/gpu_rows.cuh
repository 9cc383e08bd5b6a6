// One warp's run of a RowProgram.
#pragma once

#include "certify/peel/gpu_products.cuh"
#include "certify/peel/gpu_sums.cuh"
#include "certify/peel/row_program.hpp"

namespace camelot::detail {

// In shared memory.
struct RowRoom {
  NodeChunk chunk;
  uint2 spans[RowProgram::kMostTracks];  // The words of each track's newest set that have members.
  unsigned cursors[RowProgram::kSlots];  // Each slot's image, which falls.
};

// kCounted says whether the program has a counted slot.
template <bool kCounted>
class WarpRow {
 public:
  // A stack holds the row's sums, a list of members, and the sets, for frames of up to this side.
  [[nodiscard]] static std::size_t stack_words(const RowProgram& program, unsigned side) {
    return std::size_t{warp_words(side)} *
           (kSumWords + kWarpLanes + (program.stop - program.first + 1) * program.track_count);
  }

  __device__ WarpRow(const RowProgram& program, Field127 field, const TermSink& sums,
                     TaskQueue& queue, RowRoom& room, std::uint32_t* stack, unsigned side)
      : program_(program),
        field_(field),
        sums_(sums),
        queue_(queue),
        room_(room),
        row_sums_(reinterpret_cast<std::uint64_t*>(stack)),
        list_(stack + warp_words(side) * kSumWords),
        sets_(list_ + warp_words(side) * kWarpLanes) {
    for (std::uint32_t* word = stack + lane_index(); word < list_; word += kWarpLanes) *word = 0;
    __syncwarp();
  }

  __device__ void run(const DeviceFrames& frames, std::size_t unit, unsigned slice) {
    if (stopped_ || !frames.locate(unit, frame_, row_) || !start(slice)) return;
    const unsigned first = program_.first;
    set_cursor(first, frame_.side);
    for (int slot = first; slot >= static_cast<int>(first) && !is_stopped();) {
      if (slot == static_cast<int>(program_.stop)) {
        list_nodes();
        --slot;
      } else if (const unsigned v = next_image(slot); v == WarpRows::kNone) {
        --slot;
      } else if (place(slot, v)) {
        set_cursor(++slot, frame_.side);
      }
    }
    if (unflushed_ != 0) flush();
  }

 private:
  static constexpr unsigned kSumWords = 8 * kWarpLanes;  // For each word of columns.
  static constexpr unsigned kChunk =
      kCounted ? NodeChunk::kCountedNodes : NodeChunk::kWeightedNodes;

  __device__ bool is_stopped() { return stopped_ = stopped_ || queue_.tick(); }

  [[nodiscard]] __device__ std::uint32_t* set(unsigned depth, unsigned track) const {
    return sets_ + ((depth - program_.first) * program_.track_count + track) * frame_.words;
  }

  // Makes word w of the set make(w). False if it is then empty.
  template <class Make>
  __device__ bool assign(unsigned depth, unsigned track, const Make& make) {
    std::uint32_t* to = set(depth, track);
    unsigned begin = ~0U, end = 0;
    __syncwarp();
    for (unsigned w = lane_index(); w < frame_.words; w += kWarpLanes) {
      const std::uint32_t word = to[w] = make(w);
      if (word == 0) continue;
      begin = min(begin, w);
      end = w + 1;
    }
    const uint2 span{__reduce_min_sync(kAllLanes, begin), __reduce_max_sync(kAllLanes, end)};
    if (lane_index() == 0) room_.spans[track] = span;
    __syncwarp();
    return span.y != 0;
  }

  __device__ bool start(unsigned slice) {
    const auto starts = [&](unsigned index) { return frame_.starts + index * frame_.words; };
    if ((starts(program_.row_start)[row_ / 32] >> row_ % 32 & 1) == 0) return false;
    // The slices are a power of two, at most 32.
    const std::uint32_t share = (program_.slices == 32 ? 1 : ~0U / ((1U << program_.slices) - 1))
                                << slice;
    for (unsigned index = program_.track_count; index-- > 0;) {
      const RowProgram::Track& track = program_.tracks[index];
      const auto make = [&](unsigned w) {
        std::uint32_t word = starts(track.start)[w];
        if (track.with_row != RowProgram::kNone)
          word &= frame_.plane(track.with_row)[frame_.at(row_, w)];
        if (track.from_row) word &= ~bits_below(row_, w);
        return track.sliced ? word & share : word;
      };
      if (!assign(program_.first, index, make)) return false;
    }
    return true;
  }

  __device__ void set_cursor(unsigned slot, unsigned v) {
    __syncwarp();
    if (lane_index() == 0) room_.cursors[slot] = v;
    __syncwarp();
  }

  __device__ unsigned next_image(unsigned slot) {
    const std::uint32_t* candidates = set(slot, program_.slot_tracks[slot]);
    const unsigned cursor = room_.cursors[slot];
    unsigned top = 0;
    for (unsigned w = lane_index(); 32 * w < cursor; w += kWarpLanes) {
      const std::uint32_t word = candidates[w] & bits_below(cursor, w);
      if (word != 0) top = 32 * w + 32 - __clz(word);
    }
    const unsigned v = __reduce_max_sync(kAllLanes, top) - 1;
    set_cursor(slot, v);
    return v;
  }

  __device__ bool place(unsigned slot, unsigned v) {
    for (unsigned index = program_.track_count; index-- > 0;) {
      const RowProgram::Track& track = program_.tracks[index];
      if (track.until <= slot) continue;
      const std::uint32_t *from = set(slot, index), *plane = frame_.plane(track.planes[slot]);
      const auto make = [&](unsigned w) { return from[w] & __ldg(plane + frame_.at(v, w)); };
      if (!assign(slot + 1, index, make)) return false;
    }
    return true;
  }

  [[nodiscard]] __device__ NodeSet node_set(unsigned index) const {
    const auto plane = [&](unsigned slot) {
      return frame_.plane(slot == RowProgram::kNone ? 0 : program_.tracks[index].planes[slot]);
    };
    const uint2 span = room_.spans[index];
    return {set(program_.stop, index),
            plane(program_.lane_slots[0]),
            plane(program_.lane_slots[1]),
            frame_.side + 1,
            span.x,
            span.y};
  }

  // Writes the candidates of the lanes' first slot. A slot that is absent has the row of all ones.
  __device__ unsigned list_firsts() {
    const unsigned slot = program_.lane_slots[0], own = 1U << lane_index();
    unsigned count = 0;
    __syncwarp();
    if (slot == RowProgram::kNone) {
      if (lane_index() == 0) list_[0] = frame_.side;
      count = 1;
    } else {
      const NodeSet firsts = node_set(program_.slot_tracks[slot]);
      for (unsigned w = firsts.begin; w < firsts.end; ++w) {
        const std::uint32_t word = firsts.above[w];
        if ((word & own) != 0) list_[count + __popc(word & (own - 1))] = 32 * w + lane_index();
        count += __popc(word);
      }
    }
    __syncwarp();
    return count;
  }

  // Each lane takes a first image, and they give their second images a word at a time. So the nodes
  // of a group read neighbouring rows, and tend to be empty in the same words.
  __device__ void list_nodes() {
    const unsigned firsts = list_firsts(), lane = lane_index();
    const bool paired = program_.lane_slots[1] != RowProgram::kNone;
    const NodeSet seconds = paired ? node_set(program_.slot_tracks[program_.lane_slots[1]])
                                   : NodeSet{nullptr, nullptr, nullptr, 0, 0, 1};
    uint2* nodes = room_.chunk.nodes;
    unsigned count = 0, taken = 0, w = seconds.end, first = 0;
    std::uint32_t rest = 0;
    for (bool more = true; more && !stopped_;) {
      while (count < kChunk) {
        const unsigned giving = __ballot_sync(kAllLanes, rest != 0);
        if (giving != 0) {
          const unsigned second = paired ? 32 * w + __ffs(rest) - 1 : frame_.side;
          if (rest != 0) nodes[count + __popc(giving & ((1U << lane) - 1))] = {first, second};
          rest &= rest - 1;
          count += __popc(giving);
          continue;
        }
        if (++w >= seconds.end) {
          more = taken < firsts;
          if (!more) break;
          first = taken + lane < firsts ? list_[taken + lane] : WarpRows::kNone;
          taken += kWarpLanes;
          w = seconds.begin;
        }
        if (first == WarpRows::kNone) continue;
        rest = paired ? seconds.above[w] & __ldg(seconds.first_plane + frame_.at(first, w)) : 1;
      }
      if (count == 0) break;
      add_chunk(min(count, kChunk));
      count -= min(count, kChunk);
      __syncwarp();
      if (lane < count) nodes[lane] = nodes[kChunk + lane];
    }
  }

  __device__ void add_chunk(unsigned count) {
    constexpr unsigned kMostUnflushed = 1U << 30;  // The row's sums have room for 2^32 nodes.
    NodeChunk& chunk = room_.chunk;
    const unsigned lane = lane_index(), groups = warp_words(count);
    __syncwarp();
    if (count + lane < groups * kWarpLanes) chunk.nodes[count + lane] = chunk.nodes[count - 1];
    __syncwarp();
    if constexpr (kCounted) {
      chunk.add_counts(frame_, node_set(program_.slot_tracks[program_.counted_slot]),
                       frame_.plane(program_.counted_plane), node_set(program_.column_track), count,
                       row_sums_);
    } else {
      for (unsigned first = 0; first < count; first += kWarpLanes) {
        const uint2 node = chunk.nodes[first + lane];
        Element127 value = 1;
        for (unsigned leaf = 0; leaf < program_.leaf_count; ++leaf) {
          const Element127 sum = chunk.leaf_sum(field_, node_set(program_.leaf_tracks[leaf]), node,
                                                frame_.weights + leaf * frame_.words * kWarpLanes);
          value = leaf == 0 ? sum : field_.mul(value, sum);
        }
        store_operand(chunk.operands + first, lane, first + lane < count ? value : 0);
      }
      __syncwarp();
      chunk.add_values(node_set(program_.column_track), groups, row_sums_);
    }
    unflushed_ += count;
    if (unflushed_ > kMostUnflushed) flush();
    is_stopped();
  }

  // Moves the row's sums to the table.
  __device__ void flush() {
    const std::uint32_t* columns = set(program_.first, program_.column_track);
    const Vertex u = frame_.member(row_);
    const unsigned lane = lane_index();
    __syncwarp();
    for (unsigned w = 0; w < frame_.words; ++w) {
      if (columns[w] == 0) continue;
      Element127 value = 0;
      Vertex v = u;
      if ((columns[w] >> lane & 1) != 0) {
        auto* sums = reinterpret_cast<ulonglong2*>(row_sums_ + (4 * w + lane % 4) * kWarpLanes +
                                                   lane / 4 * 4);
        const ulonglong2 low = sums[0], high = sums[1];
        const std::uint64_t digits[] = {low.x, low.y, high.x, high.y};
        sums[0] = sums[1] = {0, 0};
        value = kCounted ? low.x + low.y + high.x + high.y
                         : field_.reduce(ElementSum::of_digits(digits));
        v = frame_.member(32 * w + lane);
      }
      bool added = sums_.add(u, v, value, room_.chunk.exchange);
      if (program_.mirrored) added &= sums_.add(v, u, u == v ? 0 : value, room_.chunk.exchange);
      if (!added) atomicExch(&queue_.state->stop, 1);
    }
    __syncwarp();
    unflushed_ = 0;
  }

  const RowProgram& program_;
  const Field127 field_;
  const TermSink& sums_;
  TaskQueue& queue_;
  RowRoom& room_;
  std::uint64_t* row_sums_;
  std::uint32_t *list_, *sets_;

  DeviceFrame frame_{};
  unsigned row_ = 0, unflushed_ = 0;
  bool stopped_ = false;
};

}  // namespace camelot::detail
