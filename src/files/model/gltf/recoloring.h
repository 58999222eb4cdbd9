// glTF's colours are linear and its textures are sRGB. Where the pipeline cannot combine the two as
// glTF does, a texture is recoloured once, as it is loaded.
#pragma once

#include <cstdint>
#include <functional>

#include "files/model/texture_decoder.h"

namespace gouraud {

/// A linear level, clamped to 0..1, in sRGB. It is the same on every processor.
double to_srgb(double linear);
Color to_srgb(const Color& linear);

/// The linear level of an sRGB byte.
double linear_level(std::uint8_t srgb);

/// One white texel, from no file.
const Texture& white_texture();

/// The level, from 0 to 1, that a channel gets in place of a byte.
using ToneCurve = std::function<double(int channel, std::uint8_t byte)>;

/// `texture` through `curve`, without its alpha. With `from_red`, every channel is given red's
/// byte.
Texture recolor(TextureDecoder& decoder, const Texture& texture, const ToneCurve& curve,
                bool from_red = false);

Texture without_alpha(TextureDecoder& decoder, const Texture& texture);

/// The mean of the bytes, over 255, in each channel.
Color mean_color(const Texture& texture);

/// How metallic a specular-glossiness surface is, from 0 to 1, by its brightest linear channels.
/// A metal has a bright specular colour and a much darker diffuse one.
double metalness_of(double diffuse, double specular);

/// The diffuse texture, with the specular texture's colour wherever the two describe a metal.
Texture with_metal_texels(TextureDecoder& decoder, const Texture& diffuse, const Texture& specular,
                          const Color& specular_factor);

}  // namespace gouraud
