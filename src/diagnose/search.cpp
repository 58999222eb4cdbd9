// A beam search. Each round adds one more mistake to the best guesses so far and tries it on about
// a thousand pixels. Only the best few are drawn whole, and only those drawings decide anything.
#include "diagnose/search.h"

#include <algorithm>
#include <set>

#include "base/parallel.h"
#include "diagnose/fitting.h"

namespace gouraud::diagnosis {
namespace {

/// A guess may leave this share of the differing pixels unexplained.
constexpr double kMostLeft = 0.02;
constexpr double kMostLeftIfLoose = 0.08;

/// Of the pixels that a mistake changes, this share must come out as the image has them.
constexpr double kLeastAgreement = 0.95;

/// A mistake that changes fewer pixels than this could fit by chance.
constexpr int kLeastChanged = 8;

/// Beyond this many triangles, a scene is searched for single mistakes only. A light counts as
/// many.
constexpr std::size_t kLargeScene = 200'000;
constexpr std::size_t kTrianglesPerLight = 10'000;

Guess with(Guess guess, std::size_t mistake) {
  guess.insert(std::ranges::upper_bound(guess, mistake), mistake);
  return guess;
}

/// Mistakes of one family change the same number, or only take triangles away. Two of them together
/// could fit many another mistake by chance, so a guess has one at most.
std::string_view family(const Mistake& mistake) {
  const std::string_view id = mistake.id;
  if (id.starts_with("fov_") || id == "viewport_scale") return "zoom";
  if (id == "half_pixel" || id == "whole_pixel_vertices") return "sampling";
  static const std::set<std::string_view> removals = {
      "wrong_culling",           "object_missing",         "only_one_object",
      "triangles_missing",       "near_triangles_dropped", "off_screen_triangles_dropped",
      "clipped_triangle_missing"};
  return removals.contains(id) ? "removal" : id;
}

Guess without(Guess guess, std::size_t mistake) {
  std::erase(guess, mistake);
  return guess;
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

struct Trial {
  Guess guess;
  std::size_t added = 0;
  Misfit misfit;
  double variance = 0;
  bool changes = false;  ///< Whether the added mistake changed any of the pixels tried.
};

class Search {
 public:
  explicit Search(Case& problem)
      : problem_(problem), mistakes_(problem.catalog.mistakes), listed_(mistakes_.size()) {}

  Explanation run(bool edges_misplaced) {
    Explanation found;
    std::vector<Guess> beam = {problem_.observed};
    if (!problem_.observed.empty()) beam.emplace_back();
    for (const Guess& guess : beam) whole(guess);

    std::vector<bool> useful(mistakes_.size(), true);
    int earlier_excess = 0;
    for (int round = 0; round < round_count(); ++round) {
      // Stop at a full explanation, or when the last mistake added has helped little.
      const Guess best = best_drawn();
      const int left = excess(best);
      if (left <= problem_.allowance() || (round > 1 && 2 * left > earlier_excess)) break;
      earlier_excess = left;

      const std::vector<Trial> trials = extend(beam, choose_probes(best), useful);
      beam = best_of(trials, round == 0 ? 4 : 2, [](const Trial& t) { return t.misfit.cost; });
      if (edges_misplaced) {
        append(beam, best_of(trials, 2, [&](const Trial& t) {
                 const bool moves =
                     std::ranges::any_of(t.guess, [&](auto i) { return moves_surfaces(i); });
                 return moves ? std::numeric_limits<double>::infinity() : t.misfit.far_off;
               }));
      }
      for (const Guess& guess : beam) whole(guess);
      if (round > 0) continue;

      useful.assign(useful.size(), false);
      for (const Trial& trial : trials) useful[trial.added] = useful[trial.added] || trial.changes;
      const std::vector<Guess> outlines = best_of(trials, 3, [&](const Trial& t) {
        return moves_surfaces(t.added) ? t.variance : std::numeric_limits<double>::infinity();
      });
      for (const Guess& guess : outlines) found.outline_mistakes.push_back(guess[0]);
      append(beam, outlines);
    }

    if (round_count() > 1) fit_amounts();
    if (!conclude(Edges::kExact, found) && edges_misplaced) conclude(Edges::kLoose, found);
    return found;
  }

  /// The mistakes that fit the image as well as `model` does, when each is added to `others`. With
  /// no model, they must fit it exactly.
  std::vector<std::size_t> equivalents(const Guess& others, const Guess& model, Edges edges) {
    const Probes probes = choose_probes(others);
    const bool has_model = !model.empty();
    const Misfit quick =
        has_model ? measure(probes, probes.draw(problem_.recipe(model))) : Misfit{};
    const Misfit full = has_model ? whole(model).misfit : Misfit{};
    const auto as_good = [&](const Misfit& misfit, const Misfit& best, int margin) {
      if (edges == Edges::kLoose) return misfit.far_off <= best.far_off + margin;
      return misfit.cost <= 1.05 * best.cost + 2 * margin;
    };

    std::vector<std::size_t> found;
    std::set<std::string> kinds;
    for (const Trial& trial : extend({others}, probes, {})) {
      // Forms of one mistake count as one, but each light and each object is its own.
      const Mistake& mistake = mistakes_[trial.added];
      const bool names_one = mistake.id == "light_missing" || mistake.id == "object_missing";
      const std::string& kind = names_one ? mistake.description : mistake.id;
      if (edges == Edges::kLoose && moves_surfaces(trial.added)) continue;
      if (!as_good(trial.misfit, quick, 1) || kinds.contains(kind)) continue;
      if (!as_good(whole(trial.guess).misfit, full, problem_.allowance())) continue;
      kinds.insert(kind);
      found.push_back(trial.added);
    }
    return found;
  }

 private:
  /// A guess drawn on the whole grid.
  struct Whole {
    std::vector<Rgba> colors;
    std::set<int> objects;  ///< Those that are seen.
    Misfit misfit;
  };

  const Whole& whole(const Guess& guess) {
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

  int excess(const Guess& guess, Edges edges = Edges::kExact) {
    return problem_.excess(whole(guess).misfit, edges);
  }

  /// How many pixels of the right image a guess changes by more than rounding does.
  int changed_pixels(const Guess& guess) {
    const std::vector<Rgba>& right = whole({}).colors;
    const std::vector<Rgba>& colors = whole(guess).colors;
    int changed = 0;
    for (std::size_t i = 0; i < colors.size(); ++i)
      changed += contrast(right[i], colors[i]) > problem_.grid.known[i].slack ? 1 : 0;
    return changed;
  }

  /// The largest excess of a guess that reproduces the image.
  int most_left(Edges edges) {
    const int differing = std::min(excess({}, edges), excess(problem_.observed, edges));
    const double share_left = edges == Edges::kExact ? kMostLeft : kMostLeftIfLoose;
    return problem_.allowance() + static_cast<int>(share_left * differing);
  }

  Guess best_drawn() const {
    return std::ranges::min_element(drawn_, {}, [](const auto& e) { return e.second.misfit.cost; })
        ->first;
  }

  bool moves_surfaces(std::size_t mistake) const {
    return mistakes_[mistake].stage <= PipelineStage::kVisibility;
  }

  /// How many of its mistakes were not read from the background.
  std::ptrdiff_t guessed(const Guess& guess) const {
    return std::ranges::count_if(
        guess, [&](std::size_t i) { return std::ranges::count(problem_.observed, i) == 0; });
  }

  bool has_fitted(const Guess& guess) const { return !guess.empty() && guess.back() >= listed_; }

  int round_count() const {
    std::size_t size = kTrianglesPerLight * problem_.right.scene.lights.size();
    for (const Object& object : problem_.right.scene.objects) size += object.mesh.triangle_count();
    return size > kLargeScene ? 1 : 3;
  }

  Probes choose_probes(const Guess& guess) { return problem_.choose_probes(whole(guess).colors); }

  /// Fits each amount, alone and beside the best guess's mistakes in other stages. Within one
  /// stage, an amount could make up for a wrong guess.
  void fit_amounts() {
    const Guess best = best_drawn();
    std::vector<FittedMistake> kinds = fitted_mistakes(problem_.right);
    if (excess(best) <= problem_.allowance() && guessed(best) <= 1) {
      // One listed mistake is enough. But another power can imitate a highlight's wrong vectors.
      std::erase_if(kinds,
                    [](const FittedMistake& kind) { return !kind.id.starts_with("power_"); });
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
        if (guessed(parent) > 0 && excess(parent) <= most_left(Edges::kExact)) continue;
        if (!probes.contains(parent)) probes[parent] = choose_probes(parent);
        jobs.emplace_back(parent, &kind);
      }
    }

    std::vector<std::optional<Mistake>> fitted(jobs.size());
    for_each_index(jobs.size(), [&](std::size_t i) {
      const auto& [parent, kind] = jobs[i];
      fitted[i] = fit(problem_, parent, probes.at(parent), *kind);
    });
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      if (!fitted[i]) continue;
      mistakes_.push_back(*fitted[i]);
      // An amount so near the right one that it does not show alone is only rounding.
      if (changed_pixels({mistakes_.size() - 1}) < kLeastChanged) {
        drawn_.erase(Guess{mistakes_.size() - 1});
        mistakes_.pop_back();
        continue;
      }
      whole(with(jobs[i].first, mistakes_.size() - 1));
    }
  }

  /// Tries each mistake with the first parent, and the useful ones with the others.
  std::vector<Trial> extend(const std::vector<Guess>& parents, const Probes& probes,
                            const std::vector<bool>& useful) const {
    std::vector<Trial> trials;
    for (const Guess& parent : parents) {
      const std::size_t first = trials.size();
      for (std::size_t i = 0; i < mistakes_.size(); ++i) {
        const auto same_kind = [&](std::size_t j) {
          return family(mistakes_[j]) == family(mistakes_[i]);
        };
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
        trial.changes =
            !std::ranges::equal(before, after, {}, &DrawnPixel::rgba, &DrawnPixel::rgba);
      });
    }
    std::erase_if(trials, [](const Trial& trial) { return !trial.changes; });
    return trials;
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

  /// Whether the image shows this mistake of a guess: the pixels that it changes come out right,
  /// and much closer than the size of the change.
  std::optional<Group> confirm(const Guess& guess, std::size_t mistake, Edges edges) {
    // With loose edges, a mistake that moves surfaces could stand in for one that is only like it.
    if (edges == Edges::kLoose && moves_surfaces(mistake)) return std::nullopt;
    const Guess others = without(guess, mistake);
    const int left = excess(guess, edges) + problem_.allowance();
    if (excess(others, edges) <= (edges == Edges::kLoose ? 10 * left : left)) return std::nullopt;
    const std::vector<Rgba>& before = whole(others).colors;
    const std::vector<Rgba>& after = whole(guess).colors;
    int changed = 0;
    int agreeing = 0;
    int textured = 0;
    double change = 0;
    double error = 0;
    for (std::size_t i = 0; i < after.size(); ++i) {
      const Probe& probe = problem_.grid.known[i];
      if (contrast(before[i], after[i]) <= probe.slack) continue;
      ++changed;
      textured += problem_.right_drawing[i].textured ? 1 : 0;
      if (edges == Edges::kLoose ? probe.far_off(after[i]) : probe.off(after[i])) continue;
      ++agreeing;
      change += contrast(before[i], after[i]);
      error += edges == Edges::kLoose ? 0 : probe.error(after[i]);
    }
    if (changed < kLeastChanged || agreeing < kLeastAgreement * changed || error > 0.3 * change) {
      return std::nullopt;
    }
    return Group{{mistake}, changed, 3 * textured > 2 * changed};
  }

  /// An object that is out of sight says nothing of where it went, and many pairs of mistakes can
  /// hide one. So a mistake in geometry must leave something in sight, and in a pair, most objects.
  bool hides_its_evidence(const Guess& guess) {
    const auto in_geometry = [&](std::size_t i) {
      return mistakes_[i].stage == PipelineStage::kGeometry;
    };
    if (std::ranges::none_of(guess, in_geometry)) return false;
    const std::size_t seen = whole(guess).objects.size();
    return seen == 0 || (guessed(guess) > 1 && 2 * seen <= whole({}).objects.size());
  }

  /// The pixels of the image that are unlike everything within a pixel of them in a drawing. Among
  /// stripes or noise, any colour is like a neighbour in the image, so that test alone is too weak.
  int unlike_drawing(const Guess& guess) {
    const std::vector<Rgba>& colors = whole(guess).colors;
    const std::size_t columns = problem_.columns;
    int unlike = 0;
    for (std::size_t i = columns + 1; i + columns + 1 < colors.size(); ++i) {
      Probe drawn = {colors[i], colors[i], colors[i], colors[i], {}, problem_.grid.known[i].slack};
      for (const std::size_t row : {i - columns, i, i + columns}) {
        for (const std::size_t k : {row - 1, row, row + 1}) drawn.include(colors[k]);
      }
      unlike += drawn.far_off(problem_.grid.known[i].seen) ? 1 : 0;
    }
    return unlike;
  }

  /// Takes the best guess that reproduces the image and has no mistake to spare.
  bool conclude(Edges edges, Explanation& found) {
    // A guess with a mistake to spare may reproduce the image without it.
    std::set<Guess> fitting;
    std::vector<Guess> pending;
    for (const auto& [guess, drawing] : drawn_) pending.push_back(guess);
    while (!pending.empty()) {
      const Guess guess = std::move(pending.back());
      pending.pop_back();
      if (excess(guess, edges) > most_left(edges) || !fitting.insert(guess).second) continue;
      for (const std::size_t mistake : guess) pending.push_back(without(guess, mistake));
    }
    std::vector<Guess> ranked(fitting.begin(), fitting.end());
    // A fitted amount also takes up rounding, so its lower cost must not put a listed mistake out.
    std::ranges::stable_sort(ranked, {}, [&](const Guess& guess) {
      return std::tuple(std::max(excess(guess, edges), problem_.allowance()), guess.size(),
                        has_fitted(guess), whole(guess).misfit.cost);
    });

    for (const Guess& guess : ranked) {
      // Some amount comes close to many an image, so a fitted mistake must leave nothing over.
      if (hides_its_evidence(guess) ||
          (has_fitted(guess) && excess(guess, edges) > problem_.allowance()))
        continue;
      if (edges == Edges::kLoose && unlike_drawing(guess) > most_left(edges)) continue;
      std::vector<Group> groups;
      for (const std::size_t mistake : guess) {
        if (const std::optional<Group> group = confirm(guess, mistake, edges))
          groups.push_back(*group);
      }
      if (groups.size() < guess.size()) continue;
      for (Group& group : groups) {
        const std::size_t mistake = group.mistakes[0];
        const std::vector<std::size_t> same = equivalents(without(guess, mistake), guess, edges);
        if (!same.empty()) group.mistakes = same;
      }
      found.guess = guess;
      found.groups = std::move(groups);
      found.edges = edges;
      found.complete = excess(guess) <= problem_.allowance();
      found.share = 1 - 1.0 * whole(guess).misfit.off / std::max(whole({}).misfit.off, 1);
      return true;
    }
    return false;
  }

  Case& problem_;
  std::vector<Mistake>& mistakes_;
  std::size_t listed_;  ///< The mistakes from here on are fitted.
  std::map<Guess, Whole> drawn_;
};

}  // namespace

Explanation search(Case& problem, bool edges_misplaced) {
  return Search(problem).run(edges_misplaced);
}

std::vector<std::size_t> reproducing_mistakes(Case& problem) {
  return Search(problem).equivalents({}, {}, Edges::kExact);
}

}  // namespace gouraud::diagnosis
