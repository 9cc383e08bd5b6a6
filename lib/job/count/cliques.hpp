// Totals of cliques in a job. They save how many cliques end at certain vertices of an order, and
// that order's digest. No plan has a say in what that means, so a later release goes on from it.
#pragma once

#include "job/count/folder.hpp"
#include "job/count/shared.hpp"

namespace camelot::detail {

// Whether it asks for the cliques of every size, or on the CPU for one that is no triangle.
[[nodiscard]] bool is_total_of_cliques(const SharedCount& count, const Context& context);

// An entry for each size that is asked for, up to the largest that occurs. Only the team's first
// has the `folder`.
[[nodiscard]] std::vector<Natural> cliques_in_folder(CountTeam& team, const CountFolder* folder,
                                                     const SharedCount& count,
                                                     const Context& context);

}  // namespace camelot::detail
