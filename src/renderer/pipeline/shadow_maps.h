// The lights' shadow maps. No one map is sharp both near the camera and far from it, so a light has
// an endless map for each size of texel, cut into pages. A page is drawn when a pixel first needs
// it, by stages 1 to 3, and is kept for later frames (after Fernando et al., "Adaptive Shadow
// Maps", 2001). It depends on the light and the objects alone, so keeping it changes no pixel.
#pragma once

#include <array>
#include <bit>
#include <compare>
#include <memory>

#include "renderer/pipeline/outputs.h"

namespace gouraud {

struct InstructionSet;

/// A page has the depths of one tile. They reach past its own texels on each side, so that a filter
/// needs only one page.
inline constexpr int kPageSide = kMaxTileSide;
inline constexpr int kPageBorder = 2;
inline constexpr int kPageStep = kPageSide - 2 * kPageBorder;

/// The page that owns a column or a row of texels.
constexpr int page_of(int texel) { return (texel - (texel < 0 ? kPageStep - 1 : 0)) / kPageStep; }

struct PageName {
  int shadow = -1;  ///< In PreparedScene::shadows.
  int face = 0;
  float texel = 0;   ///< Its side.
  int x = 0, y = 0;  ///< Its own texels start at kPageStep times these.

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a null pointer here.
  auto operator<=>(const PageName&) const = default;
};

class ShadowMaps {
 public:
  /// The scene must outlive this.
  ShadowMaps(const Preparation& scene, const InstructionSet& instruction_set);
  ~ShadowMaps();

  /// Forgets the pages of each light that has moved. Call it before each frame.
  void follow_lights();

  /// Any thread may call it.
  std::shared_ptr<const ShadowPage> page(const PageName& name);

  std::size_t pages_drawn() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Null if no light casts shadows.
inline std::unique_ptr<ShadowMaps> make_shadow_maps(const Preparation& scene,
                                                    const InstructionSet& set) {
  return scene.prepared().shadows.empty() ? nullptr : std::make_unique<ShadowMaps>(scene, set);
}

/// One thread's way to the pages. It remembers the last few, and so seldom takes a lock.
class PageReader {
 public:
  void begin(ShadowMaps& maps) {
    maps_ = &maps;
    recent_ = {};
  }

  /// It lasts until the next call.
  const ShadowPage& page(const PageName& name) {
    Recent& recent = recent_[(name.x & 1) + 2 * (name.y & 1) + 4 * name.shadow +
                             16 * (std::bit_cast<int>(name.texel) >> 23 & 1)];
    if (recent.name != name) recent = {name, maps_->page(name)};
    return *recent.page;
  }

 private:
  struct Recent {
    PageName name;
    std::shared_ptr<const ShadowPage> page;
  };

  ShadowMaps* maps_ = nullptr;
  std::array<Recent, 8 * kMaxShadowLights> recent_;
};

}  // namespace gouraud
