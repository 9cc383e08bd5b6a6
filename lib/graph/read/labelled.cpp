#include "graph/read/labelled.hpp"

#include <algorithm>

#include "graph/read/sizes.hpp"
#include "graph/tables/spelling.hpp"
#include "graph/unicode.hpp"

namespace camelot::detail {
namespace {

// An oddity is the rule if one in this many has it, and an exception if it is rarer.
constexpr std::size_t kCommon = 4;

// Such as "b;c" where b and c are vertices.
bool is_list_of(const Labels& labels, std::string_view label) {
  constexpr std::string_view kBetween = ",;|: ";
  if (label.find_first_of(kBetween) == label.npos) return false;
  std::size_t parts = 0;
  while (!label.empty()) {
    const auto part = label.substr(0, label.find_first_of(kBetween));
    if (!part.empty() && !labels.contains(part) && !is_integer(part)) return false;
    parts += labels.contains(part);
    label.remove_prefix(std::min(part.size() + 1, label.size()));
  }
  return parts > 1;
}

const Advice& as_text() {
  static const Advice kAdvice{Setting::labels, "text", "if it is a vertex's name as it stands"};
  return kAdvice;
}

}  // namespace

LabelledGraph::LabelledGraph(const Source& source, LabelRule rule, bool bipartite, Parsed& parsed)
    : source_(source),
      rule_(rule),
      bipartite_(bipartite),
      parsed_(parsed),
      sides_{Labels(source), Labels(source)} {}

std::optional<Labels::Code> LabelledGraph::code_of_value(std::size_t side, std::string_view label,
                                                         std::size_t line) {
  if (rule_ != LabelRule::values) {
    throw LineError(line, "expected two vertex labels, but one is missing",
                    {{Setting::labels, "values", "to take such a row for no edge"}});
  }
  const auto bare = without_punctuation(label);
  if (is_missing(bare)) {
    if (missing_++ == 0) first_missing_ = line;
    return std::nullopt;
  }
  const auto value = plain_spelling(bare);
  if (value != label && respelled_.empty()) {
    respelled_ =
        text("line {}: labels such as {} are read as {}", line, excerpt(label), excerpt(value));
  }
  const auto found = sides_[side].add(value);
  if (found == Labels::kNamed + lines_[side].size()) source_.budget.push(lines_[side], line);
  return found;
}

std::optional<Edge> LabelledGraph::known_edge(std::string_view from, std::string_view to) const {
  const auto is_own_value = [](std::string_view label) {
    return !is_missing(label) && plain_spelling(without_punctuation(label)) == label;
  };
  if (rule_ == LabelRule::values && !(is_own_value(from) && is_own_value(to))) return std::nullopt;
  const auto u = sides_[0].find(from);
  const auto v = sides_[bipartite_].find(to);
  return u && v ? std::optional(Edge(*u, *v)) : std::nullopt;
}

void LabelledGraph::fill(std::size_t side, std::uint64_t count, std::size_t line) {
  std::size_t size = sides_[side].size();
  if (size > count)
    refuse_sizes(line, text("{} vertices are declared, but the file has {}", count, size));
  if (size == count) return;
  require_vertices_fit(count, source_.size());
  parsed_.routine_note(line,
                       text("{} of the {} declared vertices have no edge", count - size, count));
  const char* const stem = is_numeric() ? "" : "unnamed ";
  for (std::uint64_t number = 1; size < count; ++number) {
    const auto label = text("{}{}", stem, number);
    if (sides_[side].contains(label)) continue;
    code(side, label, line);
    ++size;
  }
}

bool LabelledGraph::is_numeric() const {
  return std::ranges::all_of(sides_, [](const Labels& side) {
    const NameList& names = side.spelled();
    std::size_t i = 0;
    while (i < names.size() && is_integer(names[i])) ++i;
    return i == names.size();
  });
}

// Dropping punctuation mends nothing if brackets stand within labels, which are then wrongly split.
std::optional<LabelledGraph::Doubt> LabelledGraph::curable(std::optional<Doubt> doubt,
                                                           const NameList& names) {
  std::size_t broken = 0;
  for (std::size_t i = 0; doubt && i < names.size(); ++i) {
    const auto bare = without_punctuation(names[i]);
    broken += bare.find_first_of(")]") < bare.find_first_of("([") || names[i].starts_with(']');
  }
  if (broken != 0) doubt->advice.clear();
  return doubt;
}

std::optional<LabelledGraph::Doubt> LabelledGraph::doubt_spellings(std::size_t side) const {
  const Labels& labels = sides_[side];
  const NameList& names = labels.spelled();
  Labels values(source_);  // Of the labels that are not their own.
  std::optional<Doubt> oddity;
  std::size_t oddities = 0;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto label = names[i];
    const auto line = lines_[side][i];
    const auto bare = without_punctuation(label);
    if (is_missing(bare)) {
      return Doubt{line,
                   text("{} may stand for a missing value", excerpt(label)),
                   {{Setting::labels, "values", "to take such a row for no edge"}, as_text()}};
    }
    if (label.size() > 2 && label.find_first_not_of("-=:") == label.npos) {
      return Doubt{line,
                   text("{} may be a rule across the table; if so, remove it", excerpt(label)),
                   {as_text()}};
    }
    if (const auto mark = label.find(" #");
        mark != label.npos && labels.contains(trimmed(label.substr(0, mark)))) {
      return Doubt{line,
                   text("{} may end in a remark, which a table cannot hold; if so, remove it",
                        excerpt(label)),
                   {as_text()}};
    }
    if (is_list_of(labels, label) && oddities++ == 0) {
      oddity = {line,
                text("{} may be a list of vertices; if so, give each edge a row", excerpt(label)),
                {as_text()}};
    }
    if (bare.size() == label.size() && sort_of(label) != Sort::integer) continue;
    const auto value = plain_spelling(bare);
    if (value == label) continue;
    const bool collides = labels.contains(value) || values.contains(value);
    values.add(value);
    if (bare.size() == label.size()) {
      if (!collides) continue;
      return Doubt{line,
                   text("{} and another label are two spellings of {}", excerpt(label), value),
                   {{Setting::labels, "values", "if they are one vertex"},
                    {Setting::labels, "text", "if they are two"}},
                   true};
    }
    Doubt doubt{line,
                text("the label {} has punctuation or an unseen character around {}",
                     excerpt(label), excerpt(bare)),
                {{Setting::labels, "values", "to drop that"}, as_text()}};
    if (oddities++ == 0 || collides || is_integer(bare)) oddity = doubt;
    if (collides || is_integer(bare)) return curable(std::move(oddity), names);
  }
  return kCommon * oddities >= labels.size() ? curable(std::move(oddity), names) : std::nullopt;
}

