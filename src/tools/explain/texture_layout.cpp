// One sample of a texture, as a weighted sum of texels. That holds for every filter.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "tools/explain/layout.h"
#include "tools/explain/wording.h"

namespace gouraud::teaching {
namespace {

constexpr std::size_t kMostTexels = 8;

/// One colour of texel, or the mean of several, in bytes.
struct WeightedTexel {
  double weight = 0;
  Color color{};
  double alpha = 0;
};

WeightedTexel mean_of(const WeightedTexel& a, const WeightedTexel& b) {
  const double weight = a.weight + b.weight;
  const double share = b.weight / weight;
  WeightedTexel mean{.weight = weight, .alpha = a.alpha + share * (b.alpha - a.alpha)};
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

/// "It takes 0.3 of level 2 (16x16) and 0.7 of level 3 (8x8)"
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
    last = mean_of(last, texels.back());
  }

  Expression colors;
  Expression alphas;
  bool translucent = false;
  for (const WeightedTexel& texel : texels) {
    const Term weight = scalar("", texel.weight);
    colors = colors + weight * rgb("", texel.color, Term::Kind::kBytes);
    alphas = alphas + weight * scalar("", texel.alpha);
    translucent = translucent || texel.alpha < 255;
  }
  out.equation(rgb(symbol, texture.color), colors / constant(255));
  if (translucent) out.equation(scalar(symbol + " alpha", texture.alpha), alphas / constant(255));
  return out;
}

}  // namespace gouraud::teaching
