// The plain rasterizer's second half: the depth test, interpolation, texturing and the bytes.
#include <algorithm>
#include <cmath>

#include "tools/diagnose/rasterizer.h"

namespace gouraud::diagnosis {
namespace {

Vector3d to_vector(const Float3& v) { return {v[0], v[1], v[2]}; }

Vector3d reordered(const Vector3d& weights, const std::array<int, 3>& order) {
  return {weights[order[0]], weights[order[1]], weights[order[2]]};
}

/// The weights of the mesh triangle's vertices at a point on the screen.
Vector3d vertex_weights(const Recipe& recipe, const Piece& piece, const Array2d& point,
                        Slip affine_slip) {
  Vector3d screen = piece.screen_weights(point);
  if (!recipe.has(kWeightsMixedLate)) screen = reordered(screen, recipe.weight_order);
  Vector3d weights = screen.cwiseQuotient(piece.w);
  if (recipe.has(kWeightsTimesW)) weights = screen.cwiseProduct(piece.w);
  if (recipe.has(affine_slip) || recipe.scene.lighting.interpolation == Interpolation::kAffine) {
    weights = screen;
  }
  if (!recipe.has(kWeightsNotRescaled)) weights /= weights.sum();
  if (recipe.has(kWeightsMixedLate)) weights = reordered(weights, recipe.weight_order);
  return piece.corners * weights;
}

/// What the depth test compares: the least wins. It is NaN if the test fails whatever else is
/// there.
double depth_at(const Recipe& recipe, const Piece& piece, const Array2d& point) {
  if (recipe.has(kDepthIgnored)) return 0;
  if (recipe.has(kDepthOfTriangle)) return piece.depth.mean();
  Vector3d screen = piece.screen_weights(point);
  if (recipe.has(kDepthOfCentroid)) screen.setConstant(1.0 / 3);
  if (recipe.has(kDepthWeightsMixed)) screen = reordered(screen, recipe.weight_order);
  if (recipe.has(kDepthLinearOnScreen)) return screen.dot(piece.depth);

  if (recipe.has(kDepthWeightsCorrected)) screen = screen.cwiseQuotient(piece.w);
  const Vector3d over_w = screen.cwiseQuotient(piece.w);
  const double depth = over_w.dot(piece.depth) / over_w.sum();
  if (recipe.has(kNoClipping)) {
    // A depth buffer that is cleared to 1 keeps out what is behind the eye or past the far plane.
    const bool past_far = recipe.far_plane.dot(Vector4d(0, 0, recipe.forward * depth, 1)) < 0;
    if ((past_far || depth < 0) && !recipe.has(kBehindEyeKept)) return std::nan("");
    if (depth < 0) return 1e30;
  }
  if (recipe.has(kDepthInBytes)) {
    const Vector4d clip = recipe.projection * Vector4d(0, 0, recipe.forward * depth, 1);
    return std::floor(255 * clip.z() / clip.w() + (recipe.has(kDepthRounded) ? 0.5 : 0));
  }
  return recipe.has(kFarthestWins) ? -depth : depth;
}

/// Shades one triangle after another, and lights each one's vertices once while it is the latest.
class Shader {
 public:
  explicit Shader(const Recipe& recipe) : recipe_(recipe), lights_(place_lights(recipe)) {
    for (const Matrix4d& model : recipe.to_world) {
      position_matrices_.push_back(recipe.position_transform(model, recipe.lighting_view));
      normal_matrices_.push_back(recipe.normal_transform(model, recipe.lighting_view));
    }
  }

  /// Red, green, blue and alpha at a pixel's centre.
  Array4d shade(const Piece& piece, const Array2d& center) {
    if (&piece != piece_) start_triangle(piece);
    const Vector3d weights = vertex_weights(recipe_, piece, center, kAffineColors);
    const bool per_pixel = object_->shading == Shading::kPhong;
    const LitColors lit =
        per_pixel ? light_at(weights)
                  : LitColors{interpolate(diffuse_, weights), interpolate(specular_, weights)};

    const Array4d textured = apply_textures(lit, alphas_.dot(weights), texture_point(center));
    Rgb color = textured.head<3>();
    if (!recipe_.has(kPixelNotClamped)) color = clamp01(color);
    if (const std::optional<Fog>& fog = recipe_.scene.fog; fog && material_->fog) {
      const double f = fog->per_pixel || per_pixel ? fog_factor(recipe_, positions_ * weights)
                                                   : fog_.dot(weights);
      color = f * color + (1 - f) * to_rgb(fog->color);
    }
    if (recipe_.fragment_curve) color = recipe_.fragment_curve(color);
    return {color[0], color[1], color[2], textured[3]};
  }

