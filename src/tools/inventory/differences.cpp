// How two inventories differ, in sentences. Each item is first paired with what it has become.
#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <set>

#include "gouraud/report.h"
#include "tools/golden/digest.h"
#include "tools/inventory/facts.h"

namespace gouraud {
namespace inventory {
namespace {

/// One fact, before and after. One of the two may be null.
struct FactPair {
  const Fact* before;
  const Fact* after;

  const Fact& either() const { return after != nullptr ? *after : *before; }
};

/// The noise that saving has added to a part's positions, going by their last decimal place. More
/// digits than before mostly mean an edit, so few of those are put down to rounding.
double added_rounding(const Item& before, const Item& after) {
  if (after.rounding > 1.2 * before.rounding) return after.rounding;
  return before.rounding > 1.2 * after.rounding ? std::min(before.rounding, 1e-4) : 0;
}

bool are_close(const Fact& before, const Fact& after, double rounding, double sign = 1) {
  if (before.numbers.size() != after.numbers.size()) return false;
  // An exporter may drop the triangles that have no area, and rounding may flatten some.
  if (after.name == kTriangles && after.numbers.size() == 2)
    return before.numbers[0] == after.numbers[0] || before.numbers[1] == after.numbers[1];
  const double tolerance = after.tolerance + rounding * after.gain;
  return std::ranges::equal(before.numbers, after.numbers, [&](double a, double b) {
    return std::abs(sign * a - b) <= tolerance;
  });
}

std::vector<FactPair> changed_facts(const Item& before, const Item& after) {
  std::vector<FactPair> changed;
  for (const Fact& old : before.facts) {
    const Fact* const now = find_fact(after, old.name);
    if (now == nullptr || !are_close(old, *now, added_rounding(before, after)) ||
        old.text != now->text) {
      changed.push_back({&old, now});
    }
  }
  for (const Fact& now : after.facts) {
    if (find_fact(before, now.name) == nullptr) changed.push_back({nullptr, &now});
  }
  std::erase_if(changed, [](const FactPair& fact) {
    return fact.either().name == kHolder || fact.either().name == kKeyRate;
  });
  return changed;
}

/// These facts hold the names of other items, so they change when one of those is renamed.
bool refers_to_parts(const std::string& fact) {
  return fact == kParent || fact == kSkin || fact == kTurns || fact == kShifts;
}

bool refers_to_others(const std::string& fact) {
  return refers_to_parts(fact) || fact == kMaterial;
}

/// Items that are alike have nearly the same rank.
double rank_of(const Item& item) {
  double rank = 0;
  for (const Fact& fact : item.facts) {
    double factor = 1 + static_cast<double>(golden::digest_of(fact.name + fact.text) >> 54) / 1024;
    rank += factor;
    for (const double number : fact.numbers) rank += (factor *= 0.77) * number;
  }
  return rank;
}

/// The items of one list that have no partner yet.
struct Unpaired {
  std::vector<const Item*> before;
  std::vector<const Item*> after;
};

using ItemPair = std::pair<const Item*, const Item*>;

/// Pairs items that differ in at most `most` facts, not counting those that refer to other items if
/// `is_loose`. Only neighbours in rank are tried, so a long list takes no more than its sorting.
void pair_up(Unpaired& left, int most, bool is_loose, std::vector<ItemPair>& pairs) {
  constexpr int kNeighbours = 32;
  std::multimap<double, const Item*> ranked;
  for (const Item* item : left.after) ranked.emplace(rank_of(*item), item);
  std::set<const Item*> taken;
  for (const Item* item : left.before) {
    auto up = ranked.lower_bound(rank_of(*item));
    auto down = up;
    auto best = ranked.end();
    std::ptrdiff_t fewest = std::ptrdiff_t{most} + 1;
    const auto consider = [&](auto candidate) {
      const std::ptrdiff_t count = std::ranges::count_if(
          changed_facts(*item, *candidate->second),
          [&](const FactPair& fact) { return !is_loose || !refers_to_others(fact.either().name); });
      if (count >= fewest) return;
      fewest = count;
      best = candidate;
    };
    for (int step = 0; step < kNeighbours && fewest > 0; ++step) {
      if (up != ranked.end()) consider(up++);
      if (down != ranked.begin()) consider(--down);
    }
    if (best == ranked.end()) continue;
    pairs.emplace_back(item, best->second);
    taken.insert({item, best->second});
    ranked.erase(best);
  }
  for (std::vector<const Item*>* items : {&left.before, &left.after})
    std::erase_if(*items, [&](const Item* item) { return taken.contains(item); });
}

struct Pairing {
  std::vector<ItemPair> pairs{};
  Unpaired left{};
  bool has_new_names = false;  ///< So the facts that refer to these items cannot be compared.
};

/// First by name, the most alike first, and then what is the same under another name.
Pairing pair_items(const std::vector<Item>& before, const std::vector<Item>& after) {
  std::map<std::string, Unpaired> by_name;
  const auto key = [](const Item& item) { return item.is_named ? item.name : ""; };
  for (const Item& item : before) by_name[key(item)].before.push_back(&item);
  for (const Item& item : after) by_name[key(item)].after.push_back(&item);
  Pairing pairing;
  for (auto& [name, group] : by_name) {
    const bool is_ambiguous = name.empty() || group.before.size() > 1;
    pair_up(group, 0, false, pairing.pairs);
    pair_up(group, 0, true, pairing.pairs);
    pairing.has_new_names |= is_ambiguous && !group.before.empty();
    for (const int most : {1, 3, INT_MAX}) pair_up(group, most, true, pairing.pairs);
    std::ranges::copy(group.before, std::back_inserter(pairing.left.before));
    std::ranges::copy(group.after, std::back_inserter(pairing.left.after));
  }
  const std::size_t named_alike = pairing.pairs.size();
  for (const bool is_loose : {false, true}) pair_up(pairing.left, 0, is_loose, pairing.pairs);
  pairing.has_new_names |= pairing.pairs.size() > named_alike;
  std::ranges::sort(pairing.pairs);
  return pairing;
}

/// "from 30 to 24 keys a second", if that is so and it explains any change in the duration.
std::string resampling(const Item& before, const Item& after) {
  const auto number = [](const Item& clip, const char* name) {
    const Fact* const fact = find_fact(clip, name);
    return fact == nullptr || fact->numbers.empty() ? 0 : fact->numbers[0];
  };
  const double old_rate = number(before, kKeyRate);
  const double rate = number(after, kKeyRate);
  const double cut = std::abs(number(after, kDuration) - number(before, kDuration));
  constexpr double kSlowestFilm = 12;
  if (rate < kSlowestFilm || std::abs(rate - old_rate) < 1.5 || cut * rate > 1.01) return "";
  return fmt::format("from {:.0f} to {:.0f} keys a second", old_rate, rate);
}

std::string quoted_name(const Item& item) {
  return item.name.empty() ? "the model" : '\'' + item.name + '\'';
}

class Describer {
 public:
  Describer(const Inventory& before, const Inventory& after)
      : parts_(pair_items(before.parts, after.parts)),
        materials_(pair_items(before.materials, after.materials)) {
    describe_list(parts_, "part ", "was removed", "was added");
    describe_list(pair_items(before.clips, after.clips), "the clip ", "is gone", "is new");
    describe_list(materials_, "material ", "was removed", "was added");
    // An exporter may name what had no name. That is told only if it hides something else.
    if (has_hidden_ && sentences_.empty()) sentences_ = namings_;
    if (has_hidden_ && sentences_.empty()) say("", "some parts that have no names have changed");
  }

