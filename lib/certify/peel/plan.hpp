// The prover of sumcheck certificates: its choices for one question, their cost, and the parts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/core/forecast.hpp"
#include "camelot/field/natural.hpp"
#include "camelot/graph/graph.hpp"
#include "camelot/graph/pattern.hpp"
#include "camelot/scheme/statement.hpp"
#include "certify/peel/cost.hpp"

namespace camelot::detail {

class TableRoom;

inline constexpr std::uint32_t kMaxPeelParts = 100'000;

// With the graph and the numbered pattern, these decide a certificate's bytes.
struct PeelChoices {
  std::uint32_t ranking = 0;
  // One for each of the header's vertices.
  std::vector<std::uint32_t> moduli;

  friend bool operator==(const PeelChoices&, const PeelChoices&) = default;
};

// The one schedule that this prover runs: (a, j) for j from k - 2 down, and a from k - 1 down.
[[nodiscard]] std::vector<std::pair<unsigned, unsigned>> peel_schedule(unsigned k);

// Whether this prover lists its copies.
[[nodiscard]] bool can_list(const Pattern& pattern);

struct PeelPart {
  std::uint32_t index = 0;
  Natural count;
  // As they stand in the certificate: the count, and then the rounds for each prime.
  std::string bytes;
};

// A certificate is its header and then the bytes of every part, in order. Calls may run at the same
// time.
class PeelPlan {
 public:
  // Chooses by a seeded sample of the search, so the choices depend on neither the device, the
  // threads nor timing. Throws InvalidArgument if
  // the count may need more than eight primes, and ResourceError if the graph's vectors do not fit
  // in memory. `parts` is from 1 to kMaxPeelParts.
  PeelPlan(const Graph& graph, const Pattern& pattern, std::size_t parts, const Context& context);
  // Takes stored choices, which need not be trusted: throws InvalidArgument if they are malformed.
  // The pattern is in the header's numbering.
  PeelPlan(const Graph& graph, const Pattern& pattern, const PeelChoices& choices,
           const Context& context);

  // The same, from a statement. Also throws InvalidArgument for a listing that it cannot prove.
  [[nodiscard]] static PeelPlan stored(const Graph& graph, const Statement& statement,
                                       const Context& context);

  [[nodiscard]] const PeelChoices& choices() const noexcept { return choices_; }
  // The pattern in the header's numbering.
  [[nodiscard]] const Pattern& pattern() const noexcept { return instance_.pattern(); }
  [[nodiscard]] std::uint32_t part_count() const noexcept;
  [[nodiscard]] double core_seconds() const;
  [[nodiscard]] unsigned prime_count() const { return instance_.prime_count(); }
  // Leaves so much of the host's memory to the caller.
  void set_aside(double bytes) { aside_bytes_ = bytes; }

  // The cost of `parts` of the parts, and the device that prove() would take for so many. Its
  // `points` is 0. Its time is an estimate even when that is centuries, as for a star at a large
  // hub; refusing is left to the caller. Throws ResourceError if one part does not fit in memory.
  [[nodiscard]] Forecast forecast(std::uint32_t parts, const Context& context) const;

  // Proves these parts in turn, and hands each to `finished` on the calling thread. Progress runs
  // once from nothing to all of them. Throws InvalidArgument if one is not below part_count().
  // The header's bytes only start the transcripts. With 0 `primes`, it takes prime_count().
  void prove(std::string_view header, std::span<const std::uint32_t> parts, const Context& context,
             const std::function<void(PeelPart)>& finished, unsigned primes = 0) const;

 private:
  // For all threads' searches, and the most for a table.
  struct CpuBytes {
    double search, table;
  };

  [[nodiscard]] CpuBytes cpu_bytes(const Context& context) const;
  // What a table may take beyond its least.
  [[nodiscard]] double gpu_spare_bytes(double available, const Context& context) const;
  // The time of the searches that one part's streamed tables repeat.
  [[nodiscard]] double repeated(const TableRoom& room, double StageCost::* seconds) const;
  // Without them, there is nothing for a GPU to do.
  [[nodiscard]] bool has_tables() const {
    return !cost_.stages.empty() && instance_.graph().vertex_count() != 0;
  }

  PeelChoices choices_;
  PeelInstance instance_;
  PeelCost cost_;
  double aside_bytes_ = 0;
};

}  // namespace camelot::detail
