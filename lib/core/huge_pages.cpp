#include "camelot/core/detail/huge_pages.hpp"

#include <sys/mman.h>

#include <memory>

namespace camelot::detail {

void prefer_huge_pages(void* data, std::size_t bytes) noexcept {
  if (std::align(kHugePage, kHugePage, data, bytes) != nullptr)
    madvise(data, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

}  // namespace camelot::detail
