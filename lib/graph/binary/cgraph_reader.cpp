// Opening a .cgraph file. Nothing in it is believed before it is checked.
#include <algorithm>
#include <cstring>

#include "core/integer.hpp"
#include "graph/binary/cgraph.hpp"
#include "graph/graph_access.hpp"
#include "graph/read/labels.hpp"
#include "graph/read/weights.hpp"
#include "graph/write/writers.hpp"

namespace camelot::detail {
namespace {

void require_sound(bool holds, std::string_view fault) {
  if (!holds) throw LineError(0, text("the binary graph is damaged: {}", fault));
}

// Strings that stay in the file.
struct StoredTexts {
  std::span<const std::uint64_t> ends;
  std::span<const char> bytes;

  [[nodiscard]] std::size_t size() const { return ends.size(); }
  [[nodiscard]] std::string_view operator[](std::size_t i) const {
    return {bytes.data() + (i == 0 ? 0 : ends[i - 1]), bytes.data() + ends[i]};
  }
};

class CgraphReader {
 public:
  explicit CgraphReader(const Source& source)
      : source_(source), options_(source.options), rest_(source.text), owner_(source.mapping) {
    if (owner_ && reinterpret_cast<std::uintptr_t>(rest_.data()) % kCgraphAlignment == 0) return;
    source.budget.take(rest_.size());
    const auto copy =
        std::make_shared<Bulk<std::uint64_t>>(rest_.size() / sizeof(std::uint64_t) + 1);
    std::ranges::copy(rest_, reinterpret_cast<char*>(copy->data()));
    rest_ = {reinterpret_cast<const char*>(copy->data()), rest_.size()};
    owner_ = copy;
  }

  Parsed read() && {
    using enum CgraphHeader::Flag;
    read_header();
    read_lists();
    read_names();
    if (has(kOrdered)) read_name_order();
    if (has(kColoured)) read_colours();
    if (has(kEdgesColoured)) read_edge_colours();
    if (has(kWeighted)) read_weights();
    require_sound(rest_.empty(), "it has bytes to spare");
    const auto require_stored = [](bool asked, bool stored, const char* what) {
      if (asked && !stored)
        throw LineError(0, text("the binary graph was written with no {}", what));
    };
    require_stored(!options_.colour_attribute.empty(), has(kColoured), "colours");
    require_stored(source_.keeps_edge_colours(), has(kEdgesColoured), "colours of edges");
    require_stored(source_.keeps_weights(), has(kWeighted) || header_.edges == 0, "weights");
    return std::move(parsed_);
  }

 private:
  [[nodiscard]] bool has(CgraphHeader::Flag flag) const { return (header_.flags & flag) != 0; }

  template <class T>
  std::span<const T> array(std::uint64_t count) {
    require_sound(count <= rest_.size() / sizeof(T), "it is cut short");
    const std::span items(reinterpret_cast<const T*>(rest_.data()), count);
    rest_.remove_prefix(std::min(rest_.size(), round_up(items.size_bytes(), kCgraphAlignment)));
    return items;
  }
  std::uint64_t number() { return array<std::uint64_t>(1)[0]; }

  StoredTexts texts(std::optional<std::uint64_t> count = {}) {
    const auto ends = array<std::uint64_t>(number());
    require_sound(std::ranges::is_sorted(ends) && ends.size() == count.value_or(ends.size()),
                  "a list of texts is malformed");
    return {ends, array<char>(ends.empty() ? 0 : ends.back())};
  }

  void read_header() {
    const std::string_view whole = rest_;
    if (!whole.starts_with(kCgraphMagic)) {
      throw LineError(
          0, text("this is no binary graph, since it does not start with {}", kCgraphMagic));
    }
    array<char>(kCgraphMagic.size());
    header_ = array<CgraphHeader>(1)[0];
    if (header_.version != kCgraphVersion) {
      throw LineError(0, text("this binary graph has version {}, and this release reads version {}",
                              header_.version, kCgraphVersion));
    }
    std::uint64_t crc = 0;
    require_sound(whole.size() % kCgraphAlignment == 0 && rest_.size() >= sizeof crc &&
                      header_.edges <= rest_.size() / sizeof(Edge),
                  "it is cut short");
    rest_.remove_suffix(sizeof crc);
    std::memcpy(&crc, rest_.data() + rest_.size(), sizeof crc);
    require_sound(crc == extend_crc(0, whole.substr(0, whole.size() - sizeof crc), source_.context),
                  "its checksum is wrong, so it was changed or cut short");
    constexpr std::uint64_t kMostFirstName = std::uint64_t{1} << 63;
    require_sound(header_.flags <= CgraphHeader::kAllFlags &&
                      header_.vertices <= Graph::kMaxVertices &&
                      header_.first_side <= header_.vertices && header_.first_name < kMostFirstName,
                  "its header is malformed");
    parsed_.vertex_count = header_.vertices;
    parsed_.file.first_side = header_.first_side;
  }

