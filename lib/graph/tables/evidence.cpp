// The ends of edges are labels of one sort, drawn from one set. Two columns are open to objection
// if they are not like that, or if two others are more so.
#include <algorithm>

#include "graph/tables/layout.hpp"

namespace camelot::detail {
namespace {

constexpr std::size_t kComparedColumns = 16;
// One overlap is clearly the better if it is this many times another.
constexpr double kClearly = 4;
// Small weights meet this many small labels by chance.
constexpr double kChanceValues = 3;
constexpr double kSomeOverlap = 0.1;
constexpr std::uint64_t kFarLarger = 100;

}  // namespace

Evidence::Evidence(const Survey& survey, const Header& header) : survey_(survey), header_(header) {
  const auto may_be_end = [&](std::size_t i) {
    return column(i).may_hold_labels() && !is_filler(i) &&
           !(is_id_name(header[i]) && column(i).is_key());
  };
  const auto count = std::min(survey.reach, kComparedColumns);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = i + 1; j < count && may_be_end(i); ++j) {
      if (!may_be_end(j)) continue;
      if (const Pair found = pair({i, j}); is_fair(found)) fair_.push_back(found);
    }
  }
  std::ranges::stable_sort(fair_, std::greater(), &Pair::overlap);
}

Evidence::Pair Evidence::pair(Ends ends) const {
  const auto [a, b] = ends;
  Pair found{ends, std::min({survey_.shared(a, b), distinct(a), distinct(b)})};
  found.vertices = distinct(a) + distinct(b) - found.shared;
  found.overlap = found.shared / std::max(found.vertices, 1.0);
  const auto rows = survey_.data();
  const auto is_loop = [&](const Row& row) { return row[ends[0]] == row[ends[1]]; };
  found.loops = std::ranges::count_if(rows, is_loop) / std::max<double>(rows.size(), 1);
  return found;
}

// As two columns of a matrix are.
bool Evidence::is_binary(Ends ends) const {
  return survey_.rows > 2 && survey_.reach > 2 && std::ranges::all_of(ends, [&](std::size_t i) {
           return column(i).sort() == Sort::integer && column(i).most <= 1 && distinct(i) <= 2 &&
                  !column(i).has_minus;
         });
}

bool Evidence::is_fair(const Pair& pair) const {
  const auto [a, b] = pair.ends;
  if (is_binary(pair.ends)) return false;
  const bool shares_words = pair.shared > 0 && column(a).sort() == Sort::word;
  if ((is_attribute_name(header_[a]) || is_attribute_name(header_[b])) && !shares_words)
    return false;
  const bool has_room = pair.shared >= 2 || 2 * distinct(a) * distinct(b) > survey_.rows;
  return (column(a).sort() == column(b).sort() || pair.shared > 0) && pair.loops <= 0.5 && has_room;
}

bool Evidence::is_filler(std::size_t i) const {
  if (i == header_.weights || i == header_.colours ||
      (column(i).empties == survey_.rows && header_[i].empty()))
    return true;
  return i < header_.names.size() && is_index_name(header_[i]) && survey_.reach > 2 &&
         column(i).sort() == Sort::integer && !column(i).values.has_repeat();
}

Ends Evidence::leading() const {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < survey_.reach && found.size() < 2; ++i) {
    if (!is_filler(i)) found.push_back(i);
  }
  return found.size() == 2 ? Ends{found[0], found[1]} : Ends{0, 1};
}

// What is wrong with the columns, whatever the others hold.
const char* Evidence::flaw(const Pair& taken) const {
  const auto [a, b] = taken.ends;
  const bool has_more =
      survey_.reach >
      b + 1 + (header_.weights > b) + (header_.colours > b && header_.colours != header_.weights);
  if (is_binary(taken.ends)) return "they hold only zeros and ones, as a matrix does";
  for (const auto i : taken.ends) {
    if (column(i).sort() == Sort::measure && taken.shared == 0) {
      return "one holds fractions or dates that the other lacks";
    }
    if (column(i).sort() == Sort::symbol || (column(i).filled() == 0 && has_more)) {
      return "one holds only symbols or missing values";
    }
    if (is_attribute_name(header_[i]) &&
        (taken.overlap < kSomeOverlap || (has_more && column(i).is_numeric()))) {
      return "one is named like an attribute";
    }
  }
  const bool numbers_rows = column(a).is_counter() && taken.shared == 0 && survey_.rows > 2;
  if (has_more && (numbers_rows || (is_id_name(header_[a]) && column(a).is_key()))) {
    return "the first may be an index";
  }
  return nullptr;
}

