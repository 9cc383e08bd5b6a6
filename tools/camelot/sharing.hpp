// How a command counts when other processes run it too.
#pragma once

#include <functional>
#include <vector>

#include "answers.hpp"

namespace camelot::cli {

class Sharing {
 public:
  Sharing() = default;
  Sharing(const Sharing&) = delete;
  Sharing& operator=(const Sharing&) = delete;
  virtual ~Sharing() = default;

  // Refuses what cannot be shared, joins the others, and gives this process's share of its machine.
  [[nodiscard]] virtual Context join(const GraphArguments& arguments, const Context& asked) = 0;
  // Only that one prints.
  [[nodiscard]] virtual bool is_first() const = 0;
  [[nodiscard]] virtual std::size_t size() const = 0;
  [[nodiscard]] virtual Counts count(const Graph& graph, const Query& query,
                                     const AnswerFlags& flags, const Context& context,
                                     const std::function<void(const Forecast&)>& admit) = 0;
  [[nodiscard]] virtual std::vector<Natural> cliques(const Graph& graph, const AnswerFlags& flags,
                                                     const Context& context) = 0;
};

}  // namespace camelot::cli
