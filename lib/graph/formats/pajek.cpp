// Pajek networks (.net) and projects (.paj).
#include <utility>

#include "graph/read/declared.hpp"
#include "graph/read/sizes.hpp"
#include "graph/read/weights.hpp"

namespace camelot::detail {
namespace {

// How a line is drawn. These may follow its ends directly, and the weight is then 1.
constexpr std::string_view kLineParameters =
    "w c p s a ap l lp lr lphi lc la fos font h1 h2 a1 a2 k1 k2";

// A word, or what stands between double quotes.
std::string_view take_label(std::string_view& line) {
  line = trimmed(line);
  const auto close = line.starts_with('"') ? line.find('"', 1) : line.npos;
  if (close == line.npos) return take_word(line);
  const auto label = line.substr(1, close - 1);
  line.remove_prefix(close + 1);
  return label;
}

class PajekReader {
 public:
  PajekReader(const Source& source, GraphSink& sink)
      : source_(source), sink_(sink), lines_(source.lines()) {}

  void read() {
    while (lines_.next_content("%#")) {
      if (lines_.line().starts_with('*')) {
        start_section();
      } else {
        read_line();
      }
    }
    finish_section();
    if (section_ == Section::vertices && entries_ != 0 && entries_ < n_ &&
        !source_.options.ignore_sizes) {
      refuse_sizes(
          lines_.number(),
          text("the file ends after {} of its {} vertices; it may be cut short", entries_, n_));
    }
    if (sink_.count() == 0) throw LineError(0, "there is no line \"*Vertices COUNT\"");
    finish_network();
  }

 private:
  // `foreign` is a project's partition, vector or the like, which has a *Vertices line of its own.
  enum class Section { none, vertices, pairs, lists, matrix, foreign };

  void start_section() {
    finish_section();
    const auto word = lines_.word();
    const auto keyword = lower_case(word.substr(1));
    directed_ = !keyword.starts_with("edges");
    entries_ = 0;
    if (trimmed(lines_.line()).starts_with(':'))
      list_attribute(parsed_.file.edge_attributes, "relation");
    if (keyword == "network" || keyword == "description") {
      section_ = Section::none;
    } else if (is_among(keyword, "partition vector permutation cluster hierarchy")) {
      section_ = Section::foreign;
      start_foreign(keyword);
    } else if (keyword == "vertices") {
      if (section_ != Section::foreign) start_network();
    } else if (sink_.count() == 0) {
      lines_.fail_expected("*Vertices", word);
    } else if (keyword == "edges" || keyword == "arcs") {
      section_ = Section::pairs;
      sizes_ = {.line = lines_.number(), .edges = to_natural(trimmed(lines_.line()))};
    } else if (keyword == "edgeslist" || keyword == "arcslist") {
      section_ = Section::lists;
    } else if (keyword == "matrix") {
      section_ = Section::matrix;
      parsed_.lists_both_ways = true;
      further_columns_ = has_further_columns();
      if (further_columns_)
        parsed_.note(lines_.number(), "skipped the columns past the second mode");
    } else {
      lines_.fail_expected("*Edges, *Arcs, *Edgeslist, *Arcslist or *Matrix", word);
    }
  }

  // A partition is an attribute of the network before it, by its name or as "partition".
  void start_foreign(std::string_view keyword) {
    auto name = trimmed(lines_.line());
    if (name.starts_with('"')) name = take_label(name);
    const auto& asked = source_.options.colour_attribute;
    colouring_ = keyword == "partition" && wanted_;
    if (!colouring_) return;
    list_attribute(parsed_.file.vertex_attributes, name.empty() ? keyword : name);
    colouring_ = !asked.empty() && (asked == name || asked == keyword);
    partitioned_ |= colouring_;
    if (colouring_ && !parsed_.colours.empty()) lines_.fail("this is a second such partition");
  }

  void start_network() {
    finish_network();
    section_ = Section::vertices;
    n_ = lines_.vertex_count();
    first_mode_ = lines_.line().empty() ? 0 : lines_.vertex_count();
    if (first_mode_ > n_) lines_.fail("the first mode has more vertices than the network");
    wanted_ = sink_.start();
    parsed_ = {.vertex_count = n_, .directions = Directions::declared};
    if (first_mode_ < n_) parsed_.file.first_side = first_mode_;
    parsed_.file.names = {n_, 1};
    for (const auto line : std::exchange(titles_, {})) parsed_.note(line, "skipped a title");
  }

  void finish_network() {
    if (!wanted_) return;
    if (std::exchange(partitioned_, false) && parsed_.colours.size() != n_) {
      lines_.fail(text("the partition has {} classes for {} vertices", parsed_.colours.size(), n_));
    }
    rename_vertices(source_, parsed_, std::exchange(labels_, {}));
    require_colours(source_, parsed_);
    sink_.put(std::move(parsed_));
  }

