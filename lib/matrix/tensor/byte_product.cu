#include "matrix/tensor/byte_product.cuh"

#include "matrix/tensor/byte_kernel_hopper.cuh"
#include "matrix/tensor/byte_kernel_warp.cuh"

namespace camelot::detail {

ResidueProducts::ResidueProducts(ByteShape shape, const ByteBasis& basis, std::size_t count,
                                 const Context& context)
    : shape_(shape),
      basis_(basis),
      right_start_(count * basis.planes * shape.rows * shape.inner),
      result_start_(right_start_ + count * basis.planes * shape.cols * shape.inner),
      bytes_(result_start_ + count * basis.planes * shape.rows * shape.cols, context) {}

void ResidueProducts::clear_factors(const Context& context) {
  gpu::zero(bytes_.data(), result_start_, context);
}

void ResidueProducts::multiply(std::size_t count, const Context& context,
                               const std::uint8_t* wanted, TensorCores cores) {
  const ByteJob job{left(), right(), static_cast<unsigned>(count * basis_.planes), wanted};
  if (job.tiles() == 0) return;
  const StoreResidues epilogue(result(), basis_);
  if (cores == TensorCores::best && hopper::launch(job, epilogue, context)) return;
  warp_level::launch(job, epilogue, context.stream);
}

}  // namespace camelot::detail
