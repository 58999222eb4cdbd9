#include "tools/diagnose/verdict.h"

#include <algorithm>
#include <optional>

namespace gouraud::diagnosis {
namespace {

/// Of the pixels that a mistake changes, this share must come out as the image has them.
constexpr double kLeastAgreement = 0.95;

/// At most this share of them may be as if the mistake had not been made.
constexpr double kMostContrary = 0.005;

/// At most this share of them may show a feature that the plain rasterizer lacks.
constexpr double kMostUnmodelled = 0.02;

/// Beside another mistake, this share of them must be ones that the other leaves alone.
constexpr double kLeastOwn = 0.1;

/// How some pixels of the image are off from a drawing.
class Errors {
 public:
  void add(const Probe& probe, const Rgba& drawn, Edges edges) {
    ++count_;
    lit_ += drawn[0] + drawn[1] + drawn[2] > 0 ? 1 : 0;
    if (probe.error(drawn) == 0) return;
    const Rgba& low = edges == Edges::kLoose ? probe.low : probe.seen;
    const Rgba& high = edges == Edges::kLoose ? probe.high : probe.seen;
    int darker = 0;
    int brighter = 0;
    for (int c = 0; c < 3; ++c) {
      darker = std::max(darker, drawn[c] - high[c]);
      const int over = low[c] - drawn[c];
      if (over > 1 || drawn[c] < 128) brighter = std::max(brighter, over);
    }
    darker_ += darker > 0 ? 1 : 0;
    brighter_ += brighter > 0 ? 1 : 0;
    far_ += std::max(darker, brighter) > 1 ? 1 : 0;
  }

  /// Whether rounding explains them, in a renderer whose other pixels have the `usual` errors.
  /// Cutting fractions off makes a byte one level darker, and a scale of 256 makes one over 127 a
  /// level brighter. Any other error must be as common among the usual ones.
  bool like(const Errors& usual) const {
    const auto within = [&](int Errors::*kind, int usual_count, double share) {
      const double usual_share = 1.0 * usual.*kind / std::max(usual_count, 1);
      return this->*kind <= 2 + (share + 2 * usual_share) * count_;
    };
    const bool rounding_is_known = usual.lit_ >= 200;
    return within(&Errors::far_, usual.count_, 0.01) &&
           within(&Errors::brighter_, usual.count_, 0.15) &&
           (!rounding_is_known || within(&Errors::darker_, usual.lit_, 0.2));
  }

 private:
  int count_ = 0;
  int lit_ = 0;  ///< Not black, so they could be darker.
  int darker_ = 0;
  int brighter_ = 0;
  int far_ = 0;  ///< Off by two levels or more.
};

class Judge {
 public:
  Judge(const Case& problem, Trials& trials, Edges edges)
      : problem_(problem), mistakes_(problem.catalog.mistakes), trials_(trials), edges_(edges) {}

  Explanation run() {
    // A guess with a mistake to spare may reproduce the image without it.
    std::set<Guess> fitting;
    std::vector<Guess> pending;
    for (const auto& [guess, drawing] : trials_.drawn()) pending.push_back(guess);
    while (!pending.empty()) {
      const Guess guess = std::move(pending.back());
      pending.pop_back();
      if (trials_.excess(guess, edges_) > trials_.most_left(edges_) ||
          !fitting.insert(guess).second)
        continue;
      for (const std::size_t mistake : guess) pending.push_back(without(guess, mistake));
    }
    std::vector<Guess> ranked(fitting.begin(), fitting.end());
    // A fitted amount also takes up rounding, so its lower cost must not put a listed mistake out.
    std::ranges::stable_sort(ranked, {}, [&](const Guess& guess) {
      return std::tuple(std::max(trials_.excess(guess, edges_), problem_.allowance()), guess.size(),
                        trials_.has_fitted(guess), trials_.whole(guess).misfit.cost);
    });

    for (const Guess& guess : ranked) {
      // Some amount comes close to many an image, so a fitted mistake must leave nothing over.
      if (hides_its_evidence(guess) ||
          (trials_.has_fitted(guess) && trials_.excess(guess, edges_) > problem_.allowance()))
        continue;
      if (edges_ == Edges::kLoose && unlike_drawing(guess) > trials_.most_left(edges_)) continue;
      std::vector<Group> groups;
      for (const std::size_t mistake : guess) {
        if (const std::optional<Group> group = confirm(guess, mistake)) groups.push_back(*group);
      }
      if (groups.size() < guess.size()) continue;
      for (Group& group : groups) {
        const std::size_t mistake = group.mistakes[0];
        const std::vector<std::size_t> same =
            trials_.equivalents(without(guess, mistake), guess, edges_);
        if (!same.empty()) group.mistakes = same;
      }
      Explanation found;
      found.guess = guess;
      found.groups = std::move(groups);
      found.edges = edges_;
      found.complete = trials_.excess(guess) <= problem_.allowance();
      found.share =
          1 - 1.0 * trials_.whole(guess).misfit.off / std::max(trials_.whole({}).misfit.off, 1);
      return found;
    }
    return {};
  }

