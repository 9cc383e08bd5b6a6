// A block of threads that runs a TeamProgram, in memory O(n) of its own.
#pragma once

#include "certify/terms/team_program.hpp"
#include "count/kernels/tasks.cuh"

namespace camelot::detail {

inline constexpr unsigned kMostTeamThreads = 1024;
// Threads add to one element at once, so such a sum is a tally.
inline constexpr std::size_t kSumDigits = DeviceTally::kDigits;

struct TeamVector {
  Element127* values;
  Vertex* support;
  unsigned count;
};

struct TeamRows {
  const std::size_t* starts;
  const Vertex* columns;
  const Element127* values;  // Null if all are 1.
};

// Images of one group, and a share of their heaviest inner loop.
struct TeamTask {
  Vertex first, end;
  unsigned slice, slices;
};

struct TeamJob {
  Field127 field;
  std::size_t vertices;
  const TeamStep* steps = nullptr;
  const TeamVector* inputs = nullptr;
  const TeamRows* matrices = nullptr;
  const TeamTask* tasks = nullptr;
  unsigned step_count = 0, vectors = 0, sums = 0;
  unsigned group_bits = 0, side = 0;
  std::size_t groups = 0;

  Element127* values = nullptr;  // For all teams, and at first all 0.
  Vertex* supports = nullptr;
  std::uint64_t *table = nullptr, *gram = nullptr, *at_arcs = nullptr;  // Null if not wanted.

  [[nodiscard]] CAMELOT_HOST_DEVICE std::size_t team_values() const {
    return (vectors + 2 * sums) * vertices;
  }
  [[nodiscard]] CAMELOT_HOST_DEVICE std::size_t team_supports() const {
    return (vectors + sums) * vertices;
  }
};

// For an element that is not 0. True if it is the first, since each one raises the lowest digit.
__device__ inline bool add_digits(std::uint64_t* sum, Element127 x) {
  auto* const digits = reinterpret_cast<unsigned long long*>(sum);
  --x;
#pragma unroll
  for (unsigned i = 1; i < kSumDigits; ++i) {
    if (const auto digit = static_cast<std::uint32_t>(x >> 32 * i); digit != 0)
      atomicAdd(digits + i, digit);
  }
  return atomicAdd(digits, static_cast<std::uint32_t>(x) + 1ULL) == 0;
}

// All threads make each call together. One that writes a vector ends at a barrier.
class Team {
 public:
  // Both arrays are in shared memory. The second has an element for each warp.
  __device__ Team(const TeamJob& job, TeamVector* vectors, Element127* by_warp)
      : job_(job), vectors_(vectors), by_warp_(by_warp) {
    for (unsigned i = threadIdx.x; i < TeamStep::kInputs; i += blockDim.x)
      vectors[i] = job.inputs[i];
    for (unsigned i = threadIdx.x; i < job.vectors + job.sums; i += blockDim.x) {
      const unsigned place = i < job.vectors ? i : 2 * i - job.vectors;
      vectors[TeamStep::kInputs + i] = {
          job.values + blockIdx.x * job.team_values() + place * job.vertices,
          job.supports + blockIdx.x * job.team_supports() + i * job.vertices, 0};
    }
    __syncthreads();
  }

  // False if the work was stopped.
  __device__ bool run(const TeamTask& task, TaskQueue& queue) {
    using Kind = TeamStep::Kind;
    struct Loop {
      Element127 factor;
      unsigned taken;
      Vertex image;
    } loops[kMaxShapeSize + 1];
    for (unsigned depth = 0; depth <= job_.sums; ++depth) loops[depth].taken = 0;

    for (unsigned at = 0; at < job_.step_count;) {
      const TeamStep step = job_.steps[at++];
      Loop& loop = loops[step.depth];
      if (step.kind == Kind::next) {
        if (__syncthreads_or(threadIdx.x == 0 && queue.tick_alone()) != 0) return false;
        const TeamVector& images = vectors_[step.from];
        if (loop.taken == images.count) {
          loop.taken = 0;
          at = step.jump;
        } else {
          loop.image = images.support[loop.taken++];
          loop.factor = images.values[loop.image];
        }
      } else if (step.kind == Kind::total) {
        loop.factor = times(loop.factor, total(vectors_[step.from]));
      } else if (step.kind == Kind::add) {
        TeamVector& sum = sum_at(step.depth - 1);
        if (step.from != TeamStep::kEnd) {
          each(vectors_[step.from],
               [&](Vertex v, Element127 x) { add(sum, v, times(loop.factor, x)); });
        } else if (threadIdx.x == 0) {
          add(sum, loop.image, loop.factor);
        }
        at = step.jump;
      } else {
        TeamVector& to = vectors_[step.to];
        clear(to);
        fill(to, step, task, loop.image);
        __syncthreads();
        if (to.count == 0) at = step.jump;
        if (at == job_.step_count) deliver(to, group_of(task));
      }
    }
    return true;
  }

