// A beam search. Each round adds one more mistake to the best guesses so far and tries it on about
// a thousand pixels. Only the best few are drawn whole, and verdict.cpp judges those drawings.
#include "tools/diagnose/search.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/parallel.h"

namespace gouraud::diagnosis {
namespace {

/// A guess drawn on some of the pixels.
struct Trial {
  Guess guess;
  std::size_t added = 0;
  Misfit misfit{};
  double variance = 0;
  bool changes = false;  ///< Whether the added mistake changed any of the pixels tried.
};

/// The image's variance that is left within the objects of a drawing. It is least when the objects
/// are where the image has them, even if their colours are wrong.
double variance_within_objects(const Probes& probes, const Drawing& drawing) {
  std::map<int, Vector4d> sums;  // Of red, green, blue and 1.
  double squares = 0;
  for (std::size_t i = 0; i < drawing.size(); ++i) {
    const Rgba& seen = probes.known[i].seen;
    const Vector4d color(seen[0], seen[1], seen[2], 1);
    sums.try_emplace(drawing[i].object, Vector4d::Zero()).first->second += color;
    squares += color.squaredNorm();
  }
  for (const auto& [object, sum] : sums) squares -= sum.squaredNorm() / sum[3];
  return squares;
}

/// Tries each mistake that `wanted` accepts beside `parent`, and keeps those that change a pixel.
std::vector<Trial> extend(const Case& problem, const Guess& parent, const Probes& probes,
                          const std::function<bool(std::size_t)>& wanted) {
  std::vector<Trial> trials;
  for (std::size_t i = 0; i < problem.catalog.mistakes.size(); ++i) {
    const auto alike = [&, &a = problem.mistake(i)](std::size_t j) {
      const Mistake& b = problem.mistake(j);
      return a.id == b.id || (a.family != Family::kNone && a.family == b.family);
    };
    if (wanted(i) && std::ranges::none_of(parent, alike)) trials.push_back({with(parent, i), i});
  }

  const Recipe recipe = problem.recipe(parent);
  const Coverage coverage = find_coverage(recipe, probes.pixels);
  const Drawing before = probes.draw(recipe, coverage);
  for_each_index(trials.size(), [&](std::size_t i) {
    Trial& trial = trials[i];
    const Recipe changed = problem.recipe(trial.guess);
    const Drawing after =
        problem.moves_surfaces(trial.added) ? probes.draw(changed) : probes.draw(changed, coverage);
    trial.misfit = probes.measure(after);
    trial.variance = variance_within_objects(probes, after);
    trial.changes = !std::ranges::equal(before, after, {}, &DrawnPixel::rgba, &DrawnPixel::rgba);
  });
  std::erase_if(trials, [](const Trial& trial) { return !trial.changes; });
  return trials;
}

/// The guesses with the least finite scores, of which no two have the same kinds of mistake.
std::vector<Guess> best_of(const Case& problem, const std::vector<Trial>& trials, std::size_t count,
                           const std::function<double(const Trial&)>& score) {
  std::set<std::tuple<double, double, std::size_t, const Trial*>> ranked;
  for (const Trial& t : trials) ranked.emplace(score(t), t.misfit.cost, t.guess.size(), &t);
  std::vector<Guess> best;
  std::set<std::set<std::string>> taken;
  for (const auto& [its_score, cost, size, trial] : ranked) {
    if (best.size() == count || std::isinf(its_score)) break;
    std::set<std::string> kinds;
    for (const std::size_t i : trial->guess) kinds.insert(problem.mistake(i).id);
    if (taken.insert(kinds).second) best.push_back(trial->guess);
  }
  return best;
}

Guess best_drawn(const Case& problem) {
  const auto cost = [](const auto& entry) { return entry.second.misfit.cost; };
  return std::ranges::min_element(problem.drawn, {}, cost)->first;
}

/// The mistake with the amount that brings `others` closest to the image. Unset if no amount takes
/// away most of the difference. Amounts are factors, so the steps are ratios.
std::optional<Mistake> fit(const Case& problem, const Guess& others, const FittedMistake& kind) {
  const Recipe recipe = problem.recipe(others);
  const auto with_amount = [&](double amount) {
    Recipe changed = recipe;
    kind.apply(changed, amount);
    return changed;
  };
  Probes probes = problem.choose_probes(problem.drawn.at(others).drawing);
  Coverage coverage = find_coverage(recipe, probes.pixels);
  const auto misfit = [&](double amount) {
    const Recipe changed = with_amount(amount);
    const bool moves = kind.stage == PipelineStage::kGeometry;
    return probes.measure(moves ? probes.draw(changed) : probes.draw(changed, coverage));
  };
  const auto refined = [&](double amount, double ratio) {
    std::pair best(misfit(amount).error, amount);
    for (int halving = 0; halving < 10; ++halving) {
      ratio = std::sqrt(ratio);
      for (const double next : {best.second * ratio, best.second / ratio}) {
        if (const int error = misfit(next).error; error < best.first) best = {error, next};
      }
    }
    return best.second;
  };

  // Scan the whole range, then look near the best step.
  std::array<int, 21> errors{};
  const double step = std::pow(kind.most / kind.least, 1.0 / (errors.size() - 1));
  const auto at_step = [&](auto i) { return kind.least * std::pow(step, i); };
  for (std::size_t i = 0; i < errors.size(); ++i) errors[i] = misfit(at_step(i)).error;
  double amount = refined(at_step(std::ranges::min_element(errors) - errors.begin()), step);
  const int off = misfit(amount).off;
  if (4 * off >= probes.measure(probes.draw(recipe)).off) return std::nullopt;

  // If an end of the range does as well, the image shows no amount, only that something is gone.
  if (amount < kind.least || amount > kind.most) return std::nullopt;
  if (misfit(kind.least).off <= off || misfit(kind.most).off <= off) return std::nullopt;

  // The last digits show only at a few edges, which are among the pixels that are still off.
  probes = problem.choose_probes(problem.grid.draw(with_amount(amount)));
  coverage = find_coverage(recipe, probes.pixels);
  amount = refined(amount, 1.02);
  return Mistake{kind.id, kind.describe(amount), kind.stage,
                 [apply = kind.apply, amount](Recipe& r) { apply(r, amount); }};
}

/// Adds a mistake with a fitted amount to the catalog, and draws it beside `others`.
void add_fitted(Case& problem, const Mistake& mistake, const Guess& others) {
  Recipe alone = problem.right;
  mistake.edit.apply(alone);
  const Drawing drawing = problem.grid.draw(alone);
  const int changed = problem.grid.count([&](std::size_t i) {
    return contrast(problem.grid.known[i].real, drawing[i].rgba) > problem.grid.known[i].slack;
  });
  // An amount so near the right one that it does not show alone is only rounding.
  if (changed < kLeastChanged) return;
  problem.catalog.mistakes.push_back(mistake);
  problem.whole(with(others, problem.catalog.mistakes.size() - 1));
}

/// Fits each amount, alone and beside the best guess's mistakes in other stages. Within one stage,
/// an amount could make up for a wrong guess.
void fit_amounts(Case& problem) {
  const Guess best = best_drawn(problem);
  const Guess guessed = problem.guessed(best);
  const bool one_is_enough = problem.excess(best) <= problem.allowance() && guessed.size() <= 1;
  std::vector<std::pair<Guess, FittedMistake>> jobs;
  for (const FittedMistake& kind : fitted_mistakes(problem.right)) {
    Guess others = best;
    for (const std::size_t i : guessed) {
      if (problem.mistake(i).stage == kind.stage) std::erase(others, i);
    }
    // If one listed mistake is enough, only an amount in its own stage could give the same image.
    if (one_is_enough && others == best) continue;
    const Guess alone = kind.stage == PipelineStage::kOutput ? Guess() : problem.observed;
    for (const Guess& parent : std::set{alone, others}) {
      // An amount is no cause if it only takes up the little that another mistake leaves.
      const bool little_left = problem.excess(parent) <= problem.most_left(Edges::kExact);
      if (!little_left || problem.guessed(parent).empty()) jobs.emplace_back(parent, kind);
    }
  }

  std::vector<std::optional<Mistake>> fitted(jobs.size());
  for_each_index(jobs.size(),
                 [&](std::size_t i) { fitted[i] = fit(problem, jobs[i].first, jobs[i].second); });
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (const std::optional<Mistake>& mistake = fitted[i])
      add_fitted(problem, *mistake, jobs[i].first);
  }
}

/// Such a scene is searched for single mistakes only. A light counts as many triangles.
bool is_large(const Scene& scene) {
  std::size_t size = 10'000 * scene.lights.size();
  for (const Object& object : scene.objects) size += object.mesh.triangle_count();
  return size > 200'000;
}

}  // namespace

