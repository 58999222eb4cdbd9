// One fragment: its vertices, the interpolation between them, its textures, its fog and its alpha.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "gouraud/render.h"
#include "renderer/shading/parameters.h"
#include "tools/explain/layout.h"
#include "tools/explain/wording.h"

namespace gouraud::teaching {
namespace {

Expression combined(StageOp op, const Term& c, const Term& t, const Term& alpha) {
  switch (op) {
    case StageOp::kModulate2x: return clamped(constant(2) * c * t);
    case StageOp::kModulate4x: return clamped(constant(4) * c * t);
    case StageOp::kAdd: return clamped(c + t);
    case StageOp::kAddSigned: return clamped(c + t - constant(0.5));
    case StageOp::kSubtract: return clamped(c - t);
    case StageOp::kDecal: return c + alpha * (t - c);
    case StageOp::kModulate: break;
  }
  return c * t;
}

/// f from the distance of a point in view space.
void add_fog_factor(Section& out, const Fog& fog, const Vec3& point, double result) {
  const Term f = scalar("f", result);
  const Term z =
      scalar("z", fog.radial ? std::hypot(point[0], point[1], point[2]) : std::abs(point[2]));
  if (fog.mode != FogMode::kLinear) {
    const Expression depth = given("density", fog.density) * z;
    out.equation(f, exponential(constant(-1) *
                                (fog.mode == FogMode::kExp ? depth : raised(depth, constant(2)))));
  } else if (fog.start != fog.end) {
    const Term end = given("end", fog.end);
    out.equation(f, clamped((end - z) / (end - given("start", fog.start))));
  } else {
    out.facts({z, f});
  }
}

std::string buffer_text(const Scene& scene) {
  if (scene.image.show == Show::kNormal) return "N / 2 + 1/2";
  if (scene.image.show == Show::kUv) return "(u, v, 0), repeating";
  if (scene.image.show == Show::kShadow)
    return "v, the share that it sees of the first light that casts shadows";
  if (scene.image.show >= Show::kObject)
    return fmt::format("the {}'s own colour", spelling(scene.image.show));
  const DepthScale scale = depth_scale(scene);
  return fmt::format("depth, as white at {} and black at {}", number(scale.white),
                     number(scale.black));
}

class FragmentLayout {
 public:
  FragmentLayout(const Scene& scene, const FragmentWorking& fragment)
      : scene_(scene), fragment_(fragment) {
    if (fragment.object >= scene.objects.size()) return;
    const Object& object = scene.objects[fragment.object];
    material_ = resolve(object.materials.empty() ? Material{} : object.materials[fragment.material],
                        object.mesh);
  }

  void add_to(Section& out) const {
    if (fragment_.ground) return add_ground(out, scene_, fragment_);
    for (int k = 0; k < corners(); ++k) out.add(vertex_section(k));
    out.add(pixel_section());
  }

 private:
  int corners() const { return corner_count(fragment_); }

  bool is_painted(const VertexWorking& vertex) const {
    return vertex.color && material_.vertex_color.diffuse;
  }

  bool uses_uv() const {
    return fragment_.diffuse_texture || fragment_.specular_texture || fragment_.opacity_texture ||
           fragment_.emissive_texture || !fragment_.stages.empty() ||
           scene_.image.show == Show::kUv;
  }

  bool fog_is_per_pixel() const {
    return scene_.fog->per_pixel || shading_of(scene_, fragment_) == Shading::kPhong;
  }

  bool is_outside() const {
    return *std::min_element(fragment_.weights.begin(), fragment_.weights.end()) < 0;
  }

  Section vertex_section(int k) const {
    const VertexWorking& vertex = fragment_.vertices[k];
    const auto [x, y] = vertex.screen.value_or(Vec2{});
    Section out{
        fmt::format("Vertex {}", vertex.index),
        vertex.screen ? fmt::format("at pixel ({}, {})", number(x), number(y)) : "behind the eye"};
    out.vertex = k;
    std::vector<Term> inputs;
    if (uses_uv()) inputs.push_back(vector("uv", vertex.uv));
    if (vertex.color) inputs.push_back(rgb("vertex colour", *vertex.color));
    if (material_.vertex_color.opacity) inputs.push_back(scalar("vertex alpha", vertex.alpha));
    if (!inputs.empty()) out.facts(inputs);
    if (vertex.normal_turned) out.note("Its normal is turned to the side that is seen");

    if (fragment_.flat_vertex.value_or(k) != k) {
      out.note("Flat shading does not use its colours");
    } else if (!vertex.lighting || shows_buffer(scene_)) {
      out.facts({vector("P", vertex.position), vector("N", vertex.normal)});
    } else {
      add_lighting(out, scene_, *vertex.lighting, is_painted(vertex));
    }
    if (fragment_.fog && !fog_is_per_pixel()) {
      add_fog_factor(out, *scene_.fog, vertex.position, vertex.fog);
    }
    return out;
  }

