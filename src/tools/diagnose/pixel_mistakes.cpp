// Mistakes that are made at each pixel: in interpolation, in texturing and in the output.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tools/diagnose/mistakes.h"

namespace gouraud::diagnosis {
namespace {

Edit shaded(Shading shading) {
  return each_object([shading](Object& object) { object.shading = shading; });
}

void add_shading_mistakes(const Lighting& lighting, Catalog& c) {
  const bool takes_last = lighting.model == LightingModel::kOpenGl;
  const Edit flat = shaded(Shading::kFlat);
  const char* const one_vertex = "shading is flat: each triangle has its {} vertex's colours";
  c.add("flat_shading", fmt::format(fmt::runtime(one_vertex), takes_last ? "last" : "first"),
        {flat, flat.then(kFlatAfterClipping)});
  c.add("flat_shading", fmt::format(fmt::runtime(one_vertex), takes_last ? "first" : "last"),
        {flat.then(kFlatOtherVertex), flat.then(kFlatOtherVertex).then(kFlatAfterClipping)});
  c.add("flat_shading", "shading is flat: each triangle has the mean of its vertices",
        {shaded(Shading::kGouraud).then(kFlatMean), flat.then(kFlatAtCentroid), kWeightsEqual});
  c.add("flat_shading", "every vertex of a triangle has the normal of its first", {kFirstNormal});
  c.add("flat_shading",
        "shading is flat: each triangle is lit by its face's normal; use each vertex's own",
        {kFaceNormals, flat.then(kFaceNormals), flat.then(kFaceNormals).then(kFlatAtCentroid)});
  c.add("per_vertex_shading", "lighting is per vertex (Gouraud shading)",
        {shaded(Shading::kGouraud)});
  c.add("per_pixel_shading", "lighting is per pixel (Phong shading)", {shaded(Shading::kPhong)});
}

Edit each_map(const std::function<void(TextureMap&)>& change) {
  return each_material([change](Material& material) {
    change(material.diffuse_texture);
    change(material.specular_texture);
    change(material.opacity_texture);
  });
}

/// 1 - (uv scale + offset), as in a sampler, and (1 - uv) scale + offset, as in a mesh reader.
std::vector<Edit> flipped(int axis) {
  return {each_map([axis](TextureMap& map) {
            map.mapping.uv_scale[axis] *= -1;
            map.mapping.uv_offset[axis] = 1 - map.mapping.uv_offset[axis];
          }),
          each_map([axis](TextureMap& map) {
            map.mapping.uv_offset[axis] += map.mapping.uv_scale[axis];
            map.mapping.uv_scale[axis] *= -1;
          })};
}

void add_addressing_mistakes(Catalog& c) {
  c.add("v_flipped", "v is flipped; v = 0 is a texture's bottom row, and files start at the top",
        flipped(1));
  c.add("u_flipped", "u is flipped; u = 0 is a texture's left column", flipped(0));
  const Edit transposed = Edit(kUvSwapped);
  c.add("uv_swapped", "u and v are swapped, or a texture's rows and columns are",
        {transposed, transposed.then(flipped(0)[0]).then(flipped(1)[0]),
         transposed.then(each_map([](TextureMap& map) {
           std::swap(map.mapping.uv_scale[0], map.mapping.uv_scale[1]);
           std::swap(map.mapping.uv_offset[0], map.mapping.uv_offset[1]);
         }))});
  const Edit unscaled = each_map([](TextureMap& map) { map.mapping.uv_scale = {1, 1}; });
  const Edit unmoved = each_map([](TextureMap& map) { map.mapping.uv_offset = {0, 0}; });
  c.add("uv_transform_ignored", "`uv_scale` or `uv_offset` is ignored",
        {unscaled, unmoved, unscaled.then(unmoved)});
  c.add("uv_scale_divides", "u and v are divided by `uv_scale`; multiply them by it",
        {each_map([](TextureMap& map) {
          for (double& factor : map.mapping.uv_scale) factor = 1 / factor;
        })});

  // Counting rows from the top reverses a shift in v.
  std::vector<Edit> off_center;
  for (const double shift : {-0.5, 0.0, 0.5, 1.0}) {
    for (const double v_sign : {1, -1}) {
      const Edit shifted = [shift, v_sign](Recipe& r) { r.texel_shift = {shift, v_sign * shift}; };
      if (shift != 0) off_center.push_back(shifted);
      if (shift >= 0) off_center.push_back(shifted.then(kTexelsSpanOneLess));
    }
  }
  off_center.push_back(Edit(kTexelsSpanOneLess).then([](Recipe& r) {
    r.texel_shift = {0, 1 - 1e-9};
  }));
  c.add("texel_centers",
        "texel centres are misplaced; the centre of texel i of n is at u = (i + 0.5) / n",
        off_center);

  const auto wrap = [&](Wrap mode, const char* words) {
    c.add("wrong_wrap", fmt::format("texture coordinates {}; check the material's `wrap`", words),
          {each_map([mode](TextureMap& map) { map.mapping.wrap_v = map.mapping.wrap = mode; })});
  };
  wrap(Wrap::kClamp, "are clamped");
  wrap(Wrap::kRepeat, "repeat");
  wrap(Wrap::kMirror, "are mirrored");
}

void add_filter_mistakes(Catalog& c) {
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
         Edit(kTexelWeightsSwapped).then(kTexelWeightsReversed)});
  c.add("texture_per_vertex", "the texture is sampled at the vertices; sample it at each pixel",
        {kTextureAtVertices});
}