  void read_lists() {
    const bool directed = has(CgraphHeader::kDirected);
    const auto starts = array<std::size_t>(header_.vertices + 1);
    const auto neighbours = array<Vertex>(2 * header_.edges);
    const auto links = array<Link>(directed ? neighbours.size() : 0);
    if (const char* fault = fault_in_lists(starts, neighbours, links, source_.context))
      require_sound(false, fault);
    stored_ = GraphAccess::adopt(starts, neighbours, directed ? std::optional(links) : std::nullopt,
                                 owner_);
    if (directed && header_.edges != 0) parsed_.file.directions = Directions::declared;
    parsed_.ready = options_.directed ? stored_ : stored_.plain();
    if (directed || !options_.directed) return;
    source_.budget.take(neighbours.size());
    const auto mutual =
        std::make_shared<const std::pair<std::vector<Link>, std::shared_ptr<const void>>>(
            std::vector(neighbours.size(), Link::mutual), owner_);
    parsed_.ready = GraphAccess::adopt(starts, neighbours, mutual->first, mutual);
  }

  void read_names() {
    parsed_.file.names = {header_.vertices, header_.first_name};
    if (!has(CgraphHeader::kNamed)) return;
    const StoredTexts stored = texts(header_.vertices);
    source_.budget.take(stored.bytes.size() + stored.ends.size_bytes());
    NameList names{{stored.bytes.begin(), stored.bytes.end()}};
    names.starts.insert(names.starts.end(), stored.ends.begin(), stored.ends.end());
    parsed_.file.names = to_names(std::move(names));
  }

  void read_name_order() {
    const auto order = array<Vertex>(header_.vertices);
    source_.budget.take(order.size_bytes());
    std::vector<bool> seen(order.size());
    for (const Vertex v : order) {
      require_sound(v < seen.size() && !seen[v], "the order of its names is no permutation");
      seen[v] = true;
    }
    parsed_.name_order.assign(order.begin(), order.end());
  }

  // Whether the attribute that comes next is `wanted`. It is listed, under its own name if it has
  // one.
  bool is_wanted(const std::string& wanted, Setting setting, std::vector<std::string>& listed,
                 std::string& kept_as) {
    const auto own = texts(1)[0];
    const std::string name(own.empty() ? "colour" : own);
    list_attribute(listed, name);
    if (wanted.empty()) return false;
    if (lower_case(wanted) != lower_case(name)) {
      throw LineError(0, text("the binary graph has no attribute {}", excerpt(wanted)),
                      {{setting, name, "to take the colours that it has"}});
    }
    kept_as = name;
    return true;
  }

  void read_colours() {
    const bool wanted = is_wanted(options_.colour_attribute, Setting::colours,
                                  parsed_.file.vertex_attributes, parsed_.file.colour_name);
    const StoredTexts names = texts();
    for (const auto colour : array<std::uint32_t>(header_.vertices)) {
      require_sound(colour < names.size(), "a colour has no name");
      if (!wanted) continue;
      source_.budget.take(names[colour].size());
      source_.budget.push(parsed_.colours, std::string(names[colour]));
    }
  }

  void read_edge_colours() {
    const bool wanted = is_wanted(options_.edge_colours, Setting::edge_colours,
                                  parsed_.file.edge_attributes, parsed_.file.edge_colour_name);
    const StoredTexts names = texts();
    auto words = array<std::uint32_t>(number());
    each_row_of(stored_, [&](Vertex u, Vertex v) {
      require_sound(!words.empty() && words[0] < words.size(), "the colours of edges are too few");
      for (const auto colour : words.subspan(1, words[0])) {
        require_sound(colour < names.size(), "a colour has no name");
        if (wanted) {
          keep_value(source_.budget, parsed_.edge_colours,
                     {{u, v}, stored_.is_directed(), 0, std::string(names[colour])});
        }
      }
      words = words.subspan(1 + words[0]);
    });
    require_sound(words.empty(), "the colours of edges are too many");
  }

  void read_weights() {
    require_unnamed_weight(options_.weights, to_string(GraphFormat::cgraph));
    const StoredTexts weights = texts(rows_of(stored_));
    parsed_.file.weights_dropped = true;
    if (!source_.keeps_weights()) return;
    source_.budget.reserve(parsed_.values, weights.size());
    each_row_of(stored_, [&](Vertex u, Vertex v) {
      keep_value(
          source_.budget, parsed_.values,
          {{u, v}, stored_.is_directed(), 0, exact_weight(weights[parsed_.values.size()], 0)});
    });
  }

  const Source& source_;
  const ReadOptions& options_;
  std::string_view rest_;
  std::shared_ptr<const void> owner_;
  CgraphHeader header_;
  Graph stored_;  // With the directions that the file has.
  Parsed parsed_;
};

}  // namespace

// No text has the zeros of a version.
bool is_cgraph(std::string_view bytes) {
  constexpr std::size_t kLastOfVersion = 11;
  return bytes.starts_with(kCgraphMagic) && bytes.size() > kLastOfVersion &&
         bytes[kLastOfVersion] == 0;
}

Parsed read_cgraph(const Source& source) { return CgraphReader(source).read(); }

}  // namespace camelot::detail
