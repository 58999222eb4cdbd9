#include "tools/explain/layout.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/explain/wording.h"

namespace gouraud::teaching {
namespace {

constexpr std::size_t kMostFragments = 8;

void add_settings(Section& out, const Scene& scene, const FragmentWorking* chief) {
  out.note(fmt::format("{} lighting, {} shading; positions and directions are in view space",
                       spelling(scene.lighting.model),
                       spelling(chief ? shading_of(scene, *chief) : scene.lighting.shading)));
  if (scene.image.show != Show::kColor && !shows_buffer(scene)) {
    out.note(fmt::format("Only the {} term is shown: the material's other colours count as 0",
                         spelling(scene.image.show)));
  }
  const auto off = std::count_if(scene.lights.begin(), scene.lights.end(),
                                 [](const Light& light) { return !light.enabled; });
  if (off > 0)
    out.note(fmt::format("{} {} not enabled", off, off == 1 ? "light is" : "lights are"));
}

std::string surface_text(const Scene& scene, const FragmentWorking& fragment) {
  if (fragment.ground) return "The ground, which shows only shadows";
  if (fragment.object >= scene.objects.size()) return "A marker";
  std::string text = label("Object", fragment.object, object_name(scene, fragment.object));
  const auto name = [&](const char* kind, std::string_view word) {
    if (!word.empty()) text += fmt::format(", {} {}", kind, json_string(word));
  };
  name("part", part_name(scene, fragment));
  name("material", material_name(scene, fragment.object, fragment.material));
  return fmt::format("{}, {} {}", text, primitive_name(fragment.kind), fragment.triangle);
}

/// The first few fragments, and the one that is worked out.
Section fragments_section(const Scene& scene, const PixelWorking& pixel,
                          const FragmentWorking* chief) {
  Section out{"The fragments in this pixel"};
  out.minor = true;
  std::size_t left_out = 0;
  for (std::size_t i = 0; i < pixel.fragments.size(); ++i) {
    const FragmentWorking& each = pixel.fragments[i];
    if (i >= kMostFragments && &each != chief) {
      ++left_out;
      continue;
    }
    Section one{fmt::format("Fragment {}: {}", i, surface_text(scene, each)),
                &each == chief ? "worked out above" : ""};
    one.facts({rgb("colour", each.color), scalar("alpha", each.alpha)});
    out.add(std::move(one));
  }
  if (left_out > 0) out.note(fmt::format("There are {} more", left_out));
  return out;
}

}  // namespace

std::vector<Block> lay_out_pixel(const Scene& scene, const PixelWorking& pixel) {
  const FragmentWorking* chief = chief_fragment(pixel);
  Section out;
  add_settings(out, scene, chief);
  if (chief != nullptr) {
    const bool has_sides = chief->kind == PrimitiveKind::kTriangle && !chief->ground;
    out.add(Section{surface_text(scene, *chief), !has_sides     ? ""
                                                 : chief->front ? "seen from the front"
                                                                : "seen from behind"});
    if (!chief->ground) out.add(projection_section(pixel, *chief));
    add_fragment(out, scene, *chief);
  }
  if (pixel.fragments.size() > 1) out.add(fragments_section(scene, pixel, chief));
  out.add(samples_section(scene, pixel));
  return std::move(out.blocks);
}

}  // namespace gouraud::teaching
