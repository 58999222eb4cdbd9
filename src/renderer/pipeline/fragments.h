// What the steps of the pixel stage hand to each other.
#pragma once

#include <span>

#include "renderer/pipeline/shadow_test.h"
#include "renderer/raster/barycentrics.h"
#include "renderer/raster/primitive_id.h"
#include "renderer/texture/sampling.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// A vector of pixels, and the primitive to shade at each. All have one state. The request may go
/// on for several rows.
struct Request {
  alignas(sizeof(Int)) PrimitiveId ids[kLanes];
  Float x, y;
  Mask wanted;
  unsigned run_starts;  ///< As `find_run_starts` gives them.
  int rows;
  Color4* result;
  int result_stride;            ///< From row to row.
  const std::int32_t* samples;  ///< The sample that each lane is shaded for. Null: the first.
};

using Requests = std::span<const Request>;

/// What is known so far about one row of a request: a fragment in each lane. It is all in one
/// place, so that a loop over a batch moves one pointer.
struct alignas(kVectorAlignment) Fragment : SurfacePoint {
  Color4* result;
  Mask wanted;
  WeightPair weights;
  Color4 diffuse;   ///< D, and the alpha.
  Color4 specular;  ///< S, and the fog factor in place of an alpha.
  Color4 emissive;
  TexturePoint uv[kUvSources];

  // The texture unit's work on the current texture.
  TexelAddresses addresses;
  SamplePoint sample_point;
  Probes probes;
  TexelSum sum;

  Float dither;      ///< For a cut-out: its `dither_pattern`,
  Int alpha_before;  ///< its alpha before the current texture multiplied that,
  Mask averaged;     ///< and the lanes in which that texture gave a mean of solid texels and holes.
  Float on_edge;     ///< How much of the wireframe's line covers the pixel.

  // For shadows.
  Float visibility[kMaxShadowLights];  ///< v, for each light that casts them.
  WeightPair seen_weights;             ///< With several samples: of the point that is tested.
  Receiver receiver;                   ///< That point, for the current light.
  Color4 part_diffuse, part_specular;  ///< D and S with only some of those lights.
};

using Fragments = std::span<Fragment>;

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
