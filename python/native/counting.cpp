// Counts, tables and certificates.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "camelot/count/count.hpp"
#include "camelot/count/display.hpp"
#include "camelot/count/motifs.hpp"
#include "camelot/count/orbits.hpp"
#include "camelot/counter/counter.hpp"
#include "count/analysis/drawing.hpp"
#include "runner.hpp"

namespace camelot::python {
namespace {

// The graph's greatest degree, where the graph is small enough for that to matter.
double reach_of(const Graph& graph) {
  constexpr std::size_t kSmall = 10'000;
  if (graph.vertex_count() > kSmall) return kUnbounded;
  std::size_t most = 1;
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    most = std::max(most, graph.neighbours(v).size());
  }
  return static_cast<double>(most);
}

// A bound on the nodes of a search for `size` vertices.
double search_steps(const Graph& graph, unsigned size, bool connected = true) {
  const auto n = static_cast<double>(graph.vertex_count());
  return n * std::pow(connected ? reach_of(graph) : n, size - 1.0);
}

double search_steps(const Graph& graph, const Pattern& pattern) {
  if (pattern.vertex_count() > 6) return kUnbounded;  // Planning alone may then be long.
  return search_steps(graph, pattern.vertex_count(), is_connected(pattern));
}

double search_steps(const Graph& graph, const Query& query) {
  constexpr std::size_t kMostPatterns = 100;
  if (query.patterns.size() > kMostPatterns || query.weights.list() != nullptr) return kUnbounded;
  return query.patterns.empty() ? 0
                                : std::max(search_steps(graph, query.patterns.front()),
                                           search_steps(graph, query.patterns.back())) *
                                      query.patterns.size();
}

// The counts that fit 64 bits, and the places and values of the others.
nb::tuple split_counts(const Counts& counts) {
  const std::size_t width = counts.columns();
  std::vector<std::uint64_t> narrow(counts.rows() * width);
  nb::list wide;
  const bool fits = counts.fits_words();
  if (fits) std::ranges::copy(counts.words(), narrow.begin());
  for (std::size_t i = 0; !fits && i < narrow.size(); ++i) {
    const Natural count = counts.at(i / width, i % width);
    if (count.bit_width() <= 64) narrow[i] = count.to_uint64();
    if (count.bit_width() > 64) wide.append(nb::make_tuple(i, count));
  }
  return nb::make_tuple(to_array(std::move(narrow), {counts.rows(), width}), wide);
}

template <class Value>
std::vector<Value> entries(const Counts& counts,
                           Value (Counts::*entry)(std::size_t, std::size_t) const) {
  std::vector<Value> all(counts.rows() * counts.columns());
  for (std::size_t i = 0; i < all.size(); ++i)
    all[i] = (counts.*entry)(i / counts.columns(), i % counts.columns());
  return all;
}

Replace replacing(bool force) { return force ? Replace::anything : Replace::own_kind; }

void bind_queries(nb::module_& module) {
  nb::class_<Query>(module, "Query")
      .def("__init__",
           [](Query* self, std::vector<Pattern> patterns, int per, bool rooted, int counted) {
             new (self) Query{std::move(patterns), static_cast<Per>(per), rooted,
                              static_cast<Counted>(counted)};
           })
      .def_ro("patterns", &Query::patterns)
      .def("keep_connected",
           [](Query& self) { std::erase_if(self.patterns, std::not_fn(is_connected)); })
      .def("use", [](Query& self, int method) { self.method = static_cast<Method>(method); })
      .def("share",
           [](Query& self, const Runner& runner, unsigned gpus) {
             self.gpus.resize(gpus > 1 ? gpus : 0);
             std::iota(self.gpus.begin(), self.gpus.end(), runner.context().gpu);
           })
      .def("weigh_exactly",
           [](Query& self, const std::vector<std::string>& values) {
             self.weights = Weights::decimals(values);
           })
      .def("weigh", [](Query& self, const std::vector<double>& values) {
        self.weights = Weights::reals(values);
      });
  module.def("census_query",
             [](unsigned size, bool directed, const std::vector<std::string>& colours) {
               return census_query(size, directed, colours);
             });
  module.def("orbit_query", [](unsigned size, int per, bool directed) {
    return orbit_query(size, static_cast<Per>(per), directed);
  });

  nb::class_<Counts>(module, "Counts")
      .def_prop_ro("shape",
                   [](const Counts& self) { return std::pair(self.rows(), self.columns()); })
      .def("split", split_counts)
      .def("first", [](const Counts& self) { return self.at(0, 0); })
      .def("texts", [](const Counts& self) { return entries(self, &Counts::text); })
      .def("reals",
           [](const Counts& self) {
             return to_array(entries(self, &Counts::real), {self.rows(), self.columns()});
           })
      .def("offsets", [](const Counts& self) {
        return to_array(std::vector<std::int64_t>(self.offsets().begin(), self.offsets().end()),
                        {self.offsets().size()});
      });
  module.def("ask", [](const Runner& runner, const Graph& graph, const Query& query) {
    return runner(search_steps(graph, query), [&](const Context& context) {
      const QueryPlan plan(graph, query, context);
      runner.admit([&] { return plan.forecast(); });
      return plan.run();
    });
  });
  module.def(
      "ask_each", [](const Runner& runner, const std::vector<Graph>& graphs, const Query& query) {
        return runner(kUnbounded,
                      [&](const Context& context) { return count_each(graphs, query, context); });
      });
  module.def("explain", [](const Runner& runner, const Graph& graph, const Query& query) {
    const auto [text, forecast, steps] = runner(kUnbounded, [&](const Context& context) {
      const QueryPlan plan(graph, query, context);
      return std::tuple(plan.explain(), plan.forecast(), plan.steps());
    });
    nb::list methods;
    for (const PlanStep& step : steps) methods.append(to_string(step.method));
    return nb::make_tuple(text, methods, forecast.device == Device::gpu, forecast.seconds,
                          forecast.host_bytes, forecast.gpu_bytes);
  });
  module.def("cliques", [](const Runner& runner, const Graph& graph) {
    const double steps = graph.vertex_count() * std::pow(3, reach_of(graph) / 3);
    return runner(steps, [&](const Context& context) {
      runner.admit([&] { return clique_counts_forecast(graph, context); });
      return clique_counts(graph, context);
    });
  });
}

void bind_rows(nb::module_& module) {
  nb::class_<CensusRow>(module, "CensusRow")
      .def(nb::init<Pattern, Natural>())
      .def_ro("pattern", &CensusRow::pattern)
      .def_ro("count", &CensusRow::count);
  module.def("census_svg", [](const std::vector<CensusRow>& rows, const std::string& title) {
    return census_svg(rows, title);
  });

  nb::class_<MotifRow>(module, "MotifRow")
      .def(nb::init<Pattern, Natural, double, double, double>())
      .def_ro("pattern", &MotifRow::pattern)
      .def_ro("count", &MotifRow::count)
      .def_ro("mean", &MotifRow::mean)
      .def_ro("deviation", &MotifRow::deviation)
      .def_ro("z", &MotifRow::z)
      .def_ro("p", &MotifRow::p)
      .def_ro("p_fewer", &MotifRow::p_fewer);
  nb::class_<MotifOptions>(module, "MotifOptions")
      .def(
          "__init__",
          [](MotifOptions* self, std::size_t samples, std::uint64_t seed, unsigned switches,
             std::optional<bool> sides, int method) {
            new (self) MotifOptions{samples, seed, switches, sides, static_cast<Method>(method)};
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def("motifs", [](const Runner& runner, const Graph& graph, unsigned size,
                          const MotifOptions& options) {
    return runner(kUnbounded, [&](const Context& context) {
      runner.admit([&] { return motifs_forecast(graph, size, options, context); });
      return motifs(graph, size, options, context);
    });
  });
  module.def("motifs_seconds", [](const Runner& runner, const Graph& graph, unsigned size,
                                  const MotifOptions& options) {
    return runner(kUnbounded, [&](const Context& context) {
      return motifs_forecast(graph, size, options, context).seconds;
    });
  });
  module.def("write_chart", [](const std::string& path, const std::string& svg, bool force) {
    detail::kChartFile.write(path, svg, replacing(force));
  });
  module.def("motifs_svg", [](const std::vector<MotifRow>& rows, const std::string& title) {
    return motifs_svg(rows, title);
  });
}

void bind_certificates(nb::module_& module) {
  const auto unlocked = nb::call_guard<Unlocked>();
  nb::class_<Certificate>(module, "Certificate")
      .def_prop_ro("count", &Certificate::count)
      .def_prop_ro("has_count", &Certificate::has_count)
      .def_prop_ro("pattern", [](const Certificate& self) { return self.statement().pattern; })
      .def_prop_ro(
          "scheme",
          [](const Certificate& self) { return static_cast<int>(self.statement().scheme); })
      .def("digest",
           [](const Certificate& self) {
             return nb::bytes(self.statement().input.data(), self.statement().input.size());
           })
      .def("to_bytes",
           [](const Certificate& self) {
             const auto bytes = self.to_bytes();
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def(
          "write",
          [](const Certificate& self, const std::string& path, bool force) {
            write_certificate(path, self, replacing(force));
          },
          unlocked);
  module.def("parse_certificate", [](const nb::bytes& bytes) {
    return Certificate::from_bytes({bytes.c_str(), bytes.size()});
  });
  module.def(
      "read_certificate", [](const std::string& path) { return read_certificate(path); }, unlocked);

  module.def("certify", [](const Runner& runner, const Graph& graph, const Query& query,
                           std::optional<std::size_t> parts) {
    return runner(kUnbounded, [&](const Context& context) {
      const ProofPlan plan = SubgraphCounter(graph).plan(query, {.parts = parts}, context);
      runner.admit([&] { return plan.forecast(context); });
      return plan.prove(context);
    });
  });
  module.def("prove", [](const Runner& runner, const Graph& graph, const Pattern& pattern,
                         int number, std::optional<unsigned> levels) {
    return runner(kUnbounded, [&](const Context& context) {
      return SubgraphCounter(graph).prove(pattern, {static_cast<Scheme>(number), levels}, context);
    });
  });
  module.def("verify", [](const Runner& runner, const Graph& graph, const Query& query,
                          const Certificate& certificate, unsigned bits, double max_seconds) {
    const SubgraphCounter counter(graph);
    std::optional<Counts> answer;
    const Verdict verdict = runner(kUnbounded, [&](const Context& context) {
      Verdict found =
          counter.verify(query, certificate, {.bits = bits, .max_seconds = max_seconds}, context);
      if (found.accepted) answer = counter.answer(certificate);
      return found;
    });
    return nb::make_tuple(std::move(answer), std::string(to_string(verdict.rejection)),
                          verdict.reason, verdict.error_bound);
  });
}

}  // namespace

void bind_counting(nb::module_& module) {
  bind_queries(module);
  bind_rows(module);
  bind_certificates(module);
}

}  // namespace camelot::python