 private:
  /// Whether the image shows this mistake of a guess: the pixels that it changes come out right,
  /// and much closer than the size of the change.
  std::optional<Group> confirm(const Guess& guess, std::size_t mistake) {
    const bool loose = edges_ == Edges::kLoose;
    // With loose edges, a mistake that moves surfaces could stand in for one that is only like it.
    if (loose && trials_.moves_surfaces(mistake)) return std::nullopt;
    const Guess others = without(guess, mistake);
    const int left = trials_.excess(guess, edges_) + problem_.allowance();
    if (trials_.excess(others, edges_) <= (loose ? 10 * left : left)) return std::nullopt;

    const std::vector<Rgba>& before = trials_.whole(others).colors;
    const std::vector<Rgba>& after = trials_.whole(guess).colors;
    std::vector<std::size_t> changed;
    int agreeing = 0;
    int textured = 0;
    int unmodelled = 0;
    int contrary = 0;  // The image has these as they are without the mistake.
    double change = 0;
    double error = 0;
    for (std::size_t i = 0; i < after.size(); ++i) {
      const Probe& probe = problem_.grid.known[i];
      if (contrast(before[i], after[i]) <= probe.slack) continue;
      changed.push_back(i);
      textured += problem_.right_drawing[i].textured ? 1 : 0;
      unmodelled += contrast(probe.plain, probe.real) > probe.slack ? 1 : 0;
      if (loose ? probe.far_off(after[i]) : probe.off(after[i])) {
        contrary += probe.off(before[i]) ? 0 : 1;
        continue;
      }
      ++agreeing;
      change += contrast(before[i], after[i]);
      error += loose ? 0 : probe.error(after[i]);
    }
    const int count = static_cast<int>(changed.size());
    if (count < kLeastChanged || agreeing < kLeastAgreement * count || error > 0.3 * change ||
        unmodelled > kMostUnmodelled * count) {
      return std::nullopt;
    }

    Group group{{mistake}, count, 3 * textured > 2 * count};
    if (trials_.guessed({mistake}).empty()) return group;
    if (contrary > problem_.allowance() + kMostContrary * count ||
        !fits_as_closely_as_the_rest(before, after)) {
      group.doubt = Doubt::kInexact;
    }
    for (const std::size_t other : trials_.guessed(others)) {
      if (!shows_apart(mistake, other, changed)) group.doubt = Doubt::kOverlapped;
    }
    return group;
  }

  /// The slack is wide enough for any renderer, so in a dark or faint image one mistake can imitate
  /// another within it. The pixels that a mistake leaves alone show how this renderer rounds.
  bool fits_as_closely_as_the_rest(const std::vector<Rgba>& before,
                                   const std::vector<Rgba>& after) const {
    Errors changed;
    Errors usual;
    for (std::size_t i = 0; i < after.size(); ++i) {
      const Probe& probe = problem_.grid.known[i];
      if (probe.slack > kSlack) continue;
      if (before[i] != after[i]) {
        changed.add(probe, after[i], edges_);
      } else if (probe.low != probe.high) {
        // A flat colour is one sample of rounding, however many pixels have it.
        usual.add(probe, after[i], edges_);
      }
    }
    return changed.like(usual);
  }

  /// Whether a mistake has evidence that `other` cannot have made. If not, the two together may
  /// only imitate an unknown form of `other`. Places and colours are separate evidence.
  bool shows_apart(std::size_t mistake, std::size_t other,
                   const std::vector<std::size_t>& changed) {
    const auto [first, last] = std::minmax(mistakes_[mistake].stage, mistakes_[other].stage);
    if (first == PipelineStage::kGeometry && last >= PipelineStage::kLighting) return true;
    const std::vector<Rgba>& right = trials_.whole({}).colors;
    const std::vector<Rgba>& alone = trials_.whole({other}).colors;
    const auto own = std::ranges::count_if(changed, [&](std::size_t i) {
      return contrast(right[i], alone[i]) <= problem_.grid.known[i].slack;
    });
    return own >= kLeastChanged &&
           static_cast<double>(own) >= kLeastOwn * static_cast<double>(changed.size());
  }

  /// An object that is out of sight says nothing of where it went, and many pairs of mistakes can
  /// hide one. So a mistake in geometry must leave something in sight, and in a pair, most objects.
  bool hides_its_evidence(const Guess& guess) {
    const auto in_geometry = [&](std::size_t i) {
      return mistakes_[i].stage == PipelineStage::kGeometry;
    };
    if (std::ranges::none_of(guess, in_geometry)) return false;
    const std::size_t seen = trials_.whole(guess).objects.size();
    return seen == 0 ||
           (trials_.guessed(guess).size() > 1 && 2 * seen <= trials_.whole({}).objects.size());
  }

  /// The pixels of the image that are unlike everything within a pixel of them in a drawing. Among
  /// stripes or noise, any colour is like a neighbour in the image, so that test alone is too weak.
  int unlike_drawing(const Guess& guess) {
    const std::vector<Rgba>& colors = trials_.whole(guess).colors;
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

  const Case& problem_;
  const std::vector<Mistake>& mistakes_;
  Trials& trials_;
  Edges edges_;
};

}  // namespace

Explanation judge(const Case& problem, Trials& trials, Edges edges) {
  return Judge(problem, trials, edges).run();
}

}  // namespace gouraud::diagnosis
