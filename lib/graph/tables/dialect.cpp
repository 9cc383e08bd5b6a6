// Choosing the separator, by splitting the first rows with each.
#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "graph/tables/rows.hpp"
#include "graph/tables/spelling.hpp"

namespace camelot::detail {
namespace {

constexpr std::size_t kTrialRows = 200;
constexpr std::size_t kTrialFields = 8;
constexpr std::string_view kDelimiters = "\t;,|";

const char* name_of(char separator) {
  constexpr std::array kNames{"tab", "semicolon", "comma", "bar"};
  return separator == kBlanks ? "blanks" : kNames.at(kDelimiters.find(separator));
}

bool has_blank(std::string_view field) { return std::ranges::any_of(field, is_blank); }

// The first rows, as one separator splits them.
struct Trial {
  char separator = kBlanks;
  std::vector<Row> rows{};
  std::size_t split = 0;                // Rows of two fields or more.
  std::size_t width = 0, of_width = 0;  // Their commonest width, and how many have it.
  bool quotes_fit = true;

  Trial(const Source& source, char candidate) : separator(candidate) {
    RowReader reader(source, {separator}, kTrialFields);
    std::map<std::size_t, std::size_t> widths;
    try {
      while (rows.size() < kTrialRows && reader.next()) {
        rows.push_back(reader.copy());
        // A comma among NetworkX's attributes separates nothing.
        const bool in_braces = reader[0].find(" {") != reader[0].npos &&
                               reader.text().ends_with('}') && !reader[0].ends_with('}');
        const bool is_split = reader.reach() >= 2 && !in_braces;
        split += is_split;
        if (is_split && ++widths[reader.width()] >= of_width) {
          width = reader.width();
          of_width = widths[width];
        }
      }
    } catch (const LineError&) {
      quotes_fit = false;
    }
    quotes_fit &= !reader.saw_stray_quote();
  }