  std::vector<ModelChange> changes() && {
    std::ranges::stable_sort(sentences_, {}, &Sentence::place);
    std::vector<ModelChange> changes;
    std::set<std::string> said;
    for (Sentence& sentence : sentences_) {
      if (said.insert(sentence.change.text).second) changes.push_back(std::move(sentence.change));
    }
    return changes;
  }

 private:
  struct Sentence {
    ModelChange change;
    int place;  ///< Among those of its sort.
  };

  void say(const std::string& sort, const std::string& text, std::filesystem::path file = {}) {
    sentences_.push_back({{printable(text), std::move(file)}, counts_[sort]++});
  }

  void describe_list(const Pairing& pairing, const std::string& noun, const char* gone,
                     const char* added) {
    const auto subject = [&](const Item& item) {
      if (!item.name.empty()) return noun + quoted_name(item);
      return noun == "part " ? std::string("the model") : "the default material";
    };
    for (const Item* item : pairing.left.before) say(noun + gone, subject(*item) + ' ' + gone);
    for (const auto& [before, after] : pairing.pairs) {
      if (before->is_named != after->is_named || (after->is_named && before->name != after->name)) {
        say(noun + "renamed", after->is_named
                                  ? subject(*before) + " was renamed " + quoted_name(*after)
                                  : subject(*before) + " has lost its name");
        if (!before->is_named) {
          namings_.push_back(std::move(sentences_.back()));
          sentences_.pop_back();
        }
      }
      describe_item(*before, *after, subject(*after));
    }
    for (const Item* item : pairing.left.after) say(noun + added, subject(*item) + ' ' + added);
  }

