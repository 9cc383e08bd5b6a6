// Shards that are values of a polynomial. None can be checked alone, but together they correct each
// other.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "job/shard_maker.hpp"

namespace camelot::detail {

class PolynomialShards : public virtual ShardMaker {
 public:
  // Throws InvalidArgument if the sharding does not suit a proof of `length` coefficients.
  PolynomialShards(std::vector<std::uint32_t> primes, std::size_t length, Sharding sharding);

  [[nodiscard]] std::string_view shard_magic() const override { return "CAMELOTS"; }
  [[nodiscard]] std::size_t shard_size(std::size_t /*index*/) const override {
    return points_ * primes_.size();
  }
  [[nodiscard]] bool is_prefix(const Shard& values) const override;
  [[nodiscard]] Shard unrefuted(std::size_t /*index*/, Shard values,
                                const Context& /*context*/) const override {
    return values;
  }

 protected:
  // What work() does, given the polynomial and a first guess at the time of a point.
  void evaluate(const AnyPolynomial& polynomial, double seconds_per_point, const ShardFiles& files,
                std::span<const std::size_t> shards, const WorkOptions& options,
                const Context& context) const;

 private:
  [[nodiscard]] std::size_t batch_for(double seconds_per_point, const WorkOptions& options) const;

  std::vector<std::uint32_t> primes_;
  std::size_t points_;
};

}  // namespace camelot::detail
