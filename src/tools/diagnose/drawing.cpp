#include "tools/diagnose/drawing.h"

#include <algorithm>
#include <cmath>

#include "tools/diagnose/lighting.h"
#include "tools/diagnose/texels.h"

namespace gouraud::diagnosis {
namespace {

using Eigen::Array4d;

constexpr std::size_t kMostTied = 8;

Vector3d to_vector(const Float3& v) { return {v[0], v[1], v[2]}; }

Vector3d reordered(const Vector3d& weights, const std::array<int, 3>& order) {
  return {weights[order[0]], weights[order[1]], weights[order[2]]};
}

/// The weights of the mesh triangle's vertices at a point on the screen.
Vector3d vertex_weights(const Recipe& recipe, const Piece& piece, const Vector2d& point,
                        bool affine) {
  Vector3d screen = piece.screen_weights(point);
  if (recipe.has(kWeightsEqual)) screen.setConstant(1.0 / 3);
  if (!recipe.has(kWeightsMixedLate)) screen = reordered(screen, recipe.weight_order);
  const Vector3d over_w = screen.cwiseQuotient(piece.w);
  Vector3d weights = over_w / over_w.sum();
  if (affine || recipe.scene.lighting.interpolation == Interpolation::kAffine) weights = screen;
  if (recipe.has(kWeightsTimesW)) weights = screen.cwiseProduct(piece.w) / screen.dot(piece.w);
  if (recipe.has(kWeightsNotRescaled)) weights = over_w;
  if (recipe.has(kWeightsNotDivided)) weights = screen / over_w.sum();
  if (recipe.has(kWeightsMixedLate)) weights = reordered(weights, recipe.weight_order);
  return recipe.weight_scale * piece.corners * weights;
}

/// What the depth test compares: the least wins. Unset if it fails whatever else is there.
std::optional<double> depth_at(const Recipe& recipe, const Piece& piece, const Vector2d& point) {
  if (recipe.has(kDepthOfTriangle)) return piece.depth.mean();
  if (recipe.has(kDepthOfFirstVertex)) return piece.depth[0];
  Vector3d screen = piece.screen_weights(point);
  if (recipe.has(kDepthOfCentroid)) screen.setConstant(1.0 / 3);
  if (recipe.has(kDepthWeightsMixed)) screen = reordered(screen, recipe.weight_order);
  if (recipe.has(kDepthLinearOnScreen)) return screen.dot(piece.depth);

  const Vector3d over_w = screen.cwiseQuotient(piece.w);
  const double depth = over_w.dot(piece.depth) / over_w.sum();
  if (recipe.has(kNoClipping)) {
    // A depth buffer that is cleared to 1 keeps out what is behind the eye or past the far plane.
    const bool past_far = recipe.far_plane.dot(Vector4d(0, 0, recipe.forward * depth, 1)) < 0;
    if ((past_far || depth < 0) && !recipe.has(kBehindEyeKept)) return std::nullopt;
    if (depth < 0) return 1e30;
  }
  return recipe.has(kDepthWhole) ? std::floor(depth) : depth;
}

/// Shades one triangle after another, and lights each one's vertices once while it is the latest.
class Shader {
 public:
  explicit Shader(const Recipe& recipe) : recipe_(recipe), lighting_(recipe) {
    for (const Matrix4d& model : recipe.to_world) {
      const Matrix4d& view = recipe.lighting_view;
      const Matrix4d position = recipe.position_transform(model, view);
      transforms_.push_back(
          {position, recipe.has(kViewerFromRightPosition) ? Matrix4d(view * model) : position,
           recipe.normal_transform(model, view)});
    }
  }

  /// Red, green, blue and alpha at a pixel's centre.
  Array4d shade(const Piece& piece, const Vector2d& center) {
    if (&piece != piece_) shade_vertices(piece);
    const Object& object = recipe_.scene.objects[piece.object];
    const Vector3d weights = vertex_weights(recipe_, piece, center, recipe_.has(kAffineColors));

    LitColors lit{diffuse_ * weights, specular_ * weights};
    if (recipe_.scene.image.samples > 1) {
      // The centre may lie outside the triangle.
      lit = {within_range(lit.diffuse, diffuse_), within_range(lit.specular, specular_)};
    }
    if (object.shading == Shading::kPhong) lit = light_between_vertices(weights);

    Array4d color = apply_textures(lit, center);
    if (!recipe_.has(kPixelNotClamped)) color.head<3>() = clamp01(color.head<3>());
    if (const std::optional<Fog>& fog = recipe_.scene.fog; fog && material_->fog) {
      const bool per_pixel = fog->per_pixel || object.shading == Shading::kPhong;
      const double f = per_pixel ? fog_factor(recipe_, positions_ * weights) : fog_.dot(weights);
      color.head<3>() = f * color.head<3>() + (1 - f) * to_rgb(fog->color);
    }
    if (recipe_.fragment_curve) color.head<3>() = recipe_.fragment_curve(color.head<3>());
    return color;
  }

