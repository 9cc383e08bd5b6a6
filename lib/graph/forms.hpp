// What a graph keeps between questions. No count depends on whether it was kept.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <typeindex>
#include <typeinfo>
#include <utility>

#include "core/gpu.hpp"
#include "graph/graph_access.hpp"

namespace camelot::detail {

class GraphForms {
 public:
  GraphForms() = default;
  GraphForms(const GraphForms&) = delete;
  GraphForms& operator=(const GraphForms&) = delete;
  ~GraphForms() { forget_on_gpu(this); }

  // The graph's Form of this kind, from make() if it has none yet. A Form must not hold the graph.
  // Threads that ask at once may each make one.
  template <class Form, class Make>
  [[nodiscard]] static std::shared_ptr<const Form> of(const Graph& graph, int kind,
                                                      const Make& make) {
    GraphForms* const forms = GraphAccess::forms(graph);
    const auto keep = [&](const std::shared_ptr<const void>& made) {
      if (forms == nullptr) return made;
      const std::scoped_lock lock(forms->mutex_);
      auto& kept = forms->kept_[{typeid(Form), kind}];
      return kept ? kept : kept = made;
    };
    auto form = keep(nullptr);
    if (!form) form = keep(std::make_shared<const Form>(make()));
    return std::static_pointer_cast<const Form>(form);
  }

  // The graph, once it has dropped all that it kept.
  static Graph forgotten(const Graph& graph) {
    for (GraphForms* const forms : {GraphAccess::forms(graph), GraphAccess::forms(graph.plain())}) {
      if (forms == nullptr) continue;
      forget_on_gpu(forms);
      const std::scoped_lock lock(forms->mutex_);
      forms->kept_.clear();
    }
    return graph;
  }

 private:
  std::mutex mutex_;
  std::map<std::pair<std::type_index, int>, std::shared_ptr<const void>> kept_;
};

}  // namespace camelot::detail
