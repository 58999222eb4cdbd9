// Evidence on lighting, texturing and output: how the image's colours depend on the right ones.
#include <fmt/core.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "tools/diagnose/evidence.h"

namespace gouraud::diagnosis {
namespace {

/// The x for which a x is nearest to b. Where that leaves a choice, it is nearest to `usual`.
Eigen::VectorXd least_squares(const Eigen::MatrixXd& a, const Eigen::VectorXd& b, double usual) {
  constexpr double kPull = 1e-3;
  Eigen::MatrixXd normal = a.transpose().lazyProduct(a);
  normal.diagonal().array() += kPull;
  return normal.ldlt().solve((a.transpose().lazyProduct(b).array() + kPull * usual).matrix());
}

int off_count(const Exhibit& e) {
  return e.count([&](std::size_t i) { return e.off(i); });
}

/// Whether the surfaces of a kind are wrong in many places, and the others nearly nowhere.
bool off_only_where(const Exhibit& e, bool DrawnPixel::*kind) {
  const auto other = [&](std::size_t i) { return e.covered(i) && !(e.drawn[i].*kind); };
  const int others_off = e.count([&](std::size_t i) { return other(i) && e.off(i); });
  return 20 * others_off <= off_count(e) && 20 * others_off <= e.count(other);
}

/// One part of the lighting equation, as it shows in the image.
struct Term {
  std::string name;
  std::vector<Rgb> levels;
};

/// The terms that show in the drawing. What is left with every term taken out comes first.
std::vector<Term> separate_terms(const Exhibit& e) {
  constexpr std::size_t kMostLights = 6;
  std::vector<Term> terms;
  const auto add = [&](const std::string& name, const Edit& alone) {
    Term term{name, {}};
    double most = 0;
    for (const DrawnPixel& pixel : e.redraw(alone.then(kVertexNotClamped).then(kPixelNotClamped))) {
      const Rgb rest = terms.empty() ? Rgb::Zero() : terms[0].levels[term.levels.size()];
      most = std::max(most, term.levels.emplace_back(255 * pixel.color - rest).maxCoeff());
    }
    if (terms.empty() || most > 2 * kSlack) terms.push_back(std::move(term));
  };
  const Edit no_base = no_emissive().then(no_ambient());
  add("", no_base.then(no_direct_light()));
  add("the emissive term", no_ambient().then(no_direct_light()));
  add("the ambient term", no_emissive().then(no_direct_light()));

  const std::vector<Light>& lights = e.recipe.scene.lights;
  const bool apart = lights.size() > 1 && lights.size() <= kMostLights;
  for (std::size_t k = 0; k < (apart ? lights.size() : 1); ++k) {
    const Edit one_light = no_base.then([=](Recipe& r) {
      if (apart) r.scene.lights = {Light(r.scene.lights[k])};
    });
    const std::string of = apart ? " of " + label("light", lights[k].name, k) : "";
    add("the diffuse term" + of,
        one_light.then(each_light([](Light& l) { l.specular = grey(0); })));
    add("the specular term" + of,
        one_light.then(each_light([](Light& l) { l.diffuse = grey(0); })));
  }
  return terms;
}

/// The amount of each term but the first, if those amounts reproduce the image.
std::optional<Eigen::VectorXd> fit_terms(const Exhibit& e, const std::vector<Term>& terms) {
  // A channel that is clamped in either image is no sum of terms.
  std::vector<std::pair<std::size_t, int>> used;
  for (std::size_t i = 0; i < e.size(); ++i) {
    for (int c = 0; c < 3 && e.covered(i); ++c) {
      double sum = 0;
      for (const Term& term : terms) sum += term.levels[i][c];
      if (sum < 250 && e.seen(i)[c] < 250) used.emplace_back(i, c);
    }
  }
  if (terms.size() < 2 || used.empty()) return std::nullopt;
  Eigen::MatrixXd a(used.size(), terms.size() - 1);
  Eigen::VectorXd b(used.size());
  for (Eigen::Index row = 0; row < a.rows(); ++row) {
    const auto [i, c] = used[row];
    for (Eigen::Index k = 0; k < a.cols(); ++k) a(row, k) = terms[k + 1].levels[i][c];
    b[row] = e.seen(i)[c] - terms[0].levels[i][c];
  }
  const Eigen::VectorXd amounts = least_squares(a, b, 1);
  const auto misses = [&](const Eigen::VectorXd& x) {
    return ((a.lazyProduct(x) - b).array().abs() > kSlack + 1).count();
  };
  if (10 * misses(amounts) >= misses(Eigen::VectorXd::Ones(a.cols()))) return std::nullopt;
  return amounts;
}

/// How a small window of an image follows the texture: value = gain x texel + a plane.
struct TextureFit {
  double gain;
  double residual;
  double mean;
};

TextureFit fit_texture(const std::vector<std::size_t>& window, const Drawing& texels, int channel,
                       int columns, const std::function<double(std::size_t)>& value) {
  Eigen::MatrixXd a(window.size(), 4);
  Eigen::VectorXd b(window.size());
  for (Eigen::Index k = 0; k < a.rows(); ++k) {
    const std::size_t row = (window[k] - window[0]) / columns;
    const std::size_t column = (window[k] - window[0]) % columns;
    a.row(k) << texels[window[k]].rgba[channel], 1, static_cast<double>(row),
        static_cast<double>(column);
    b[k] = value(window[k]);
  }
  const Eigen::VectorXd x = least_squares(a, b, 0);
  return {x[0], (a.lazyProduct(x) - b).norm() / std::sqrt(a.rows()), b.mean()};
}

/// Whether the image has the texture's pattern in a window. Unset if the window cannot tell.
std::optional<bool> keeps_pattern(const Exhibit& e, const std::vector<std::size_t>& window,
                                  const Drawing& texels) {
  int channel = 0;
  int widest = 0;
  for (int c = 0; c < 3; ++c) {
    const auto level = [&](std::size_t i) { return texels[i].rgba[c]; };
    const auto [least, most] = std::ranges::minmax(window, {}, level);
    if (level(most) - level(least) > widest) {
      widest = level(most) - level(least);
      channel = c;
    }
  }
  const auto fit = [&](const std::function<double(std::size_t)>& value) {
    return fit_texture(window, texels, channel, e.problem.columns, value);
  };
  if (widest < 16) return std::nullopt;
  const TextureFit right = fit([&](std::size_t i) { return e.drawn[i].rgba[channel]; });
  const TextureFit seen = fit([&](std::size_t i) { return e.seen(i)[channel]; });
  if (right.gain * widest < 6 || seen.mean < 12 || seen.mean > 245) return std::nullopt;
  return seen.gain > 0.03 && seen.residual < 1 + 2 * right.residual + 0.02 * seen.gain * widest;
}

}  // namespace

Observation surfaces_are_right(const Exhibit& e) {
  const int empty = e.count([&](std::size_t i) { return !e.covered(i); });
  const int empty_off = e.count([&](std::size_t i) { return !e.covered(i) && e.off(i); });
  if (20 * (off_count(e) - empty_off) < std::ssize(e.drawn) - empty && empty_off > 0.9 * empty) {
    return "The surfaces are right, and the background is wrong.";
  }
  const int color_off = e.count([&](std::size_t i) {
    Rgba with_seen_alpha = e.drawn[i].rgba;
    with_seen_alpha[3] = e.seen(i)[3];
    return e.probe(i).off(with_seen_alpha);
  });
  const bool opaque = !e.recipe.scene.image.background_alpha;
  if (opaque && 20 * color_off < off_count(e)) return "The colours are right, and alpha is wrong.";
  return std::nullopt;
}

Observation channels_mixed(const Exhibit& e) {
  static const std::pair<const char*, Vector3d> sources[] = {
      {"red", {1, 0, 0}},
      {"green", {0, 1, 0}},
      {"blue", {0, 0, 1}},
      {"the mean of the three", Vector3d::Constant(1.0 / 3)},
      {"the luminance", {0.299, 0.587, 0.114}},
      {"the luminance", {0.2126, 0.7152, 0.0722}},
      {"nothing", {0, 0, 0}}};
  const int covered = e.count([&](std::size_t i) { return e.covered(i); });
  std::array<const char*, 3> held{};
  for (int c = 0; c < 3; ++c) {
    const auto holds = [&](const auto& source) {
      return 50 * e.count([&](std::size_t i) {
        const Rgba& right = e.drawn[i].rgba;
        const double level = source.second.dot(Vector3d(right[0], right[1], right[2]));
        return e.covered(i) && std::abs(e.seen(i)[c] - level) > e.probe(i).slack;
      }) < std::min(covered, 5 * off_count(e));
    };
    const auto* source = holds(sources[c]) ? &sources[c] : std::ranges::find_if(sources, holds);
    if (source == std::end(sources)) return std::nullopt;
    held[c] = source->first;
  }
  const auto all_hold = [&](int r, int g, int b) {
    return held == std::array{sources[r].first, sources[g].first, sources[b].first};
  };
  if (all_hold(0, 1, 2) || all_hold(6, 6, 6)) return std::nullopt;
  return fmt::format("The channels are mixed up: red holds {}, green holds {} and blue holds {}.",
                     held[0], held[1], held[2]);
}

Observation one_curve_fits(const Exhibit& e) {
  // The curve is the median of what the image has for each right level, in any channel.
  std::array<std::vector<int>, 256> levels;
  for (std::size_t i = 0; i < e.size(); ++i) {
    for (int c = 0; c < 3 && e.covered(i); ++c) levels[e.drawn[i].rgba[c]].push_back(e.seen(i)[c]);
  }
  std::map<int, int> curve;
  for (int level = 0; level < 256; ++level) {
    std::vector<int>& seen = levels[level];
    if (seen.empty()) continue;
    std::ranges::nth_element(seen, seen.begin() + std::ssize(seen) / 2);
    curve[level] = seen[seen.size() / 2];
  }

  // A level may have been rounded either way before the curve was applied.
  const auto on_curve = [&](int level, int seen) {
    const auto [least, most] =
        std::ranges::minmax_element(curve.lower_bound(level - 1), curve.upper_bound(level + 1), {},
                                    [](const auto& point) { return point.second; });
    return seen >= least->second - 1 && seen <= most->second + 1;
  };
  const int misses = e.count([&](std::size_t i) {
    const Rgba& right = e.drawn[i].rgba;
    return e.covered(i) && !(on_curve(right[0], e.seen(i)[0]) && on_curve(right[1], e.seen(i)[1]) &&
                             on_curve(right[2], e.seen(i)[2]));
  });
  const int off = e.count([&](std::size_t i) { return e.covered(i) && e.off(i); });
  if (curve.size() < 48 || 20 * misses >= off) return std::nullopt;

  // Wrong lighting can give a curve too: any curve on grey surfaces, and a plain factor on others.
  const auto [middle, middle_seen] = *std::next(curve.begin(), std::ssize(curve) / 2);
  const double gain = 1.0 * middle_seen / std::max(middle, 1);
  const bool is_factor = std::ranges::all_of(curve, [&](const auto& point) {
    return std::abs(point.second - std::min(gain * point.first, 255.0)) <= 4 || point.second == 255;
  });
  const int colored = e.count([&](std::size_t i) {
    const auto [least, most] =
        std::minmax({e.drawn[i].rgba[0], e.drawn[i].rgba[1], e.drawn[i].rgba[2]});
    return e.covered(i) && e.off(i) && most - least > 16;
  });
  if ((is_factor || 10 * colored < off) && !e.recipe.empty_pixel) return std::nullopt;
  const auto [high, high_seen] = *curve.rbegin();
  return fmt::format(
      "Every byte is one function of the right byte, on all surfaces: {} becomes {}, and {} "
      "becomes {}.",
      middle, middle_seen, high, high_seen);
}

Observation only_full_bytes_differ(const Exhibit& e) {
  const int overflowed = e.count([&](std::size_t i) {
    for (int c = 0; c < 3; ++c) {
      if (e.drawn[i].rgba[c] == 255 && e.seen(i)[c] < 128) return true;
    }
    return false;
  });
  if (overflowed < 0.6 * off_count(e)) return std::nullopt;
  return "The image is dark where a colour should reach 255.";
}

Observation only_blending_differs(const Exhibit& e) {
  if (!off_only_where(e, &DrawnPixel::blended)) return std::nullopt;
  return "Only translucent surfaces are wrong.";
}

Observation texture_pattern_differs(const Exhibit& e) {
  constexpr std::size_t kSide = 6;
  if (!off_only_where(e, &DrawnPixel::textured)) return std::nullopt;
  const Drawing texels = e.redraw(Edit(kTextureAlone).then([](Recipe& r) { r.scene.fog.reset(); }));

  int telling = 0;
  int changed = 0;
  const std::size_t columns = e.problem.columns;
  for (std::size_t top = 0; (top + kSide) * columns <= e.size(); top += kSide / 2) {
    for (std::size_t left = 0; left + kSide <= columns; left += kSide / 2) {
      std::vector<std::size_t> window;
      for (std::size_t k = 0; k < kSide * kSide; ++k) {
        window.push_back((top + k / kSide) * columns + left + k % kSide);
      }
      const auto on_one_texture = [&](std::size_t i) {
        return e.drawn[i].textured && e.drawn[i].object == e.drawn[window[0]].object;
      };
      const auto off = [&](std::size_t i) { return e.off(i); };
      if (!std::ranges::all_of(window, on_one_texture) || std::ranges::none_of(window, off))
        continue;
      if (const std::optional<bool> kept = keeps_pattern(e, window, texels)) {
        ++telling;
        changed += *kept ? 0 : 1;
      }
    }
  }
  if (changed < 3 || changed < 0.4 * telling) return std::nullopt;
  return "The outlines are right, but textured surfaces do not show their textures' patterns in "
         "the right places.";
}

Observation terms_fit(const Exhibit& e) {
  const std::vector<Term> terms = separate_terms(e);
  const std::optional<Eigen::VectorXd> amounts = fit_terms(e, terms);
  if (!amounts) return std::nullopt;
  std::string wrong;
  int right = 0;
  for (Eigen::Index k = 0; k < amounts->size(); ++k) {
    const double amount = (*amounts)[k];
    if (std::abs(amount - 1) < 0.04) {
      ++right;
      continue;
    }
    wrong += fmt::format("{}{} of {}", wrong.empty() ? "" : ", ",
                         std::abs(amount) < 0.03 ? "none" : fmt::format("{:.0f}%", 100 * amount),
                         terms[k + 1].name);
  }
  if (wrong.empty()) return std::nullopt;
  return fmt::format("The outlines are right, and the colours fit {}{}.", wrong,
                     right > 0 ? ", and all of the other terms" : "");
}

Observation only_textures_differ(const Exhibit& e) {
  const int covered = e.count([&](std::size_t i) { return e.covered(i); });
  const int textured = e.count([&](std::size_t i) { return e.drawn[i].textured; });
  if (!off_only_where(e, &DrawnPixel::textured) || 20 * (covered - textured) < covered ||
      2 * off_count(e) < textured) {
    return std::nullopt;
  }
  return "Textured surfaces are wrong, and those with no texture are right.";
}

Observation lit_colors_differ(const Exhibit& e) {
  const auto wrong = [&](std::size_t i) { return e.covered(i) && e.off(i); };
  const int covered = e.count([&](std::size_t i) { return e.covered(i); });
  const int off = e.count(wrong);
  const int darker = e.count([&](std::size_t i) {
    const Rgba& right = e.drawn[i].rgba;
    return wrong(i) && e.seen(i)[0] + e.seen(i)[1] + e.seen(i)[2] < right[0] + right[1] + right[2];
  });
  std::string seen = fmt::format(
      "The outlines are right, but {} of the surfaces' pixels are {}.",
      percent(1.0 * off / std::max(covered, 1)),
      darker > 0.95 * off ? "too dark"
                          : (darker < 0.05 * off ? "too bright" : "too dark or too bright"));

  // The term with the smallest reach that holds nearly all of the differences.
  const std::vector<Term> terms = separate_terms(e);
  const Term* narrowest = nullptr;
  double least_reach = 0.7 * covered;
  for (const Term& term : std::span(terms).subspan(1)) {
    const auto shows = [&](std::size_t i) { return term.levels[i].maxCoeff() > 0.5; };
    const int reach = e.count(shows);
    if (reach < least_reach &&
        e.count([&](std::size_t i) { return wrong(i) && shows(i); }) > 0.9 * off) {
      least_reach = reach;
      narrowest = &term;
    }
  }
  if (narrowest != nullptr) seen += fmt::format(" They lie where {} shows.", narrowest->name);
  return seen;
}

}  // namespace gouraud::diagnosis
