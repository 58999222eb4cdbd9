// What the steps of the pixel stage hand to each other.
#pragma once

#include <span>

#include "pipeline/corner_addresses.h"
#include "shading/blending.h"
#include "shading/lighting.h"
#include "texture/sampling.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// A vector of pixels on one row, and the triangle to shade at each. All have one surface.
struct Request {
  int surface;
  Mask wanted;
  Layer* result;
  const float* x;  ///< The pixels' raster x.
  const CornerAddresses* corners;
};

/// What the steps know so far about a vector of pixels.
struct Fragment {
  Rgb diffuse;
  Rgb specular;
  TexturePoint uv;
  Float alpha;
  Float fog;
  Float on_edge;       ///< How much of the wireframe's line covers the pixel.
  SurfacePoint point;  ///< If the surface needs geometry.
};

/// Requests for one surface. Each step runs over all of them before the next begins: short loops of
/// independent work let the processor overlap one vector's waiting with another's arithmetic.
struct Batch {
  static constexpr int kCapacity = 16;

  const Request* requests[kCapacity];
  Fragment fragments[kCapacity];
  int size;

  HWY_INLINE std::span<Fragment> filled() { return std::span(fragments).first(size); }
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
