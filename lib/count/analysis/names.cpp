#include "camelot/count/display.hpp"
#include "graph/pattern_names.hpp"
#include "graph/pattern_text.hpp"
#include "graph/symmetry.hpp"

namespace camelot {

using namespace detail;

bool is_connected(const Pattern& pattern) {
  return PatternLabels(pattern).components().size() == 1;
}

std::string common_name(const Pattern& pattern) { return name_of(pattern); }

std::string edge_text(const Pattern& pattern) { return pattern_items(pattern); }

}  // namespace camelot
