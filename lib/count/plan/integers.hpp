// Integers of any size in a flat array, and their recovery from residues.
#pragma once

#include <span>
#include <vector>

#include "camelot/core/detail/huge_pages.hpp"
#include "camelot/field/natural.hpp"
#include "count/kernels/rows.hpp"

namespace camelot::detail {

// Each has `width` words, least first. Signed ones are in two's complement.
struct Integers {
  Integers() = default;
  explicit Integers(std::size_t count, std::size_t words_each = 1, bool with_sign = false)
      : width(words_each), is_signed(with_sign) {
    resize_on_huge_pages(words, count * width);
  }

  [[nodiscard]] std::size_t size() const { return words.size() / width; }
  [[nodiscard]] std::span<Word> operator[](std::size_t i) { return {&words[i * width], width}; }
  [[nodiscard]] std::span<const Word> operator[](std::size_t i) const {
    return {&words[i * width], width};
  }
  [[nodiscard]] bool is_negative(std::size_t i) const {
    return is_signed && words[(i + 1) * width - 1] >> 63 != 0;
  }
  [[nodiscard]] Natural magnitude(std::size_t i) const;
  [[nodiscard]] Word residue(std::size_t i, Ring ring) const {
    return ring.prime == 0 ? words[i * width] : residue_modulo(i, ring.prime);
  }

  // These widen all entries as needed.
  void set(std::size_t i, const Natural& value);
  void copy(std::size_t to, const Integers& other, std::size_t from, std::size_t count);
  // Adds or takes away a multiple of an entry that is not negative. The sum wraps.
  void add(std::size_t to, const Integers& other, std::size_t from, Word times, bool subtracts);
  // The division is exact.
  void divide(std::size_t i, std::uint32_t divisor);
  // To the least width, and with no sign if none is negative.
  void narrow();

  std::size_t width = 1;
  bool is_signed = false;
  std::vector<Word> words;

 private:
  [[nodiscard]] Word residue_modulo(std::size_t i, Word prime) const;
  void set_width(std::size_t wanted);
};

// Enough rings for integers of some size: modulo 2^64, and then modulo primes (Garner, 1959).
class Moduli {
 public:
  // For magnitudes below 2^bits. A longer list starts as a shorter one does.
  Moduli(double bits, bool is_signed);
  // For residues that stand for themselves.
  explicit Moduli(Ring only) : rings_{only}, products_(2) {}

  [[nodiscard]] const std::vector<Ring>& rings() const { return rings_; }
  [[nodiscard]] Integers zeros(std::size_t count) const {
    return Integers(count, products_.width, is_signed_);
  }
  // Gives an entry its residue in ring number `ring`, once it has those before.
  void refine(Integers& values, std::size_t i, std::size_t ring, Word residue) const {
    if (ring == 0) values.words[i * values.width] = residue;
    if (ring != 0) refine_further(values, i, ring, residue);
  }
  // Once these have all.
  void settle_signs(Integers& values, std::size_t begin, std::size_t end) const;

 private:
  void refine_further(Integers& values, std::size_t i, std::size_t ring, Word residue) const;

  bool is_signed_ = false;
  std::vector<Ring> rings_;
  Integers products_;           // Of the moduli before each ring, and of all.
  std::vector<Word> inverses_;  // Of those, in that ring.
};

[[nodiscard]] Word power(Ring ring, Word base, std::uint64_t exponent);

// What Counts holds. An entry stands for its integer times base^(its column's exponent), and
// no exponent is positive.
struct CountTable {
  Integers values;
  std::vector<long> exponents;
  std::vector<std::size_t> offsets;
  unsigned base = 10;
};

}  // namespace camelot::detail