std::optional<LabelledGraph::Doubt> LabelledGraph::doubt_encodings() const {
  const NameList& names = sides_[0].spelled();
  Labels forms(source_);  // Of the labels that are not their own.
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (std::ranges::all_of(names[i], [](char c) { return (c & 0x80) == 0; })) continue;
    const auto form = normal_form(names[i]);
    if (form == names[i]) continue;
    const bool collides = sides_[0].contains(form) || forms.contains(form);
    forms.add(form);
    if (!collides) continue;
    return Doubt{lines_[0][i],
                 text("{} and another label differ only in combining accents or wide letters; if "
                      "they are one vertex, normalise the file's Unicode",
                      excerpt(names[i])),
                 {{Setting::labels, "text", "if such labels are different vertices"}}};
  }
  return std::nullopt;
}

// A few names among integers are more likely totals, headers or remarks than vertices, and so is a
// run of them at the end, which may be another table.
std::optional<LabelledGraph::Doubt> LabelledGraph::doubt_sorts() const {
  const NameList& names = sides_[0].spelled();
  if (bipartite_ || is_numeric() || source_.options.format == GraphFormat::edge_list) return {};
  std::vector<bool> is_name(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) is_name[i] = sort_of(names[i]) != Sort::integer;
  const auto named = [&](Labels::Code code) {
    return code >= Labels::kNamed && is_name[code - Labels::kNamed];
  };
  const auto has_name = [&](Edge edge) { return named(edge.first) || named(edge.second); };
  const auto& rows = parsed_.arcs.empty() ? parsed_.edges : parsed_.arcs;
  const std::size_t count = parallel_count(source_.context, rows, has_name);
  const bool stands_alone = count == 1 && rows.size() > 2;
  const bool come_last =
      rows.size() > count + 2 && std::all_of(rows.end() - count, rows.end(), has_name);
  if (count == 0 || (!stands_alone && !come_last && count * kCommon > rows.size() - count))
    return {};
  const std::size_t first = std::ranges::find(is_name, true) - is_name.begin();
  return Doubt{
      lines_[0][first],
      text("expected two integers as in other rows, found {}; remove the row if it is no edge",
           excerpt(names[first])),
      {as_text()}};
}