Edit texels_through(const Curve& curve) {
  return [curve](Recipe& r) { r.texel_curve = curve; };
}

Rgb red_blue_swapped(const Rgb& color) { return color.reverse(); }

Rgb encoded_as_srgb(const Rgb& v) {
  return (v <= 0.0031308).select(12.92 * v, 1.055 * v.pow(1 / 2.4) - 0.055);
}

Rgb decoded_from_srgb(const Rgb& v) {
  return (v <= 0.04045).select(v / 12.92, ((v + 0.055) / 1.055).pow(2.4));
}

Curve to_the_power(double exponent) {
  return [exponent](const Rgb& v) -> Rgb { return v.pow(exponent); };
}

void add_combining_mistakes(Catalog& c) {
  c.add("texture_missing", "texturing is missing", {each_map([](TextureMap& map) { map = {}; })});
  c.add("specular_texture_missing", "the specular texture is ignored",
        {each_material([](Material& material) { material.specular_texture = {}; })});
  c.add("texture_replaces_lighting", "the texel replaces the lit colour; it multiplies D",
        {kTextureReplaces, kTextureAlone});
  c.add("texture_added",
        "the texel is added to the lit colour, or averaged with it; it multiplies D",
        {kTextureAdded, kTextureAveraged});
  c.add("texture_replaces_material", "the texel replaces the material's colour; it multiplies D",
        {each_material([](Material& m) {
          if (m.diffuse_texture.texture) m.ambient = m.diffuse = grey(1);
        })});
  c.add("specular_textured", "highlights are multiplied by the diffuse texture; add S afterwards",
        {kSpecularTextured, kSumClampedBeforeTexture, kSummedAtVertices,
         Edit(kSummedAtVertices).then(kVertexNotClamped)});
  c.add("term_not_textured", "the ambient or emissive term is not multiplied by the texture",
        {kAmbientUntextured, kEmissiveUntextured,
         Edit(kAmbientUntextured).then(kEmissiveUntextured)});
  c.add("texel_not_scaled", "a texel's bytes are not divided by 255",
        {texels_through([](const Rgb& v) -> Rgb { return 255 * v; })});
  c.add("texture_red_blue_swapped", "red and blue are swapped in textures",
        {texels_through(red_blue_swapped)});
  c.add("texture_one_channel", "only the red channel of a texture is read",
        {texels_through([](const Rgb& v) -> Rgb { return Rgb::Constant(v[0]); })});
  for (const Edit& decoded :
       {texels_through(to_the_power(2.2)), texels_through(decoded_from_srgb)}) {
    c.add("texture_gamma", "texels are decoded from sRGB; a texel is just its byte / 255",
          {decoded, decoded.then(kCurveBeforeFilter)});
  }
}

/// A mistake in the file writer changes the background too; one in the shader does not.
std::vector<Edit> output_through(const Curve& curve) {
  return {[curve](Recipe& r) { r.pixel_curve = curve; },
          [curve](Recipe& r) { r.fragment_curve = curve; }};
}

}  // namespace

void add_interpolation_mistakes(const Recipe& right, Catalog& c) {
  add_shading_mistakes(right.scene.lighting, c);

  c.interpolates = true;
  const auto interpolated = [](Interpolation kind) -> Edit {
    return [kind](Recipe& r) { r.scene.lighting.interpolation = kind; };
  };
  c.add("affine_interpolation",
        "colours or texture coordinates are interpolated affinely; divide each vertex's weight by "
        "its w",
        {interpolated(Interpolation::kAffine), kAffineColors, kAffineUv});
  c.add("perspective_interpolation",
        "interpolation is perspective-correct, where the scene asks for affine",
        {interpolated(Interpolation::kPerspective)});
  c.add(
      "perspective_correction",
      "perspective correction is wrong; divide each weight by its w, then by the sum of the three",
      {kWeightsTimesW, kWeightsNotRescaled, kWeightsNotDivided});
  for (std::array order = {0, 1, 2}; std::ranges::next_permutation(order).found;) {
    const Edit mixed = [order](Recipe& r) { r.weight_order = order; };
    c.add("barycentric_order",
          "barycentric weights go to the wrong vertices; each comes from the opposite edge",
          {mixed, mixed.then(kDepthWeightsMixed), mixed.then(kWeightsMixedLate)});
  }
  c.add("barycentric_sum", "barycentric weights do not add up to 1; check the triangle's area",
        {[](Recipe& r) { r.weight_scale *= 2; }, [](Recipe& r) { r.weight_scale /= 2; }});
  c.interpolates = false;
}