  void read_line() {
    constexpr std::size_t kMaxTitles = 10;
    if (section_ == Section::foreign) {
      if (colouring_) source_.budget.push(parsed_.colours, std::string(lines_.word()));
      return;
    }
    if (section_ == Section::none) {
      auto words = lines_.line();
      const auto first = take_word(words);
      const bool is_edge = to_natural(first) && to_natural(take_word(words));
      if (is_edge || titles_.size() == kMaxTitles) lines_.fail_expected("*Vertices", lines_.line());
      return titles_.push_back(lines_.number());
    }
    if (section_ == Section::matrix) {
      for (std::size_t i = 0; !lines_.line().empty(); ++i) {
        if (further_columns_ && i == matrix_columns()) break;
        read_matrix_entry();
      }
      return;
    }
    if (auto rest = lines_.line(); take_word(rest).ends_with(':')) {
      lines_.word();
      list_attribute(parsed_.file.edge_attributes, "relation");
    }
    const Vertex u = vertex();
    ++entries_;
    if (section_ == Section::vertices) return describe(u);
    if (section_ == Section::pairs) {
      const Vertex v = vertex();
      const auto word = lines_.word();
      if (keeps_weights()) {
        const bool is_absent = word.empty() || is_among(lower_case(word), kLineParameters);
        add_exact(u, v, is_absent ? "1" : exact_weight(word, lines_.number()));
      } else if (wanted_ && parsed_.weigh(source_.options, to_real(word).value_or(1), u == v,
                                          lines_.number())) {
        add(u, v);
      }
      if (!lines_.line().empty()) list_attribute(parsed_.file.edge_attributes, lines_.word());
    }
    while (section_ == Section::lists && !lines_.line().empty()) {
      if (const auto rest = trimmed(lines_.line());
          first_mode_ != 0 && rest.find('.') != rest.npos && to_real(rest)) {
        if (keeps_weights()) lines_.fail_expected("a vertex, since a list has no weights", rest);
        parsed_.file.weights_dropped = true;
        break;
      }
      keeps_weights() ? add_exact(u, vertex(), "1") : add(u, vertex());
    }
  }

  // A sign means nothing.
  Vertex vertex() {
    lines_.skip('-');
    return lines_.vertex(n_);
  }

  // After the label come coordinates, a shape, and pairs such as "ic Red".
  void describe(Vertex v) {
    if (!wanted_) return;
    auto rest = lines_.line();
    // Vertices that are listed out of order cannot ask for more memory than the text has.
    if (v >= source_.text.size()) return;
    set_value(source_.budget, labels_, v, take_label(rest));
    for (auto key = take_label(rest); !key.empty(); key = take_label(rest)) {
      if (to_real(key)) continue;
      const bool is_shape =
          is_among(key, "ellipse box diamond triangle cross empty house man woman");
      const auto value = is_shape ? std::exchange(key, "shape") : take_label(rest);
      list_attribute(parsed_.file.vertex_attributes, key);
      if (key == source_.options.colour_attribute)
        set_value(source_.budget, parsed_.colours, v, value);
    }
  }

  // A two-mode matrix has a row for each vertex of the first mode, and a column for each other.
  [[nodiscard]] std::size_t matrix_columns() const { return n_ - first_mode_; }
  [[nodiscard]] std::size_t matrix_size() const {
    return (first_mode_ == 0 ? n_ : first_mode_) * matrix_columns();
  }

  // Whether a two-mode matrix has one line for each row, and each is too long. Rows may also wrap.
  [[nodiscard]] bool has_further_columns() const {
    std::size_t rows = 0;
    for (auto ahead = lines_; ahead.next_content("%#") && !ahead.line().starts_with('*'); ++rows) {
      std::size_t words = 0;
      while (!ahead.word().empty()) ++words;
      if (words <= matrix_columns()) return false;
    }
    return first_mode_ != 0 && rows == first_mode_;
  }

  void read_matrix_entry() {
    if (entries_ == matrix_size()) lines_.fail("the matrix has too many entries");
    directed_ = first_mode_ == 0;
    const auto row = [&] { return entries_ / matrix_columns(); };
    const auto column = [&] { return first_mode_ + entries_ % matrix_columns(); };
    if (keeps_weights()) {
      auto weight = exact_weight(lines_.word(), lines_.number());
      if (weight != "0") add_exact(row(), column(), std::move(weight));
    } else if (const double entry = lines_.real("a matrix entry"); entry != 0) {
      parsed_.file.weights_dropped |= entry != 1;
      add(row(), column());
    }
    ++entries_;
  }

  void finish_section() const {
    if (section_ == Section::pairs && sizes_.edges > entries_) {
      require_edges(source_, parsed_, entries_, *sizes_.edges, sizes_.line);
    }
    if (section_ != Section::matrix || entries_ == matrix_size()) return;
    lines_.fail(text("the matrix ends after {} of its {} entries", entries_, matrix_size()));
  }

  void add(Vertex u, Vertex v) {
    if (wanted_) parsed_.add(source_.budget, {u, v}, directed_);
  }

  [[nodiscard]] bool keeps_weights() const { return wanted_ && source_.keeps_weights(); }
  void add_exact(Vertex u, Vertex v, std::string weight) {
    parsed_.add_exact(source_, {{u, v}, directed_, lines_.number(), std::move(weight)}, u == v);
  }

  const Source& source_;
  GraphSink& sink_;
  Lines lines_;
  Parsed parsed_;
  std::vector<std::string> labels_;
  Sizes sizes_;
  std::vector<std::size_t> titles_;
  bool wanted_ = false, directed_ = false, colouring_ = false, further_columns_ = false;
  bool partitioned_ = false;
  Section section_ = Section::none;
  std::size_t n_ = 0, first_mode_ = 0, entries_ = 0;
};

}  // namespace

void read_pajek(const Source& source, GraphSink& sink) { PajekReader(source, sink).read(); }

}  // namespace camelot::detail
