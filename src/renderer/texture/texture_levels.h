// What a Texture's copies share: its mipmaps, in each of the forms that materials have asked for.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <tuple>

#include "base/parallel.h"
#include "gouraud/texture.h"
#include "renderer/texture/mipmaps.h"

namespace gouraud {

struct MipmapRequest {
  AlphaFilter alpha_filter = AlphaFilter::kWeighted;
  std::optional<Texel> color_key{};  ///< With an alpha of 0.
  int covers_from = 0;  ///< Over 0: the mipmaps of its coverage, with this `least_alpha`.
  int finest_level = kMaxMipLevels;  ///< The mipmaps may have finer ones too.
};

/// Its functions may be called from several threads at once.
class TextureLevels {
 public:
  TextureLevels(const Image& image, TextureSource source);

  /// Builds them if it has none that serve. Throws Error if the source no longer gives the image.
  std::shared_ptr<const Mipmaps> mipmaps(MipmapRequest request) const;

  const Mipmaps& first() const { return *first_; }  ///< Those that were built at the start.
  std::size_t bytes() const;
  Image image() const;

 private:
  struct Variant {
    explicit Variant(int finest) : finest_level(finest) {}

    int finest_level;
    Once once;
    std::shared_ptr<const Mipmaps> mipmaps;
  };

  Mipmaps build(MipmapRequest request) const;

  TextureSource source_;
  int lean_level_;  ///< The finest that is kept until a frame needs more.
  std::shared_ptr<const Mipmaps> first_;
  mutable std::mutex mutex_;
  mutable std::map<std::tuple<AlphaFilter, std::optional<Texel>, int>, std::shared_ptr<Variant>>
      variants_;
};

}  // namespace gouraud
