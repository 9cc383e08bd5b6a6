// A count that a team makes together, in a job's folder or with none.
#pragma once

#include <filesystem>

#include "camelot/job/job_folder.hpp"
#include "count/plan/ways.hpp"
#include "job/count/team.hpp"

namespace camelot::detail {

struct SharedCount {
  Graph graph;
  const Query* query = nullptr;  // Or else it is of the cliques of every size, one to a column.
  std::function<void(const Forecast&)> admit{};
  std::optional<std::filesystem::path> folder{};
  WorkOptions options{};
  Tactics tactics{};
};

[[nodiscard]] CountTable count_as_team(CountTeam& team, const SharedCount& count, Context context);

[[nodiscard]] std::vector<Natural> naturals_of(const CountTable& table);

}  // namespace camelot::detail
