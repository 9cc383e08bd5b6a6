// Counts, tables and certificates.
#include <algorithm>
#include <cmath>

#include "camelot/count/display.hpp"
#include "camelot/count/local.hpp"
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

// The counts modulo 2^64, and the places and values of those that are larger.
nb::tuple split_counts(const std::vector<Natural>& counts) {
  std::vector<std::uint64_t> narrow(counts.size());
  nb::list wide;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i].bit_width() <= 64) {
      narrow[i] = counts[i].to_uint64();
    } else {
      wide.append(nb::make_tuple(i, counts[i]));
    }
  }
  return nb::make_tuple(to_array(std::move(narrow), {counts.size()}), wide);
}

nb::tuple split_counts(const OrbitCounts& counts) {
  const auto width = counts.columns();
  nb::list wide;
  for (const auto& [index, word] : counts.high_words()) {
    wide.append(nb::make_tuple(index, counts.at(index / width, index % width)));
  }
  std::vector narrow(counts.low_words().begin(), counts.low_words().end());
  return nb::make_tuple(to_array(std::move(narrow), {counts.rows(), width}), wide);
}

Replace replacing(bool force) { return force ? Replace::anything : Replace::own_kind; }

void bind_counts(nb::module_& module) {
  module.def("count", [](const Runner& runner, const Graph& graph, const Pattern& pattern) {
    return runner(search_steps(graph, pattern), [&](const Context& context) {
      return SubgraphCounter(graph).count(pattern, context);
    });
  });
  module.def("local_counts", [](const Runner& runner, const Graph& graph, const Pattern& pattern,
                                bool edges) {
    return split_counts(runner(search_steps(graph, pattern), [&](const Context& context) {
      return (!edges                ? vertex_counts
              : graph.is_directed() ? arc_counts
                                    : edge_counts)(graph, pattern, context);
    }));
  });
  module.def("cliques", [](const Runner& runner, const Graph& graph) {
    const double steps = graph.vertex_count() * std::pow(3, reach_of(graph) / 3);
    return runner(steps, [&](const Context& context) { return clique_counts(graph, context); });
  });
  module.def("orbits", [](const Runner& runner, const Graph& graph, unsigned size, bool edges) {
    return split_counts(runner(search_steps(graph, size), [&](const Context& context) {
      return (edges ? edge_orbits : vertex_orbits)(graph, size, context);
    }));
  });
  module.def("orbit_pattern", [](std::size_t orbit, bool edges) {
    return edges ? edge_orbit_pattern(orbit) : vertex_orbit_pattern(orbit);
  });
}

void bind_rows(nb::module_& module) {
  nb::class_<CensusRow>(module, "CensusRow")
      .def(nb::init<Pattern, Natural>())
      .def_ro("pattern", &CensusRow::pattern)
      .def_ro("count", &CensusRow::count);
  module.def("census", [](const Runner& runner, const Graph& graph, unsigned size) {
    return runner(search_steps(graph, size),
                  [&](const Context& context) { return census(graph, size, context); });
  });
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
  module.def(
      "motifs", [](const Runner& runner, const Graph& graph, unsigned size, std::size_t samples,
                   std::uint64_t seed, unsigned switches, std::optional<bool> sides) {
        return runner(kUnbounded, [&](const Context& context) {
          return motifs(graph, size,
                        {.samples = samples, .seed = seed, .switches = switches, .sides = sides},
                        context);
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

  module.def("prove",
             [](const Runner& runner, const Graph& graph, const Pattern& pattern, int number,
                std::optional<unsigned> levels, std::optional<std::size_t> parts) {
               constexpr double kStepsPerNode = 20;  // Of a search that carries field elements.
               const ProofOptions options{static_cast<Scheme>(number), levels, parts};
               const bool searches = options.scheme == Scheme::sumcheck && !parts;
               return runner(searches ? kStepsPerNode * search_steps(graph, pattern) : kUnbounded,
                             [&](const Context& context) {
                               return SubgraphCounter(graph).prove(pattern, options, context);
                             });
             });
  module.def("verify", [](const Runner& runner, const Graph& graph, const Pattern& pattern,
                          const Certificate& certificate, unsigned bits, double max_seconds) {
    double steps = kUnbounded;
    if (const Statement& statement = certificate.statement();
        statement.scheme == Scheme::sumcheck) {
      constexpr double kStepsPerItem = 20, kItemsOfHashing = 1000;
      steps = kStepsPerItem * (kItemsOfHashing + graph.vertex_count() + graph.edge_count()) *
              (1 + statement.schedule.size());
      for (const auto modulus : statement.moduli) steps *= modulus;
    }
    const Verdict verdict = runner(steps, [&](const Context& context) {
      return SubgraphCounter(graph).verify(pattern, certificate,
                                           {.bits = bits, .max_seconds = max_seconds}, context);
    });
    return nb::make_tuple(verdict.accepted, std::string(to_string(verdict.rejection)),
                          verdict.reason, verdict.error_bound);
  });
}

}  // namespace

void bind_counting(nb::module_& module) {
  bind_counts(module);
  bind_rows(module);
  bind_certificates(module);
}

}  // namespace camelot::python
