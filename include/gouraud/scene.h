// A scene is plain data with defaults. Its fields have the names of the scene file's keys.
//
//   Scene scene;
//   scene.lights.push_back({.type = LightType::kDirectional, .direction = {-1, -1, -1}});
//   scene.objects.push_back({.mesh = Mesh(make_shape(Shape::kSphere))});
//   save_png(render(scene), "sphere.png");
//
// Angles are degrees. Lengths are in any one unit.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "gouraud/mesh.h"
#include "gouraud/shared_list.h"
#include "gouraud/texture.h"
#include "gouraud/vector.h"

namespace gouraud {

/// What the picture shows: the result, one term of the lighting equation, or a buffer.
enum class Show {
  kColor,
  kEmissive,
  kAmbient,
  kDiffuse,
  kSpecular,
  kNormal,
  kUv,
  kDepth,
  kShadow,  ///< How much the pixel sees of the first light that casts shadows.
  kObject,
  kPart,
  kMaterial
};

/// Whether the image holds a number for each surface, such as its depth, and not its light.
constexpr bool is_buffer(Show show) { return show >= Show::kNormal; }

inline constexpr Color kWireframeColor = {0, 0.6, 1};

struct ImageSettings {
  int width = 800;   ///< 1 to kMaxImageSide.
  int height = 600;  ///< 1 to kMaxImageSide.
  Color background = grey(0);
  std::optional<double> background_alpha{};  ///< 0 to 1. The picture has alpha only if it is set.
  int samples = 1;                           ///< 1, 2, 4 or 8 a pixel.
  double pixel_center = 0.5;  ///< 0 to 1. Direct3D 9 samples at whole coordinates: 0.
  Show show = Show::kColor;
  bool wireframe = false;       ///< Draws the visible triangles' edges over the picture.
  bool light_markers = false;   ///< Draws each light's place and direction.
  bool normal_markers = false;  ///< Draws a spike along each vertex normal.
  /// 0 to 1. Over 0: an unseen floor under the scene shows the shadows alone, this dark.
  double ground_shadow = 0;
  std::optional<double> ground_level{};  ///< That floor's height. Unset: the scene's lowest point.
};

enum class Projection { kPerspective, kOrthographic };

/// View space looks along -z if right-handed and along +z if left-handed; +x is right, +y is up.
enum class Handedness { kRight, kLeft };

/// A pinhole camera as OpenCV gives it, in pixels. The top left pixel's centre is (0, 0).
struct Intrinsics {
  double fx = 1, fy = 1, cx = 0, cy = 0;
};

// <windows.h> defines these two words away.
#pragma push_macro("near")
#pragma push_macro("far")
#undef near
#undef far

struct Camera {
  std::optional<Vec3> position{};  ///< Unset: fits the scene, seen from azimuth and elevation.
  std::optional<Vec3> target{};    ///< Unset: the centre of the scene's bounding box.
  Vec3 up = {0, 1, 0};
  double azimuth = 30;    ///< About `up`. 0 looks from +z, or from -y if `up` is along z.
  double elevation = 20;  ///< Towards `up`.
  Projection projection = Projection::kPerspective;
  double fov = 45;                 ///< Vertical; between 0 and 180.
  std::optional<double> height{};  ///< Of an orthographic view. Unset: fits the scene.
  std::optional<double> near{};    ///< Unset: nothing in front of the camera is lost.
  std::optional<double> far{};     ///< Unset: nothing is too far.
  Handedness handedness = Handedness::kRight;
  /// Replaces projection, fov, height, near and far: clip = M * view, with clip z in 0..w.
  std::optional<Matrix4> projection_matrix{};
  std::optional<Intrinsics> intrinsics{};  ///< Replaces fov.
  /// Replaces position, target and up. Its axes are OpenCV's: x right, y down and z forward.
  std::optional<Matrix4> world_to_camera{};
  double zoom = 1;  ///< A fitted view is this many times as close; over 0.

