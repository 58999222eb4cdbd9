// Which of the guesses that were drawn the image really shows. docs/diagnosis.md gives the rules.
#include <algorithm>
#include <set>

#include "tools/diagnose/search.h"

namespace gouraud::diagnosis {
namespace {

// Shares of the pixels that a mistake changes.
constexpr double kLeastAgreement = 0.95;  ///< They come out as the image has them.
constexpr double kMostContrary = 0.005;   ///< The image has them as if it had not been made.
constexpr double kMostUnmodelled = 0.02;  ///< They show a feature that the plain rasterizer lacks.
constexpr double kLeastOwn = 0.1;         ///< Another mistake of the guess leaves them alone.

/// How some pixels of the image are off from a drawing.
struct Errors {
  int count = 0;
  int lit = 0;  ///< Not black, so they could be darker.
  int darker = 0;
  int brighter = 0;
  int distant = 0;  ///< Off by two levels or more.

  void add(const Probe& probe, const Rgba& drawn, Edges edges) {
    ++count;
    lit += drawn[0] + drawn[1] + drawn[2] > 0 ? 1 : 0;
    if (probe.error(drawn) == 0) return;
    const Range seen = edges == Edges::kLoose ? probe.around : Range{probe.seen, probe.seen};
    int under = 0;
    int over = 0;
    for (int c = 0; c < 3; ++c) {
      under = std::max(under, drawn[c] - seen.high[c]);
      // A scale of 256 makes a byte over 127 one level brighter.
      if (seen.low[c] > drawn[c] + 1 || drawn[c] < 128)
        over = std::max(over, seen.low[c] - drawn[c]);
    }
    darker += under > 0 ? 1 : 0;
    brighter += over > 0 ? 1 : 0;
    distant += std::max(under, over) > 1 ? 1 : 0;
  }