 private:
  struct Transforms {
    Matrix4d position;
    Matrix4d position_for_viewer;
    Matrix4d normal;
  };

  static Rgb within_range(const Rgb& color, const Matrix3d& corners) {
    return color.max(corners.rowwise().minCoeff().array())
        .min(corners.rowwise().maxCoeff().array());
  }

  void fetch_vertices(const Piece& piece) {
    const MeshData& mesh = recipe_.mesh(piece.object);
    const Transforms& to_eye = transforms_[piece.object];
    Matrix3d own_positions;
    for (int i = 0; i < 3; ++i) {
      const std::uint32_t index = mesh.triangles[piece.triangle][i];
      own_positions.col(i) = to_vector(mesh.positions[index]) + to_eigen(mesh.origin);
      normals_.col(i) = to_vector(mesh.normals[index]);
      colors_.col(i) = to_vector(mesh.colors.empty() ? kNoColor : mesh.colors[index]);
      const Float2 uv = mesh.uvs.empty() ? Float2{} : mesh.uvs[index];
      uvs_.col(i) = Vector2d(uv[0], uv[1]);
    }
    if (recipe_.has(kFirstNormal)) normals_.colwise() = Vector3d(normals_.col(0));
    if (recipe_.has(kPositionAsNormal)) normals_ = own_positions;
    const Vector3d face = (own_positions.col(1) - own_positions.col(0))
                              .cross(own_positions.col(2) - own_positions.col(0))
                              .normalized();
    const bool normals_in_front = face.dot(normals_.rowwise().sum()) >= 0;
    const bool turned =
        recipe_.scene.objects[piece.object].two_sided && piece.front != normals_in_front;
    for (int i = 0; i < 3; ++i) {
      const Vector4d position = own_positions.col(i).homogeneous();
      positions_.col(i) = Vector4d(to_eye.position * position).hnormalized();
      positions_for_viewer_.col(i) = Vector4d(to_eye.position_for_viewer * position).hnormalized();
      const Vector3d own = recipe_.has(kFaceNormals) ? face : Vector3d(normals_.col(i));
      Vector3d normal = (to_eye.normal * own.homogeneous()).head<3>();
      if (recipe_.scene.lighting.normalize) normal.normalize();
      normals_.col(i) = turned ? Vector3d(-normal) : normal;
    }
  }

  LitColors light_between_vertices(const Vector3d& weights) const {
    SurfacePoint point{positions_ * weights, normals_ * weights, positions_for_viewer_ * weights,
                       std::nullopt};
    if (recipe_.scene.lighting.normalize && !recipe_.has(kPixelNormalNotUnit)) {
      point.normal.normalize();
    }
    if (colors_(0, 0) >= 0) point.color = (colors_ * weights).array();
    return lighting_.light_point(point, recipe_.scene.objects[piece_->object], *material_);
  }

  void shade_vertices(const Piece& piece) {
    piece_ = &piece;
    material_ = &recipe_.material(piece.object, piece.triangle);
    fetch_vertices(piece);

    const Shading shading = *recipe_.scene.objects[piece.object].shading;
    const bool takes_last =
        (recipe_.scene.lighting.model == LightingModel::kOpenGl) != recipe_.has(kFlatOtherVertex);
    for (int i = 0; i < 3; ++i) {
      fog_[i] = fog_factor(recipe_, positions_.col(i));
      Vector3d where = Vector3d::Unit(shading == Shading::kFlat ? (takes_last ? 2 : 0) : i);
      if (recipe_.has(kFlatAfterClipping)) where = piece.corners * where;
      if (recipe_.has(kFlatAtCentroid)) where.setConstant(1.0 / 3);
      const LitColors lit =
          shading == Shading::kPhong ? LitColors{} : light_between_vertices(where);
      diffuse_.col(i) = lit.diffuse;
      specular_.col(i) = lit.specular;
      if (recipe_.has(kTextureAtVertices)) {
        const Array4d texel =
            sample_texture(recipe_, *material_, material_->diffuse_texture, {uvs_.col(i)});
        diffuse_.col(i).array() *= texel.head<3>();
      }
    }
    if (recipe_.has(kFlatMean)) {
      diffuse_ = diffuse_ * Matrix3d::Constant(1.0 / 3);
      specular_ = specular_ * Matrix3d::Constant(1.0 / 3);
    }
  }