 private:
  [[nodiscard]] __device__ std::size_t group_of(const TeamTask& task) const {
    return std::size_t{task.first} >> job_.group_bits;
  }
  [[nodiscard]] __device__ TeamVector& sum_at(unsigned depth) const {
    return vectors_[TeamStep::kInputs + job_.vectors + depth];
  }
  [[nodiscard]] __device__ Element127 times(Element127 a, Element127 b) const {
    return a == 1 ? b : job_.field.mul(a, b);
  }
  [[nodiscard]] __device__ Element127 times(const TeamRows& rows, std::size_t at,
                                            Element127 x) const {
    return rows.values == nullptr || x == 0 ? x : times(x, rows.values[at]);
  }

  template <class Body>
  __device__ static void each(const TeamVector vector, const Body& body) {
    for (unsigned i = threadIdx.x; i < vector.count; i += blockDim.x) {
      const Vertex v = vector.support[i];
      body(v, vector.values[v]);
    }
  }
  __device__ static void clear(TeamVector& vector) {
    each(vector, [&](Vertex v, Element127) { vector.values[v] = 0; });
    __syncthreads();
    if (threadIdx.x == 0) vector.count = 0;
    __syncthreads();
  }
  __device__ static void set(TeamVector& vector, Vertex v, Element127 x) {
    if (x == 0) return;
    vector.values[v] = x;
    vector.support[atomicAdd(&vector.count, 1)] = v;
  }
  // Other threads may set the same entry, to the same value.
  __device__ static void set_once(TeamVector& vector, Vertex v, Element127 x) {
    const auto low = static_cast<std::uint64_t>(x), high = static_cast<std::uint64_t>(x >> 64);
    auto* const words = reinterpret_cast<unsigned long long*>(vector.values + v);
    if (x == 0 || atomicExch(words + (low != 0 ? 0 : 1), low != 0 ? low : high) != 0) return;
    if (low != 0) words[1] = high;
    vector.support[atomicAdd(&vector.count, 1)] = v;
  }
  __device__ static void add(TeamVector& sum, Vertex v, Element127 x) {
    if (x != 0 && add_digits(reinterpret_cast<std::uint64_t*>(sum.values) + kSumDigits * v, x))
      sum.support[atomicAdd(&sum.count, 1)] = v;
  }
  // Moves a sum, times the weights if they are given, into an empty vector.
  __device__ void settle(TeamVector& to, TeamVector& sum, const Element127* weights) const {
    for (unsigned i = threadIdx.x; i < sum.count; i += blockDim.x) {
      const Vertex v = sum.support[i];
      Element127* const halves = sum.values + 2 * std::size_t{v};
      const Element127 low = halves[0], high = halves[1];
      halves[0] = halves[1] = 0;
      const std::uint64_t digits[] = {
          static_cast<std::uint64_t>(low), static_cast<std::uint64_t>(low >> 64),
          static_cast<std::uint64_t>(high), static_cast<std::uint64_t>(high >> 64)};
      const Element127 x = job_.field.reduce(ElementSum::of_digits(digits));
      set(to, v, weights == nullptr ? x : times(weights[v], x));
    }
    __syncthreads();
    if (threadIdx.x == 0) sum.count = 0;
  }

