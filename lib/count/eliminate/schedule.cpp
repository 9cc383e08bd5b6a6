// Orders a program's steps, so that each scope is passed over as seldom as it can be.
#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <unordered_set>
#include <utility>

#include "count/eliminate/program.hpp"

namespace camelot::detail {
namespace {

using Action = Program::Action;
using Do = Action::Kind;

// Fills in one round.
class RoundWriter {
 public:
  RoundWriter(Program& program, Id scope) : program_(program), round_{scope} {}

  // `ends` are deliveries, or steps that add to the parent's tables.
  Program::Round write(const std::vector<Action>& ends) {
    for (const Action& end : ends) {
      for (const Id table : inputs_of(end)) collect(table);
    }
    while (!waiting_.empty()) visit_next();
    for (const Action& end : ends) {
      for (const Id table : inputs_of(end)) complete(table);
      append(end, inputs_of(end));
    }
    add_drops();
    list_uses();
    return std::move(round_);
  }

 private:
  // A step of a scope below, and the tables of this one that it needs.
  struct Waiting {
    Action action;
    std::vector<Id> needs;
  };

  [[nodiscard]] Id scope_of(Id space) const { return program_.spaces[space].scope; }
  [[nodiscard]] bool is_own(Id space) const { return scope_of(space) == round_.scope; }

  // This scope's tables that the step reads, itself or through tables of the scopes below.
  void gather(const Step& step, std::vector<Id>& own, std::unordered_set<Id>& seen) const {
    for (const Factor factor : step.factors()) {
      const auto& table = program_.tables[factor.table];
      if (!seen.insert(factor.table).second) continue;
      if (is_own(table.space)) own.push_back(factor.table);
      if (scope_of(table.space) <= round_.scope) continue;
      for (const Step& inner : table.steps) gather(inner, own, seen);
    }
  }
  [[nodiscard]] std::vector<Id> inputs_of(const Action& action) const {
    if (action.kind == Do::deliver) return {action.id};
    std::vector<Id> own;
    std::unordered_set<Id> seen;
    gather(action.step, own, seen);
    return own;
  }

  void collect(Id table) {
    if (!inputs_.try_emplace(table).second) return;
    for (const Step& step : program_.tables[table].steps) {
      const Action action{Do::add, table, step};
      const auto needs = inputs_of(action);
      inputs_[table].insert(inputs_[table].end(), needs.begin(), needs.end());
      for (const Id need : needs) collect(need);
      if (!is_own(step.space)) waiting_[scope_of(step.space)].push_back({action, needs});
    }
  }

  // Takes a scope whose steps are all ready, or else the cheapest that has one.
  void visit_next() {
    std::unordered_set<Id> blocked;
    for (const auto& [scope, steps] : waiting_) {
      for (const Waiting& one : steps) blocked.insert(one.action.id);
    }
    const auto is_blocked = [&](const std::vector<Id>& needs) {
      return std::ranges::any_of(needs, [&](Id need) { return blocked.contains(need); });
    };
    for (const auto& [table, needs] : inputs_) {  // A table comes after those that it needs.
      if (is_blocked(needs)) blocked.insert(table);
    }
    const auto waits = [&](const Waiting& one) { return is_blocked(one.needs); };
    const auto next = std::ranges::min_element(waiting_, {}, [&](const auto& entry) {
      return std::tuple(std::ranges::all_of(entry.second, waits),
                        std::ranges::any_of(entry.second, waits),
                        program_.scopes[entry.first].radius - 1);
    });
    std::vector<Action> ends;
    std::vector<Id> needs;
    for (const Waiting& one : next->second) {
      if (waits(one)) continue;
      for (const Id need : one.needs) complete(needs.emplace_back(need));
      ends.push_back(one.action);
    }
    for (const Action& end : ends) {
      if (open_.insert(end.id).second) append({Do::open, end.id}, {});
    }
    auto inner = RoundWriter(program_, next->first).write(ends);
    append({Do::visit, static_cast<Id>(program_.rounds.size())}, needs);
    program_.rounds.push_back(std::move(inner));
    std::erase_if(next->second, std::not_fn(waits));
    if (next->second.empty()) waiting_.erase(next);
  }

  void complete(Id table) {
    if (!closed_.insert(table).second) return;
    for (const Step& step : program_.tables[table].steps) {
      if (!is_own(step.space)) continue;
      const auto needs = inputs_of({Do::add, table, step});
      for (const Id need : needs) complete(need);
      append({open_.insert(table).second ? Do::set : Do::add, table, step}, needs);
    }
    if (open_.insert(table).second) append({Do::open, table}, {});
    append({Do::close, table}, {});
  }

  void append(const Action& action, const std::vector<Id>& reads) {
    for (const Id table : reads) last_read_[table] = round_.actions.size();
    round_.actions.push_back(action);
  }

  void add_drops() {
    std::vector<std::vector<Id>> drops(round_.actions.size());
    for (const auto& [table, last] : last_read_) drops[last].push_back(table);
    const auto actions = std::exchange(round_.actions, {});
    for (std::size_t i = 0; i < actions.size(); ++i) {
      round_.actions.push_back(actions[i]);
      for (const Id table : drops[i]) round_.actions.push_back({Do::drop, table});
    }
  }

  Program::Use& use(Id id) {
    const auto [entry, fresh] = uses_.try_emplace(id, Program::Use{id});
    const auto& space = program_.spaces[id];
    if (fresh && space.kind != Program::Space::Kind::pins) use(space.first);
    if (fresh && space.kind == Program::Space::Kind::links) use(space.second);
    if (fresh && space.kind == Program::Space::Kind::reached) use(id + 1);
    return entry->second;
  }

  void list_uses() {
    std::map<Id, unsigned> live;
    for (const auto& [kind, id, step] : round_.actions) {
      if (kind == Do::visit) {
        for (const auto& inner : program_.rounds[id].uses) {
          const auto& below = program_.spaces[inner.space];
          use(below.kind == Program::Space::Kind::near ? below.second : below.parent);
        }
        continue;
      }
      const Id space = program_.tables[id].space;
      if (kind == Do::drop) --live[space];
      if (kind == Do::open || kind == Do::set)
        use(space).tables = std::max(use(space).tables, ++live[space]);
      if (kind != Do::add && kind != Do::set) continue;
      Program::Use& over = use(step.space);
      ++over.steps;
      const Map to_links =
          program_.spaces[step.space].kind == Program::Space::Kind::links ? Map::up : Map::via;
      over.with_links |= step.target == to_links ||
                         std::ranges::count(step.factors(), to_links, &Factor::map) != 0;
    }
    for (const auto& entry : uses_) round_.uses.push_back(entry.second);
  }

  Program& program_;
  Program::Round round_;
  std::map<Id, std::vector<Id>> inputs_;        // Of each table that is needed.
  std::map<Id, std::vector<Waiting>> waiting_;  // By scope.
  std::unordered_set<Id> open_, closed_;
  std::map<Id, std::size_t> last_read_;
  std::map<Id, Program::Use> uses_;
};

}  // namespace

void Program::schedule(std::span<const Id> results) {
  std::vector<Action> ends;
  for (const Id table : std::set(results.begin(), results.end()))
    ends.push_back({Do::deliver, table});
  rounds.assign(1, {0});
  auto top = RoundWriter(*this, 0).write(ends);
  rounds[0] = std::move(top);
}

}  // namespace camelot::detail
