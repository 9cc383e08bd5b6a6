#include "count/eliminate/pool.hpp"

#include <bit>
#include <new>

#include "camelot/core/detail/huge_pages.hpp"
#include "camelot/core/error.hpp"
#include "core/execution.hpp"
#include "core/gpu.hpp"
#include "core/text.hpp"

namespace camelot::detail {
namespace {

constexpr std::align_val_t kLine{64};
constexpr std::size_t kLeastBytes = 256;

// Two grades to a doubling.
std::size_t bytes_of(unsigned grade) { return (kLeastBytes / 2 << grade / 2) * (2 + grade % 2); }

}  // namespace

unsigned Pool::grade_of(std::size_t bytes) {
  if (bytes <= kLeastBytes) return 0;
  const unsigned grade = 2 * std::bit_width((bytes - 1) / kLeastBytes);
  return grade - (bytes <= bytes_of(grade - 1));
}

void Pool::Return::operator()(void* data) const noexcept {
  try {
    pool->spare_[grade].push_back(data);
    pool->spare_bytes_ += bytes_of(grade);
  } catch (const std::bad_alloc&) {
    pool->release(data, grade);
  }
}

void* Pool::take_grade(unsigned grade) {
  constexpr std::size_t kMostSpareBytes = 1 << 26;  // Beyond as much as is wanted.
  const std::size_t bytes = bytes_of(grade);
  if (!spare_[grade].empty()) {
    void* const data = spare_[grade].back();
    spare_[grade].pop_back();
    spare_bytes_ -= bytes;
    return data;
  }
  if (2 * (ledger_.held + bytes) > ledger_.limit ||
      (!ledger_.on_gpu && spare_bytes_ > kMostSpareBytes + 4 * bytes))
    trim();
  if (const double wanted = ledger_.held + bytes; wanted > ledger_.limit) {
    throw ResourceError(text("counting needs over {} of {}memory, but {} is available",
                             format_bytes(wanted), ledger_.on_gpu ? "GPU " : "",
                             format_bytes(ledger_.limit)));
  }
  void* data = nullptr;
  if constexpr (kWithCuda) data = ledger_.on_gpu ? gpu::allocate(bytes, ledger_.context) : nullptr;
  if (data == nullptr) prefer_huge_pages(data = ::operator new(bytes, kLine), bytes);
  ledger_.held += bytes;
  return data;
}

void Pool::release(void* data, unsigned grade) noexcept {
  ledger_.held -= bytes_of(grade);
  if (!ledger_.on_gpu) return ::operator delete(data, kLine);
  if constexpr (kWithCuda) gpu::deallocate(data, ledger_.context);
}

void Pool::trim() noexcept {
  for (unsigned grade = 0; grade < spare_.size(); ++grade) {
    for (void* const data : spare_[grade]) release(data, grade);
    spare_[grade].clear();
  }
  spare_bytes_ = 0;
}

}  // namespace camelot::detail