  /// Whether rounding explains them, in a renderer whose other pixels have the `usual` errors.
  /// Cutting fractions off makes a byte darker, so with few other pixels that is always allowed.
  bool like(const Errors& usual) const {
    const auto within = [&](int Errors::*kind, int usual_count, double share) {
      return this->*kind <= 2 + (share + 2.0 * usual.*kind / std::max(usual_count, 1)) * count;
    };
    return within(&Errors::distant, usual.count, 0.01) &&
           within(&Errors::brighter, usual.count, 0.15) &&
           (usual.lit < 200 || within(&Errors::darker, usual.lit, 0.2));
  }
};

/// The slack is wide enough for any renderer, so in a dark or faint image one mistake can imitate
/// another within it. The pixels that a mistake leaves alone show how this renderer rounds.
bool fits_as_closely_as_the_rest(const Probes& grid, const Drawing& before, const Drawing& after,
                                 Edges edges) {
  Errors changed;
  Errors usual;
  for (std::size_t i = 0; i < after.size(); ++i) {
    const Probe& probe = grid.known[i];
    if (probe.slack > kSlack) continue;
    if (before[i].rgba != after[i].rgba) {
      changed.add(probe, after[i].rgba, edges);
    } else if (probe.around.width() > 0) {  // A flat colour is only one sample of rounding.
      usual.add(probe, after[i].rgba, edges);
    }
  }
  return changed.like(usual);
}

/// Whether a mistake has evidence that `other` cannot have made. If not, the two together may only
/// imitate an unknown form of `other`. Places and colours are separate evidence.
bool shows_apart(Case& problem, std::size_t mistake, std::size_t other,
                 const std::vector<std::size_t>& changed) {
  const auto [first, last] =
      std::minmax(problem.mistake(mistake).stage, problem.mistake(other).stage);
  if (first == PipelineStage::kGeometry && last >= PipelineStage::kLighting) return true;
  const Drawing& alone = problem.whole({other}).drawing;
  const double own = std::ranges::count_if(changed, [&](std::size_t i) {
    return contrast(problem.grid.known[i].real, alone[i].rgba) <= problem.grid.known[i].slack;
  });
  return own >= kLeastChanged && own >= kLeastOwn * static_cast<double>(changed.size());
}

/// Whether the image shows this mistake of a guess: the pixels that it changes come out right, and
/// much closer than the size of the change.
std::optional<Group> confirm(Case& problem, const Guess& guess, std::size_t mistake, Edges edges) {
  // With loose edges, a mistake that moves surfaces could stand in for one that is only like it.
  const bool loose = edges == Edges::kLoose;
  if (loose && problem.moves_surfaces(mistake)) return std::nullopt;
  const Guess others = without(guess, mistake);
  const int left = problem.excess(guess, edges) + problem.allowance();
  if (problem.excess(others, edges) <= (loose ? 10 * left : left)) return std::nullopt;

  const Drawing& right = problem.whole({}).drawing;
  const Drawing& before = problem.whole(others).drawing;
  const Drawing& after = problem.whole(guess).drawing;
  std::vector<std::size_t> changed;
  int agreeing = 0, contrary = 0, textured = 0, painted = 0, unmodelled = 0, change = 0, error = 0;
  for (std::size_t i = 0; i < after.size(); ++i) {
    const Probe& probe = problem.grid.known[i];
    if (contrast(before[i].rgba, after[i].rgba) <= probe.slack) continue;
    changed.push_back(i);
    textured += right[i].textured ? 1 : 0;
    painted += right[i].painted ? 1 : 0;
    unmodelled += contrast(probe.plain, probe.real) > probe.slack ? 1 : 0;
    if (loose ? probe.far_off(after[i].rgba) : probe.off(after[i].rgba)) {
      contrary += probe.off(before[i].rgba) ? 0 : 1;
      continue;
    }
    ++agreeing;
    change += contrast(before[i].rgba, after[i].rgba);
    error += loose ? 0 : probe.error(after[i].rgba);
  }
  const int count = static_cast<int>(changed.size());
  if (count < kLeastChanged || agreeing < kLeastAgreement * count || error > 0.3 * change ||
      unmodelled > kMostUnmodelled * count) {
    return std::nullopt;
  }

  Group group{{mistake}, count, 3 * textured > 2 * count, 3 * painted > 2 * count};
  if (problem.guessed({mistake}).empty()) return group;
  if (contrary > problem.allowance() + kMostContrary * count ||
      !fits_as_closely_as_the_rest(problem.grid, before, after, edges)) {
    group.doubt =
        "One mistake gives nearly this image, but not exactly, so the real one may only be like it";
  }
  for (const std::size_t other : problem.guessed(others)) {
    if (shows_apart(problem, mistake, other, changed)) continue;
    group.doubt =
        "One more mistake completes the image, but it shows only where another does, so it is not "
        "certain";
  }
  return group;
}

/// An object that is out of sight says nothing of where it went, and many pairs of mistakes can
/// hide one. So a mistake in geometry must leave something in sight, and in a pair, most objects.
bool hides_its_evidence(Case& problem, const Guess& guess) {
  const auto objects_in_sight = [&](const Guess& mistakes) {
    std::set<int> objects;
    for (const DrawnPixel& pixel : problem.whole(mistakes).drawing) objects.insert(pixel.object);
    return objects.size() - objects.count(-1);
  };
  const auto stage = [&](std::size_t i) { return problem.mistake(i).stage; };
  if (std::ranges::count(guess, PipelineStage::kGeometry, stage) == 0) return false;
  return 2 * objects_in_sight(guess) <=
         (problem.guessed(guess).size() > 1 ? objects_in_sight({}) : 0);
}

/// The pixels of the image that are unlike everything within a pixel of them in a drawing. Among
/// stripes or noise, any colour is like a neighbour in the image, so that test alone is too weak.
int unlike_drawing(const Case& problem, const Drawing& drawing) {
  const std::size_t columns = problem.columns;
  return problem.grid.count([&](std::size_t i) {
    if (i <= columns || i + columns + 1 >= drawing.size()) return false;
    Range around;
    for (const std::size_t row : {i - columns, i, i + columns}) {
      for (const std::size_t k : {row - 1, row, row + 1}) around.include(drawing[k].rgba);
    }
    return !around.holds(problem.grid.known[i].seen, problem.grid.known[i].slack);
  });
}

}  // namespace

Explanation judge(Case& problem, Edges edges) {
  // A fitted amount also takes up rounding, so its lower cost must not put a listed mistake out.
  std::set<std::tuple<int, std::size_t, bool, double, Guess>> ranked;
  std::vector<Guess> pending;
  for (const auto& [guess, whole] : problem.drawn) pending.push_back(guess);
  while (!pending.empty()) {
    const Guess guess = std::move(pending.back());
    pending.pop_back();
    const int excess = std::max(problem.excess(guess, edges), problem.allowance());
    if (excess > problem.most_left(edges)) continue;
    const bool fitted = !guess.empty() && problem.is_fitted(guess.back());
    ranked.emplace(excess, guess.size(), fitted, problem.whole(guess).misfit.cost, guess);
    // A guess with a mistake to spare may reproduce the image without it.
    for (const std::size_t mistake : guess) pending.push_back(without(guess, mistake));
  }

  for (const auto& [excess, size, fitted, cost, guess] : ranked) {
    // Some amount comes close to many an image, so a fitted mistake must leave nothing over.
    if ((fitted && excess > problem.allowance()) || hides_its_evidence(problem, guess)) continue;
    if (edges == Edges::kLoose &&
        unlike_drawing(problem, problem.whole(guess).drawing) > problem.most_left(edges)) {
      continue;
    }
    std::vector<Group> groups;
    for (const std::size_t mistake : guess) {
      if (const auto group = confirm(problem, guess, mistake, edges)) groups.push_back(*group);
    }
    if (groups.size() < size) continue;
    for (Group& group : groups)
      group.mistakes = equivalents(problem, guess, group.mistakes[0], edges);
    return {guess, groups};
  }
  return {};
}

}  // namespace gouraud::diagnosis
