// Sphere mapping (Blinn and Newell, 1976; Williams, 1983): a surface shows a small image of a ball
// of its own material. The ball stands in a studio that is computed here and follows the camera.
#pragma once

#include <vector>

#include "files/model/texture_decoder.h"

namespace gouraud {

/// What decides a surface's reflections. Every level is from 0 to 1, and colours are linear.
struct Finish {
  double brightness = 1;  ///< The base colour's brightest channel.
  double roughness = 1;
  double metalness = 0;
  double gloss = 0;  ///< How much it has of the white reflection of paint or plastic.
  double gloss_roughness = 1;
  Color sheen = grey(0);  ///< What cloth reflects where it is seen from the side.
};

/// Up to two stages. A rough metal has none, and so has anything else with no gloss or sheen.
std::vector<TextureStage> reflection_stages(const Finish& finish, TextureDecoder& decoder);

}  // namespace gouraud
