// The last three levels of a clique search: the triangles of a set, in a matrix with rows of one
// word. Highway compiles this once for each instruction set.
#if defined(CAMELOT_COUNT_WORD_TRIANGLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAMELOT_COUNT_WORD_TRIANGLES_INL
#undef CAMELOT_COUNT_WORD_TRIANGLES_INL
#else
#define CAMELOT_COUNT_WORD_TRIANGLES_INL
#endif

#include "count/kernels/bits-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {

// Takes out the set's least vertex, and returns the number of triangles that go with it.
HWY_INLINE std::uint64_t take_least(const BitWord* rows, BitWord& set) {
  std::uint64_t count = 0;
  for (BitWord inner = set & rows[std::countr_zero(set)]; inner != 0; inner &= inner - 1)
    count += std::popcount(inner & rows[std::countr_zero(inner)]);
  set &= set - 1;
  return count;
}

#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX3_DL
// Twice the triangles of `set` whose greatest vertex is below 8 * kVectors.
// A vector holds eight rows, and a byte of the set masks its lanes.
template <unsigned kVectors>
HWY_INLINE __m512i twice_triangles(const BitWord* rows, BitWord set) {
  constexpr BitWord kBelow = (BitWord{1} << 8 * (kVectors - 2)) - 1;
  __m512i sums = _mm512_setzero_si512();
  if constexpr (kVectors > 2) sums = twice_triangles<kVectors - 2>(rows, set & kBelow);
  for (const unsigned v : Members(set & ~kBelow)) {
    const BitWord inner = set & rows[v] & (bit_of(v) - 1);
    const __m512i wanted = _mm512_set1_epi64(inner);
    for (unsigned i = 0; i < kVectors; ++i) {
      const __m512i met = _mm512_and_si512(_mm512_load_si512(rows + 8 * i), wanted);
      sums = _mm512_add_epi64(sums, _mm512_maskz_popcnt_epi64(inner >> 8 * i, met));
    }
  }
  return sums;
}

HWY_INLINE std::uint64_t word_triangles(const BitWord* rows, BitWord set) {
  const __m512i sums =
      set >> 32 == 0 ? twice_triangles<4>(rows, set) : twice_triangles<8>(rows, set);
  return hn::GetLane(hn::SumOfLanes(hn::Full512<BitWord>(), hn::Vec512<BitWord>{sums})) / 2;
}
#elif HWY_ARCH_X86_64 && HWY_TARGET == HWY_AVX2
// Loops over a few bits mispredict, so up to 16 members each take a lane, which holds the lanes of
// the earlier ones that it is joined to. Byte shuffles make these, as `pext` is slow on Zen 2.
HWY_INLINE std::uint64_t word_triangles(const BitWord* rows, BitWord set) {
  std::uint64_t count = 0;
  while (std::popcount(set) > 16) count += take_least(rows, set);
  const __m128i none = _mm_setzero_si128();
  const __m256i nibble = _mm256_set1_epi8(15);
  const __m256i sizes =
      _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
  __m128i bytes = none, bits = none;  // Where each lane's member is in a row.
  __m256i earlier = _mm256_setzero_si256(), sums = earlier;
  for (const unsigned v : Members(set)) {
    const __m128i row = _mm_shuffle_epi8(_mm_cvtsi64_si128(rows[v]), bytes);
    const __m128i apart = _mm_cmpeq_epi8(_mm_and_si128(row, bits), none);
    const __m256i joined = _mm256_set1_epi16(static_cast<std::int16_t>(~_mm_movemask_epi8(apart)));
    const __m256i met =
        _mm256_andnot_si256(_mm256_cvtepi8_epi16(apart), _mm256_and_si256(earlier, joined));
    for (const __m256i half : {met, _mm256_srli_epi16(met, 4)})
      sums = _mm256_add_epi8(sums, _mm256_shuffle_epi8(sizes, _mm256_and_si256(half, nibble)));

    // The member takes lane 0, and the others move up.
    const __m256i carried = _mm256_permute2x128_si256(joined, earlier, 0x20);
    earlier = _mm256_slli_epi16(_mm256_alignr_epi8(earlier, carried, 14), 1);
    bytes = _mm_alignr_epi8(bytes, _mm_set1_epi8(static_cast<char>(v / 8)), 15);
    bits = _mm_alignr_epi8(bits, _mm_set1_epi8(static_cast<char>(1 << v % 8)), 15);
  }
  const hn::Vec256<BitWord> totals{_mm256_sad_epu8(sums, _mm256_setzero_si256())};
  return count + hn::GetLane(hn::SumOfLanes(hn::Full256<BitWord>(), totals));
}
#else
HWY_INLINE std::uint64_t word_triangles(const BitWord* rows, BitWord set) {
  std::uint64_t count = 0;
  while (set != 0) count += take_least(rows, set);
  return count;
}
#endif

}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