 private:
  /// With several samples, a pixel's centre may lie outside the triangle.
  Rgb interpolate(const Matrix3d& corners, const Vector3d& weights) const {
    Rgb color = corners * weights;
    if (recipe_.scene.image.samples == 1) return color;
    return color.max(corners.rowwise().minCoeff().array())
        .min(corners.rowwise().maxCoeff().array());
  }

  void start_triangle(const Piece& piece) {
    piece_ = &piece;
    object_ = &recipe_.scene.objects[piece.object];
    material_ = &recipe_.material(piece.object, piece.triangle);
    fetch_vertices(recipe_.mesh(piece.object));
    transform_vertices();
    if (object_->shading != Shading::kPhong) light_vertices();
  }

  void fetch_vertices(const MeshData& mesh) {
    for (int i = 0; i < 3; ++i) {
      const std::uint32_t index = mesh.triangles[piece_->triangle][i];
      positions_.col(i) = to_vector(mesh.positions[index]) + to_eigen(mesh.origin);
      normals_.col(i) = to_vector(mesh.normals[index]);
      colors_.col(i) = to_vector(mesh.colors.empty() ? kNoColor : mesh.colors[index]);
      alphas_[i] = material_->vertex_color.opacity && !mesh.alphas.empty() ? mesh.alphas[index] : 1;
      const Float2 uv = mesh.uvs.empty() ? Float2{} : mesh.uvs[index];
      uvs_.col(i) = Vector2d(uv[0], uv[1]);
    }
  }

  void transform_vertices() {
    const Vector3d side = positions_.col(1) - positions_.col(0);
    const Vector3d face = side.cross(positions_.col(2) - positions_.col(0)).normalized();
    const bool normals_in_front = face.dot(normals_.rowwise().sum()) >= 0;
    const bool two_sided = object_->two_sided.value_or(material_->two_sided);
    const double sign = two_sided && piece_->front != normals_in_front ? -1 : 1;
    for (int i = 0; i < 3; ++i) {
      const Vector3d position = positions_.col(i);
      const Vector3d normal = recipe_.has(kFaceNormals) ? face : Vector3d(normals_.col(i));
      positions_.col(i) = (position_matrices_[piece_->object] * position.homogeneous()).head<3>();
      normals_.col(i) = sign * (normal_matrices_[piece_->object] * normal.homogeneous()).head<3>();
      if (recipe_.scene.lighting.normalize) normals_.col(i).normalize();
      fog_[i] = fog_factor(recipe_, positions_.col(i));
    }
  }

  void light_vertices() {
    const bool takes_last =
        (recipe_.scene.lighting.model == LightingModel::kOpenGl) != recipe_.has(kFlatOtherVertex);
    const int provoking_vertex = takes_last ? 2 : 0;
    for (int i = 0; i < 3; ++i) {
      Vector3d where = Vector3d::Unit(object_->shading == Shading::kFlat ? provoking_vertex : i);
      if (recipe_.has(kFlatAtCentroid)) where.setConstant(1.0 / 3);
      const LitColors lit = light_at(where);
      diffuse_.col(i) = lit.diffuse;
      specular_.col(i) = lit.specular;
    }
    if (recipe_.has(kFlatAfterClipping) || recipe_.has(kFlatMean)) {
      Vector3d weights = piece_->corners.col(provoking_vertex);
      if (recipe_.has(kFlatMean)) weights.setConstant(1.0 / 3);
      diffuse_.colwise() = Vector3d(diffuse_ * weights);
      specular_.colwise() = Vector3d(specular_ * weights);
    }
  }

  LitColors light_at(const Vector3d& weights) const {
    SurfacePoint point{positions_ * weights, normals_ * weights, std::nullopt};
    if (recipe_.scene.lighting.normalize && !recipe_.has(kPixelNormalNotUnit)) {
      point.normal.normalize();
    }
    if (colors_(0, 0) >= 0) point.color = (colors_ * weights).array();
    return illuminate(recipe_, lights_, *object_, *material_, point);
  }

