// How several GPUs divide a pass. They are peers, whether in one process or in many.
#pragma once

#include "camelot/core/host_device.hpp"
#include "count/kernels/roots.hpp"

namespace camelot::detail {

// One of `count` shares that take the roots, or the arcs, in turn.
struct RootShare {
  unsigned index = 0, count = 1;

  [[nodiscard]] CAMELOT_HOST_DEVICE bool has(Vertex root) const { return root % count == index; }
  // The same share, where number 0 is given to the one that was `first`.
  [[nodiscard]] RootShare from(std::size_t first) const {
    return {static_cast<unsigned>((index + count - first % count) % count), count};
  }
};

// As Peers::share(), for work on the pass's GPU.
void share_gpu_tasks(const Pass& pass, std::size_t tasks, const std::function<void()>& work);

// Calls work(piece, share, part of the pass) for what falls to this GPU. Between them, the pass's
// peers do all of each piece of a graph of so many arcs once. What they find must then be added up.
void for_each_share(const Pass& pass, std::size_t pieces, std::size_t arcs,
                    const std::function<void(std::size_t, RootShare, const Pass&)>& work);

// Calls work(peers, i) on so many threads, which are each other's peers. It throws what the first
// to fail did.
void run_as_peers(std::size_t count, const std::function<void(Peers&, std::size_t)>& work);

}  // namespace camelot::detail
