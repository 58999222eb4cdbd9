// Mistakes that are made at each pixel: in interpolation, in texturing and in the output.
#include <fmt/core.h>

#include <algorithm>

#include "tools/diagnose/mistakes.h"

namespace gouraud::diagnosis {
namespace {

Edit shaded(Shading shading) {
  return each_object([shading](Object& object) { object.shading = shading; });
}

Edit each_map(const std::function<void(TextureMap&)>& change) {
  return each_material([change](Material& material) {
    change(material.diffuse_texture);
    change(material.specular_texture);
    change(material.opacity_texture);
  });
}

/// A mesh reader's flip gives (1 - uv) scale + offset, and a sampler's 1 - (uv scale + offset).
Edit flipped(int axis, bool by_reader = false) {
  return each_map([axis, by_reader](TextureMap& map) {
    double& scale = map.mapping.uv_scale[axis];
    double& offset = map.mapping.uv_offset[axis];
    offset = by_reader ? offset + scale : 1 - offset;
    scale = -scale;
  });
}

Edit texels_shifted(double u, double v) {
  return [u, v](Recipe& r) { r.texel_shift = {u, v}; };
}

void add_sampler_mistakes(Catalog& c) {
  c.add("v_flipped", "v is flipped; v = 0 is a texture's bottom row, and files start at the top",
        {flipped(1), flipped(1, true)});
  c.add("u_flipped", "u is flipped; u = 0 is a texture's left column",
        {flipped(0), flipped(0, true)});
  c.add("uv_swapped", "u and v are swapped, or a texture's rows and columns are",
        {kUvSwapped, flipped(0) + flipped(1) + kUvSwapped});
  const Edit unscaled = each_map([](TextureMap& map) { map.mapping.uv_scale.fill(1); });
  const Edit unmoved = each_map([](TextureMap& map) { map.mapping.uv_offset.fill(0); });
  c.add("uv_transform_ignored", "`uv_scale` or `uv_offset` is ignored",
        {unscaled, unmoved, unscaled + unmoved});

  // Counting rows from the top reverses a shift in v.
  for (const Edit& shifted :
       {texels_shifted(0, 0), texels_shifted(0, 1 - 1e-9), texels_shifted(0.5, 0.5),
        texels_shifted(0.5, -0.5), texels_shifted(-0.5, 0.5), texels_shifted(-0.5, -0.5)}) {
    c.add("texel_centers",
          "texel centres are misplaced; the centre of texel i of n is at u = (i + 0.5) / n",
          {shifted, shifted + kTexelsSpanOneLess});
  }

  const auto wrap = [&](Wrap mode, const char* words) {
    c.add("wrong_wrap", fmt::format("texture coordinates {}; check the material's `wrap`", words),
          {each_map([mode](TextureMap& map) { map.mapping.wrap_v = map.mapping.wrap = mode; })});
  };
  wrap(Wrap::kClamp, "are clamped");
  wrap(Wrap::kRepeat, "repeat");
  const auto filter = [&](Filter kind, const char* words) {
    c.add("wrong_filter",
          fmt::format("textures are sampled {}; check the material's `filter`", words),
          {each_material([kind](Material& material) { material.filter = kind; })});
  };
  filter(Filter::kNearest, "at the nearest texel");
  filter(Filter::kBilinear, "bilinearly, without mipmaps");
  filter(Filter::kTrilinear, "with mipmaps");
  c.add("bilinear_weights", "the bilinear filter's weights are swapped",
        {kTexelWeightsSwapped, kTexelWeightsReversed,
         Edit(kTexelWeightsSwapped) + kTexelWeightsReversed});
}

/// Puts the colour of each texel, fragment or pixel through a curve.
Edit through(Curve Recipe::*place, const Curve& curve) {
  return [place, curve](Recipe& r) { r.*place = curve; };
}

Rgb red_blue_swapped(const Rgb& v) { return {v[2], v[1], v[0]}; }
Rgb times_255(const Rgb& v) { return 255 * v; }

}  // namespace

void add_interpolation_mistakes(Catalog& c) {
  const Edit flat = shaded(Shading::kFlat);
  const Edit gouraud = shaded(Shading::kGouraud);
  c.add("flat_shading", "shading is flat: each triangle has the colours of one of its vertices",
        {flat, flat + kFlatOtherVertex, gouraud + kFlatAfterClipping,
         gouraud + kFlatAfterClipping + kFlatOtherVertex});
  c.add("flat_shading", "shading is flat: each triangle has the mean of its vertices",
        {gouraud + kFlatMean, flat + kFlatAtCentroid});
  c.add("flat_shading",
        "shading is flat: each triangle is lit by its face's normal; use each vertex's own",
        {kFaceNormals, flat + kFaceNormals, flat + kFaceNormals + kFlatAtCentroid});
  c.add("per_vertex_shading", "lighting is per vertex (Gouraud shading)", {gouraud});
  c.add("per_pixel_shading", "lighting is per pixel (Phong shading)", {shaded(Shading::kPhong)});

  c.add("affine_interpolation",
        "colours or texture coordinates are interpolated affinely; divide each vertex's weight by "
        "its w",
        {Edit(kAffineColors) + kAffineUv, kAffineColors, kAffineUv}, Family::kInterpolation);
  c.add(
      "perspective_correction",
      "perspective correction is wrong; divide each weight by its w, then by the sum of all three",
      {kWeightsTimesW, kWeightsNotRescaled}, Family::kInterpolation);
  for (std::array order = {0, 1, 2}; std::ranges::next_permutation(order).found;) {
    const Edit mixed = [order](Recipe& r) { r.weight_order = order; };
    c.add("barycentric_order",
          "barycentric weights go to the wrong vertices; each comes from the opposite edge",
          {mixed, mixed + kDepthWeightsMixed, mixed + kWeightsMixedLate}, Family::kInterpolation);
  }
}

void add_texture_mistakes(const Recipe& right, Catalog& c) {
  add_sampler_mistakes(c);
  for (const int v_axis : {1, 2}) {
    const auto from_positions = [v_axis](MeshData& mesh) {
      mesh.uvs.clear();
      for (const Float3& p : mesh.positions) mesh.uvs.push_back({p[0], p[v_axis]});
    };
    c.add("uv_from_positions", "u and v are taken from the positions; they are on the `vt` lines",
          {each_mesh(right, from_positions)});
  }
  c.add("texture_missing", "texturing is missing", {each_map([](TextureMap& map) { map = {}; })});
  c.add("specular_texture_missing", "the specular texture is ignored",
        {each_material([](Material& m) { m.specular_texture = {}; })});
  const Edit matt = each_material([](Material& m) {
    if (m.diffuse_texture.texture) m.specular = grey(0);
  });
  c.add("texture_replaces_lighting", "the texel replaces the lit colour; it multiplies D",
        {kTextureReplaces, matt + kTextureReplaces});
  c.add("texture_added", "the texel is added to the lit colour; it multiplies D", {kTextureAdded});
  c.add("texture_replaces_material", "the texel replaces the material's colour; it multiplies D",
        {each_material([](Material& m) {
          if (m.diffuse_texture.texture) m.ambient = m.diffuse = grey(1);
        })});
  c.add("specular_textured", "highlights are multiplied by the diffuse texture; add S afterwards",
        {kSpecularTextured, kSumClampedBeforeTexture, kSummedAtVertices,
         Edit(kSummedAtVertices) + kVertexNotClamped});
  c.add("term_not_textured", "the ambient and emissive terms are not multiplied by the texture",
        {kAmbientUntextured});
  c.add("texel_not_scaled", "a texel's bytes are not divided by 255",
        {through(&Recipe::texel_curve, times_255)});
  c.add("texture_red_blue_swapped", "red and blue are swapped in textures",
        {through(&Recipe::texel_curve, red_blue_swapped)});
  c.add("texture_gamma", "texels are raised to the power 2.2; a texel is just its byte / 255",
        {through(&Recipe::texel_curve, [](const Rgb& v) -> Rgb { return v.pow(2.2); })});
}

void add_output_mistakes(Catalog& c) {
  // A mistake in the file writer changes the background too; one in the shader does not.
  const auto add = [&](const char* id, const std::string& words, const Curve& curve) {
    c.add(id, words,
          {through(&Recipe::pixel_curve, curve), through(&Recipe::fragment_curve, curve)});
  };
  add("red_blue_swapped", "red and blue are swapped; BMP and TGA files store blue first",
      red_blue_swapped);
  constexpr std::array kNames = {"red", "green", "blue"};
  for (const std::array<int, 3>& from :
       {std::array{0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {0, 0, 0}, {0, 1, 1}}) {
    add("channels_mixed",
        fmt::format("the channels are mixed up: red, green and blue hold {}, {} and {}",
                    kNames[from[0]], kNames[from[1]], kNames[from[2]]),
        [from](const Rgb& v) { return Rgb(v[from[0]], v[from[1]], v[from[2]]); });
  }
  for (const Rgb& weights : {Rgb(1, 1, 1), Rgb(299, 587, 114)}) {
    add("channels_mixed", "the channels are averaged, so the image is grey",
        [weights](const Rgb& v) { return Rgb::Constant((weights * v).sum() / weights.sum()); });
  }
  add("tone_mapping", "colours are compressed by value / (1 + value); clamp them instead",
      [](const Rgb& v) -> Rgb { return v / (1 + v); });
  add("gamma", "gamma is applied (the power 1/2.2); a byte is just round(255 x value)",
      [](const Rgb& v) -> Rgb { return v.pow(1 / 2.2); });
  add("gamma", "gamma is applied (the sRGB curve); a byte is just round(255 x value)",
      [](const Rgb& v) -> Rgb {
        return (v <= 0.0031308).select(12.92 * v, 1.055 * v.pow(1 / 2.4) - 0.055);
      });
  add("bytes_not_scaled", "colours are not multiplied by 255 before they become bytes",
      [](const Rgb& v) -> Rgb { return v / 255; });
  add("bytes_scaled_twice", "colours are multiplied by 255 twice", times_255);
  add("rounded_before_scaling", "colours become whole numbers before they are multiplied by 255",
      [](const Rgb& v) -> Rgb { return v.floor(); });

  const Edit wraps = Edit(kPixelNotClamped) + kBytesWrap;
  const Curve by_256 = [](const Rgb& v) -> Rgb { return (clamp01(v) * 256).floor() / 255; };
  c.add("byte_overflow", "bright colours overflow their bytes; clamp to 0..1, then multiply by 255",
        {wraps, wraps + kVertexNotClamped, wraps + through(&Recipe::pixel_curve, by_256)});
  c.add("blending_missing", "translucent surfaces are drawn as opaque",
        {each_material([](Material& m) { m.alpha = AlphaMode::kOpaque; })});
}

}  // namespace gouraud::diagnosis
