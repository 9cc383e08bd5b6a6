#include <bit>
#include <cmath>
#include <cstring>
#include <memory>

#include "certify/terms/gpu_terms.hpp"
#include "certify/terms/team.cuh"
#include "core/integer.hpp"

namespace camelot::detail {
namespace {

__global__ void __launch_bounds__(kMostTeamThreads)
    team_kernel(TaskQueue queue, __grid_constant__ const TeamJob job) {
  extern __shared__ TeamVector team_vectors[];
  __shared__ Element127 by_warp[kMostTeamThreads / kWarpLanes];
  __shared__ Task taken;
  Team team(job, team_vectors, by_warp);
  while (__syncthreads_or(threadIdx.x == 0 && queue.take_alone(taken)) != 0) {
    const TeamTask task = job.tasks[taken.unit];
    if (!team.run(task, queue)) return;
  }
}

// Many arrays that go to the GPU in one copy, since a census has thousands of small loops.
class Parcel {
 public:
  // fill(*this) puts the arrays. It is called twice, the first time to measure them.
  template <class Fill>
  Parcel(const Context& context, const Fill& fill) {
    fill(*this);
    device_ = DeviceVector<std::byte>(size_, context);
    host_ = std::make_unique_for_overwrite<std::byte[]>(std::exchange(size_, 0));
    fill(*this);
    gpu::upload(device_.data(), host_.get(), size_, context);
    host_.reset();
  }

  template <class T>
  T* put(const std::vector<T>& array) {
    const std::size_t bytes = array.size() * sizeof(T);
    const std::size_t at = std::exchange(size_, size_ + round_up(bytes, sizeof(Element127)));
    if (!host_ || bytes == 0) return nullptr;
    std::memcpy(host_.get() + at, array.data(), bytes);
    return reinterpret_cast<T*>(device_.data() + at);
  }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  std::unique_ptr<std::byte[]> host_;
  DeviceVector<std::byte> device_;
  std::size_t size_ = 0;
};

}  // namespace

struct UploadedRows {
  UploadedRows(const SparseRows& rows, const Context& context)
      : parcel(context, [&](Parcel& into) {
          view = {into.put(rows.starts), into.put(rows.columns), into.put(rows.values)};
        }) {}

