#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "camelot/core/digest.hpp"

struct evp_md_ctx_st;

namespace camelot::detail {

[[nodiscard]] Digest sha256(std::span<const std::byte> bytes);

// The same for bytes that come in parts.
class Sha256 {
 public:
  Sha256();
  void add(std::span<const std::byte> bytes);
  [[nodiscard]] Digest finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> state_;
};

}  // namespace camelot::detail