  Array4d apply_textures(const LitColors& lit, const Vector2d& center) const {
    const Material& material = *material_;
    const Texture& opacity_texture = material.opacity_texture.texture;
    const bool has_diffuse = material.diffuse_texture.texture && !recipe_.has(kTextureAtVertices);
    TexturePoint point{Vector2d::Zero()};
    if (has_diffuse || material.specular_texture.texture || opacity_texture) {
      const auto uv_at = [&](double right, double down) -> Vector2d {
        return uvs_ * vertex_weights(recipe_, *piece_, center + Vector2d(right, down),
                                     recipe_.has(kAffineUv));
      };
      constexpr double kStep = 1.0 / 1024;
      point.uv = uv_at(0, 0);
      if (material.filter >= Filter::kTrilinear) {
        point.across = (uv_at(kStep, 0) - point.uv) / kStep;
        point.down = (uv_at(0, kStep) - point.uv) / kStep;
      }
    }
    const auto sample = [&](const TextureMap& map) {
      return sample_texture(recipe_, material, map, point);
    };

    const Array4d texel = has_diffuse ? sample(material.diffuse_texture) : Array4d::Ones();
    const Rgb td = texel.head<3>();
    const Rgb highlight = lit.specular * sample(material.specular_texture).head<3>();
    Rgb color = lit.diffuse * td + highlight;
    if (has_diffuse) {
      if (recipe_.has(kTextureAdded)) color = lit.diffuse + td + highlight;
      if (recipe_.has(kTextureAveraged)) color = (lit.diffuse + td) / 2 + highlight;
      if (recipe_.has(kTextureReplaces)) color = td + highlight;
      if (recipe_.has(kTextureAlone)) color = td;
      if (recipe_.has(kSpecularTextured)) color = (lit.diffuse + highlight) * td;
      if (recipe_.has(kSumClampedBeforeTexture)) color = clamp01(lit.diffuse + highlight) * td;
    }

    double alpha = material.opacity * texel[3];
    if (opacity_texture) {
      const Array4d mask = sample(material.opacity_texture);
      alpha *= opacity_texture.translucent() ? mask[3] : mask.head<3>().mean();
    }
    if (material.alpha == AlphaMode::kOpaque) alpha = 1;
    if (material.alpha == AlphaMode::kCutout) alpha = alpha >= material.alpha_ref ? 1 : 0;
    if (material.alpha == AlphaMode::kBlend && recipe_.has(kBlendReversed)) alpha = 1 - alpha;
    return {color[0], color[1], color[2], alpha};
  }

  const Recipe& recipe_;
  EyeLighting lighting_;
  std::vector<Transforms> transforms_;

