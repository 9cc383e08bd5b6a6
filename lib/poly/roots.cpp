// Rabin's method (1980). The divisor that f shares with x^p - x has each root once, and
// (x + s)^((p - 1) / 2) - 1 shares about half of those for a random s.
#include "camelot/poly/roots.hpp"

#include <algorithm>
#include <random>
#include <tuple>
#include <utility>
#include <vector>

#include "camelot/poly/gcd.hpp"
#include "core/profile.hpp"
#include "field/any_field.hpp"
#include "poly/call.hpp"

namespace camelot::detail {
namespace {

class RootFinder {
 public:
  explicit RootFinder(const Request& request)
      : request_(request), field_(request.field), host_(request.context) {
    host_.device = Device::cpu;
  }

  // The roots, each after its residue.
  std::vector<std::pair<Natural, AnyElement>> run(Input f) {
    split(common_divisor(f, {}, field_.prime(), 1));
    return std::move(roots_);
  }

 private:
  using Words = std::vector<std::uint32_t>;

  [[nodiscard]] Input view(const Words& f) const { return {f.data(), f.size() / field_.words()}; }
  [[nodiscard]] Output into(Words& f) const {
    return [this, &f](std::size_t length) { return output(f)(length * field_.words()); };
  }
  // The many short polynomials are not worth a GPU's launches.
  [[nodiscard]] Request request_for(Input f) const {
    return {request_.name, request_.field,
            f.size < kProfile.gpu.least_points ? host_ : request_.context, false,
            request_.element_text};
  }

  // A greatest common divisor of f and (x + shift)^exponent - x^term, where `term` is 0 or 1.
  [[nodiscard]] Words common_divisor(Input f, const AnyElement& shift, const Natural& exponent,
                                     std::size_t term) const {
    const Request request = request_for(f);
    Words base(2 * field_.words());
    field_.store(base.data(), 0, shift);
    field_.store(base.data(), 1, field_.one());
    Words power;
    erased_pow_mod(request, view(base), exponent, f, into(power));
    power.resize(std::max(power.size(), base.size()));
    field_.store(power.data(), term, field_.sub(field_.load(power.data(), term), field_.one()));
    Input other = view(power);
    while (other.size != 0 && field_.is_zero(other.words, other.size - 1)) --other.size;
    Words divisor;
    erased_half_gcd(request, f, other, 0, {RemainderOutput{into(divisor)}, {}});
    return divisor;
  }

  // Finds the roots of a product of distinct linear factors.
  void split(const Words& product) {
    const Input f = view(product);
    if (f.size == 2) {
      const AnyElement root =
          field_.mul(field_.sub({}, field_.load(f.words)), field_.inv(field_.load(f.words, 1)));
      roots_.emplace_back(field_.value(root), root);
    }
    if (f.size <= 2) return;
    Words some;
    while (view(some).size < 2 || some.size() == product.size()) {
      some = common_divisor(f, field_.residue(random_()), field_.prime() / 2, 0);
    }
    Words others;
    erased_quorem(request_for(f), f, view(some), into(others), {});
    split(some);
    split(others);
  }

  const Request& request_;
  AnyField field_;
  Context host_;
  std::mt19937_64 random_;
  std::vector<std::pair<Natural, AnyElement>> roots_;
};

}  // namespace

void erased_roots(const Request& request, Input f, const Output& roots) {
  if (f.size == 0) refuse(request, "every element is a root of the zero polynomial");
  require_at_most(request, "the length", f.size, kMaxPoints);
  std::ignore = runs_on_gpu(request, 0, 1);  // Throws if a GPU is demanded in vain.
  if (f.size == 1) return;
  auto found = RootFinder(request).run(f);
  std::ranges::sort(found, {}, [](const auto& root) -> const Natural& { return root.first; });
  std::uint32_t* out = roots(found.size());
  for (const auto& root : found) out = std::copy_n(root.second.data(), request.field.words, out);
}

}  // namespace camelot::detail
