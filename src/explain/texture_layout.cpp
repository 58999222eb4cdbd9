// One sample of a texture, as a weighted sum of texels. That holds for every filter.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "explain/layout.h"
#include "explain/wording.h"

namespace gouraud::teaching {
namespace {

constexpr std::size_t kMostTexels = 8;

/// One colour of texel, or the mean of several, in bytes.
struct WeightedTexel {
  double weight = 0;
  Color color{};
  double alpha = 0;
};

WeightedTexel mean_of(const WeightedTexel& a, const WeightedTexel& b, bool alpha_weighted) {
  const double weight = a.weight + b.weight;
  const double opacity = a.weight * a.alpha + b.weight * b.alpha;
  const double share =
      alpha_weighted && opacity > 0 ? b.weight * b.alpha / opacity : b.weight / weight;
  WeightedTexel mean{.weight = weight, .alpha = opacity / weight};
  for (int i = 0; i < 3; ++i) mean.color[i] = a.color[i] + share * (b.color[i] - a.color[i]);
  return mean;
}

/// Texels of one colour are counted together. The heaviest is first.
std::vector<WeightedTexel> distinct_texels(const TextureWorking& texture) {
  std::map<Rgba, double> weights;
  for (const LevelWorking& level : texture.levels) {
    for (int i = 0; i < 4; ++i) weights[level.texels[i]] += level.share * level.weights[i];
  }
  std::vector<WeightedTexel> texels;
  for (const auto& [rgba, weight] : weights) {
    if (weight > 0)
      texels.push_back({weight, {1. * rgba[0], 1. * rgba[1], 1. * rgba[2]}, 1. * rgba[3]});
  }
  std::stable_sort(texels.begin(), texels.end(),
                   [](const auto& a, const auto& b) { return a.weight > b.weight; });
  return texels;
}

/// "The texels come from level 2 (16x16) for 0.3, and level 3 (8x8) for 0.7"
std::string levels_text(const TextureWorking& texture) {
  std::map<int, LevelWorking> levels;
  for (const LevelWorking& level : texture.levels) {
    const auto [entry, is_new] = levels.try_emplace(level.level, level);
    if (!is_new) entry->second.share += level.share;
  }
  std::string text;
  for (const auto& [index, level] : levels) {
    text += fmt::format("{}{} of level {} ({}x{})", text.empty() ? "" : " and ",
                        number(level.share), index, level.width, level.height);
  }
  if (texture.probes > 1) text += fmt::format(", in {} probes along a line", texture.probes);
  return "It takes " + text;
}

}  // namespace

Section texture_section(const std::string& symbol, const std::string& title,
                        const TextureWorking& texture) {
  Section out{title};
  out.minor = true;
  out.facts({vector("uv", texture.uv), scalar("level of detail", texture.level_of_detail)});
  out.note(levels_text(texture));

  std::vector<WeightedTexel> texels = distinct_texels(texture);
  if (texels.size() > kMostTexels) {
    out.note(fmt::format("The last term stands for {} texels of little weight",
                         texels.size() - kMostTexels + 1));
  }
  for (; texels.size() > kMostTexels; texels.pop_back()) {
    WeightedTexel& last = texels[kMostTexels - 1];
    last = mean_of(last, texels.back(), texture.alpha_weighted);
  }

  const bool translucent = std::any_of(texels.begin(), texels.end(),
                                       [](const auto& texel) { return texel.alpha < 254.999; });
  const bool weighted = texture.alpha_weighted && translucent;
  Expression colors;
  Expression alphas;
  for (const WeightedTexel& texel : texels) {
    const Term weight = scalar("", texel.weight);
    const Expression opacity = weight * scalar("", texel.alpha);
    colors = colors + (weighted ? opacity : weight) * rgb("", texel.color, Term::Kind::kBytes);
    alphas = alphas + opacity;
  }

  const Term color = rgb(symbol, texture.color);
  if (!weighted) {
    out.equation(color, colors / constant(255));
  } else if (alphas.value(kFullPrecision)[0] > 0) {
    out.note("Each texel's colour counts as much as its weight times its alpha");
    out.equation(color, colors / alphas / constant(255));
  } else {
    out.facts({color});
  }
  if (!translucent) return out;

  const Term alpha = scalar(symbol + " alpha", texture.alpha);
  if (texture.alpha_scale == 1) {
    out.equation(alpha, alphas / constant(255));
  } else {
    out.note("Alpha is scaled, so that the alpha test keeps as much of this level as of level 0");
    out.equation(alpha, clamped(alphas / constant(255) * scalar("", texture.alpha_scale)));
  }
  return out;
}

}  // namespace gouraud::teaching