  [[nodiscard]] __device__ Element127 warp_sum(Element127 x) const {
    constexpr unsigned kBits = 26;
    const auto digit = [&](unsigned i) -> Element127 {
      return __reduce_add_sync(kAllLanes, static_cast<unsigned>(x >> kBits * i) % (1U << kBits));
    };
    return job_.field.reduce(ElementSum{digit(0) + (digit(1) << kBits) + (digit(2) << 2 * kBits),
                                        (digit(3) + (digit(4) << kBits)) << (3 * kBits - 64)});
  }
  [[nodiscard]] __device__ Element127 total(const TeamVector& vector) const {
    ElementSum sum;
    each(vector, [&](Vertex, Element127 x) { sum.add(x); });
    Element127 all = warp_sum(job_.field.reduce(sum));
    if (blockDim.x == kWarpLanes) return all;
    if (lane_index() == 0) by_warp_[threadIdx.x / kWarpLanes] = all;
    __syncthreads();
    all = lane_index() < blockDim.x / kWarpLanes ? by_warp_[lane_index()] : 0;
    __syncthreads();
    return warp_sum(all);
  }

  // The mean length of the rows of a vector's entries, from a sample that every warp takes alike.
  __device__ static float mean_length(const TeamVector& vector, const TeamRows& rows) {
    const unsigned samples = min(vector.count, kWarpLanes);
    unsigned length = 0;
    if (lane_index() < samples) {
      const Vertex v =
          vector.support[std::size_t{vector.count / samples} * (2 * lane_index() + 1) / 2];
      length = rows.starts[v + 1] - rows.starts[v];
    }
    return __reduce_add_sync(kAllLanes, length) / fmaxf(samples, 1);
  }

  // Calls body(x, at) for each entry of the row of each entry x of the vector.
  template <class Body>
  __device__ static void scan(const TeamVector vector, const TeamRows& rows, float length,
                              const Body& body) {
    unsigned lanes = 4;  // For each row.
    while (lanes < kWarpLanes && (8 * lanes <= length || vector.count <= blockDim.x / (2 * lanes)))
      lanes *= 2;
    for (unsigned i = threadIdx.x / lanes; i < vector.count; i += blockDim.x / lanes) {
      const Vertex v = vector.support[i];
      const Element127 x = vector.values[v];
      for (auto at = rows.starts[v] + threadIdx.x % lanes, end = rows.starts[v + 1]; at < end;
           at += lanes)
        body(x, at);
    }
  }

  [[nodiscard]] __device__ Element127 dot(const TeamRows& rows, std::size_t at, std::size_t end,
                                          unsigned stride, const Element127* vector) const {
    ElementSum sum;
    if (rows.values == nullptr) {
      for (; at < end; at += 4 * stride) {
        Element127 terms[4];
#pragma unroll
        for (unsigned i = 0; i < 4; ++i)
          terms[i] = at + i * stride < end ? vector[rows.columns[at + i * stride]] : 0;
        sum.add(terms[0] + terms[1]), sum.add(terms[2] + terms[3]);
      }
    }
    for (; at < end; at += stride) sum.add(times(rows, at, vector[rows.columns[at]]));
    return job_.field.reduce(sum);
  }

  // Calls take(row, product with the vector) in one thread, for each row_at(i). Each lane has a
  // row, but the whole warp takes those that would keep the others waiting.
  template <class RowAt, class Take>
  __device__ void dots(const TeamRows& rows, unsigned count, const Element127* vector,
                       const RowAt& row_at, const Take& take) const {
    constexpr unsigned kSharedRowCost = 8;  // In entries of a lane's own row.
    for (unsigned first = threadIdx.x / kWarpLanes; first < count; first += blockDim.x) {
      const unsigned i = first + lane_index() * (blockDim.x / kWarpLanes);
      const Vertex row = i < count ? row_at(i) : 0;
      const std::size_t begin = rows.starts[row];
      const unsigned length = i < count ? rows.starts[row + 1] - begin : 0;
      unsigned longs = __ballot_sync(kAllLanes, length != 0);
      unsigned least = kSharedRowCost * __popc(longs);
      for (unsigned bound = 4; bound < least; bound *= 2) {
        const unsigned over = __ballot_sync(kAllLanes, length > bound);
        if (const unsigned cost = bound + kSharedRowCost * __popc(over); cost < least)
          least = cost, longs = over;
      }
      Element127 own =
          (longs >> lane_index() & 1) != 0 ? 0 : dot(rows, begin, begin + length, 1, vector);
      for (; longs != 0; longs &= longs - 1) {
        const unsigned lane = __ffs(longs) - 1;
        const std::size_t at = __shfl_sync(kAllLanes, begin, lane);
        const Element127 all =
            warp_sum(dot(rows, at + lane_index(), at + __shfl_sync(kAllLanes, length, lane),
                         kWarpLanes, vector));
        if (lane == lane_index()) own = all;
      }
      if (own != 0) take(row, own);
    }
  }