  /// result = w0 x0 + w1 x1 + w2 x2
  void add_interpolation(Section& out, const Term& result,
                         const std::function<Color(const VertexWorking&)>& value_at) const {
    Expression sum;
    bool all_alike = true;
    for (int k = 0; k < corners(); ++k) {
      const Color value = value_at(fragment_.vertices[k]);
      all_alike = all_alike && value == value_at(fragment_.vertices[0]);
      Term term = rgb(fmt::format("{}_{}", result.symbol, k), value, result.kind);
      term.values.resize(result.values.size());
      sum = sum + scalar(fmt::format("w_{}", k), fragment_.weights[k]) * term;
    }
    if (all_alike) return out.equation(result, {});
    if (!is_outside() || Equation(result, sum).exact) return out.equation(result, sum);
    out.equation(rgb("sum", sum.value(kFullPrecision)), sum);
    out.note(
        fmt::format("That is beyond the vertices' range, and {} stays within it", result.symbol));
    out.equation(result, {});
  }

  /// Where D and S at the pixel come from.
  void add_shading(Section& out) const {
    if (fragment_.lighting)
      return add_lighting(out, scene_, *fragment_.lighting, is_painted(fragment_.vertices[0]));
    const bool shadowed = mixes_shadows(scene_, fragment_);
    const Term d = rgb("D", shadowed ? fragment_.unshadowed.diffuse : fragment_.diffuse);
    const Term s = rgb("S", shadowed ? fragment_.unshadowed.specular : fragment_.specular);
    if (fragment_.flat_vertex) {
      out.note(fmt::format("Flat shading takes the colours of vertex {}",
                           fragment_.vertices[*fragment_.flat_vertex].index));
    }
    if (fragment_.flat_vertex || !fragment_.vertices[0].lighting) return out.facts({d, s});
    add_interpolation(out, d, [](const auto& vertex) { return vertex.lighting.value().diffuse; });
    add_interpolation(out, s, [](const auto& vertex) { return vertex.lighting.value().specular; });
  }

  /// Works the texture out, if there is one, and returns its colour.
  static Expression add_texture(Section& out, const std::string& symbol, const std::string& use,
                                const std::optional<TextureWorking>& texture) {
    if (!texture) return {};
    out.add(texture_section(symbol, fmt::format("The {} texture", use), *texture));
    return rgb(symbol, texture->color);
  }

  /// D Td, taken through the stages.
  Expression add_stages(Section& out) const {
    Expression start =
        rgb("D", fragment_.diffuse) * add_texture(out, "T_d", "diffuse", fragment_.diffuse_texture);
    if (fragment_.stages.empty()) return start;
    Term c = rgb("c", fragment_.textured_diffuse);
    out.equation(c, start);
    for (std::size_t i = 0; i < fragment_.stages.size(); ++i) {
      const StageWorking& stage = fragment_.stages[i];
      Section section{fmt::format("Stage {}", i), spelling(stage.op)};
      section.add(texture_section("t", "Its texture", stage.texture));
      section.equation(rgb("c", stage.result), combined(stage.op, c, rgb("t", stage.texture.color),
                                                        scalar("a", stage.texture.alpha)));
      out.add(std::move(section));
      c = rgb("c", stage.result);
    }
    return c;
  }

  void add_fog(Section& out, const Expression& unfogged) const {
    const Term c = rgb("C", unfogged.value(kFullPrecision));
    const Term f = scalar("f", *fragment_.fog);
    out.equation(c, unfogged);
    if (!fog_is_per_pixel()) {
      add_interpolation(out, f, [](const VertexWorking& vertex) { return grey(vertex.fog); });
    } else if (scene_.lighting.interpolation == Interpolation::kAffine) {
      out.facts({f});
    } else {
      Vec3 point{};
      for (int k = 0; k < corners(); ++k) {
        const Vec3& corner = fragment_.vertices[k].position;
        for (int i = 0; i < 3; ++i) point[i] += fragment_.weights[k] * corner[i];
      }
      add_fog_factor(out, *scene_.fog, point, *fragment_.fog);
    }
    out.equation(rgb("colour", fragment_.color),
                 f * c + (constant(1) - f) * rgb("fog", scene_.fog->color));
  }

