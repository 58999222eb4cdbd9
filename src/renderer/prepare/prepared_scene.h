// Everything that the stages read to draw one frame, as plain numbers and pointers.
#pragma once

#include <vector>

#include "renderer/prepare/contact.h"
#include "renderer/prepare/light_space.h"
#include "renderer/prepare/pipeline_state.h"
#include "renderer/prepare/view_space.h"
#include "renderer/raster/tile.h"

namespace gouraud {

/// A material's share of the vertex stage, and its state for the pixel stage.
struct DrawMaterial {
  Reflectance reflectance;
  Reflectance::Term mapped_emissive;  ///< Me, where an emissive texture takes it out of D.
  float opacity;
  bool takes_vertex_alpha;
  Cull cull;
  bool two_sided;
  int lighting;  ///< In PreparedScene::lightings.
  int state;     ///< In PreparedScene::states.
};

/// The triangles, the lines or the points of one object or marker.
struct Draw {
  Instance instance;
  MeshTransform transform;  ///< Changes with the camera.
  Topology drawn_as;        ///< Triangles may be drawn as their edges or their corners.
  float half_size;          ///< Of a line or a point, in subpixels.
  int layer;
  int first_order;     ///< Where its primitives start, among all of the scene's.
  int first_material;  ///< In PreparedScene::materials.
  bool one_material;

  const Meshlets& meshlets() const { return *instance.meshlets; }

  /// How many lines or points each primitive becomes.
  int parts() const { return drawn_as == meshlets().topology ? 1 : 3; }

  int material_index(const Meshlet& meshlet) const { return one_material ? 0 : meshlet.material; }
};

struct PreparedScene {
  // From the scene.
  int width;
  int height;
  int samples;
  bool has_alpha;
  Float3 background;
  float background_alpha;
  bool affine;
  int object_count;  ///< Markers and the ground come after these.
  std::vector<Draw> draws;
  std::vector<DrawMaterial> materials;
  std::vector<PipelineState> states;
  PipelineState buffer_state;  ///< For the normal, uv, depth and object buffers.
  bool translucent_may_hide;   ///< Some translucent fragment may have an alpha of 1.
  Float3 fog_color;

  // From the camera.
  DepthLimits limits;
  DepthTolerance tolerance;
  Eye eye;
  double depth_per_z;                  ///< The depth in scene units of a view-space z of 1.
  std::vector<EyeLighting> lightings;  ///< The first has every light.
  std::vector<LightSpace> shadows;     ///< For each light that casts them.
  EyeFog vertex_fog;
  EyeFog pixel_fog;

  Rectangle image() const {
    return {-(width / 2), -(height / 2), width - width / 2, height - height / 2};
  }

  const DrawMaterial& material(const Draw& draw, const Meshlet& meshlet) const {
    return materials[draw.first_material + draw.material_index(meshlet)];
  }
};

}  // namespace gouraud
