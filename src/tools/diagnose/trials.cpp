#include "tools/diagnose/trials.h"

#include <algorithm>

#include "base/parallel.h"

namespace gouraud::diagnosis {
namespace {

/// A guess may leave this share of the differing pixels unexplained.
constexpr double kMostLeft = 0.02;
constexpr double kMostLeftIfLoose = 0.08;

/// Two such mistakes together could fit many another by chance, so a guess has one at most.
bool are_alike(const Mistake& a, const Mistake& b) {
  return a.id == b.id || (a.family != Family::kNone && a.family == b.family);
}

/// The share of the image's variance that is left within the objects of a drawing. It is least when
/// the objects are where the image has them, even if their colours are wrong.
double variance_within_objects(const Probes& probes, const Drawing& drawing) {
  std::map<int, std::pair<Vector3d, int>> sums;
  double squares = 0;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    const Rgba& seen = probes.known[i].seen;
    const Vector3d color(seen[0], seen[1], seen[2]);
    auto& [sum, count] = sums.try_emplace(drawing[i].object, Vector3d::Zero(), 0).first->second;
    sum += color;
    ++count;
    squares += color.squaredNorm();
  }
  for (const auto& [object, entry] : sums) squares -= entry.first.squaredNorm() / entry.second;
  return squares;
}

}  // namespace

Guess with(Guess guess, std::size_t mistake) {
  guess.insert(std::ranges::upper_bound(guess, mistake), mistake);
  return guess;
}

Guess without(Guess guess, std::size_t mistake) {
  std::erase(guess, mistake);
  return guess;
}

const Whole& Trials::whole(const Guess& guess) {
  const auto [entry, is_new] = drawn_.try_emplace(guess);
  if (is_new) {
    const Drawing drawing =
        guess.empty() ? problem_.right_drawing : problem_.grid.draw(problem_.recipe(guess));
    entry->second.colors = colors_of(drawing);
    for (const DrawnPixel& pixel : drawing) {
      if (pixel.object >= 0) entry->second.objects.insert(pixel.object);
    }
    entry->second.misfit = measure(problem_.grid, drawing);
  }
  return entry->second;
}

void Trials::add_fitted(const Mistake& mistake, const Guess& others) {
  const std::size_t index = mistakes_.size();
  mistakes_.push_back(mistake);
  const std::vector<Rgba>& right = whole({}).colors;
  const std::vector<Rgba>& colors = whole({index}).colors;
  int changed = 0;
  for (std::size_t i = 0; i < colors.size(); ++i)
    changed += contrast(right[i], colors[i]) > problem_.grid.known[i].slack ? 1 : 0;

  // An amount so near the right one that it does not show alone is only rounding.
  if (changed < kLeastChanged) {
    drawn_.erase(Guess{index});
    mistakes_.pop_back();
    return;
  }
  whole(with(others, index));
}

std::vector<Trial> Trials::extend(const std::vector<Guess>& parents, const Probes& probes,
                                  const std::vector<bool>& useful) const {
  std::vector<Trial> trials;
  for (const Guess& parent : parents) {
    const std::size_t first = trials.size();
    for (std::size_t i = 0; i < mistakes_.size(); ++i) {
      const auto same_kind = [&](std::size_t j) { return are_alike(mistakes_[j], mistakes_[i]); };
      if ((first > 0 && !useful[i]) || std::ranges::any_of(parent, same_kind)) continue;
      trials.push_back({with(parent, i), i, {}});
    }

    const Recipe recipe = problem_.recipe(parent);
    const Coverage coverage = find_coverage(recipe, probes.pixels);
    const Drawing before = probes.draw(recipe, coverage);
    for_each_index(trials.size() - first, [&](std::size_t i) {
      Trial& trial = trials[first + i];
      const Recipe changed = problem_.recipe(trial.guess);
      const Drawing after =
          moves_surfaces(trial.added) ? probes.draw(changed) : probes.draw(changed, coverage);
      trial.misfit = measure(probes, after);
      trial.variance = variance_within_objects(probes, after);
      trial.changes = !std::ranges::equal(before, after, {}, &DrawnPixel::rgba, &DrawnPixel::rgba);
    });
  }
  std::erase_if(trials, [](const Trial& trial) { return !trial.changes; });
  return trials;
}

std::vector<std::size_t> Trials::equivalents(const Guess& others, const Guess& model, Edges edges) {
  const Probes probes = choose_probes(others);
  const bool has_model = !model.empty();
  const Misfit quick = has_model ? measure(probes, probes.draw(problem_.recipe(model))) : Misfit{};
  const Misfit full = has_model ? whole(model).misfit : Misfit{};
  const auto as_good = [&](const Misfit& misfit, const Misfit& best, int margin) {
    if (edges == Edges::kLoose) return misfit.far_off <= best.far_off + margin;
    return misfit.cost <= 1.05 * best.cost + 2 * margin;
  };

  std::vector<std::size_t> found;
  std::set<std::string> kinds;
  for (const Trial& trial : extend({others}, probes, {})) {
    // Forms with one description count as one. An amount adds nothing to a mistake of its own name.
    const Mistake& mistake = mistakes_[trial.added];
    const std::string& kind = trial.added < listed_ ? mistake.description : mistake.id;
    if (edges == Edges::kLoose && moves_surfaces(trial.added)) continue;
    if (!as_good(trial.misfit, quick, 1) || kinds.contains(kind)) continue;
    if (!as_good(whole(trial.guess).misfit, full, problem_.allowance())) continue;
    kinds.insert({mistake.id, mistake.description});
    found.push_back(trial.added);
  }
  return found;
}

int Trials::most_left(Edges edges) {
  const int differing = std::min(excess({}, edges), excess(problem_.observed, edges));
  const double share_left = edges == Edges::kExact ? kMostLeft : kMostLeftIfLoose;
  return problem_.allowance() + static_cast<int>(share_left * differing);
}

Guess Trials::guessed(Guess guess) const {
  for (const std::size_t mistake : problem_.observed) std::erase(guess, mistake);
  return guess;
}

}  // namespace gouraud::diagnosis
