// Copies to the GPU of bytes that do not lie together on the host.
#pragma once

#include <cstddef>
#include <functional>

#include "camelot/core/context.hpp"

namespace camelot::detail::gpu {

// As upload(), but threads call write(to, begin, end) for stretches of the bytes, which start at
// multiples of a MiB. It waits for the stream.
void upload_written(void* device, std::size_t bytes,
                    const std::function<void(void*, std::size_t, std::size_t)>& write,
                    const Context& context);

}  // namespace camelot::detail::gpu