  bool drops_highlight() const {
    const double brightest = std::ranges::max(fragment_.specular);
    return fragment_.specular_texture && brightest > 0 && brightest < kFaintHighlight &&
           fragment_.textured_specular == Color{};
  }

  void add_color(Section& out) const {
    add_shading(out);
    if (mixes_shadows(scene_, fragment_)) out.add(shadows_section(scene_, fragment_));
    if (uses_uv()) out.facts({vector("uv", fragment_.uv)});
    if (uses_uv() && is_outside() && fragment_.uv_weights != fragment_.weights) {
      out.note("The pixel's centre is outside the triangle, so uv is taken from a point inside it");
    }
    Expression sum = add_stages(out);
    sum = sum + rgb("S", fragment_.specular) *
                    add_texture(out, "T_s", "specular", fragment_.specular_texture);
    if (drops_highlight()) out.note("S is under a quarter of a level, so S Ts is left out");
    if (fragment_.emissive_texture) {
      sum = sum + rgb("M_e", fragment_.emissive) *
                      add_texture(out, "T_e", "emissive", fragment_.emissive_texture);
    }
    if (fragment_.fog) return add_fog(out, clamped(sum));
    out.equation(rgb("colour", fragment_.color), clamped(sum));
  }

  /// A texture's filtered alpha, or what its coverage puts in the place of that.
  static Term mask_term(Section& out, const std::string& symbol, const TextureWorking& texture,
                        const Term& filtered) {
    if (!texture.coverage) return filtered;
    const auto [share, needed, alpha] = *texture.coverage;
    out.note(fmt::format(
        "Of the texels under this pixel, {} pass the alpha test, and it needs {}. {}",
        number(share), number(needed), alpha > 0 ? "It takes their mean alpha" : "It is a hole"));
    return scalar(symbol + " tested", alpha);
  }

  void add_alpha(Section& out) const {
    if (material_.alpha == AlphaMode::kOpaque || material_.alpha == AlphaMode::kAuto) return;
    Expression product = given("opacity", material_.opacity);
    if (material_.vertex_color.opacity) {
      product = product * scalar("vertex alpha", fragment_.vertex_alpha);
    }
    if (const auto& texture = fragment_.diffuse_texture) {
      product = product * mask_term(out, "T_d", *texture, scalar("T_d alpha", texture->alpha));
    }
    if (const auto& texture = fragment_.opacity_texture) {
      add_texture(out, "T_o", "opacity", texture);
      const auto [red, green, blue] = texture->color;
      product = product * mask_term(out, "T_o", *texture,
                                    material_.opacity_texture.texture.translucent()
                                        ? scalar("T_o alpha", texture->alpha)
                                        : scalar("T_o", (red + green + blue) / 3));
    }
    if (!fragment_.alpha_ref) return out.equation(scalar("alpha", fragment_.alpha), product);
    out.equation(scalar("alpha", fragment_.tested_alpha), product);
    out.note(fmt::format("The alpha test asks for {}, so alpha becomes {}",
                         number(*fragment_.alpha_ref), number(fragment_.alpha)));
  }

  Section pixel_section() const {
    const bool affine = scene_.lighting.interpolation == Interpolation::kAffine;
    Section out{"At the pixel", affine ? "with no correction for perspective" : ""};
    std::vector<Term> weights;
    weights.reserve(corners());
    for (int k = 0; k < corners(); ++k) {
      weights.push_back(scalar(fmt::format("w_{}", k), fragment_.weights[k]));
    }
    if (corners() > 1) out.facts(weights);

    if (!shows_buffer(scene_)) {
      add_color(out);
      add_alpha(out);
      return out;
    }
    if (uses_uv()) out.facts({vector("uv", fragment_.uv)});
    if (fragment_.object < scene_.objects.size()) out.note("It shows " + buffer_text(scene_));
    out.equation(rgb("colour", fragment_.color), {});
    return out;
  }

  const Scene& scene_;
  const FragmentWorking& fragment_;
  Material material_{};  ///< Resolved. A marker has the default one.
};

}  // namespace

void add_fragment(Section& out, const Scene& scene, const FragmentWorking& fragment) {
  FragmentLayout(scene, fragment).add_to(out);
}

}  // namespace gouraud::teaching
