// Guesses at an image's mistakes, drawn and measured.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "tools/diagnose/case.h"

namespace gouraud::diagnosis {

/// A mistake that changes fewer pixels than this could fit by chance.
inline constexpr int kLeastChanged = 8;

Guess with(Guess guess, std::size_t mistake);
Guess without(Guess guess, std::size_t mistake);

/// A guess drawn on some of the pixels.
struct Trial {
  Guess guess;
  std::size_t added = 0;
  Misfit misfit;
  double variance = 0;
  bool changes = false;  ///< Whether the added mistake changed any of the pixels tried.
};

/// A guess drawn on the whole grid.
struct Whole {
  std::vector<Rgba> colors;
  std::set<int> objects;  ///< Those that are seen.
  Misfit misfit;
};

class Trials {
 public:
  explicit Trials(Case& problem)
      : problem_(problem), mistakes_(problem.catalog.mistakes), listed_(mistakes_.size()) {}

  /// Each guess is drawn once, and kept in drawn().
  const Whole& whole(const Guess& guess);
  const std::map<Guess, Whole>& drawn() const { return drawn_; }

  /// Adds a mistake with a fitted amount to the catalog, and draws it beside `others`.
  void add_fitted(const Mistake& mistake, const Guess& others);

  /// Tries each mistake with the first parent, and the useful ones with the others.
  std::vector<Trial> extend(const std::vector<Guess>& parents, const Probes& probes,
                            const std::vector<bool>& useful) const;

  /// The mistakes that fit the image as well as `model` does, when each is added to `others`. With
  /// no model, they must fit it exactly.
  std::vector<std::size_t> equivalents(const Guess& others, const Guess& model, Edges edges);

  int excess(const Guess& guess, Edges edges = Edges::kExact) {
    return problem_.excess(whole(guess).misfit, edges);
  }

  /// The largest excess of a guess that reproduces the image.
  int most_left(Edges edges);

  Probes choose_probes(const Guess& guess) { return problem_.choose_probes(whole(guess).colors); }

  bool moves_surfaces(std::size_t mistake) const {
    return mistakes_[mistake].stage <= PipelineStage::kVisibility;
  }

  /// A guess without the mistakes that were read from the background.
  Guess guessed(Guess guess) const;

  bool has_fitted(const Guess& guess) const { return !guess.empty() && guess.back() >= listed_; }

 private:
  Case& problem_;
  std::vector<Mistake>& mistakes_;
  std::size_t listed_;  ///< The mistakes from here on are fitted.
  std::map<Guess, Whole> drawn_;
};

}  // namespace gouraud::diagnosis