  // The latest triangle, with a column for each vertex.
  const Piece* piece_ = nullptr;
  const Material* material_ = nullptr;
  Matrix3d positions_, positions_for_viewer_, normals_, colors_, diffuse_, specular_;
  Eigen::Matrix<double, 2, 3> uvs_;
  Vector3d fog_;
};

struct Layer {
  const Piece* piece;
  std::tuple<int, double, double> rank;  ///< The least is in front.
};

/// The triangles that cover a sample and are not culled, from the front.
void sort_layers(const Recipe& recipe, const Coverage& coverage,
                 std::span<const std::uint32_t> hits, const Vector2d& point,
                 std::vector<Layer>& layers) {
  layers.clear();
  for (std::size_t i = 0; i < hits.size(); ++i) {
    const Piece& piece = coverage.pieces[hits[i]];
    const Object& object = recipe.scene.objects[piece.object];
    const bool culled = object.cull == (piece.front ? Cull::kFront : Cull::kBack);
    if (recipe.only_hit ? i != *recipe.only_hit : culled) continue;
    std::optional<double> depth = depth_at(recipe, piece, point);
    if (!depth || std::isnan(*depth)) continue;

    // Depths that are equal as floats are a tie.
    depth =
        static_cast<float>(std::clamp(recipe.has(kFarthestWins) ? -*depth : *depth, -1e38, 1e38));
    if (recipe.has(kLastWins) || recipe.has(kFirstWins)) depth = 0;
    const bool earlier_wins = recipe.has(kFirstWins) || recipe.has(kEarlierWinsTies);
    const auto order = static_cast<double>(i);
    layers.push_back({&piece, {-object.layer, *depth, earlier_wins ? order : -order}});
  }
  std::ranges::sort(layers, {}, &Layer::rank);

  // A renderer that blends as it draws, and writes depth, loses what comes later and lies behind.
  if (!recipe.has(kBlendInSceneOrder) || layers.empty()) return;
  const Piece* latest = layers[0].piece;
  std::erase_if(layers, [&](const Layer& layer) {
    if (layer.piece > latest) return true;
    latest = layer.piece;
    return false;
  });
}

std::uint8_t to_byte(const Recipe& recipe, double value) {
  const double level = std::floor(255 * value + (recipe.has(kBytesTruncated) ? 1e-4 : 0.50001));
  if (!(std::abs(level) < 1e9)) return level > 0 ? 255 : 0;
  const auto whole = static_cast<int>(level);
  return recipe.has(kBytesWrap) ? whole & 255 : std::clamp(whole, 0, 255);
}

/// The background's colour times its alpha, and its alpha.
Array4d background_layer(const Recipe& recipe) {
  const ImageSettings& image = recipe.scene.image;
  Array4d color(image.background[0], image.background[1], image.background[2],
                image.background_alpha.value_or(1));
  if (const std::optional<Rgba>& bytes = recipe.empty_pixel) {
    color = Array4d((*bytes)[0], (*bytes)[1], (*bytes)[2], (*bytes)[3]) / 255;
  }
  color.head<3>() *= color[3];
  return color;
}

/// Whether a layer is so close to the front one that two renderers may order them differently.
bool are_tied(const Layer& front, const Layer& next) {
  const auto [layer, depth, order] = front.rank;
  const auto [next_layer, next_depth, next_order] = next.rank;
  return layer == next_layer && next_depth - depth < 2e-4 * std::abs(depth);
}

Rgba to_bytes(const Recipe& recipe, const Rgb& value, double alpha) {
  const Rgb color = recipe.pixel_curve ? recipe.pixel_curve(value) : value;
  return {to_byte(recipe, color[0]), to_byte(recipe, color[1]), to_byte(recipe, color[2]),
          recipe.constant_alpha.value_or(to_byte(recipe, alpha))};
}

}  // namespace

std::vector<Rgba> colors_of(const Drawing& drawing) {
  std::vector<Rgba> colors(drawing.size());
  std::ranges::transform(drawing, colors.begin(), &DrawnPixel::rgba);
  return colors;
}

Drawing draw(const Recipe& recipe, std::span<const Pixel> pixels, const Coverage& coverage) {
  const int samples = recipe.scene.image.samples;
  const Array4d background = background_layer(recipe);
  Shader shader(recipe);
  std::vector<Layer> layers;
  Drawing drawing(pixels.size());
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    DrawnPixel& drawn = drawing[i];
    const Vector2d center = Vector2d(pixels[i].x, pixels[i].y) + recipe.pixel_center;

    // Each sample piles up its layers from the front, until one is opaque.
    Array4d sum = Array4d::Zero();
    for (int sample = 0; sample < samples; ++sample) {
      sort_layers(recipe, coverage, coverage.at(i * samples + sample),
                  sample_position(recipe, pixels[i], sample), layers);
      double showing = 1;
      for (std::size_t k = 0; k < layers.size() && showing > 0; ++k) {
        const Piece& piece = *layers[k].piece;
        const Array4d color = shader.shade(piece, center);
        sum += showing * color[3] * Array4d(color[0], color[1], color[2], 1);
        showing *= 1 - color[3];
        if (drawn.object >= 0 || color[3] == 0) continue;
        const Material& material = recipe.material(piece.object, piece.triangle);
        drawn.object = static_cast<int>(piece.object);
        drawn.textured = material.diffuse_texture.texture || material.specular_texture.texture;
        drawn.blended = color[3] < 1;
        drawn.clipped = piece.clipped;
      }
      sum += showing * background;
    }

    drawn.color = sum[3] > 0 ? Rgb(sum.head<3>() / sum[3]) : to_rgb(recipe.scene.image.background);
    drawn.rgba = to_bytes(recipe, drawn.color, sum[3] / samples);
    if (drawn.object < 0 && recipe.empty_pixel) {
      drawn.rgba = *recipe.empty_pixel;
      drawn.rgba[3] = recipe.constant_alpha.value_or(drawn.rgba[3]);
    }
    if (samples > 1 || recipe.has(kDepthWhole)) continue;
    for (std::size_t k = 1;
         k < std::min(layers.size(), kMostTied) && are_tied(layers[0], layers[k]); ++k) {
      const Array4d other = shader.shade(*layers[k].piece, center);
      if (other[3] == 1) drawn.tied.push_back(to_bytes(recipe, other.head<3>(), 1));
    }
  }
  return drawing;
}

}  // namespace gouraud::diagnosis
