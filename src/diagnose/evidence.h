// How well a guessed picture accounts for a wrong one. All the pictures here have one size, and a
// pixel is right if it is within `slack` levels.
#pragma once

#include <cstdint>
#include <vector>

#include "gouraud/image.h"

namespace gouraud::golden {

/// The size of a difference. Each wrong pixel counts, and more if it is far off, but only up to a
/// limit, so that a few edge pixels cannot outweigh a faint change to a whole face.
std::int64_t distance(const Image& a, const Image& b, int slack);

/// What a mistake predicts, set against what the wrong picture shows.
struct Votes {
  std::int64_t cast = 0;        ///< Pixels that the mistake changes by too much to be rounding.
  std::int64_t right = 0;       ///< Those that have the predicted value.
  std::int64_t nearer = 0;      ///< Those that are at least much nearer to it.
  std::int64_t background = 0;  ///< Those that show only the background's colour.
};

Votes count_votes(const Image& without, const Image& with, const Image& wrong,
                  const Rgba& background, int slack);

/// The factor k for which k x right is nearest to wrong, away from the background and from white.
double brightness_ratio(const Image& right, const Image& wrong, const Rgba& background);

/// Picks a few rows and columns from pictures, so that hundreds of guesses are cheap to try. It
/// favours those where `a` and `b` differ, and with each takes its mirror image: turning a sample
/// over gives the sample of the picture turned over.
class Sampler {
 public:
  Sampler(const Image& a, const Image& b, int slack);

  Image operator()(const Image& image) const;

 private:
  std::vector<int> columns_;
  std::vector<int> rows_;
};

}  // namespace gouraud::golden