std::vector<std::size_t> search(Case& problem, bool edges_misplaced) {
  const auto moves = [&](std::size_t i) { return problem.moves_surfaces(i); };
  const auto by_cost = [](const Trial& t) { return t.misfit.cost; };
  const auto by_colors = [&](const Trial& t) {
    return std::ranges::any_of(t.guess, moves) ? HUGE_VAL : t.misfit.far_off;
  };
  const auto by_outlines = [&](const Trial& t) { return moves(t.added) ? t.variance : HUGE_VAL; };

  const int rounds = is_large(problem.right.scene) ? 1 : 3;
  std::vector<Guess> beam = {problem.observed};
  if (!problem.observed.empty()) beam.emplace_back();
  problem.whole(problem.observed);
  std::vector<std::size_t> outline_mistakes;
  std::set<std::size_t> useful;  // The mistakes that change a pixel of this scene.
  for (int round = 0, earlier_excess = 0; round < rounds; ++round) {
    // Stop at a full explanation, or when the last mistake added has helped little.
    const Guess best = best_drawn(problem);
    const int left = problem.excess(best);
    if (left <= problem.allowance() || (round > 1 && 2 * left > earlier_excess)) break;
    earlier_excess = left;

    // Every mistake is tried beside the best guess, and the useful ones beside the others.
    const Probes probes = problem.choose_probes(problem.whole(best).drawing);
    std::vector<Trial> trials;
    for (const Guess& parent : beam) {
      const auto wanted = [&](std::size_t i) { return parent == beam[0] || useful.contains(i); };
      for (const Trial& trial : extend(problem, parent, probes, wanted)) {
        trials.push_back(trial);
        if (round == 0) useful.insert(trial.added);
      }
    }

    beam = best_of(problem, trials, round == 0 ? 4 : 2, by_cost);
    const auto widen = [&](const Guess& guess) {
      if (std::ranges::count(beam, guess) == 0) beam.push_back(guess);
    };
    if (edges_misplaced) std::ranges::for_each(best_of(problem, trials, 2, by_colors), widen);
    for (const Guess& guess : beam) problem.whole(guess);
    for (const Guess& guess : best_of(problem, trials, round == 0 ? 3 : 0, by_outlines)) {
      outline_mistakes.push_back(guess[0]);
      widen(guess);
    }
  }
  if (rounds > 1) fit_amounts(problem);
  return outline_mistakes;
}