  template <class Test>
  [[nodiscard]] bool all(const Test& test) const {
    return std::ranges::all_of(rows, test);
  }
  [[nodiscard]] bool is_all_integer_pairs() const {
    return all([](const Row& row) { return is_integer(row[0]) && is_integer(row[1]); });
  }
  // The ends of edges are drawn from one set, and the halves of wrongly split labels are not.
  [[nodiscard]] bool shares_labels() const {
    std::set<std::string_view> first;
    for (const Row& row : rows) first.insert(row[0]);
    first.erase("");
    return !all([&](const Row& row) { return !first.contains(row[1]); });
  }
  // 2 if nothing in the rows speaks for another separator, 1 if it might, and 0 if it does.
  [[nodiscard]] int cleanness() const {
    int grade = 2;
    for (const Row& row : rows) {
      if (row.size() < 2 || row.text.find('"') != row.text.npos) continue;
      for (std::size_t i = 0; i < row.size(); ++i) {
        const bool delimited = row[i].find_first_of(kDelimiters) != row[i].npos;
        if (i < 2 && delimited) return 0;
        if (i < 2 ? has_blank(row[i]) : separator == kBlanks && sort_of(row[i]) == Sort::word) {
          grade = 1;
        }
      }
    }
    return grade;
  }
};

// Tabs that only line up the columns, or that stand beside spaces, are blanks.
bool tabs_are_blanks(const Trial& tabs, const Trial& words) {
  if (tabs.all([](const Row& row) { return row[1].empty(); })) return true;
  if (!words.is_all_integer_pairs() || tabs.is_all_integer_pairs()) return false;
  if (tabs.of_width != tabs.rows.size()) return true;
  return !tabs.all([](const Row& row) { return has_blank(row[0]) == has_blank(row[1]); });
}

[[noreturn]] void refuse_either(const Trial& one, const Trial& other) {
  const auto advice = [](const Trial& trial) -> Advice {
    const Row& row = trial.rows.back();
    return {Setting::separator, name_of(trial.separator),
            text("if line {} starts with the fields {} and {}", row.line, excerpt(row[0]),
                 excerpt(row[1]))};
  };
  refuse_rows(one.rows, 0, "the rows split equally well in two ways", {advice(one), advice(other)});
}

Trial choose_separator(const Source& source) {
  Trial words(source, kBlanks);
  std::vector<Trial> fitting;
  for (const char separator : kDelimiters) {
    // In a short text, trials are most of the work.
    constexpr std::size_t kShortBytes = 1 << 16;
    if (!source.is_cut && source.text.size() < kShortBytes &&
        source.text.find(separator) == source.text.npos)
      continue;
    Trial trial(source, separator);
    if (2 * trial.split <= words.split || trial.split == 0) continue;
    if (separator == '\t' && tabs_are_blanks(trial, words)) continue;
    // In "1 2 0,5" the comma belongs to a weight.
    if (separator != '\t' && words.is_all_integer_pairs() && words.split != 0) continue;
    fitting.push_back(std::move(trial));
  }
  if (fitting.empty()) return words;
  std::size_t most = 0;
  for (const Trial& trial : fitting) most = std::max(most, trial.quotes_fit ? trial.split : 0);
  std::erase_if(fitting, [&](const Trial& trial) { return trial.split < most; });
  const bool words_fit = words.split >= most && words.of_width == words.split;
  if (const Trial& tabs = fitting[0]; tabs.separator == '\t') {
    const bool ends_in_one_field = words_fit && tabs.width + 1 == words.width &&
                                   words.shares_labels() && !tabs.shares_labels() &&
                                   tabs.all([](const Row& row) { return has_blank(row[0]); });
    if (ends_in_one_field) refuse_either(words, tabs);
    return tabs;
  }
  if (words_fit) fitting.push_back(std::move(words));
  const auto merit = [](const Trial& trial) {
    const bool is_table = trial.separator != kBlanks;
    return std::tuple(trial.quotes_fit, trial.of_width == trial.split && trial.shares_labels(),
                      trial.cleanness(), trial.of_width, is_table && trial.cleanness() == 0,
                      trial.separator != '|');
  };
  std::ranges::stable_sort(fitting, std::greater(), merit);
  if (fitting.size() > 1 && merit(fitting[0]) == merit(fitting[1])) {
    refuse_either(fitting[0], fitting[1]);
  }
  return fitting[0];
}

// Whether a line that starts like a comment starts with another row's label, as `#ai` may.
bool marks_start_labels(const Source& source, const Dialect& dialect) {
  RowReader reader(source, dialect, 2);
  std::set<std::string, std::less<>> seconds;
  for (std::size_t i = 0; i < kTrialRows && reader.next(); ++i) seconds.emplace(reader[1]);
  return std::ranges::any_of(reader.set_aside().rows,
                             [&](const Row& row) { return seconds.contains(row[0]); });
}

}  // namespace

Dialect choose_dialect(const Source& source) {
  const char given = source.options.separator;
  if (given != 0 && given != kBlanks && kDelimiters.find(given) == kDelimiters.npos) {
    throw InvalidArgument("a separator must be a comma, a semicolon, a bar, a tab or a space");
  }
  Trial trial = given != 0 ? Trial(source, given) : choose_separator(source);
  if (trial.rows.empty() && source.options.labels == LabelRule::text) {
    // Every row may start like a comment, and then shows its shape after the mark.
    const auto start = std::min(source.text.find_first_not_of("#%/ \t\r\n"), source.text.size());
    Source rest = source;
    rest.text.remove_prefix(start);
    trial = given != 0 ? Trial(rest, given) : choose_separator(rest);
  }
  Dialect dialect{trial.separator, trial.width};
  const auto has_integer = [](const Row& row) { return is_integer(row[0]); };
  const bool numbered =
      trial.rows.size() > 1 && std::all_of(trial.rows.begin() + 1, trial.rows.end(), has_integer);
  if (source.options.labels == LabelRule::text || marks_start_labels(source, dialect)) {
    dialect.marked = Dialect::Marked::anywhere;
  } else if (dialect.is_table() && !numbered) {
    dialect.marked = Dialect::Marked::below_first_row;
  }
  return dialect;
}

}  // namespace camelot::detail
