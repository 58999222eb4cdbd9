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

/// The stages of a renderer, in the order in which a mistake in one hides those in the next.
enum class PipelineStage {
  kGeometry,       ///< Which pixels each triangle covers.
  kVisibility,     ///< Which of those triangles is seen: clipping, culling and the depth test.
  kInterpolation,  ///< The weights that mix the vertex colours of unlit surfaces.
  kLighting,       ///< The lit colours, their interpolation and the fog.
  kTexturing,
  kOutput,  ///< Blending, the background and the bytes of the file.
};

/// "geometry", "visibility", "interpolation", "lighting", "texturing" or "output".
std::string stage_name(PipelineStage stage);

/// A mistake that reproduces an image.
struct Cause {
  std::string id{};           ///< For programs: "upside_down", "light_missing"...
  std::string description{};  ///< For people: the mistake, and what is right.
  double share = 0;           ///< Of the difference that it explains; 0 to 1.
  PipelineStage stage = PipelineStage::kGeometry;
  /// From 0. The causes of one group give the same image, and the renderer has only one of them.
  /// One cause from each group is needed to reproduce the image.
  int group = 0;
};

struct Diagnosis {
  /// Group by group, the larger share first. Within a group, the commonest mistake comes first.
  std::vector<Cause> causes{};
  /// The image examined is the one further from the scene's own: usually the actual one.
  bool examined_expected = false;
  std::vector<std::string> notes{};  ///< What was seen, and how to tell a group's causes apart.
  /// The first stage that is wrong. Unset if rounding explains the difference, if neither image is
  /// the scene's own, or if the image has been saved as JPEG.
  std::optional<PipelineStage> stage{};

  /// A few lines.
  std::string text() const;
};

/// Finds the first stage that is wrong. It also draws the scene with common mistakes, up to three
/// at once, and names those that reproduce the wrong image. That image may be off by two levels
/// anywhere, and at a few edge pixels. docs/diagnosis.md describes the method.
Diagnosis diagnose(const Scene& scene, const Image& expected, const Image& actual,
                   const RenderOptions& options = {});

}  // namespace gouraud
