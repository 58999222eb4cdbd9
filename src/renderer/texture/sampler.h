// A texture, and how it is sampled.
#pragma once

#include <compare>

#include "renderer/texture/mipmaps.h"

namespace gouraud {

// NOLINTBEGIN(modernize-use-nullptr): clang-tidy 14 sees a null pointer in each defaulted <=>.

/// All that decides which texels a sample reads. Textures that agree in it share that work.
struct Addressing {
  Filter filter = Filter::kNearest;
  UvOrigin origin = UvOrigin::kBottom;
  std::array<Wrap, 2> wrap{};
  Float2 scale{};
  Float2 offset{};
  Float2 size{};  ///< Of level 0, in texels.
  int first_level = 0;
  int last_level = 0;
  float anisotropy = 1;

  bool uses_mipmaps() const { return filter >= Filter::kTrilinear; }
  auto operator<=>(const Addressing&) const = default;
};

struct Sampler {
  const Mipmaps* mipmaps = nullptr;
  Addressing addressing;

  auto operator<=>(const Sampler&) const = default;
};

// NOLINTEND(modernize-use-nullptr)

}  // namespace gouraud
