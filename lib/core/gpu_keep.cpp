// What stays on a GPU between calls, beside the pool of free memory.
#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>

#include "camelot/core/error.hpp"
#include "core/gpu.hpp"

namespace camelot::detail {
namespace {

struct Kept {
  const void* owner;
  int gpu;
  std::shared_ptr<const void> value;
};

struct Keeper {
  std::mutex mutex;
  std::list<Kept> kept;  // The last used is first.
};

// Made on first use, and never destroyed, since owners may outlive any static.
std::atomic<Keeper*> gpu_keeper;

}  // namespace

std::shared_ptr<const void> keep_on_gpu(
    const void* owner, const Context& context,
    const std::function<std::shared_ptr<const void>(const Context&)>& make) {
  constexpr std::size_t kMostKept = 4;
  static Keeper* const all = gpu_keeper = new Keeper;
  if (owner == nullptr) return make(context);
  {
    const std::scoped_lock lock(all->mutex);
    const auto found = std::ranges::find_if(
        all->kept, [&](const Kept& one) { return one.owner == owner && one.gpu == context.gpu; });
    if (found != all->kept.end()) {
      all->kept.splice(all->kept.begin(), all->kept, found);
      return found->value;
    }
  }
  Context lasting = context;
  lasting.stream = nullptr;
  std::shared_ptr<const void> value;
  try {
    value = make(lasting);
  } catch (const ResourceError&) {
    forget_on_gpu(nullptr);
    value = make(lasting);
  }
  synchronize(lasting);
  const std::scoped_lock lock(all->mutex);
  all->kept.push_front({owner, context.gpu, value});
  std::size_t on_this = 0;
  all->kept.remove_if(
      [&](const Kept& one) { return one.gpu == context.gpu && ++on_this > kMostKept; });
  return value;
}

void forget_on_gpu(const void* owner) noexcept {
  Keeper* const all = gpu_keeper;
  if (all == nullptr) return;
  const std::scoped_lock lock(all->mutex);
  all->kept.remove_if([&](const Kept& one) { return owner == nullptr || one.owner == owner; });
}

}  // namespace camelot::detail
