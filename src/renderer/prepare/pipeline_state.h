// Everything that decides how a pixel of a primitive is coloured, apart from its vertices.
// Materials that differ only at the vertices share one state, so their pixels are shaded together.
#pragma once

#include <array>
#include <vector>

#include "gouraud/limits.h"
#include "renderer/shading/parameters.h"
#include "renderer/texture/sampler.h"

namespace gouraud {

// NOLINTBEGIN(modernize-use-nullptr): clang-tidy 14 sees a null pointer in each defaulted <=>.

inline constexpr int kUvSources = 4;

/// What a vertex hands on to the pixels. Its record begins with four words for its place on the
/// screen. Each varying that is declared takes the next four, and holds their offset; 0 is none.
struct Varyings {
  int colors = 0;       ///< D with the alpha, and S with the fog factor, in fixed point.
  int emissive = 0;     ///< Me, in fixed point.
  int dark_colors = 0;  ///< D and S with none of the lights that cast shadows,
  std::array<int, kMaxShadowLights> one_light_colors{};  ///< and with each of them alone.
  int normal = 0;
  int position = 0;
  int vertex_color = 0;
  std::array<int, kUvSources> uv{};  ///< By UvSource.
  int words = 4;

  void declare(int& varying) {
    if (varying != 0) return;
    varying = words;
    words += 4;
  }

  auto operator<=>(const Varyings&) const = default;
};

/// What a texture multiplies, or else that it is a texture stage.
enum class TextureUse { kDiffuse, kSpecular, kEmissive, kOpacity, kStage };

struct BoundTexture {
  TextureUse use = TextureUse::kDiffuse;
  StageOp op = StageOp::kModulate;
  UvSource uv = UvSource::kFirst;
  Sampler sampler{};
  bool shares_addresses = false;  ///< It reads the same texel addresses as the texture before it.
  Sampler coverage{};     ///< Of a cut-out's texture, which it stands in for when that is minified,
  float least_alpha = 0;  ///< and the least alpha of the texels that it counts.

  auto operator<=>(const BoundTexture&) const = default;
};

/// How a state's hits find out whether they are seen. A layer is drawn in this order.
enum class Pass {
  kOpaque,       ///< By the depth test.
  kAlphaTested,  ///< Likewise, once they have been shaded.
  kTranslucent,  ///< They are all kept, sorted and blended.
};

enum class FogRate { kNone, kPerVertex, kPerPixel };

struct PipelineState {
  Pass pass = Pass::kOpaque;
  Varyings varyings{};
  int provoking_corner = -1;  ///< Under flat shading, the corner whose colours fill the primitive.
  bool uniform_colors = false;  ///< One corner's colours serve for all, but for fog.
  bool lit_per_pixel = false;
  Reflectance reflectance{};  ///< If lit per pixel,
  int lighting = 0;           ///< and by which of PreparedScene::lightings.
  bool receives_shadows = false;
  float ground_shadow = 0;  ///< Over 0: it is the ground, and its alpha is this in full shadow.
  bool shiny = false;       ///< S may be other than black.
  std::vector<BoundTexture> textures{};
  FogRate fog = FogRate::kNone;
  bool has_alpha = false;  ///< False: alpha is 1, whatever the textures say.
  bool alpha_test = false;
  float alpha_ref = 0;
  bool dithers = false;  ///< Some texture has a coverage.
  Blend blend = Blend::kOver;
  bool wireframe = false;

  auto operator<=>(const PipelineState&) const = default;
};

// NOLINTEND(modernize-use-nullptr)

}  // namespace gouraud