std::vector<std::size_t> equivalents(Case& problem, const Guess& guess, std::size_t mistake,
                                     Edges edges) {
  const Guess others = without(guess, mistake);
  const Probes probes = problem.choose_probes(problem.whole(others).drawing);
  const Misfit quick = probes.measure(probes.draw(problem.recipe(guess)));
  const auto as_good = [&](const Misfit& misfit, const Misfit& best, int margin) {
    if (edges == Edges::kLoose) return misfit.far_off <= best.far_off + margin;
    return misfit.cost <= 1.05 * best.cost + 2 * margin;
  };
  const auto wanted = [&](std::size_t i) {
    return edges == Edges::kExact || !problem.moves_surfaces(i);
  };

  std::vector<std::size_t> found;
  std::set<std::string> kinds;
  for (const Trial& trial : extend(problem, others, probes, wanted)) {
    // Forms with one description count as one. An amount adds nothing to a mistake of its own name.
    const Mistake& other = problem.mistake(trial.added);
    if (kinds.contains(problem.is_fitted(trial.added) ? other.id : other.description) ||
        !as_good(trial.misfit, quick, 1) ||
        !as_good(problem.whole(trial.guess).misfit, problem.whole(guess).misfit,
                 problem.allowance())) {
      continue;
    }
    kinds.insert({other.id, other.description});
    found.push_back(trial.added);
  }
  std::ranges::stable_sort(found, {}, [&](std::size_t i) { return rarity(problem.mistake(i)); });
  return found.empty() ? std::vector{mistake} : found;
}

}  // namespace gouraud::diagnosis