  /// `near` and `far` under names that a program with <windows.h> can write.
  std::optional<double>& near_plane() { return near; }
  std::optional<double>& far_plane() { return far; }
  const std::optional<double>& near_plane() const { return near; }
  const std::optional<double>& far_plane() const { return far; }
};

#pragma pop_macro("far")
#pragma pop_macro("near")

enum class LightingModel { kD3d9, kLuna, kOpenGl };

/// Where the lighting equation is evaluated: at one vertex a triangle, each vertex, or each pixel.
enum class Shading { kFlat, kGouraud, kPhong };

enum class Interpolation { kPerspective, kAffine };

/// The cosine that a highlight raises to the material's power: N.H or R.V.
enum class Highlight { kHalf, kReflection };

struct Lighting {
  LightingModel model = LightingModel::kD3d9;
  Shading shading = Shading::kGouraud;
  Color ambient = grey(0);             ///< The global ambient light.
  std::optional<bool> local_viewer{};  ///< Unset: true, but false under kOpenGl.
  Interpolation interpolation = Interpolation::kPerspective;
  std::optional<Highlight> highlight{};  ///< Unset: kHalf, but kReflection under kLuna.
  /// False: N is the mesh's normal times the inverse transpose, at whatever length that gives.
  bool normalize = true;
};

enum class FogMode { kLinear, kExp, kExp2 };

/// Evaluated per vertex, or per pixel under Shading::kPhong or `per_pixel`.
struct Fog {
  FogMode mode = FogMode::kLinear;
  Color color = grey(0);
  double start = 0;        ///< kLinear: the depth with no fog.
  double end = 1;          ///< kLinear: the depth with only fog.
  double density = 1;      ///< kExp and kExp2; 0 or more.
  bool radial = false;     ///< Distance from the eye instead of depth.
  bool per_pixel = false;  ///< From each pixel's own depth, whatever the shading (table fog).
};

enum class LightType { kDirectional, kPoint, kSpot };
enum class Space { kWorld, kCamera };

/// A field that the light's type or the lighting model has no use for is ignored.
struct Light {
  LightType type = LightType::kDirectional;
  std::string name{};
  bool enabled = true;
  Space space = Space::kWorld;  ///< Of position and direction.
  Vec3 position = {0, 0, 0};
  Vec3 direction = {0, 0, -1};      ///< The way the light shines; any length but 0.
  Color diffuse = grey(1);          ///< A light's colours may exceed 1.
  std::optional<Color> specular{};  ///< Unset: as diffuse.
  Color ambient = grey(0);
  double range = std::numeric_limits<double>::infinity();  ///< kD3d9: nothing beyond it is lit.
  Vec3 attenuation = {1, 0, 0};  ///< Constant, linear, quadratic; none negative, not all 0.
  double inner_angle = 0;        ///< kD3d9: the whole cone that is fully lit.
  double outer_angle = 45;       ///< The whole cone, up to 180. Under kOpenGl, 360 means no cone.
  double falloff = 1;            ///< kD3d9: the power of the ramp between the cones; 0 or more.
  double exponent = 1;           ///< kLuna and kOpenGl: the power of the cosine; 0 or more.
  /// Surfaces block its diffuse and specular terms. Up to kMaxShadowLights may cast shadows.
  bool shadows = false;
};

/// The material's colours that a vertex colour replaces.
struct VertexColorTargets {
  bool diffuse = true;
  bool ambient = false;
  bool specular = false;
  bool emissive = false;
  bool opacity = false;  ///< The vertex's alpha multiplies the opacity, rather than replacing it.
};

/// kTrilinear and kAnisotropic use mipmaps.
enum class Filter { kNearest, kBilinear, kTrilinear, kAnisotropic };
enum class Wrap { kRepeat, kClamp, kMirror };

/// kCutout is the alpha test. kAuto blends if any alpha is under 1.
enum class AlphaMode { kAuto, kOpaque, kCutout, kBlend };

/// How a diffuse texture with alpha is filtered.
enum class AlphaFilter {
  /// Each texel's colour counts as much as its alpha, so the colour under alpha 0 never shows, and
  /// a minified cut-out covers the share of its pixels in which its texels pass the alpha test.
  kWeighted,
  kPlain,  ///< Each channel on its own, as in Direct3D.
};

/// What a colour s with alpha a makes of the colour d behind it. Each result is clamped.
enum class Blend {
  kOver,      ///< d + a (s - d). Only this can be opaque.
  kAdd,       ///< d + a s
  kSubtract,  ///< d - a s
  kMultiply,  ///< d (1 + a (s - 1))
};

/// The row of an image that v = 0 names.
enum class UvOrigin { kBottom, kTop };

/// Where a texture is sampled: at uv x scale + offset.
struct TextureMapping {
  Wrap wrap = Wrap::kRepeat;
  Vec2 uv_scale = {1, 1};
  Vec2 uv_offset = {0, 0};
  std::optional<Wrap> wrap_v{};  ///< Unset: v wraps as u does.
};

/// A texture in a material. An MTL file gives each its own mapping; a scene file sets them all.
struct TextureMap {
  Texture texture{};
  TextureMapping mapping{};
};

/// What a stage makes of the colour c so far and its texel t with alpha a. Each result is clamped.
enum class StageOp {
  kModulate,    ///< c t
  kModulate2x,  ///< 2 c t
  kModulate4x,  ///< 4 c t
  kAdd,         ///< c + t
  kAddSigned,   ///< c + t - 1/2
  kSubtract,    ///< c - t
  kDecal,       ///< c + a (t - c)
};

/// Where a stage's texture coordinates come from.
enum class UvSource {
  kFirst,   ///< MeshData::uvs
  kSecond,  ///< MeshData::second_uvs
  kNormal,  ///< (1 + N.xy) / 2 from each vertex's view-space normal, with the image upright.
  kSphere,  ///< OpenGL's GL_SPHERE_MAP.
};

/// One more texture, combined with the colour so far. It leaves the pixel's alpha alone.
struct TextureStage {
  TextureMap texture{};
  StageOp op = StageOp::kModulate;
  UvSource uv = UvSource::kFirst;
  Filter filter = Filter::kTrilinear;
  int anisotropy = 16;  ///< Filter::kAnisotropic: the most probes in a sample; 1 to 16.
};

enum class Cull { kNone, kBack, kFront };

/// pixel = stages(lit diffuse x diffuse texture) + lit specular x specular texture.
struct Material {
  std::string name{};
  Color diffuse = grey(1);
  std::optional<Color> ambient{};  ///< Unset: follows diffuse, a vertex colour too.
  Color specular = grey(0);
  Color emissive = grey(0);
  double power = 32;   ///< Of the highlight; 0 or more.
  double opacity = 1;  ///< 0 to 1.
  bool lit = true;     ///< False: the diffuse colour as it is, times the texture.
  VertexColorTargets vertex_color{};
  TextureMap diffuse_texture{};
  TextureMap specular_texture{};
  TextureMap opacity_texture{};  ///< Its alpha if any is under 1, otherwise its grey level.
  Filter filter = Filter::kTrilinear;
  AlphaMode alpha = AlphaMode::kAuto;
  double alpha_ref = 0.5;  ///< AlphaMode::kCutout keeps alpha of this or more; 0 to 1.
  AlphaFilter alpha_filter = AlphaFilter::kWeighted;
  /// Texels of the diffuse texture whose bytes are exactly this colour's get alpha 0.
  std::optional<Color> color_key{};
  Blend blend = Blend::kOver;
  bool fog = true;  ///< False: the scene's fog leaves it alone.
  /// With one, `emissive` leaves the lit diffuse colour, and the pixel gains emissive x texel.
  TextureMap emissive_texture{};
  int anisotropy = 16;  ///< Filter::kAnisotropic: the most probes in a sample; 1 to 16.
  UvOrigin uv_origin = UvOrigin::kBottom;  ///< For all its textures, the stages' too.
  std::vector<TextureStage> stages{};      ///< Up to kMaxTextureStages, in order.
  Cull cull = Cull::kNone;
  bool two_sided = false;  ///< Lights the side that is seen.
};

/// Which of a mesh's primitives are drawn.
struct Primitives {
  bool faces = false;
  bool lines = false;
  bool points = false;  ///< MeshData::points, or every vertex if there are none.
};

/// How triangles are drawn: whole, as their edges or as their corners.
enum class Fill { kSolid, kWireframe, kPoints };

struct Object {
  std::string name{};
  Mesh mesh{};
  /// One for each of the mesh's material indices, or one for every face, or none for the default.
  SharedList<Material> materials{};
  Vec3 scale = {1, 1, 1};   ///< Applied first.
  Vec3 rotate = {0, 0, 0};  ///< About x, then y, then z.
  Vec3 translate = {0, 0, 0};
  std::optional<Matrix4> matrix{};  ///< Its last row is (0, 0, 0, w). Replaces those three.
  std::optional<Cull> cull{};       ///< If set, these two win over its materials' own.
  std::optional<bool> two_sided{};
  int layer = 0;  ///< Higher layers are drawn over lower ones whatever their depth.
  /// The names of the lights that reach it. Unset: all of them.
  std::optional<std::vector<std::string>> lights{};
  std::optional<Shading> shading{};  ///< Unset: Lighting::shading.
  /// Unset: the faces; in a mesh with none, its lines and points; with none of those, its vertices.
  std::optional<Primitives> draw{};
  Fill fill = Fill::kSolid;
  double line_width = 1;  ///< A line is a rectangle this many pixels wide; to kMaxPrimitiveSize.
  double point_size = 1;  ///< A point is a square this many pixels a side; to kMaxPrimitiveSize.
  bool casts_shadows = true;
};

/// How far a picture may be from its reference.
struct Tolerance {
  int max_delta = 0;            ///< A pixel differs if a channel is off by more than this.
  std::int64_t max_pixels = 0;  ///< The pictures differ if more than this many pixels do.
};

struct Scene {
  ImageSettings image{};
  Camera camera{};
  Lighting lighting{};
  std::optional<Fog> fog{};
  std::vector<Light> lights{};
  std::vector<Object> objects{};
  Tolerance test{};
  int test_turntable = 0;  ///< `[test] turntable`: a golden test checks this many views, if not 0.
};

/// Throws Error, with the key at fault, for any value that makes no sense or is past the limits.
/// Scenes from files and scenes built in code both pass through here.
void validate(const Scene& scene);

/// The camera's share of `validate`.
void validate(const Camera& camera);

/// Fills in each default that depends on another key, so that the result's optional fields say what
/// is in effect. These are the only places where such a default is chosen. The pixels stay the
/// same.
Lighting resolve(Lighting lighting);
Light resolve(Light light);
TextureMapping resolve(TextureMapping mapping);
/// `alpha` becomes other than kAuto. It depends on the mesh, whose vertices may have alpha.
Material resolve(Material material, const Mesh& mesh);
/// Leaves the object's materials as they are.
Object resolve(Object object, const Lighting& lighting);

}  // namespace gouraud
