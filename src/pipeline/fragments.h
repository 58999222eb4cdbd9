// What the steps of the pixel stage hand to each other.
#pragma once

#include <span>

#include "pipeline/vertex_shading.h"
#include "raster/barycentrics.h"
#include "texture/footprint.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// A vector of pixels, and the primitive to shade at each. All have one state. If they have one
/// primitive, the request may go on for several rows.
struct Request {
  Lanes<std::int32_t> ids;  ///< A lane that is not wanted repeats one that is.
  Float x, y;
  Mask wanted;
  unsigned run_ends;  ///< As `find_run_ends` gives them.
  int rows;
  Color4* result;
  int result_stride;  ///< From row to row.
};

using Requests = std::span<const Request>;

/// What is known so far about each row of a batch's requests.
struct Fragments {
  std::size_t size;
  Mask wanted[kBatch];
  Color4* results[kBatch];
  WeightPair weights[kBatch];
  Color4 diffuse[kBatch];   ///< D, and the alpha.
  Color4 specular[kBatch];  ///< S, and the fog factor in place of an alpha.
  Color4 emissive[kBatch];
  Float alpha_ref[kBatch];
  Float on_edge[kBatch];  ///< How much of the wireframe's line covers the pixel.
  TexturePoint uv[kUvSources][kBatch];
  SurfacePoint points[kBatch];
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
