// The plain rasterizer's texture sampling.
#include <algorithm>
#include <cmath>

#include "tools/diagnose/rasterizer.h"

namespace gouraud::diagnosis {
namespace {

int wrapped(double index, int size, Wrap wrap) {
  if (!(std::abs(index) < 1e9)) return 0;
  const int whole = static_cast<int>(index);
  if (wrap == Wrap::kClamp) return std::clamp(whole, 0, size - 1);
  const int period = wrap == Wrap::kMirror ? 2 * size : size;
  const int within = (whole % period + period) % period;
  return within < size ? within : period - 1 - within;
}

/// The four texels from `corner` up and to the right, mixed by the weights of the later ones.
Array4d bilinear(const Image& level, const TextureMapping& mapping, const Array2d& corner,
                 const Array2d& later, const Curve& curve = {}) {
  Array4d sum = Array4d::Zero();
  for (const int up : {0, 1}) {
    for (const int right : {0, 1}) {
      const double weight = (right ? later.x() : 1 - later.x()) * (up ? later.y() : 1 - later.y());
      if (weight == 0) continue;
      const Rgba texel =
          level.at(wrapped(corner.x() + right, level.width, mapping.wrap),
                   wrapped(corner.y() + up, level.height, mapping.wrap_v.value_or(mapping.wrap)));
      Array4d value(texel[0], texel[1], texel[2], texel[3]);
      if (curve) value.head<3>() = 255 * curve(value.head<3>() / 255);
      sum += weight * value;
    }
  }
  return sum;
}

Array4d sample_level(const Recipe& recipe, const Image& level, const TextureMapping& mapping,
                     Filter filter, Array2d uv) {
  const Array2d size(level.width, level.height);
  const double to_centers = filter == Filter::kNearest ? 0 : 0.5;
  Array2d at = uv * size - to_centers;
  if (recipe.has(kTexelsSpanOneLess)) {
    if (mapping.wrap == Wrap::kRepeat) uv -= uv.floor();
    at = uv * (size - 1);
  }
  at += recipe.texel_shift;

  Array2d later = at - at.floor();
  if (recipe.has(kTexelWeightsSwapped)) std::swap(later.x(), later.y());
  if (recipe.has(kTexelWeightsReversed)) later = 1 - later;
  if (filter == Filter::kNearest) later.setZero();
  return bilinear(level, mapping, at.floor(), later, recipe.texel_curve) / 255;
}

/// Each texel is sampled from the finer level at its own centre.
Image halved(const Image& finer) {
  Image level{std::max(finer.width / 2, 1), std::max(finer.height / 2, 1), finer.channels};
  const Array2d ratio = Array2d(finer.width, finer.height) / Array2d(level.width, level.height);
  for (int y = 0; y < level.height; ++y) {
    for (int x = 0; x < level.width; ++x) {
      const Array2d at = (Array2d(x, y) + 0.5) * ratio - 0.5;
      const Array4d texel = bilinear(finer, {Wrap::kClamp}, at.floor(), at - at.floor());
      for (int c = 0; c < level.channels; ++c) level.pixels.push_back(std::lrint(texel[c]));
    }
  }
  return level;
}

}  // namespace

std::vector<Image> make_mipmaps(const Image& image) {
  std::vector<Image> levels = {{image.width, image.height, image.channels}};
  for (int y = image.height - 1; y >= 0; --y) {
    const std::uint8_t* row = &image.pixels[image.offset(0, y)];
    levels[0].pixels.insert(levels[0].pixels.end(), row, row + image.offset(0, 1));
  }
  while (levels.back().width > 1 || levels.back().height > 1) {
    levels.push_back(halved(levels.back()));
  }
  return levels;
}

Array4d sample_texture(const Recipe& recipe, const Material& material, const TextureMap& map,
                       const TexturePoint& point) {
  if (!map.texture) return Array4d::Ones();
  const std::vector<Image>& levels = recipe.assets->mipmaps.at(map.texture.levels());

  const Array2d scale(map.mapping.uv_scale.data());
  Array2d uv = point.uv * scale + Array2d(map.mapping.uv_offset.data());
  if (recipe.has(kUvSwapped)) std::swap(uv.x(), uv.y());
  if (material.uv_origin == UvOrigin::kTop) uv.y() = 1 - uv.y();

  // The level of detail is log2 of the texels that one pixel spans, along its longer side.
  double detail = 0;
  if (material.filter >= Filter::kTrilinear) {
    const Array2d texels = scale * Array2d(levels[0].width, levels[0].height);
    const double span =
        std::max((point.across * texels).matrix().norm(), (point.down * texels).matrix().norm());
    detail = std::fmin(std::fmax(std::log2(span) + recipe.level_bias, 0), levels.size() - 1);
  }
  const auto finer = static_cast<std::size_t>(detail);
  Array4d texel = sample_level(recipe, levels[finer], map.mapping, material.filter, uv);
  if (const double share = detail - std::floor(detail); share > 0) {
    texel +=
        share * (sample_level(recipe, levels[finer + 1], map.mapping, material.filter, uv) - texel);
  }
  return texel;
}

}  // namespace gouraud::diagnosis