  __device__ void cross(TeamVector& to, const TeamStep& step) const {
    constexpr float kScatterCost = 10, kRowCost = 8;  // In entries that are gathered.
    const TeamVector weights = vectors_[step.from], beyond = vectors_[step.other];
    const TeamRows out = job_.matrices[step.rows], in = job_.matrices[step.back];
    const float gathered = mean_length(weights, out), scattered = mean_length(beyond, in);
    if (weights.count * (gathered + kRowCost) <=
        beyond.count * (kScatterCost * scattered + kRowCost)) {
      return dots(
          out, weights.count, beyond.values, [&](unsigned i) { return weights.support[i]; },
          [&](Vertex v, Element127 sum) { set(to, v, times(weights.values[v], sum)); });
    }
    TeamVector& sum = sum_at(step.depth);
    const bool is_full = weights.count == job_.vertices;
    scan(beyond, in, scattered, [&](Element127 x, std::size_t at) {
      const Vertex v = in.columns[at];
      if (is_full || weights.values[v] != 0) add(sum, v, times(in, at, x));
    });
    __syncthreads();
    settle(to, sum, weights.values);
  }

  __device__ void fill(TeamVector& to, const TeamStep& step, const TeamTask& task,
                       Vertex image) const {
    using Kind = TeamStep::Kind;
    if (step.kind == Kind::cross) return cross(to, step);
    if (step.kind == Kind::settle) return settle(to, sum_at(step.depth), nullptr);
    const Element127* const from = vectors_[step.from].values;
    const TeamRows rows = job_.matrices[step.rows];
    const auto keep = [&](Element127, std::size_t at) {
      set_once(to, rows.columns[at], from[rows.columns[at]]);
    };
    if (step.kind == Kind::narrow) {
      for (auto at = rows.starts[image] + threadIdx.x; at < rows.starts[image + 1];
           at += blockDim.x)
        set(to, rows.columns[at], times(rows, at, from[rows.columns[at]]));
    } else if (step.kind == Kind::reach) {
      scan(vectors_[step.other], rows, mean_length(vectors_[step.other], rows), keep);
    } else if (step.kind == Kind::slice) {
      each(vectors_[step.from], [&](Vertex v, Element127 x) {
        if (step.other == 0 || v % task.slices == task.slice) set(to, v, x);
      });
    } else if (step.kind == Kind::want) {
      const Block block = block_of(group_of(task));
      for (auto at = rows.starts[block.top] + threadIdx.x; at < rows.starts[block.bottom];
           at += blockDim.x)
        keep(0, at);
    } else {
      for (Vertex v = task.first + threadIdx.x; v < task.end; v += blockDim.x) set(to, v, from[v]);
    }
  }

  struct Block {
    std::size_t top, bottom;
  };
  [[nodiscard]] __device__ Block block_of(std::size_t group) const {
    const std::size_t top = group - group % job_.side;
    return {top, top + job_.side < job_.groups ? top + job_.side : job_.groups};
  }

  __device__ void deliver(const TeamVector& sum, std::size_t group) const {
    const TeamRows rows = job_.matrices[0];
    if (job_.table != nullptr) {
      each(sum, [&](Vertex v, Element127 x) {
        add_digits(job_.table + kSumDigits * (group * job_.vertices + v), x);
      });
    }
    if (job_.at_arcs != nullptr) {
      for (auto at = rows.starts[group] + threadIdx.x; at < rows.starts[group + 1];
           at += blockDim.x) {
        if (const Element127 x = sum.values[rows.columns[at]]; x != 0)
          add_digits(job_.at_arcs + kSumDigits * at, x);
      }
    }
    if (job_.gram == nullptr) return;
    const Block block = block_of(group);
    std::uint64_t* const line = job_.gram + kSumDigits * (group - block.top) * job_.side;
    dots(
        rows, block.bottom - block.top, sum.values, [&](unsigned i) { return block.top + i; },
        [&](Vertex row, Element127 x) { add_digits(line + kSumDigits * (row - block.top), x); });
  }

  const TeamJob& job_;
  TeamVector* vectors_;
  Element127* by_warp_;
};

}  // namespace camelot::detail