const char* Evidence::challenge(const Pair& taken, const Pair& rival) const {
  const auto [a, b] = taken.ends;
  const bool apart = taken.shared == 0;
  if (apart && column(a).sort() != column(b).sort()) return "they hold labels of different sorts";

  // Such as the labels 1 to 4 of a star, which its weights may happen to repeat.
  const double span = std::max(column(a).most, column(b).most) + 1.0 -
                      static_cast<double>(std::min(column(a).least, column(b).least));
  const bool fill_a_range = span <= taken.vertices;
  const bool by_chance = column(a).sort() == Sort::integer && rival.shared <= kChanceValues &&
                         (fill_a_range || !apart);

  // A copy of the first column would give the same graph, and so would not be another reading. Nor
  // is a column of far larger numbers that never repeat, such as times.
  const auto c = rival.ends[1];
  const bool is_copy = rival.ends[0] == b && pair({a, c}).loops == 1;
  const bool are_times = column(c).is_key() && column(c).sort() == Sort::integer &&
                         taken.loops == 0 && taken.shared == distinct(b) &&
                         column(c).least / kFarLarger > column(a).most;
  if (column(a).is_key() && !rival.has(a) && !is_copy && !are_times) {
    const char* const index = "the first may be an index";
    if (survey_.rows == 2) {
      if (rival.overlap > taken.overlap) return index;
    } else if (column(b).is_key()) {  // Paths and cycles look like this.
      if (rival.overlap >= taken.overlap && (rival.shared > 0 || column(a).is_counter()))
        return index;
    } else if (column(a).is_counter() ||
               (kClearly * rival.overlap >= taken.overlap && !by_chance)) {
      return index;
    }
  }

  const bool is_rich = rival.vertices >= std::min(distinct(a), distinct(b));
  const double needed = std::max(kClearly * taken.overlap, rival.loops > 0 ? 0.5 : kSomeOverlap);
  if (is_rich && rival.overlap >= needed && !by_chance) return "other columns share more labels";
  if (taken.loops > 0 && rival.loops == 0 && rival.overlap > taken.overlap &&
      rival.vertices >= taken.vertices) {
    return "they give loops where other columns give none";
  }

  const bool repeats_words = column(b).sort() == Sort::word && !column(b).is_key();
  if (apart && repeats_words && rival.ends[0] == a && distinct(c) >= distinct(b)) {
    return "the second may be a relation between the ends";
  }
  return nullptr;
}

std::optional<Objection> Evidence::against_leading(Ends ends) const {
  const Pair taken = pair(ends);
  const char* cause = flaw(taken);
  const bool flawed = cause != nullptr;
  std::vector<Ends> rivals;
  for (const Pair& rival : fair_) {
    if (rival.ends == ends) continue;
    const char* const challenged = challenge(taken, rival);
    if (cause == nullptr) cause = challenged;
    if (flawed || challenged != nullptr) rivals.push_back(rival.ends);
  }
  if (cause == nullptr) return std::nullopt;
  // An index overlaps small labels, and is still no end.
  if (column(ends[0]).is_key()) {
    std::ranges::stable_partition(rivals, [&](Ends rival) { return rival[0] != ends[0]; });
  }
  return Objection{cause, rivals};
}

std::optional<Objection> Evidence::against_named(const NamedPair& named) const {
  const Pair taken = pair(named.columns);
  const auto last = std::ranges::max(taken.ends);
  const auto poorer = std::min(distinct(taken.ends[0]), distinct(taken.ends[1]));
  const bool is_weak = named.strength == NamedPair::Strength::ambiguous;
  std::vector<Ends> rivals;
  for (const Pair& rival : fair_) {
    const auto [a, b] = rival.ends;
    if (b > last || (taken.has(a) && taken.has(b))) continue;
    const bool words = column(a).sort() == Sort::word;
    const bool overlaps = rival.shared > 0 && kClearly * rival.overlap >= taken.overlap;
    bool stands = false;
    if (!taken.has(a) && !taken.has(b)) {
      stands =
          (overlaps && !column(a).is_counter()) || is_weak || (words && column(last).is_numeric());
    } else if (words) {  // In "drug, target, source" the source is a database.
      stands = overlaps || (taken.shared == 0 && distinct(taken.has(a) ? b : a) >= poorer);
    }
    if (stands) rivals.push_back(rival.ends);
  }
  if (rivals.empty()) return std::nullopt;
  return Objection{"earlier columns would serve as well", rivals};
}

}  // namespace camelot::detail
