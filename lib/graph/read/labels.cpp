#include "graph/read/labels.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <compare>
#include <functional>
#include <numeric>
#include <utility>

#include "graph/read/stream.hpp"
#include "graph/tables/spelling.hpp"

namespace camelot {

VertexNames::VertexNames(std::shared_ptr<const detail::NameList> list) noexcept
    : count_(list->size()), list_(std::move(list)) {}

std::string VertexNames::operator[](Vertex v) const {
  if (v >= count_) throw InvalidArgument(detail::text("there is no vertex {} of {}", v, count_));
  return list_ ? std::string((*list_)[v]) : std::to_string(first_ + v);
}

}  // namespace camelot

namespace camelot::detail {
namespace {

constexpr double kOrderingBytes = 28;  // For each label, in label_order().

struct Integer {
  bool negative;
  std::string_view digits;  // With no leading zero.
};

Integer to_integer(std::string_view label) {
  auto digits = label.substr(0, label.find('.'));
  digits.remove_prefix(std::min(digits.find_first_not_of("+-0"), digits.size()));
  return {label.starts_with('-') && !digits.empty(), digits};
}

std::strong_ordering compare_integers(std::string_view first, std::string_view second) {
  auto a = to_integer(first);
  auto b = to_integer(second);
  if (a.negative != b.negative) return b.negative <=> a.negative;
  if (a.negative) std::swap(a, b);
  if (a.digits.size() != b.digits.size()) return a.digits.size() <=> b.digits.size();
  return a.digits <=> b.digits;
}

// Text has no zero byte, so this tells apart all labels that are shorter than it.
std::uint64_t start_of(std::string_view label) {
  std::uint64_t start = 0;
  for (const unsigned char c : label.substr(0, sizeof start)) start = start << 8 | c;
  return start;
}

std::uint32_t hash_of(std::string_view label) { return std::hash<std::string_view>{}(label); }

}  // namespace

VertexNames to_names(NameList list) {
  return VertexNames(std::make_shared<const NameList>(std::move(list)));
}

std::vector<Vertex> label_order(const NameList& labels, const Context& context) {
  std::vector<Vertex> order(labels.size());
  std::iota(order.begin(), order.end(), 0);
  const bool numeric = std::ranges::all_of(order, [&](Vertex i) { return is_integer(labels[i]); });
  // The first bytes settle most comparisons of words.
  struct Item {
    std::uint64_t start;
    Vertex place;
  };
  std::vector<Item> items(order.size());
  for (const Vertex i : order) {
    const auto label = labels[i].substr(0, numeric ? 0 : sizeof(std::uint64_t));
    const auto start =
        label.empty() ? 0 : start_of(label) << 8 * (sizeof(std::uint64_t) - label.size());
    items[i] = {start, i};
  }
  parallel_sort(context, std::span(items), [&](Item a, Item b) {
    if (a.start != b.start) return a.start < b.start;
    const auto first = labels[a.place], second = labels[b.place];
    auto way = numeric ? compare_integers(first, second) : std::strong_ordering::equal;
    if (std::is_eq(way)) way = first <=> second;
    return std::is_neq(way) ? std::is_lt(way) : a.place < b.place;
  });
  std::ranges::transform(items, order.begin(), &Item::place);
  return order;
}

Labels::Labels(const Source& source)
    : context_(source.context),
      budget_(source.budget),
      plain_limit_(plain_limit(source)),
      slots_(2, Slot()) {}

std::size_t Labels::plain_limit(const Source& source) {
  return std::min(
      source.stream != nullptr ? source.stream->memory() / 2 : source.text.size() / sizeof(Vertex),
      Graph::kMaxVertices);
}

void Labels::make_room_for(Code code) {
  const std::size_t size = std::min(2 * std::size_t{code}, plain_limit_) / kWordBits + 1;
  budget_.reserve(plain_seen_, size);
  plain_seen_.resize(std::max(size, plain_seen_.size()));
}

void Labels::add_plain(const Pairs& pairs, Code most, bool firsts, bool seconds) {
  make_room_for(most);
  parallel_ranges(context_, pairs.size(), kBulkGrain, [&](std::size_t begin, std::size_t end) {
    const auto mark = [seen = plain_seen_.data()](Code code) {
      const std::atomic_ref word(seen[code / kWordBits]);
      const auto bit = std::uint64_t{1} << code % kWordBits;
      if ((word.load(std::memory_order_relaxed) & bit) == 0) word.fetch_or(bit);
    };
    for (const auto& [u, v] : std::span(pairs).subspan(begin, end - begin)) {
      if (firsts) mark(u);
      if (seconds) mark(v);
    }
  });
}

[[gnu::flatten]] std::size_t Labels::slot_of(std::string_view label, std::uint32_t hash) const {
  const auto start = start_of(label);
  for (std::size_t at = hash;; ++at) {
    at &= slots_.size() - 1;
    const Slot slot = slots_[at];
    if (slot.code == 0) return at;
    if (slot.hash != hash || slot.start != start) continue;
    if (label.size() < sizeof start || names_[slot.code - kNamed] == label) return at;
  }
}

Labels::Code Labels::add_name(std::string_view label) {
  const auto hash = hash_of(label);
  Slot& slot = slots_[slot_of(label, hash)];
  if (slot.code != 0) return slot.code;
  if (names_.size() >= Graph::kMaxVertices) throw LineError(0, "there are too many vertices");
  const Code code = kNamed + names_.size();
  slot = {code, hash, start_of(label)};
  names_.add(label, budget_);
  if (2 * names_.size() >= slots_.size()) {
    budget_.take(2 * sizeof(Slot) * slots_.size());
    const auto old = std::exchange(slots_, Bulk<Slot>(2 * slots_.size(), Slot()));
    for (const Slot moved : old) {
      if (moved.code == 0) continue;
      auto at = moved.hash & (slots_.size() - 1);
      while (slots_[at].code != 0) at = (at + 1) & (slots_.size() - 1);
      slots_[at] = moved;
    }
    budget_.give_back(sizeof(Slot) * old.size());
  }
  return code;
}

void Labels::prefetch(std::string_view label) const {
  constexpr std::size_t kCachedSlots = 1 << 15;
  if (slots_.size() > kCachedSlots)
    __builtin_prefetch(&slots_[hash_of(label) & (slots_.size() - 1)]);
}

std::optional<Labels::Code> Labels::find(std::string_view label) const {
  if (const auto code = plain_code(label)) return has_plain(*code) ? code : std::nullopt;
  const Code code = slots_[slot_of(label, hash_of(label))].code;
  return code == 0 ? std::nullopt : std::optional(code);
}

std::string Labels::label(Code code) const {
  return code < kNamed ? std::to_string(code) : std::string(names_[code - kNamed]);
}

std::size_t Labels::size() const {
  std::size_t count = names_.size();
  for (const auto word : plain_seen_) count += std::popcount(word);
  return count;
}

std::size_t Labels::plain_end() const {
  std::size_t words = plain_seen_.size();
  while (words != 0 && plain_seen_[words - 1] == 0) --words;
  return words == 0 ? 0 : words * kWordBits - std::countl_zero(plain_seen_[words - 1]);
}

std::optional<Labels::Code> Labels::first_of_run() const {
  if (names_.size() != 0) return {};
  const std::size_t end = plain_end(), first = end - size();
  for (auto code = first; code < end; ++code) {
    if (!has_plain(code)) return {};
  }
  return first;
}

template <class Visit>
void Labels::each_plain(const Visit& visit) const {
  for (std::size_t word = 0; word < plain_seen_.size(); ++word) {
    for (auto left = plain_seen_[word]; left != 0; left &= left - 1)
      visit(word * kWordBits + std::countr_zero(left));
  }
}

std::size_t Labels::number(NameList& names) {
  constexpr std::size_t kFarApart = 32;
  const bool all_plain = names_.size() == 0;
  std::size_t places = plain_end();
  if (const std::size_t plain = size() - names_.size(); places > kFarApart * plain) {
    places = 0;
    budget_.reserve(plain_before_, plain_seen_.size());
    for (const auto word : plain_seen_)
      plain_before_.push_back(std::exchange(places, places + std::popcount(word)));
  }
  budget_.reserve(plain_vertices_, places);
  plain_vertices_.resize(places);
  Vertex count = 0;
  each_plain([&](Code code) {
    plain_vertices_[plain_place(code)] = all_plain ? count++ : add_name(label(code));
    if (all_plain) names.add(label(code), budget_);
  });
  if (all_plain) return count;

  // The plain integers are now names too, and all are sorted together.
  budget_.take(kOrderingBytes * names_.size());
  const auto order = label_order(names_, context_);
  named_vertices_.resize(order.size());
  for (const Code i : order) {
    named_vertices_[i] = count++;
    names.add(names_[i], budget_);
  }
  each_plain([&](Code code) { plain_vertices_[plain_place(code)] = vertex(vertex(code)); });
  return count;
}

bool rename_vertices(const Source& source, Parsed& parsed, const std::vector<std::string>& labels) {
  if (labels.size() != parsed.vertex_count) return false;
  NameList names;
  for (const auto& label : labels) {
    if (label.empty()) return false;
    names.add(label, source.budget);
  }
  source.budget.take(kOrderingBytes * labels.size());
  auto order = label_order(names, source.context);
  const auto are_same = [&](Vertex u, Vertex v) { return names[u] == names[v]; };
  if (std::ranges::adjacent_find(order, are_same) != order.end()) return false;
  parsed.name_order = std::move(order);
  parsed.ids = std::exchange(parsed.file.names, to_names(std::move(names)));
  return true;
}

void require_colours(const Source& source, const Parsed& parsed) {
  const auto& wanted = source.options.colour_attribute;
  const auto is_given = [](const auto& colour) { return !colour.empty(); };
  if (wanted.empty() || parsed.vertex_count == 0 || std::ranges::any_of(parsed.colours, is_given))
    return;
  std::string known;
  for (const auto& name : parsed.file.vertex_attributes)
    known += (known.empty() ? "; they have " : ", ") + excerpt(name);
  throw LineError(0, text("the vertices have no attribute {}{}", excerpt(wanted), known));
}

}  // namespace camelot::detail
