// The numbers behind a pixel, noted down as the renderer's own code computes them.
//
// Positions and directions are in view space unless a comment says otherwise. The symbols are those
// of docs/lighting.md.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "gouraud/image.h"
#include "gouraud/scene.h"

namespace gouraud {

/// x, y, z and w.
using Vec4 = std::array<double, 4>;

/// What one enabled light does at one point.
struct LightWorking {
  std::size_t light = 0;  ///< In Scene::lights.
  Vec3 to_light{};        ///< L
  double distance = 0;    ///< d; 0 for a directional light.
  bool in_range = true;
  double attenuation = 1;  ///< att; 0 out of range.
  double rho = 1;          ///< -L.A, for a spot light.
  double spot = 1;
  double n_dot_l = 0;
  Vec3 half_or_reflection{};    ///< H or R, as LightingWorking::highlight says.
  double highlight_cosine = 0;  ///< N.H or R.V.
  double highlight = 0;         ///< s
  Color ambient{};   ///< This light's share of D: Ma La, times spot and (but for luna) att.
  Color diffuse{};   ///< Its share of D: att spot Md Ld max(N.L, 0).
  Color specular{};  ///< Its share of S: att spot Ms Ls s.
  /// v, at a pixel under Phong shading, if the light casts shadows. Those two shares include it.
  std::optional<double> visibility{};
};

/// The lighting equation at one point. An unlit material has only `diffuse`.
struct LightingWorking {
  bool lit = false;
  Vec3 position{};   ///< P
  Vec3 normal{};     ///< N
  Vec3 to_viewer{};  ///< V
  Highlight highlight = Highlight::kHalf;
  Color material_emissive{};  ///< Me, after any vertex colour has replaced it; likewise Ma, Md, Ms.
  Color material_ambient{};
  Color material_diffuse{};
  Color material_specular{};
  double power = 0;
  Color global_ambient{};  ///< Ma G
  std::vector<LightWorking> lights{};
  Color diffuse_sum{};   ///< D before the clamp.
  Color specular_sum{};  ///< S before the clamp.
  Color diffuse{};       ///< D
  Color specular{};      ///< S
};

struct VertexWorking {
  std::size_t index = 0;  ///< In the mesh, from 0.
  Vec3 mesh_position{};   ///< In the mesh's own space.
  Vec3 mesh_normal{};
  Vec2 uv{};
  std::optional<Color> color{};
  double alpha = 1;
  Vec3 position{};               ///< P
  Vec3 normal{};                 ///< N
  bool normal_turned = false;    ///< By two-sided lighting.
  std::optional<Vec2> screen{};  ///< In pixels from the top left corner. Unset: behind the eye.
  double fog = 1;                ///< f
  std::optional<LightingWorking> lighting{};  ///< Unset if it is not evaluated at the vertices.
  Vec4 clip{};                                ///< PixelWorking::projection times P.
};

/// The vertex a + t (b - a) that clipping makes where an edge crosses the near plane, clip z = 0.
struct ClippedVertex {
  int from = 0;  ///< a and b, in FragmentWorking::vertices.
  int to = 0;
  double t = 0;
  Vec4 clip{};
  Vec2 screen{};
};

/// Four texels of one mipmap level: lower left, lower right, upper left, upper right.
struct LevelWorking {
  int level = 0;
  int width = 0;
  int height = 0;
  int x = 0;  ///< Of the lower left texel, from the bottom left. -1 wraps to the far side.
  int y = 0;
  std::array<Rgba, 4> texels{};
  std::array<double, 4> weights{};  ///< Within this level.
  double share = 1;                 ///< These four texels', of the result.
};

/// What a minified cut-out takes in place of its texture's alpha; see AlphaFilter.
struct CoverageWorking {
  double share = 0;   ///< Of the texels under the pixel, those that pass the alpha test.
  double needed = 0;  ///< The least share that is drawn at this pixel.
  double alpha = 0;   ///< The mean of those texels' alphas, or 0 if their share is too small.
};

struct TextureWorking {
  Vec2 uv{};  ///< After scale, offset and wrap.
  double level_of_detail = 0;
  int probes = 1;  ///< Under the anisotropic filter, each probe has its own `levels`.
  std::vector<LevelWorking> levels{};
  Color color{};
  double alpha = 1;
  std::optional<CoverageWorking> coverage{};
};

struct StageWorking {
  StageOp op = StageOp::kModulate;
  TextureWorking texture{};
  Color result{};  ///< c after this stage, clamped.
};

/// D and S.
struct LitWorking {
  Color diffuse{};
  Color specular{};
};

/// A light that casts shadows, at one pixel.
struct ShadowWorking {
  std::size_t light = 0;  ///< In Scene::lights.
  double visibility = 1;  ///< v: the share of the light that the pixel sees.
  LitWorking alone{};     ///< Under flat and Gouraud shading: with no other such light.
};

/// A line has its two ends as vertices 0 and 1, and a point is vertex 0. The rest have weight 0.
enum class PrimitiveKind { kTriangle, kLine, kPoint };

/// One triangle at one pixel.
struct FragmentWorking {
  std::size_t object = 0;    ///< In Scene::objects. Past their end: a marker or the ground.
  std::size_t material = 0;  ///< In Object::materials, if it has any.
  std::size_t triangle = 0;  ///< In the mesh, from 0, among the primitives of its kind.
  PrimitiveKind kind = PrimitiveKind::kTriangle;
  bool front = true;  ///< Whether its front is the side seen.
  std::array<VertexWorking, 3> vertices{};
  Vec3 weights{};     ///< Of the vertices, at the pixel's centre.
  Vec3 uv_weights{};  ///< The same, moved into the triangle if the centre is outside it.
  std::optional<int> flat_vertex{};  ///< Under flat shading, the one whose colours are taken.
  std::optional<LightingWorking> lighting{};  ///< Under Phong shading.
  Color diffuse{};                            ///< D at the pixel, or the buffer's colour.
  Color specular{};                           ///< S at the pixel.
  Vec2 uv{};
  std::optional<TextureWorking> diffuse_texture{};
  std::optional<TextureWorking> specular_texture{};
  std::optional<TextureWorking> opacity_texture{};
  std::optional<TextureWorking> emissive_texture{};
  Color textured_diffuse{};            ///< D Td
  std::vector<StageWorking> stages{};  ///< The last one's result takes the place of D Td.
  Color textured_specular{};           ///< S Ts
  Color emissive{};                    ///< Me, if there is an emissive texture.
  Color textured_emissive{};           ///< Me Te
  std::optional<double> fog{};         ///< f, if there is fog.
  Color color{};                       ///< After the clamp and the fog.
  double vertex_alpha = 1;             ///< At the pixel, if the material takes it.
  std::optional<double> alpha_ref{};   ///< The alpha test's threshold, if there is one.
  double tested_alpha = 1;             ///< The alpha before that test.
  double alpha = 1;
  Blend blend = Blend::kOver;
  /// How much of the wireframe's line, of colour kWireframeColor, lies over it.
  double wireframe = 0;

