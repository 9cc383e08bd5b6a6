// Charts of patterns, as SVG.
#include "count/analysis/drawing.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <set>

#include "camelot/count/display.hpp"
#include "core/integer.hpp"
#include "core/text.hpp"

namespace camelot {
namespace {

using detail::text;

// In pixels.
constexpr double kMargin = 16, kHeading = 60;
constexpr double kRowHeight = 56, kColumnWidth = 440;
constexpr double kRadius = 21, kDot = 3;
constexpr double kTextLeft = 66, kBarWidth = 250;

constexpr const char* kInk = "#222222";
constexpr const char* kGrey = "#666666";
constexpr const char* kBlue = "#2b6cb0";
constexpr const char* kOrange = "#c05621";

// {fmt} writes an escape for whatever is not a printable character, so for all that XML forbids.
std::string as_xml(std::string_view raw) {
  const auto quoted = text("{:?}", raw);
  std::string xml;
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] == '\\' && (quoted[i + 1] == '\\' || quoted[i + 1] == '"')) ++i;
    const char c = quoted[i];
    xml += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c);
  }
  return xml;
}

// Each vertex's place round a circle: the fewest crossings, and then the shortest edges.
std::vector<unsigned> places_of(const Pattern& pattern) {
  constexpr unsigned kMostToSearch = 7;
  const unsigned n = pattern.vertex_count();
  const auto edges = pattern.edges();
  std::vector<unsigned> places(n);
  std::iota(places.begin(), places.end(), 0);
  if (n > kMostToSearch) return places;
  auto best = places;
  std::pair least{~0U, 0U};
  do {
    std::pair cost{0U, 0U};
    for (const auto& [u, v] : edges) {
      const auto [a, b] = std::minmax(places[u], places[v]);
      cost.second += std::min(b - a, n - (b - a));
      for (const auto& [x, y] : edges) {
        const auto [c, d] = std::minmax(places[x], places[y]);
        cost.first += a < c && c < b && b < d ? 1 : 0;
      }
    }
    if (cost < least) {
      least = cost;
      best = places;
    }
  } while (std::next_permutation(places.begin() + 1, places.end()));
  return best;
}

struct Point {
  double x, y;
};

std::string arrow_head(Point from, Point to) {
  constexpr double kLength = 7, kHalfWidth = 3;
  const double span = std::hypot(to.x - from.x, to.y - from.y);
  const double dx = (to.x - from.x) / span, dy = (to.y - from.y) / span;
  const Point tip{to.x - kDot * dx, to.y - kDot * dy};
  const Point base{tip.x - kLength * dx, tip.y - kLength * dy};
  return text(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}L{:.1f} {:.1f}z"/>)", tip.x, tip.y,
              base.x + kHalfWidth * dy, base.y - kHalfWidth * dx, base.x - kHalfWidth * dy,
              base.y + kHalfWidth * dx);
}

// A colour that is named as one is drawn in it, and the others take turns among the rest.
std::string_view fill_of(const Pattern& pattern, unsigned v) {
  constexpr std::string_view kFills[] = {"blue", "orange", "green",  "red",  "purple", "brown",
                                         "pink", "grey",   "yellow", "cyan", "black"};
  if (pattern.colours().empty() || pattern.colours()[v] == Pattern::kAnyColour) return "white";
  const std::set<std::string_view> names(pattern.colours().begin(), pattern.colours().end());
  const auto is_fill = [&](std::string_view name) { return std::ranges::count(kFills, name) != 0; };
  const std::string_view name = pattern.colours()[v];
  if (is_fill(name)) return name;
  auto turn = std::count_if(names.begin(), names.find(name), [&](std::string_view other) {
    return other != Pattern::kAnyColour && !is_fill(other);
  });
  const auto* const fill =
      std::ranges::find_if(kFills, [&](auto one) { return !names.contains(one) && turn-- == 0; });
  return fill == std::end(kFills) ? "silver" : *fill;
}

std::string draw(const Pattern& pattern) {
  const unsigned n = pattern.vertex_count();
  std::vector<Point> points;
  for (const unsigned place : places_of(pattern)) {
    const double angle = 2 * std::numbers::pi * (place - (n == 4 ? 0.5 : 0)) / n;
    const double radius = n == 4 ? 1.15 * kRadius : kRadius;
    points.push_back(
        {kRowHeight / 2 + radius * std::sin(angle), kRowHeight / 2 - radius * std::cos(angle)});
  }
  std::string svg;
  for (const auto& [u, v] : pattern.edges()) {
    svg += text(R"(<line x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}" stroke="{}"/>)",
                points[u].x, points[u].y, points[v].x, points[v].y, kInk);
  }
  if (pattern.is_directed()) {
    for (const auto& [u, v] : pattern.arcs()) svg += arrow_head(points[u], points[v]);
  }
  const bool coloured = !pattern.colours().empty();
  for (unsigned v = 0; v < n; ++v) {
    svg += text(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}" stroke="{}">{}</circle>)",
                points[v].x, points[v].y, coloured ? kDot + 1 : kDot, fill_of(pattern, v), kInk,
                coloured ? text("<title>{}</title>", as_xml(pattern.colours()[v])) : "");
  }
  return svg;
}

