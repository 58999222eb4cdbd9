// Everything that the plain rasterizer draws from. A mistake is a change to a recipe.
//
// Most mistakes change a number or a matrix. Those that change a formula set a Slip, which the
// plain rasterizer tests at the place where a student's code would go wrong.
#pragma once

#include <bitset>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "base/algebra.h"
#include "gouraud/image.h"
#include "gouraud/scene.h"

namespace gouraud::diagnosis {

using Eigen::Array2d;
using Eigen::Array4d;
using Eigen::Matrix3d;
using Eigen::Matrix4d;
using Eigen::Vector2d;
using Eigen::Vector3d;
using Eigen::Vector4d;
using Rgb = Eigen::Array3d;

inline Rgb to_rgb(const Color& color) { return {color[0], color[1], color[2]}; }
inline Rgb clamp01(const Rgb& color) { return color.max(0).min(1); }

/// The files of mistakes say in words what each one means.
enum Slip {
  // Scan conversion and clipping.
  kEdgesExcluded,
  kEdgesIncluded,
  kFrontRuleReversed,
  kBackRuleReversed,
  kBoxEndsEarly,
  kBoxLacksLast,
  kBoxClampedEarly,
  kBoxStartsLate,
  kSnappedTowardsZero,
  kOffScreenDropped,
  kCrossingDropped,
  kClippedHalfDropped,
  kCrossingFromOtherEnd,
  kCrossingCopiesStart,
  kCrossingCopiesOutside,
  kCrossingCopiesInside,
  kNoClipping,
  kBehindEyeKept,
  // The depth test.
  kDepthIgnored,
  kFarthestWins,
  kEarlierWinsTies,
  kDepthOfTriangle,
  kDepthOfCentroid,
  kDepthLinearOnScreen,
  kDepthWeightsMixed,
  kDepthWeightsCorrected,
  kDepthInBytes,
  kDepthRounded,
  // Interpolation.
  kAffineColors,
  kAffineUv,
  kWeightsMixedLate,
  kWeightsTimesW,
  kWeightsNotRescaled,
  kFlatOtherVertex,
  kFlatAfterClipping,
  kFlatMean,
  kFlatAtCentroid,
  kFaceNormals,
  kPixelNormalNotUnit,
  // The vectors of the lighting equation.
  kLightFromWorldPosition,
  kLightFromWorldOrigin,
  kLightFromEye,
  kPointLightNegated,
  kDirectionNotUnit,
  kSpotAxisNotUnit,
  kPointLightNotUnit,
  kViewerNegated,
  kViewerNotUnit,
  kViewerAtWorldOrigin,
  kViewerAtWorldEye,
  kViewerAlongWorldZ,
  kHalfNotUnit,
  kHalfIsMean,
  kHighlightLightNegated,
  kHighlightAgainstOther,
  // Its terms.
  kNDotLSigned,
  kNDotLAbsolute,
  kNDotLMissing,
  kNDotLRescaled,
  kHighlightOnUnlitSide,
  kHighlightCosineAbsolute,
  kHighlightTimesNDotL,
  kAttenuationMultiplies,
  kAttenuationTwice,
  kAttenuationClamped,
  kDistanceSquared,
  kSpecularNotAttenuated,
  kSpecularOutsideCone,
  kRampUnordered,
  kVertexNotClamped,
  kVertexColorMultiplies,
  kDiffuseTermTimesMd,
  kDTimesMd,
  kSTimesMd,
  kFogReversed,
  // Textures and output.
  kSpecularTextured,
  kSumClampedBeforeTexture,
  kSummedAtVertices,
  kAmbientUntextured,
  kTextureReplaces,
  kTextureAdded,
  kUvSwapped,
  kTexelsSpanOneLess,
  kTexelWeightsSwapped,
  kTexelWeightsReversed,
  kPixelNotClamped,
  kBytesWrap,
  kBytesTruncated,
  kSlipCount,
};

using Meshes = std::map<const PreparedMesh*, MeshData>;

/// The scene's meshes and textures as plain arrays. No mistake changes them.
struct Assets {
  Meshes meshes;
  std::map<const TextureLevels*, std::vector<Image>> mipmaps;  ///< Each has its bottom row first.
};

std::shared_ptr<const Assets> assets_of(const Scene& scene);

/// Makes a matrix for the lighting from the model and the view matrices.
using LightingTransform = std::function<Matrix4d(const Matrix4d&, const Matrix4d&)>;

using Curve = std::function<Rgb(const Rgb&)>;

struct Recipe {
  /// The right recipe for a valid scene whose camera is placed.
  Recipe(Scene placed, std::shared_ptr<const Assets> scene_assets);

  bool has(Slip slip) const { return slips[slip]; }
  const MeshData& mesh(std::size_t object) const;
  const Material& material(std::size_t object, std::size_t triangle) const;

  Scene scene;  ///< With every default resolved, and a material or more in each object.
  std::shared_ptr<const Assets> assets;
  std::shared_ptr<const Meshes> misread;  ///< If set, these are drawn in place of the assets'.
  std::bitset<kSlipCount> slips;

  std::vector<Matrix4d> to_world;  ///< For each object.
  Matrix4d view;
  Matrix4d lighting_view;  ///< A mistake in `view` spares a renderer that lights in world space.
  Matrix4d projection;
  double forward;       ///< The sign of view z in front of the eye.
  Vector4d near_plane;  ///< A view-space point p is kept if plane . (p, 1) >= 0.
  Vector4d far_plane;

  Array2d screen_scale;  ///< screen = screen_offset + screen_scale x clip.xy / clip.w
  Array2d screen_offset;
  double snap_steps = 256;  ///< Vertices go to floor(screen x steps + bias) / steps.
  Array2d snap_bias = {0.5, 0.5};
  Array2d nudge = {0, 0};  ///< In pixels. It moves each vertex that is not exactly on a sample.
  Array2d pixel_center;
  Array2d pattern_sign = {1, 1};  ///< A mirrored image has mirrored sample positions.
  double front_sign;              ///< Of a front face's area on the screen.

  std::array<int, 3> weight_order = {0, 1, 2};  ///< Vertex i gets the weight meant for this one.
  LightingTransform position_transform;
  LightingTransform normal_transform;  ///< It is applied to (normal, 1).
  /// The real renderer counts a cosine as 1 at most, which shows if the scene leaves N long. A
  /// renderer that makes a vector long by mistake has no such cap.
  bool caps_cosines;
  double leeway = 0;  ///< Widens the tests on N.L and on a light's range, or narrows them.

  Array2d texel_shift = {0, 0};  ///< In texels.
  double level_bias = 0;
  Curve texel_curve;  ///< An empty curve changes nothing.
  Curve fragment_curve;
  Curve pixel_curve;
  std::optional<Rgba> empty_pixel;  ///< The bytes where nothing is drawn.
  std::optional<std::uint8_t> constant_alpha;

  /// Shows the triangle that is drawn at this place in the order at each sample, even if it is
  /// hidden or culled.
  std::optional<std::size_t> only_hit;
};

Matrix4d affine(const Matrix3d& linear, const Vector3d& translation = Vector3d::Zero());

/// The matrix without its translation.
Matrix4d linear_part(const Matrix4d& matrix);

Matrix4d inverse_transpose(const Matrix4d& matrix);

/// The model matrix. `steps` orders the scale (0), the rotation (1) and the translation (2), and
/// `axes` orders the turns of the rotation.
Matrix4d object_to_world(const Object& object, const std::array<int, 3>& steps = {0, 1, 2},
                         const std::array<int, 3>& axes = {0, 1, 2});

}  // namespace gouraud::diagnosis