  TexturePoint texture_point(const Array2d& center) const {
    if (recipe_.assets->mipmaps.empty()) return {};
    const auto uv_at = [&](double right, double down) -> Array2d {
      return uvs_ * vertex_weights(recipe_, *piece_, center + Array2d(right, down), kAffineUv);
    };
    constexpr double kStep = 1.0 / 1024;
    const Array2d uv = uv_at(0, 0);
    if (material_->filter < Filter::kTrilinear) return {uv};
    return {uv, (uv_at(kStep, 0) - uv) / kStep, (uv_at(0, kStep) - uv) / kStep};
  }

  Array4d apply_textures(const LitColors& lit, double vertex_alpha,
                         const TexturePoint& point) const {
    const Material& material = *material_;
    const auto sample = [&](const TextureMap& map) {
      return sample_texture(recipe_, material, map, point);
    };
    const Array4d texel = sample(material.diffuse_texture);
    const Rgb td = texel.head<3>();
    const Rgb highlight = lit.specular * sample(material.specular_texture).head<3>();
    Rgb color = lit.diffuse * td + highlight;
    if (material.diffuse_texture.texture) {
      if (recipe_.has(kTextureAdded)) color = lit.diffuse + td + highlight;
      if (recipe_.has(kTextureReplaces)) color = td + highlight;
      if (recipe_.has(kSpecularTextured)) color = (lit.diffuse + highlight) * td;
      if (recipe_.has(kSumClampedBeforeTexture)) color = clamp01(lit.diffuse + highlight) * td;
    }

    double alpha = material.opacity * std::clamp(vertex_alpha, 0.0, 1.0) * texel[3];
    if (const Texture& texture = material.opacity_texture.texture) {
      const Array4d mask = sample(material.opacity_texture);
      alpha *= texture.translucent() ? mask[3] : mask.head<3>().mean();
    }
    // The weights' rounding must not make an opaque surface translucent.
    if (material.alpha == AlphaMode::kOpaque || alpha > 1 - 1e-9) alpha = 1;
    if (material.alpha == AlphaMode::kCutout) alpha = alpha >= material.alpha_ref ? 1 : 0;
    return {color[0], color[1], color[2], alpha};
  }

  const Recipe& recipe_;
  std::vector<PlacedLight> lights_;
  std::vector<Matrix4d> position_matrices_, normal_matrices_;

  // The latest triangle, with a column for each vertex.
  const Piece* piece_ = nullptr;
  const Object* object_ = nullptr;
  const Material* material_ = nullptr;
  Matrix3d positions_, normals_, colors_, diffuse_, specular_;
  Eigen::Matrix<double, 2, 3> uvs_;
  Vector3d alphas_, fog_;
};

/// A triangle that covers a sample.
struct Fragment {
  const Piece* piece;
  int layer;
  float depth;  ///< Depths that are equal as floats are a tie.
  double order;

  bool in_front_of(const Fragment& other) const {
    return std::tie(other.layer, depth, other.order) < std::tie(layer, other.depth, order);
  }