  TeamRows view{};
  Parcel parcel;
};

namespace {

// Light images of a group are joined, and a hub's inner loop is sliced. Hubs come first.
std::vector<TeamTask> team_tasks(const RowGroups& groups, const TeamProgram& program,
                                 double delivery_steps) {
  const Move& move = groups.move;
  const SparseRows& lists = *groups.factors.matrices[move.vertex][std::countr_zero(move.narrowed)];
  const auto weight = [&](Vertex u) {
    const double length = 1.0 + lists.length(u);
    return program.inner_loops == 0 ? length : length * length;
  };
  double all = 0;
  for (const Vertex u : groups.weights.support) all += weight(u);
  // Each task delivers its sum, which must take far less time than making it.
  constexpr double kFewestTasks = 256, kMostTasks = 1 << 15;
  const double each =
      all / std::clamp(groups.steps / (4 * delivery_steps), kFewestTasks, kMostTasks);
  // Each slice repeats the other inner loops.
  const double most_slices = program.inner_loops == 0 ? 1 : program.inner_loops == 1 ? 1024 : 4;
  std::vector<TeamTask> tasks;
  double room = 0;
  for (const Vertex u : groups.weights.support) {
    room -= weight(u);
    if (room >= 0 && (std::size_t{u} ^ tasks.back().first) >> groups.group_bits == 0) {
      tasks.back().end = u + 1;
      continue;
    }
    room = each - weight(u);
    const unsigned slices =
        std::min({std::ceil(weight(u) / each), 1.0 + lists.length(u), most_slices});
    for (unsigned slice = 0; slice < slices; ++slice) tasks.push_back({u, u + 1, slice, slices});
  }
  return tasks;
}

void run_teams(TeamJob job, const RowGroups& groups, LastingRows& lasting, double bytes,
               const Pass& pass) {
  const Context& context = pass.context;
  const TeamProgram program(groups);
  const double delivery_steps =
      100 + (job.side == 0 ? 0 : 1.0 * groups.matrix->columns.size() * job.side / job.groups);
  const auto tasks = team_tasks(groups, program, delivery_steps);
  if (tasks.empty()) return;
  for (auto& [rows, copy] : lasting) {
    if (!copy && std::ranges::count(program.matrices, rows) != 0)
      copy = std::make_shared<const UploadedRows>(*rows, context);
    if (copy) bytes -= copy->parcel.size();
  }
  const Parcel parcel(context, [&](Parcel& into) {
    std::vector<TeamVector> inputs(TeamStep::kInputs);
    for (std::size_t i = 0; const SparseVector* one : program.inputs)
      inputs[i++] = {into.put(one->values), into.put(one->support),
                     static_cast<unsigned>(one->support.size())};
    std::vector<TeamRows> matrices(program.matrices.size());
    for (std::size_t i = 0; const SparseRows* one : program.matrices)
      matrices[i++] =
          lasting.contains(one)
              ? lasting[one]->view
              : TeamRows{into.put(one->starts), into.put(one->columns), into.put(one->values)};
    job.inputs = into.put(inputs);
    job.matrices = into.put(matrices);
    job.steps = into.put(program.steps);
    job.tasks = into.put(tasks);
  });
  job.step_count = program.steps.size();
  job.vectors = program.vectors;
  job.sums = program.sums;

  const std::size_t shared = (TeamStep::kInputs + job.vectors + job.sums) * sizeof(TeamVector);
  const double processors = resident_blocks(reinterpret_cast<const void*>(team_kernel),
                                            kMostTeamThreads, shared, context);
  // A byte for each step, so that clearing the teams' memory takes far less time than their work.
  const double team_bytes =
      sizeof(Element127) * job.team_values() + sizeof(Vertex) * job.team_supports();
  const double room =
      std::min(bytes - parcel.size(), std::max(processors * team_bytes, groups.steps));
  const double most_teams = std::clamp<double>(room / team_bytes, 1, tasks.size());
  // Inner loops have short lists. Otherwise a team grows with its rows' work, or if teams are few.
  constexpr double kLoopThreads = 128, kThreadSteps = 256, kThreadVertices = 8;
  const double all_threads = kMostTeamThreads * processors;
  const double wanted = std::max(
      program.inner_loops != 0 ? kLoopThreads
                               : groups.steps / groups.weights.support.size() / kThreadSteps,
      std::min(all_threads / most_teams, job.vertices / kThreadVertices));
  const unsigned threads = std::bit_floor(
      static_cast<unsigned>(std::clamp<double>(wanted, kWarpLanes, kMostTeamThreads)));
  const auto teams = static_cast<unsigned>(std::min(most_teams, all_threads / threads));

  auto values = device_zeros<Element127>(teams * job.team_values(), context);
  DeviceVector<Vertex> supports(teams * job.team_supports(), context);
  job.values = values.data();
  job.supports = supports.data();
  TaskList list(tasks.size(), context);
  team_kernel<<<teams, threads, shared, context.stream>>>(list.queue(), job);
  check_launch("certifying");
  list.watch(list.queue(), pass);
}

Elements127 merged_table(Field127 field, std::size_t vertices, std::size_t rows,
                         const std::uint64_t* table, const Elements127& eq,
                         const Context& context) {
  const GpuScope scope(context);
  const DeviceVector shares(eq, context);
  DeviceVector<Element127> merged(ceil_div(rows, eq.size()) * vertices, context);
  launch_for_each(
      "certifying", merged.size(), context.stream,
      [=, run = eq.size(), share = shares.data(),
       result = merged.data()] __device__(std::size_t i) {
        const std::size_t first = i / vertices * run;
        ElementSum sum;
        for (std::size_t row = first; row < first + run && row < rows; ++row) {
          const auto* const digits = table + kSumDigits * (row * vertices + i % vertices);
          if (digits[0] != 0)
            sum.add(field.mul(share[row - first], field.reduce(ElementSum::of_digits(digits))));
        }
        result[i] = field.reduce(sum);
      });
  return merged.to_host();
}

}  // namespace

GroupSums gpu_group_sums(Field127 field, std::size_t vertices, const RowGroups& groups,
                         LastingRows& lasting, double bytes, const Pass& pass) {
  Context context = pass.context;
  if (context.stream == nullptr) context.stream = cudaStreamPerThread;
  const GpuScope scope(context);
  TeamJob job{
      .field = field, .vertices = vertices, .group_bits = groups.group_bits, .side = groups.side};
  GroupSums result;
  result.sums.resize(groups.matrix == nullptr ? vertices
                     : groups.side == 0       ? groups.matrix->columns.size()
                                              : groups.side * groups.side);
  auto sums = device_zeros<std::uint64_t>(kSumDigits * result.sums.size(), context);
  (groups.matrix == nullptr ? job.table : groups.side == 0 ? job.at_arcs : job.gram) = sums.data();
  bytes -= sizeof(std::uint64_t) * sums.size();
  if (groups.matrix != nullptr) job.groups = groups.matrix->starts.size() - 1;
  if (groups.keeps) {
    const auto table = std::make_shared<DeviceVector<std::uint64_t>>(
        device_zeros<std::uint64_t>(kSumDigits * job.groups * vertices, context));
    job.table = table->data();
    bytes -= sizeof(std::uint64_t) * table->size();
    result.merged = [=, rows = job.groups](const Elements127& eq) {
      return merged_table(field, vertices, rows, table->data(), eq, context);
    };
  }
  run_teams(job, groups, lasting, bytes, {context, pass.meter, pass.seconds, pass.units});
  const auto digits = sums.to_host();
  for (std::size_t i = 0; i < result.sums.size(); ++i)
    result.sums[i] = field.reduce(ElementSum::of_digits(&digits[kSumDigits * i]));
  return result;
}

}  // namespace camelot::detail