std::string label(double x, double y, const std::string& words, const char* anchor = "start") {
  return text(R"(<text x="{:.1f}" y="{}" text-anchor="{}">{}</text>)", x, y, anchor, as_xml(words));
}

std::string bar(double from, double to, const char* colour) {
  return text(R"(<rect x="{:.1f}" y="29" width="{:.1f}" height="14" fill="{}"/>)",
              std::min(from, to), std::abs(to - from), colour);
}

// The pattern, and its name and `remark` above where the bar goes.
std::string row_head(const Pattern& pattern, const std::string& exact, const std::string& remark) {
  auto name = common_name(pattern);
  if (name.empty() && !pattern.is_directed()) name = pattern.graph6();  // Arcs would not fit.
  return text(R"(<title>{}: {}</title>{}<text x="{}" y="22"><tspan font-weight="bold">{}</tspan> )"
              R"(<tspan dx="4" fill="{}">{}</tspan></text>)",
              as_xml(edge_text(pattern)), exact, draw(pattern), kTextLeft, as_xml(name), kGrey,
              as_xml(remark));
}

// With commas, or rounded if it is too long for its place.
std::string readable(const Natural& count) {
  constexpr std::size_t kMostDigits = 12;
  auto digits = to_string(count);
  if (digits.size() > kMostDigits) return text("{:.4g}", count.to_double());
  for (auto end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string readable(double value) {
  if (value >= 100 && value < 1e12) return readable(Natural(std::llround(value)));
  return text("{:.3g}", value);
}

std::string page(std::string_view title, const char* caption,
                 const std::vector<std::string>& rows) {
  constexpr std::size_t kRowsForAColumn = 16, kMostColumns = 4;
  const auto columns =
      std::clamp<std::size_t>(detail::ceil_div(rows.size(), kRowsForAColumn), 1, kMostColumns);
  const auto height = detail::ceil_div(rows.size(), columns);
  auto svg = text(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
      R"(font-family="sans-serif" font-size="12" fill="{2}">)"
      "\n"
      R"(<rect width="100%" height="100%" fill="white"/>)"
      R"(<text x="{3}" y="28" font-size="16" font-weight="bold">{4}</text>)"
      R"(<text x="{3}" y="47" fill="{5}">{6}</text>)"
      "\n",
      2 * kMargin + columns * kColumnWidth, kHeading + height * kRowHeight + kMargin, kInk, kMargin,
      as_xml(title), kGrey, caption);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto column = i / height;
    svg += text("<g transform=\"translate({} {})\">{}</g>\n", kMargin + column * kColumnWidth,
                kHeading + i % height * kRowHeight, rows[i]);
  }
  return svg + "</svg>\n";
}

}  // namespace

const detail::FileKind detail::kChartFile{
    "one of Camelot's charts", [](const std::filesystem::path& path) {
      constexpr std::size_t kFirstLine = 200;
      const auto start = start_of_file(path, kFirstLine);
      return start.starts_with("<svg ") &&
             start.find(text(R"( font-size="12" fill="{}">)", kInk)) != start.npos;
    }};

std::string pattern_svg(const Pattern& pattern) {
  return text(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{0}" )"
      R"(viewBox="0 0 {0} {0}" fill="{1}"><rect width="{0}" height="{0}" fill="white"/>{2}</svg>)"
      "\n",
      kRowHeight, kInk, draw(pattern));
}

std::string census_svg(std::span<const CensusRow> rows, std::string_view title) {
  double longest = 1;
  for (const auto& row : rows) longest = std::max(longest, std::log1p(row.count.to_double()));
  std::vector<std::string> drawn;
  for (const auto& [pattern, count] : rows) {
    const double end = kTextLeft + kBarWidth * std::log1p(count.to_double()) / longest;
    drawn.push_back(row_head(pattern, to_string(count), "") + bar(kTextLeft, end, kBlue) +
                    label(end + (count == 0 ? 0 : 5), 40, readable(count)));
  }
  return page(title, "Induced copies of each pattern, on a log scale", drawn);
}

std::string motifs_svg(std::span<const MotifRow> rows, std::string_view title) {
  constexpr double kAxis = kTextLeft + 0.6 * kBarWidth, kReach = 0.6 * kBarWidth;
  const auto length = [](double z) { return std::isfinite(z) ? std::log1p(std::abs(z)) : 0; };
  double longest = length(3);  // So that chance differences do not fill the page.
  for (const auto& row : rows) longest = std::max(longest, length(row.z));
  std::vector<std::string> drawn;
  for (const auto& row : rows) {
    const bool fewer = row.z < 0;
    const double end = kAxis + (fewer ? -kReach : kReach) * length(row.z) / longest;
    const auto remark = text("{} against {} ± {}", readable(row.count), readable(row.mean),
                             readable(row.deviation));
    const auto score = std::isfinite(row.z) ? text("z = {:.1f}", row.z) : "no z";
    // The figure goes on the side of the axis that is empty.
    drawn.push_back(row_head(row.pattern, to_string(row.count), remark) +
                    bar(kAxis, end, fewer ? kOrange : kBlue) +
                    text(R"(<path d="M{} 26v20" stroke="{}"/>)", kAxis, kGrey) +
                    label(kAxis + (fewer ? 5 : -5), 40, score, fewer ? "start" : "end"));
  }
  return page(title, "z-scores against random graphs with the same degrees, on a log scale", drawn);
}

}  // namespace camelot
