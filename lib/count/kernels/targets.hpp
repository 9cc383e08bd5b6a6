// The instruction sets that searches are compiled for. Include it before any header of Highway's.
// AVX-512 pays only with its population count, which Highway calls AVX3_DL. Its later kinds
// and SVE are left out as in the rest of the library.
#pragma once

#define HWY_WANT_AVX3_DL
#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS                                                                \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3 | (HWY_AVX3_DL - 1) | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | \
   HWY_SVE2_128)
// This inline function of Highway's depends on the instruction sets. With no optimisation it is not
// inlined, and under one name the linker would give these searches the rest of the library's.
#define GetIndex GetIndexOfSearch
