// What a scene can tell about two pictures of it: where they differ, and why.
//
// Both functions draw the scene at the pictures' size. They throw Error if the scene, the options
// or a picture is not valid, or if the pictures' sizes differ.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gouraud/image.h"
#include "gouraud/render.h"
#include "gouraud/scene.h"

namespace gouraud {

/// The differing pixels that fall on one object. Each is counted in one of the three places.
struct ObjectDifference {
  std::optional<std::size_t> object{};  ///< Its index in Scene::objects. Unset: the background.
  std::string name{};                   ///< Its name, "object INDEX" or "background".
  std::int64_t on_outline = 0;          ///< On either side of its border with anything else.
  std::int64_t on_triangle_edges = 0;
  std::int64_t inside_faces = 0;
  double brightening = 0;  ///< Actual less expected, in levels; the mean over these pixels.

  std::int64_t pixels() const { return on_outline + on_triangle_edges + inside_faces; }

  /// One line.
  std::string text() const;
};

/// The objects on which pixels are off by more than `max_delta` levels, the most changed first.
std::vector<ObjectDifference> locate_differences(const Scene& scene, const Image& expected,
                                                 const Image& actual, int max_delta = 0,
                                                 const RenderOptions& options = {});

/// A classic mistake that a picture shows.
struct Cause {
  std::string id{};           ///< For programs: "upside_down", "light_missing"...
  std::string description{};  ///< For people: the mistake, and where to look for it.
  double share = 0;           ///< Of the difference that it explains; 0 to 1.
};

struct Diagnosis {
  std::vector<Cause> causes{};  ///< None, one or two; the larger share first.
  /// The picture examined is the one further from the scene's own: usually the actual one.
  bool examined_expected = false;
  std::vector<std::string> notes{};  ///< Whatever else was noticed.

  /// A few lines.
  std::string text() const;
};

/// Draws the scene with each classic mistake, alone and in pairs, and names those that reproduce
/// the wrong picture. That may also be off by two levels anywhere, and at a few edge pixels.
Diagnosis diagnose(const Scene& scene, const Image& expected, const Image& actual,
                   const RenderOptions& options = {});

}  // namespace gouraud
