// Everything that the kernels need to draw one frame, as plain numbers and pointers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "gouraud/image.h"
#include "mesh/meshlets.h"
#include "prepare/contact.h"
#include "raster/tile.h"
#include "scene/view.h"
#include "shading/parameters.h"

namespace gouraud {

/// A material, split into what the vertices need and what the pixels need.
struct DrawMaterial {
  Reflectance reflectance;
  int surface;  ///< In Frame::surfaces.
};

/// One object of the scene, or one marker.
struct Draw {
  Instance instance;
  Placement placement;  ///< Changes with the camera.
  Cull cull;
  bool two_sided;
  int first_triangle;  ///< The place of its first triangle among all of the scene's.
  int first_material;  ///< In Frame::materials.
  bool one_material;
  Float3 id_color;  ///< For Show::kObject.

  const PreparedMesh& mesh() const { return *instance.mesh; }
  int material(const Meshlet& meshlet) const {
    return first_material + (one_material ? 0 : meshlet.material);
  }
};

struct Frame {
  // From the scene.
  int width;
  int height;
  int samples;
  bool has_alpha;
  Float3 background;
  float background_alpha;
  bool affine;
  std::vector<Draw> draws;
  std::vector<DrawMaterial> materials;
  std::vector<Surface> surfaces;

  // From the camera.
  DepthLimits limits;
  Eye eye;
  EyeLighting lighting;
  EyeFog fog;
  float depth_grey_slope;  ///< Show::kDepth's grey = offset + slope x view z.
  float depth_grey_offset;

  Rectangle picture() const {
    return {-(width / 2), -(height / 2), width - width / 2, height - height / 2};
  }
};

/// A meshlet that may be visible, and where.
struct BinnedMeshlet {
  float nearest;
  int draw;
  int meshlet;
  std::int16_t left, top, right, bottom;

  Rectangle box() const { return {left, top, right, bottom}; }
};

/// How far the scene got through the pipeline, to say why a picture is empty, dark or in doubt.
struct Progress {
  bool in_view = false;     ///< A triangle reached the picture.
  bool culled = false;      ///< A triangle there faced the wrong way.
  bool covered = false;     ///< A triangle covered a sample.
  bool opaque = false;      ///< A pixel had some alpha.
  bool lit = false;         ///< A fogged pixel had some colour before the fog.
  bool bright = false;      ///< A pixel had some colour.
  int uncertain_draw = -1;  ///< The last with a Contact::kUncertain.

  void add(const Progress& other) {
    in_view |= other.in_view;
    culled |= other.culled;
    covered |= other.covered;
    opaque |= other.opaque;
    lit |= other.lit;
    bright |= other.bright;
    uncertain_draw = std::max(uncertain_draw, other.uncertain_draw);
  }
};

}  // namespace gouraud
