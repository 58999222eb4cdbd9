#include "files/model/gltf/recoloring.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "files/image/pixels.h"

namespace gouraud {
namespace {

/// What each byte becomes, in each channel.
using ToneTable = std::array<std::array<std::uint8_t, 256>, 3>;

ToneTable tabulate(const ToneCurve& curve) {
  ToneTable table{};
  for (int c = 0; c < 3; ++c) {
    for (int byte = 0; byte < 256; ++byte)
      table[c][byte] = std::lround(255 * std::clamp(curve(c, byte), 0.0, 1.0));
  }
  return table;
}

std::string recipe_of(const ToneTable& table) {
  return {reinterpret_cast<const char*>(table.data()), sizeof table};
}

}  // namespace

double to_srgb(double linear) {
  if (!(linear > 0.0031308)) return linear > 0 ? 12.92 * linear : 0;
  if (linear >= 1) return 1;
  // x^(1 / 2.4) is the cube root of x^(5 / 4). Newton's method finds it, from x^(7 / 16).
  const double half = std::sqrt(linear);
  const double quarter = std::sqrt(half);
  const double cube = linear * quarter;
  double root = half / std::sqrt(std::sqrt(quarter));
  for (int step = 0; step < 4; ++step) root = (2 * root + cube / (root * root)) / 3;
  return 1.055 * root - 0.055;
}

Color to_srgb(const Color& linear) {
  return {to_srgb(linear[0]), to_srgb(linear[1]), to_srgb(linear[2])};
}

double linear_level(std::uint8_t srgb) {
  // Bisection needs no pow, whose last digits differ between systems.
  static const std::array levels = [] {
    std::array<double, 256> found{};
    for (int byte = 1; byte < 256; ++byte) {
      for (int bit = 0; bit < 20; ++bit) {
        const double more = found[byte] + std::ldexp(1.0, -bit);
        if (more <= 1 && 255 * to_srgb(more) <= byte) found[byte] = more;
      }
    }
    return found;
  }();
  return levels[srgb];
}

const Texture& white_texture() {
  static const Texture white(Image{1, 1, 3, {255, 255, 255}});
  return white;
}

Texture recolor(TextureDecoder& decoder, const Texture& texture, const ToneCurve& curve,
                bool from_red) {
  const ToneTable table = tabulate(curve);
  const std::string recipe = recipe_of(table) + (from_red ? "from red" : "");
  return decoder.derive(texture, recipe, [table, from_red](Image& image) {
    if (image.channels == 4) drop_alpha(image);
    std::uint8_t* const end = image.pixels.data() + image.pixels.size();
    for (std::uint8_t* texel = image.pixels.data(); texel != end; texel += 3) {
      for (int c = 2; c >= 0; --c) texel[c] = table[c][texel[from_red ? 0 : c]];
    }
  });
}

Texture without_alpha(TextureDecoder& decoder, const Texture& texture) {
  if (!texture || !texture.translucent()) return texture;
  return decoder.derive(texture, "without alpha", drop_alpha);
}

Color mean_color(const Texture& texture) {
  const Image image = texture.image();
  Color mean{};
  for (std::size_t i = 0; i < image.pixels.size(); i += image.channels) {
    for (int c = 0; c < 3; ++c) mean[c] += image.pixels[i + c];
  }
  for (double& level : mean) level /= 255.0 * image.width * image.height;
  return mean;
}

double metalness_of(double diffuse, double specular) {
  constexpr double kDielectric = 0.04;
  constexpr double kDarkestMetal = 0.2;
  if (specular <= kDielectric) return 0;
  return std::min((specular - kDielectric) / (kDarkestMetal - kDielectric), 1.0) *
         std::clamp(1 - 2 * diffuse / specular, 0.0, 1.0);
}

Texture with_metal_texels(TextureDecoder& decoder, const Texture& diffuse, const Texture& specular,
                          const Color& specular_factor) {
  const ToneTable scaled = tabulate(
      [&](int c, std::uint8_t byte) { return to_srgb(specular_factor[c] * linear_level(byte)); });
  const void* const address = specular.levels();
  const std::string recipe = recipe_of(scaled) + fmt::format("metal from {}", address);
  return decoder.derive(diffuse, recipe, [specular, scaled](Image& image) {
    const Image other = specular.image();
    for (int y = 0; y < image.height; ++y) {
      for (int x = 0; x < image.width; ++x) {
        std::uint8_t* const own = &image.pixels[image.offset(x, y)];
        Rgba metal = other.at(x * other.width / image.width, y * other.height / image.height);
        for (int c = 0; c < 3; ++c) metal[c] = scaled[c][metal[c]];
        const double share = metalness_of(linear_level(std::max({own[0], own[1], own[2]})),
                                          linear_level(std::max({metal[0], metal[1], metal[2]})));
        for (int c = 0; c < 3 && share > 0; ++c)
          own[c] = std::lround(own[c] + share * (metal[c] - own[c]));
      }
    }
  });
}

}  // namespace gouraud
