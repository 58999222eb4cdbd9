// From fragments to bytes: each sample blends its sources far to near, and the samples are
// averaged.
#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "tools/explain/layout.h"
#include "tools/explain/wording.h"

namespace gouraud::teaching {
namespace {

/// Of a sample's sources, the nearest are written out.
constexpr std::size_t kMostLayers = 6;

/// Of the groups of samples that see the same sources, the first are worked out.
constexpr int kMostGroups = 2;

struct Source {
  std::string name;
  Color color;
  double alpha;
  Blend blend = Blend::kOver;
};

/// From far to near. The farthest hides whatever is behind it.
std::vector<Source> layers_of(const Scene& scene, const PixelWorking& pixel,
                              const SampleWorking& sample) {
  std::vector<Source> sources;
  if (sample.sees_background) {
    sources.push_back({"the background", shows_buffer(scene) ? kBlack : scene.image.background,
                       scene.image.background_alpha.value_or(1)});
  }
  for (auto i = sample.fragments.rbegin(); i != sample.fragments.rend(); ++i) {
    const FragmentWorking& fragment = pixel.fragments[*i];
    sources.push_back(
        {pixel.fragments.size() == 1
             ? "the " + (fragment.ground ? std::string(kGroundName) : primitive_name(fragment.kind))
             : fmt::format("fragment {}", *i),
         fragment.color, fragment.alpha, fragment.blend});
    if (fragment.wireframe > 0) {
      sources.push_back({"the wireframe's line", kWireframeColor, fragment.wireframe});
    }
  }
  return sources;
}

Expression blended(const Source& source, const Term& d) {
  const Term s = rgb("s", source.color);
  const Term a = scalar("a", source.alpha);
  switch (source.blend) {
    case Blend::kAdd: return clamped(d + a * s);
    case Blend::kSubtract: return clamped(d - a * s);
    case Blend::kMultiply: return d * (constant(1) + a * (s - constant(1)));
    case Blend::kOver: break;
  }
  return d + a * (s - d);
}

std::string seers_text(std::ptrdiff_t count, std::ptrdiff_t samples) {
  if (samples == 1) return "The pixel sees";
  if (count == samples) return fmt::format("All {} samples see", samples);
  return fmt::format("{} of {} samples {}", count, samples, count == 1 ? "sees" : "see");
}

/// "fragment 0 over fragment 2 over the background"
std::string stack_text(const std::vector<Source>& sources) {
  const std::size_t shown = std::min(sources.size(), kMostLayers);
  std::string text;
  for (std::size_t i = 0; i < shown; ++i) {
    text += (i > 0 ? " over " : "") + sources[sources.size() - 1 - i].name;
  }
  return shown == sources.size() ? text
                                 : fmt::format("{} over {} more", text, sources.size() - shown);
}

/// Each source's colour s and alpha a change d, the colour so far. The last d is `result`.
void add_layers(Section& out, const std::vector<Source>& sources, const Term& result) {
  Term d = rgb("d", kBlack);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const Source& source = sources[i];
    const bool is_last = i + 1 == sources.size();
    const bool is_plain = i == 0 && source.alpha == 1;
    const Expression step = is_plain ? rgb("", source.color)
                            : i == 0 ? scalar("a", source.alpha) * rgb("s", source.color)
                                     : blended(source, d);
    d = rgb("d", step.value(kFullPrecision));
    if (i + kMostLayers >= sources.size()) {
      if (source.blend != Blend::kOver) {
        out.note(fmt::format("The blend of {} is \"{}\"", source.name, spelling(source.blend)));
      }
      out.equation(is_last ? result : d, step);
    } else if (i + kMostLayers + 1 == sources.size()) {
      out.equation(d, {});
    }
  }
}

void add_bytes(Section& out, const PixelWorking& pixel, const Term& color, double alpha) {
  const Rgba& rgba = pixel.rgba;
  const Term bytes = rgb("bytes", {1. * rgba[0], 1. * rgba[1], 1. * rgba[2]}, Term::Kind::kBytes);
  if (rgba[3] == 255 && alpha >= 1) return out.equation(bytes, rounded(constant(255) * color));

  if (const double brightest = *std::max_element(color.values.begin(), color.values.end());
      brightest > alpha) {
    out.note("Added light has no alpha of its own, so alpha rises to the brightest channel");
    alpha = brightest;
  }
  const Term a = scalar("alpha", alpha);
  if (alpha > 0) {
    out.note("The colours above are already multiplied by alpha, and a PNG's are not");
    out.equation(bytes, rounded(constant(255) * clamped(color / a)));
  } else {
    out.equation(bytes, {});
  }
  out.equation(rgb("alpha byte", grey(rgba[3]), Term::Kind::kBytes), rounded(constant(255) * a));
}

}  // namespace

Section samples_section(const Scene& scene, const PixelWorking& pixel) {
  const std::vector<SampleWorking>& samples = pixel.samples;
  const auto total = std::ssize(samples);
  Section out{"From samples to bytes"};

  // Samples that see the same fragments are worked out together.
  Expression sum;
  Color mean{};
  double alpha = 0;
  int groups = 0;
  for (auto sample = samples.begin(); sample != samples.end(); ++sample) {
    const auto alike = [&](const SampleWorking& other) {
      return other.fragments == sample->fragments;
    };
    if (std::any_of(samples.begin(), sample, alike)) continue;
    const auto count = std::count_if(sample, samples.end(), alike);
    const double share = static_cast<double>(count) / static_cast<double>(total);
    for (int i = 0; i < 3; ++i) mean[i] += share * sample->color[i];
    alpha += share * sample->alpha;

    const Term seen = rgb(count == total ? "d" : fmt::format("d_{}", groups), sample->color);
    const std::vector<Source> sources = layers_of(scene, pixel, *sample);
    Section group{seers_text(count, total) + " " + stack_text(sources)};
    group.minor = count < total;
    if (groups < kMostGroups) {
      add_layers(group, sources, seen);
    } else {
      group.equation(seen, {});
    }
    if (sample->alpha < 1) group.facts({scalar("alpha", sample->alpha)});
    out.add(std::move(group));
    sum = sum + constant(share) * seen;
    ++groups;
  }

  const Term color = rgb(groups > 1 ? "mean" : "d", mean);
  if (groups > 1) out.equation(color, sum);
  add_bytes(out, pixel, color, alpha);
  return out;
}

}  // namespace gouraud::teaching
