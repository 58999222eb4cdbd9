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
  kBoxEndsEarly,
  kBoxStartsLate,
  kImageEndsEarly,
  kSnappedTowardsZero,
  kVerticesKeptOnScreen,
  kDividedByClipZ,
  kOddTrianglesDropped,
  kLastTriangleDropped,
  kOffScreenDropped,
  kOffScreenPieceDropped,
  kCrossingDropped,
  kClippedHalfDropped,
  kCrossingFromOtherEnd,
  kCrossingKeepsAttributes,
  kNoClipping,
  kBehindEyeKept,
  kMirroringIgnored,
  // The depth test.
  kLastWins,
  kFirstWins,
  kFarthestWins,
  kEarlierWinsTies,
  kDepthOfTriangle,
  kDepthOfCentroid,
  kDepthOfFirstVertex,
  kDepthLinearOnScreen,
  kDepthWhole,
  kDepthWeightsMixed,
  // Interpolation.
  kAffineColors,
  kAffineUv,
  kWeightsMixedLate,
  kWeightsEqual,
  kWeightsTimesW,
  kWeightsNotRescaled,
  kWeightsNotDivided,
  kFlatOtherVertex,
  kFlatAfterClipping,
  kFlatMean,
  kFlatAtCentroid,
  kFaceNormals,
  kFirstNormal,
  kPositionAsNormal,
  kPixelNormalNotUnit,
  // The vectors of the lighting equation.
  kViewerFromRightPosition,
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
  kViewerConstant,
  kViewerAlongWorldZ,
  kHalfNotUnit,
  kHalfIsMean,
  kHighlightLightNegated,
  kHighlightAgainstOther,
  kHighlightOfNDotL,
  kHighlightOfNDotV,
  // Its terms.
  kNDotLSigned,
  kNDotLAbsolute,
  kNDotLMissing,
  kNDotLSign,
  kNDotLRescaled,
  kAmbientTimesNDotL,
  kHighlightOnUnlitSide,
  kHighlightCosineAbsolute,
  kHighlightTimesNDotL,
  kPowerMultiplies,
  kPowerAsBase,
  kPowerAfterColor,
  kVertexColorMultiplies,
  kAttenuationMultiplies,
  kAttenuationClamped,
  kAttenuationTwice,
  kDistanceSquared,
  kDistanceFromEye,
  kSpecularNotAttenuated,
  kSpecularOutsideCone,
  kAmbientNotAttenuated,
  kAmbientOutsideCone,
  kGlobalAmbientAttenuated,
  kGlobalAmbientAlone,
  kRampUnordered,
  kRampNotCapped,
  kRampOfAngles,
  kRampSmooth,
  kRampIsCosine,
  kVertexNotClamped,
  kVertexBytesWrap,
  kVertexRescaled,
  kAmbientMultiplies,
  kFogReversed,
  // Textures.
  kSpecularTextured,
  kSumClampedBeforeTexture,
  kSummedAtVertices,
  kAmbientUntextured,
  kEmissiveUntextured,
  kTextureReplaces,
  kTextureAlone,
  kTextureAdded,
  kTextureAveraged,
  kTextureAtVertices,
  kUvSwapped,
  kTexelsSpanOneLess,
  kCurveBeforeFilter,
  kTexelWeightsSwapped,
  kTexelWeightsReversed,
  // Output.
  kPixelNotClamped,
  kBlendInSceneOrder,
  kBlendReversed,
  kBytesWrap,
  kBytesTruncated,
  kSlipCount,
};

/// The scene's meshes and textures as plain arrays. No mistake changes them.
struct Assets {
  explicit Assets(const Scene& scene);

  std::map<const PreparedMesh*, MeshData> meshes;
  std::map<const TextureLevels*, std::vector<Image>> mipmaps;  ///< Each has its bottom row first.
};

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
  std::bitset<kSlipCount> slips;

  std::vector<Matrix4d> to_world;  ///< For each object.
  Matrix4d view;
  /// The view matrix for lighting. A renderer that lights in world space is not affected there by
  /// a mistake in `view`.
  Matrix4d lighting_view;
  Matrix4d projection;
  double forward;       ///< The sign of view z in front of the eye.
  Vector4d near_plane;  ///< A view-space point p is kept if plane . (p, 1) >= 0.
  Vector4d far_plane;

  Vector2d screen_scale;  ///< screen = screen_offset + screen_scale x clip.xy / clip.w
  Vector2d screen_offset;
  double snap_steps = 256;  ///< Vertices go to floor(screen x steps + bias) / steps.
  Vector2d snap_bias = {0.5, 0.5};
  Vector2d pixel_center;
  Vector2d pattern_sign = {1, 1};  ///< A mirrored image has mirrored sample positions.
  double front_sign;               ///< Of a front face's area on the screen.

  std::array<int, 3> weight_order = {0, 1, 2};  ///< Vertex i gets the weight meant for this one.
  double weight_scale = 1;
  LightingTransform position_transform;  ///< Its result is divided by its w.
  LightingTransform normal_transform;    ///< It is applied to (normal, 1).

  Eigen::Array2d texel_shift = {0, 0};  ///< In texels.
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

/// The matrix without its translation.
Matrix4d linear_part(const Matrix4d& matrix);

/// An object's scale, its rotation and its translation, in the order in which they are applied.
/// The rotation is about the axes in `axis_order`.
std::array<Matrix4d, 3> object_transforms(const Object& object,
                                          const std::array<int, 3>& axis_order = {0, 1, 2});

Matrix4d object_to_world(const Object& object);

}  // namespace gouraud::diagnosis
