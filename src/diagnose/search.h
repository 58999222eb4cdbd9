// The search for the one or two mistakes that turn a scene's picture into a wrong one.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "diagnose/evidence.h"
#include "diagnose/mistakes.h"
#include "gouraud/render.h"

namespace gouraud::golden {

/// A scene with a placed camera, its picture, and another renderer's attempt at that.
struct Case {
  Scene scene;
  RenderOptions options;
  const Image& right;
  const Image& wrong;
  Rgba background;

  /// The picture with these mistakes made.
  Image draw(const std::vector<const Mistake*>& mistakes) const;
};

/// The guesses whose every mistake the wrong picture bears out, in a sample of its pixels. The
/// best one, or none. Pixels within `slack` levels count as equal.
std::vector<Mistake> find_mistakes(const Case& problem, int slack);

}  // namespace gouraud::golden
