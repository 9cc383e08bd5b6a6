// Must fail to compile, with one plain message for each line that has a comment.
#include "camelot/matrix/matrix.hpp"

#ifdef CAMELOT_EXPECT_ERRORS
using namespace camelot;

const Zp<2> kTwo;                                          // Even.
const Zp<-7> kNegative;                                    // Negative.
const Zp<561> kWord;                                       // A Carmichael number.
const Zp<4294967297> kFermat5;                             // A strong pseudoprime to base 2.
const Zp<0x100000000000000000000000000000001_p> kFermat7;  // Another.
const Zp<0x7ffffffffffffffff_p> kMersenne67;               // Another.
const Zp<0x100000000000000000000000000000002_p> kWide;     // Even.

const auto kSum = Zp<7>() + Zp<7U>();                // One modulus in two integer types.
const Zp<11> kCopy = Zp<11L>();                      // The same.
const Matrix<Zp<13>> kMatrix = Matrix<Zp<13ULL>>();  // The same.
#endif
