// A beam search. Each round adds one more mistake to the best guesses so far and tries it on about
// a thousand pixels. Only the best few are drawn whole, and verdict.cpp judges those drawings.
#include "tools/diagnose/search.h"

#include <algorithm>
#include <set>

#include "base/parallel.h"
#include "tools/diagnose/fitting.h"
#include "tools/diagnose/verdict.h"

namespace gouraud::diagnosis {
namespace {

/// Beyond this many triangles, a scene is searched for single mistakes only. A light counts as
/// many.
constexpr std::size_t kLargeScene = 200'000;
constexpr std::size_t kTrianglesPerLight = 10'000;

class Search {
 public:
  explicit Search(Case& problem)
      : problem_(problem), mistakes_(problem.catalog.mistakes), trials_(problem) {}

  Explanation run(bool edges_misplaced) {
    std::vector<std::size_t> outline_mistakes;
    std::vector<Guess> beam = {problem_.observed};
    if (!problem_.observed.empty()) beam.emplace_back();
    for (const Guess& guess : beam) trials_.whole(guess);

    std::vector<bool> useful(mistakes_.size(), true);
    int earlier_excess = 0;
    for (int round = 0; round < round_count(); ++round) {
      // Stop at a full explanation, or when the last mistake added has helped little.
      const Guess best = best_drawn();
      const int left = trials_.excess(best);
      if (left <= problem_.allowance() || (round > 1 && 2 * left > earlier_excess)) break;
      earlier_excess = left;

      const std::vector<Trial> trials = trials_.extend(beam, trials_.choose_probes(best), useful);
      beam = best_of(trials, round == 0 ? 4 : 2, [](const Trial& t) { return t.misfit.cost; });
      if (edges_misplaced) {
        append(beam, best_of(trials, 2, [&](const Trial& t) {
                 const bool moves = std::ranges::any_of(
                     t.guess, [&](auto i) { return trials_.moves_surfaces(i); });
                 return moves ? std::numeric_limits<double>::infinity() : t.misfit.far_off;
               }));
      }
      for (const Guess& guess : beam) trials_.whole(guess);
      if (round > 0) continue;

      useful.assign(useful.size(), false);
      for (const Trial& trial : trials) useful[trial.added] = useful[trial.added] || trial.changes;
      const std::vector<Guess> outlines = best_of(trials, 3, [&](const Trial& t) {
        return trials_.moves_surfaces(t.added) ? t.variance
                                               : std::numeric_limits<double>::infinity();
      });
      for (const Guess& guess : outlines) outline_mistakes.push_back(guess[0]);
      append(beam, outlines);
    }

    if (round_count() > 1) fit_amounts();
    Explanation found = judge(problem_, trials_, Edges::kExact);
    if (found.guess.empty() && edges_misplaced) found = judge(problem_, trials_, Edges::kLoose);
    found.outline_mistakes = outline_mistakes;
    return found;
  }

 private:
  Guess best_drawn() const {
    return std::ranges::min_element(trials_.drawn(), {},
                                    [](const auto& e) { return e.second.misfit.cost; })
        ->first;
  }

  int round_count() const {
    std::size_t size = kTrianglesPerLight * problem_.right.scene.lights.size();
    for (const Object& object : problem_.right.scene.objects) size += object.mesh.triangle_count();
    return size > kLargeScene ? 1 : 3;
  }

  /// Fits each amount, alone and beside the best guess's mistakes in other stages. Within one
  /// stage, an amount could make up for a wrong guess.
  void fit_amounts() {
    const Guess best = best_drawn();
    std::vector<FittedMistake> kinds = fitted_mistakes(problem_.right);
    if (trials_.excess(best) <= problem_.allowance() && trials_.guessed(best).size() <= 1) {
      // One listed mistake is enough. But if it only changes an amount, so might any other.
      std::erase_if(kinds, [&](const FittedMistake& kind) {
        return std::ranges::none_of(
            trials_.guessed(best), [&](std::size_t i) { return mistakes_[i].stage == kind.stage; });
      });
    }
    std::vector<std::pair<Guess, const FittedMistake*>> jobs;
    std::map<Guess, Probes> probes;
    for (const FittedMistake& kind : kinds) {
      Guess others = best;
      std::erase_if(others, [&](std::size_t i) {
        return mistakes_[i].stage == kind.stage && std::ranges::count(problem_.observed, i) == 0;
      });
      const Guess alone = kind.stage == PipelineStage::kOutput ? Guess() : problem_.observed;
      for (const Guess& parent : std::set{alone, others}) {
        // An amount is no cause if it only takes up the little that another mistake leaves.
        if (!trials_.guessed(parent).empty() &&
            trials_.excess(parent) <= trials_.most_left(Edges::kExact))
          continue;
        if (!probes.contains(parent)) probes[parent] = trials_.choose_probes(parent);
        jobs.emplace_back(parent, &kind);
      }
    }

    std::vector<std::optional<Mistake>> fitted(jobs.size());
    for_each_index(jobs.size(), [&](std::size_t i) {
      const auto& [parent, kind] = jobs[i];
      fitted[i] = fit(problem_, parent, probes.at(parent), *kind);
    });
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      if (const std::optional<Mistake>& mistake = fitted[i])
        trials_.add_fitted(*mistake, jobs[i].first);
    }
  }

  /// The guesses with the least scores, of which no two have the same kinds of mistake.
  std::vector<Guess> best_of(std::vector<Trial> trials, std::size_t count,
                             const std::function<double(const Trial&)>& score) const {
    std::ranges::stable_sort(trials, {}, [&](const Trial& t) {
      return std::tuple(score(t), t.misfit.cost, t.guess.size());
    });
    std::vector<Guess> best;
    std::set<std::set<std::string>> taken;
    for (const Trial& trial : trials) {
      if (best.size() == count || std::isinf(score(trial))) break;
      std::set<std::string> kinds;
      for (const std::size_t i : trial.guess) kinds.insert(mistakes_[i].id);
      if (taken.insert(kinds).second) best.push_back(trial.guess);
    }
    return best;
  }

  static void append(std::vector<Guess>& guesses, const std::vector<Guess>& more) {
    for (const Guess& guess : more) {
      if (std::ranges::count(guesses, guess) == 0) guesses.push_back(guess);
    }
  }

  Case& problem_;
  const std::vector<Mistake>& mistakes_;
  Trials trials_;
};

}  // namespace

Explanation search(Case& problem, bool edges_misplaced) {
  return Search(problem).run(edges_misplaced);
}

std::vector<std::size_t> reproducing_mistakes(Case& problem) {
  return Trials(problem).equivalents({}, {}, Edges::kExact);
}

}  // namespace gouraud::diagnosis