  /// Whether it is so close behind another that two renderers may order them differently.
  bool tied_with(const Fragment& front) const {
    return layer == front.layer && depth - front.depth < 2e-4 * std::abs(front.depth);
  }
};

/// Lists the fragments of a sample that are not culled, from the front.
void sort_fragments(const Recipe& recipe, const Coverage& coverage, std::size_t sample,
                    const Array2d& point, std::vector<Fragment>& fragments) {
  fragments.clear();
  for (std::size_t i = 0; i < coverage.starts[sample + 1] - coverage.starts[sample]; ++i) {
    const Piece& piece = coverage.pieces[coverage.hits[coverage.starts[sample] + i]];
    const Object& object = recipe.scene.objects[piece.object];
    const Cull cull = object.cull.value_or(recipe.material(piece.object, piece.triangle).cull);
    const bool culled = cull == (piece.front ? Cull::kFront : Cull::kBack);
    if (recipe.only_hit ? i != *recipe.only_hit : culled) continue;
    const auto depth = static_cast<float>(std::clamp(depth_at(recipe, piece, point), -1e38, 1e38));
    const double order = static_cast<double>(i) * (recipe.has(kEarlierWinsTies) ? -1 : 1);
    if (!std::isnan(depth)) fragments.push_back({&piece, object.layer, depth, order});
  }
  std::ranges::sort(fragments, &Fragment::in_front_of);
}

/// `sum` is the colour times its alpha, and its alpha.
Rgba to_bytes(const Recipe& recipe, const Array4d& sum) {
  const auto byte = [&](double value) -> std::uint8_t {
    const double level = std::floor(255 * value + (recipe.has(kBytesTruncated) ? 1e-4 : 0.50001));
    if (!(std::abs(level) < 1e9)) return level > 0 ? 255 : 0;
    const auto whole = static_cast<int>(level);
    return recipe.has(kBytesWrap) ? whole & 255 : std::clamp(whole, 0, 255);
  };
  Rgb color = sum[3] > 0 ? Rgb(sum.head<3>() / sum[3]) : to_rgb(recipe.scene.image.background);
  if (recipe.pixel_curve) color = recipe.pixel_curve(color);
  return {byte(color[0]), byte(color[1]), byte(color[2]),
          recipe.constant_alpha.value_or(byte(sum[3]))};
}

Array4d premultiplied(const Array4d& c) { return c[3] * Array4d(c[0], c[1], c[2], 1); }

Array4d background_sample(const Recipe& recipe) {
  if (const std::optional<Rgba>& bytes = recipe.empty_pixel) {
    return premultiplied(Array4d((*bytes)[0], (*bytes)[1], (*bytes)[2], (*bytes)[3]) / 255);
  }
  const Color& color = recipe.scene.image.background;
  return premultiplied(
      {color[0], color[1], color[2], recipe.scene.image.background_alpha.value_or(1)});
}

}  // namespace

Rgba background_of(const Recipe& recipe) {
  Rgba bytes = recipe.empty_pixel.value_or(to_bytes(recipe, background_sample(recipe)));
  bytes[3] = recipe.constant_alpha.value_or(bytes[3]);
  return bytes;
}

Drawing draw(const Recipe& recipe, std::span<const Pixel> pixels, const Coverage& coverage) {
  const int samples = recipe.scene.image.samples;
  const Array4d background = background_sample(recipe);
  Shader shader(recipe);
  std::vector<Fragment> fragments;
  Drawing drawing(pixels.size(), {background_of(recipe)});
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    DrawnPixel& drawn = drawing[i];
    const Array2d center = Array2d(pixels[i].x, pixels[i].y) + recipe.pixel_center;

    // Each sample blends its fragments from the front, until one is opaque.
    Array4d sum = Array4d::Zero();
    for (int sample = 0; sample < samples; ++sample) {
      const Array2d point = sample_position(recipe, pixels[i], sample);
      sort_fragments(recipe, coverage, i * samples + sample, point, fragments);
      double showing = 1;
      for (std::size_t k = 0; k < fragments.size() && showing > 0; ++k) {
        const Piece& piece = *fragments[k].piece;
        const Array4d color = shader.shade(piece, center);
        sum += showing * premultiplied(color);
        showing *= 1 - color[3];
        if (drawn.object >= 0 || color[3] == 0) continue;
        const Material& material = recipe.material(piece.object, piece.triangle);
        drawn.object = static_cast<int>(piece.object);
        drawn.textured = material.diffuse_texture.texture || material.specular_texture.texture;
        drawn.painted =
            !material.lit && !drawn.textured && !recipe.mesh(piece.object).colors.empty();
        drawn.blended = color[3] < 1;
        drawn.clipped = piece.clipped;
      }
      sum += showing * background;
    }
    if (drawn.object >= 0) drawn.rgba = to_bytes(recipe, sum / samples);

    if (samples == 1 && fragments.size() > 1 && fragments[1].tied_with(fragments[0]) &&
        !recipe.has(kDepthInBytes)) {
      drawn.coplanar = fragments[1].depth == fragments[0].depth;
      const Array4d other = shader.shade(*fragments[1].piece, center);
      if (other[3] == 1) drawn.tied = to_bytes(recipe, other);
    }
  }
  return drawing;
}

}  // namespace gouraud::diagnosis