  std::vector<ShadowWorking> shadows{};  ///< Empty if it is not lit.
  /// If there are any, under flat and Gouraud shading: what the vertices give with all of those
  /// lights and with none. `diffuse` and `specular` are then dark + sum v (alone - dark).
  LitWorking unshadowed{};
  LitWorking dark{};
  bool ground = false;  ///< It is the unseen floor of ImageSettings::ground_shadow.

  Matrix4 model{};  ///< From the vertices' `mesh_position` to the world.
  std::vector<ClippedVertex> clipped{};
  Vec3 screen_weights{};  ///< `weights` before the correction for perspective.
  double w = 1;           ///< Clip w at the pixel's centre.
  double depth = 0;       ///< Clip z / w there.
};

struct SampleWorking {
  Vec2 offset{};  ///< From the pixel's centre, in pixels.
  /// In PixelWorking::fragments, nearest first, down to the first that hides the rest.
  std::vector<std::size_t> fragments{};
  bool sees_background = true;
  Color color{};  ///< Multiplied by `alpha`.
  double alpha = 1;
};

struct PixelWorking {
  int x = 0;
  int y = 0;
  std::vector<FragmentWorking> fragments{};
  std::vector<SampleWorking> samples{};
  Rgba rgba{};     ///< The bytes that `render` gives.
  Matrix4 view{};  ///< As `camera_matrices` gives them.
  Matrix4 projection{};
};

/// Explains pixels of one scene. Its functions may be called from several threads at once.
class Explainer {
 public:
  /// Throws Error if the scene is not valid.
  explicit Explainer(const Scene& scene);
  Explainer(Explainer&&) noexcept;
  Explainer& operator=(Explainer&&) noexcept;
  ~Explainer();

  /// From the top left. Throws Error if it is outside the picture.
  PixelWorking pixel(int x, int y) const;

  /// Lights each vertex of an object, seen or not, in order of index, on its normal's side and
  /// whatever the shading: once for each material that uses it. `visit` gets the material's index.
  void vertices(std::size_t object,
                const std::function<void(std::size_t, const VertexWorking&)>& visit) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gouraud
