// Mistakes made on the way from a finished frame to a file. The pictures made here are guesses to
// be compared within two levels and are never saved, so the C library's pow is exact enough.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "diagnose/mistakes.h"

namespace gouraud::golden {
namespace {

void turn_upside_down(Image& image) {
  std::uint8_t* pixels = image.pixels.data();
  for (int y = 0; y < image.height / 2; ++y) {
    std::swap_ranges(pixels + image.offset(0, y), pixels + image.offset(0, y + 1),
                     pixels + image.offset(0, image.height - 1 - y));
  }
}

void mirror(Image& image) {
  std::uint8_t* pixels = image.pixels.data();
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width / 2; ++x) {
      std::swap_ranges(pixels + image.offset(x, y), pixels + image.offset(x + 1, y),
                       pixels + image.offset(image.width - 1 - x, y));
    }
  }
}

/// Applies `change` to the three colour bytes of each pixel that does not have the `spared` colour.
template <typename Change>
std::function<void(Image&)> recolor(std::optional<Rgba> spared, Change change) {
  return [=](Image& image) {
    std::uint8_t* const end = image.pixels.data() + image.pixels.size();
    for (std::uint8_t* rgb = image.pixels.data(); rgb != end; rgb += image.channels) {
      if (!spared || rgb[0] != (*spared)[0] || rgb[1] != (*spared)[1] || rgb[2] != (*spared)[2]) {
        change(rgb);
      }
    }
  };
}

std::function<void(Image&)> apply_curve(std::optional<Rgba> spared,
                                        const std::function<double(double)>& curve) {
  std::array<std::uint8_t, 256> table{};
  for (int level = 0; level < 256; ++level) {
    table[level] = std::lround(255 * std::clamp(curve(level / 255.0), 0.0, 1.0));
  }
  return recolor(spared, [table](std::uint8_t* rgb) {
    for (int channel = 0; channel < 3; ++channel) rgb[channel] = table[rgb[channel]];
  });
}

struct Gamma {
  const char* name;
  double (*curve)(double);
};

constexpr std::array<Gamma, 5> kGammas = {{
    {"the power 1/2.2", [](double v) { return std::pow(v, 1 / 2.2); }},
    {"the sRGB curve",
     [](double v) { return v <= 0.0031308 ? 12.92 * v : 1.055 * std::pow(v, 1 / 2.4) - 0.055; }},
    {"a square root", [](double v) { return std::sqrt(v); }},
    {"the power 2.2", [](double v) { return std::pow(v, 2.2); }},
    {"the inverse sRGB curve",
     [](double v) { return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4); }},
}};

}  // namespace

std::vector<Mistake> picture_mistakes(const Rgba& background) {
  std::vector<Mistake> mistakes = {
      {.id = "upside_down",
       .description = "the picture is upside down; its first row is the top, where y is +1",
       .in_picture = turn_upside_down,
       .turns_picture = true},
      {.id = "mirrored",
       .description = "the picture is mirrored left to right; check the camera's handedness",
       .in_picture = mirror,
       .turns_picture = true},
  };

  // A mistake in the file writer changes the background too; one in the shader does not.
  std::vector<std::optional<Rgba>> spared_colors = {std::nullopt};
  if (background[0] + background[1] + background[2] > 0) spared_colors.emplace_back(background);
  for (const std::optional<Rgba>& spared : spared_colors) {
    mistakes.push_back(
        {.id = "red_blue_swapped",
         .description = "red and blue are swapped; BMP and TGA files store blue first",
         .in_picture = recolor(spared, [](std::uint8_t* rgb) { std::swap(rgb[0], rgb[2]); })});
    for (const Gamma& gamma : kGammas) {
      mistakes.push_back(
          {.id = "gamma",
           .description =
               fmt::format("gamma is applied ({}); a byte is just round(255 x value)", gamma.name),
           .in_picture = apply_curve(spared, gamma.curve)});
    }
  }
  return mistakes;
}

Mistake scaled_brightness(double gain, const Rgba& background) {
  return {.id = "brightness",
          .description = fmt::format("what is drawn is about {:.0f}% {} throughout",
                                     100 * std::abs(gain - 1), gain < 1 ? "darker" : "brighter"),
          .in_picture = apply_curve(background, [gain](double v) { return gain * v; })};
}

}  // namespace gouraud::golden