void LabelledGraph::note_twins() {
  const NameList& names = sides_[0].spelled();
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto name = names[i];
    std::string upper(name);
    for (char& c : upper) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    for (const auto& twin : {lower_case(name), upper,
                             std::string(name.substr(0, name.size() - name.ends_with('.')))}) {
      if (twin == name || !sides_[0].contains(twin)) continue;
      return parsed_.note(
          lines_[0][i],
          text("labels that are nearly the same, such as {} and {}, are different vertices",
               excerpt(name), excerpt(twin)));
    }
  }
}

void LabelledGraph::finish() {
  note_twins();
  const auto renumber = [&](const auto& vertex) {
    for (auto* pairs : {&parsed_.edges, &parsed_.arcs}) {
      parallel_ranges(source_.context, pairs->size(), kBulkGrain, [&](auto begin, auto end) {
        for (auto& [u, v] : std::span(*pairs).subspan(begin, end - begin))
          u = vertex(0, u), v = vertex(bipartite_, v);
      });
    }
    for (auto* values : {&parsed_.values, &parsed_.edge_colours}) {
      for (EdgeValue& value : *values)
        value.ends = {vertex(0, value.ends.first), vertex(bipartite_, value.ends.second)};
    }
  };
  GraphFile& file = parsed_.file;
  if (const auto first = sides_[0].first_of_run(); first && !bipartite_) {
    // Most large files are so, and need no table of vertices and no list of names.
    if (*first != 0) renumber([least = *first](bool, Labels::Code code) { return code - least; });
    file.names = {sides_[0].size(), *first};
  } else {
    NameList names;
    const auto left = sides_[0].number(names);
    sides_[1].number(names);
    renumber([&](bool right, Labels::Code code) {
      return (right ? left : 0) + sides_[right].vertex(code);
    });
    file.names = to_names(std::move(names));
    file.first_side = bipartite_ ? left : 0;
  }
  parsed_.vertex_count = file.names.size();
  if (bipartite_) parsed_.routine_note("bipartite: the columns name different vertices");
  if (!respelled_.empty()) parsed_.note(respelled_);
  if (missing_ != 0) {
    parsed_.note(first_missing_, text("a row with a missing end is no edge; {} in all",
                                      quantity(missing_, "missing end")));
  }
}

void LabelledGraph::read(const Source& source, bool bipartite, std::span<const Row> head,
                         Parsed& parsed, const std::function<void(LabelledGraph&)>& fill) {
  const Parsed before = parsed;
  for (auto rule = source.options.labels;; rule = LabelRule::values, parsed = before) {
    LabelledGraph graph(source, rule, bipartite, parsed);
    fill(graph);
    std::optional<Doubt> doubt;
    for (std::size_t side = 0; side < 2 && !doubt && rule == LabelRule::checked; ++side) {
      doubt = graph.doubt_spellings(side);
    }
    if (!doubt && rule != LabelRule::text) doubt = graph.doubt_sorts();
    if (!doubt && rule != LabelRule::text) doubt = graph.doubt_encodings();
    if (!doubt) return graph.finish();
    // A caller who says that integers are an edge list means them as numbers.
    if (doubt->is_spelling && source.options.format == GraphFormat::edge_list &&
        graph.is_numeric()) {
      if (source.stream == nullptr) continue;
      throw NeedsWholeText{{doubt->line, doubt->cause, doubt->advice}};
    }
    refuse_rows(head, doubt->line, doubt->cause, doubt->advice);
  }
}

}  // namespace camelot::detail