void add_texture_mistakes(const Recipe& right, Catalog& catalog) {
  if (right.assets->mipmaps.empty()) return;
  add_addressing_mistakes(catalog);
  add_filter_mistakes(catalog);
  add_combining_mistakes(catalog);
}

void add_output_mistakes(Catalog& c) {
  c.add("red_blue_swapped", "red and blue are swapped; BMP and TGA files store blue first",
        output_through(red_blue_swapped));
  for (int code = 0; code < 27; ++code) {
    // The channels that red, green and blue are taken from. One may be copied onto one other or
    // both.
    const std::array from = {code / 9, code / 3 % 3, code % 3};
    if (from == std::array{0, 1, 2} || from == std::array{2, 1, 0}) continue;
    const bool copies_itself = std::ranges::all_of(from, [&](int i) { return from[i] == i; });
    if (!copies_itself && !std::ranges::is_permutation(from, std::array{0, 1, 2})) continue;
    constexpr std::array kNames = {"red", "green", "blue"};
    c.add("channels_mixed",
          fmt::format("the channels are mixed up: red, green and blue hold {}, {} and {}",
                      kNames[from[0]], kNames[from[1]], kNames[from[2]]),
          {output_through(
              [from](const Rgb& v) { return Rgb(v[from[0]], v[from[1]], v[from[2]]); })[0]});
  }
  for (const Edit& compressed : output_through([](const Rgb& v) -> Rgb { return v / (1 + v); })) {
    const Edit unclamped = compressed.then(kPixelNotClamped);
    c.add("tone_mapping", "colours are compressed by value / (1 + value); clamp them instead",
          {compressed, unclamped, unclamped.then(kVertexNotClamped)});
  }
  const auto gamma = [&](const char* name, const Curve& curve) {
    c.add("gamma", fmt::format("gamma is applied ({}); a byte is just round(255 x value)", name),
          output_through(curve));
  };
  gamma("the power 1/2.2", to_the_power(1 / 2.2));
  gamma("the sRGB curve", encoded_as_srgb);
  gamma("a square root", to_the_power(0.5));
  gamma("the power 2.2", to_the_power(2.2));
  gamma("the inverse sRGB curve", decoded_from_srgb);

  const Edit wraps = Edit(kPixelNotClamped).then(kBytesWrap);
  c.add("byte_overflow", "bright colours overflow their bytes; clamp to 0..1, then multiply by 255",
        {wraps, wraps.then(kVertexNotClamped), kVertexBytesWrap,
         Edit(kVertexBytesWrap).then(kSummedAtVertices), wraps.then([](Recipe& r) {
           r.pixel_curve = [](const Rgb& v) -> Rgb { return (clamp01(v) * 256).floor() / 255; };
         })});
  c.add("bytes_not_scaled", "colours are not multiplied by 255 before they become bytes",
        output_through([](const Rgb& v) -> Rgb { return v / 255; }));
  c.add("surfaces_white", "every surface is white: its colour is 1 or more in each channel",
        {[](Recipe& r) { r.fragment_curve = [](const Rgb&) -> Rgb { return Rgb::Ones(); }; }});
  c.add("bytes_scaled_twice", "colours are multiplied by 255 twice",
        output_through([](const Rgb& v) -> Rgb { return v * 255; }));
  c.add("rounded_before_scaling", "colours become whole numbers before they are multiplied by 255",
        {output_through([](const Rgb& v) -> Rgb { return v.round(); })[0],
         output_through([](const Rgb& v) -> Rgb { return v.floor(); })[0]});
  const Edit rescaled = Edit(kPixelNotClamped).then([](Recipe& r) {
    r.fragment_curve = [](const Rgb& v) -> Rgb { return v / std::max(v.maxCoeff(), 1.0); };
  });
  c.add("rescaled_not_clamped", "bright colours are scaled down; clamp each channel on its own",
        {rescaled, rescaled.then(kVertexNotClamped), kVertexRescaled});

  c.add("blending_missing", "translucent surfaces are drawn as opaque",
        {each_material([](Material& material) { material.alpha = AlphaMode::kOpaque; })});
  c.add("blending_reversed", "blending swaps alpha and 1 - alpha", {kBlendReversed});
  c.add("blending_order", "translucent surfaces are blended as they come; go from far to near",
        {kBlendInSceneOrder});
}

}  // namespace gouraud::diagnosis