  /// What follows from another change is left out.
  void describe_item(const Item& before, const Item& after, const std::string& subject) {
    std::map<std::string, FactPair> changed;
    for (const FactPair& fact : changed_facts(before, after)) changed[fact.either().name] = fact;
    const bool is_recounted =
        changed.contains(kTriangles) || changed.contains("lines") || changed.contains("points");
    const bool is_reshaped = is_recounted || changed.contains(kShape);
    const bool is_flipped = changed.contains(kWinding);
    if (const std::string rates = resampling(before, after); !rates.empty() && !changed.empty()) {
      say(kKeyRate, subject + " was resampled " + rates);
      for (const char* name : {kDuration, kTurns, kShifts}) changed.erase(name);
    }
    std::string lost_image;
    for (const auto& [name, fact] : changed) {
      const bool has_both = fact.before != nullptr && fact.after != nullptr;
      const bool is_sum = has_both && fact.either().kind == Fact::Kind::kSketch &&
                          fact.before->text == fact.after->text;
      if (name == kShape ? is_recounted
                         : is_reshaped && (is_sum || name == kCenter || name == kRadius)) {
        continue;
      }
      if ((is_flipped && name == kNormals) || (name == kCenter && changed.contains(kRadius)))
        continue;
      if ((name == kTurns || name == kShifts) &&
          (changed.contains(kDuration) || changed.contains(kFault))) {
        continue;
      }
      if (!lost_image.empty() && name.starts_with(lost_image)) continue;
      if (!has_both && fact.either().kind == Fact::Kind::kImage) lost_image = name + ' ';
      if (name == kMaterial ? materials_.has_new_names
                            : parts_.has_new_names && refers_to_parts(name) && has_both) {
        // A default material that has only been given a name hides nothing.
        has_hidden_ |= name != kMaterial || materials_.pairs.size() > 1;
        continue;
      }
      const bool is_reversed =
          name == kWinding && has_both &&
          are_close(*fact.before, *fact.after, added_rounding(before, after), -1);
      say(name,
          is_reversed ? quoted_name(after) + " is inside out" : sentence(fact, after, subject),
          has_both ? fact.after->file : "");
    }
  }

  static std::string sentence(const FactPair& fact, const Item& item, const std::string& subject) {
    static const std::map<std::string, const char*> predicates = {
        {kOffset, "has moved"},           {kCenter, "has moved"},
        {kAxes, "was turned or scaled"},  {kRadius, "was scaled"},
        {kShape, "has changed shape"},    {kWinding, "has some faces that are flipped"},
        {kTurns, "moves in another way"}, {kShifts, "moves in another way"}};
    const auto& [before, after] = fact;
    const std::string& name = fact.either().name;
    if (const auto found = predicates.find(name); found != predicates.end())
      return subject + ' ' + found->second;
    if (name == kHidden)
      return subject + (after != nullptr ? " is now hidden" : " is no longer hidden");
    if (name == kFault)
      return subject + (after != nullptr ? " is broken: " + after->text : " is no longer broken");
    if (name == kParent) {
      if (after == nullptr) return subject + " is no longer under its parent";
      return subject + " is now under " +
             (after->text.empty() ? "another part" : '\'' + after->text + '\'');
    }
    if (name == kTriangles || name == "lines" || name == "points") {
      const auto count = [](const Fact* one) {
        return one && !one->numbers.empty() ? one->numbers[0] : 0;
      };
      const double more = count(after) - count(before);
      return fmt::format("{} has {} {:.0f} {} {:.0f} {}", subject, more < 0 ? "lost" : "added",
                         std::abs(more), more < 0 ? "of its" : "to its", count(before), name);
    }
    return fmt::format("the {} of {} {}", name, quoted_name(item), predicate(fact));
  }

  static std::string predicate(const FactPair& fact) {
    const auto& [before, after] = fact;
    const Fact& one = fact.either();
    std::string usual = usual_value(one.name);
    const bool is_plural = one.name.ends_with('s') && one.name.size() > 2;
    const std::string is = is_plural ? "are " : "is ";
    const char* const has_changed = is_plural ? "have changed" : "has changed";
    if (usual.empty() && after == nullptr) return is + "gone";
    if (usual.empty() && before == nullptr) return is + "new";
    if (one.kind == Fact::Kind::kImage) return one.text == "missing" ? "is missing" : has_changed;
    const auto text = [&](const Fact* value) {
      if (value == nullptr) return std::string(usual);
      Fact shown = *value;
      shown.tolerance = std::max(shown.tolerance, one.tolerance);
      return one.name == kMaterial ? '\'' + shown.text + '\'' : value_text(shown);
    };
    const bool is_sum = one.kind == Fact::Kind::kSketch && one.text.empty();
    if (is_sum || text(before) == text(after)) return has_changed;
    return fmt::format("{} from {} to {}{}", has_changed, text(before), text(after),
                       one.name == kDuration ? " seconds" : "");
  }

  const Pairing parts_;
  const Pairing materials_;
  std::vector<Sentence> sentences_;
  std::vector<Sentence> namings_;
  std::map<std::string, int> counts_;
  bool has_hidden_ = false;  ///< A difference was put down to a change of names.
};

}  // namespace
}  // namespace inventory

std::vector<ModelChange> differences(const Inventory& before, const Inventory& after) {
  return inventory::Describer(before, after).changes();
}

}  // namespace gouraud
