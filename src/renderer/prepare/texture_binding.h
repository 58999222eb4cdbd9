// From a material's textures to the list that the pixel stage walks.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "renderer/prepare/pipeline_state.h"
#include "renderer/texture/texture_levels.h"

namespace gouraud {

/// Owns all that its BoundTextures point to.
class TextureBinder {
 public:
  /// Fills in the textures of a state whose other fields are set. `material` is resolved. `term`
  /// is kColor, or the one term of the lighting equation that is shown.
  void bind(const Material& material, Show term, PipelineState& state);

  /// From now on, the texture that these mipmaps belong to has `level` and the one before it.
  void require_level(const Mipmaps* mipmaps, int level);

  /// From now on, every texture has all of its levels.
  void require_all_levels() { finest_level_ = 0; }

 private:
  struct Held {
    std::shared_ptr<const Mipmaps> mipmaps;
    const TextureLevels* texture;
  };

  Sampler make_sampler(const TextureMap& map, MipmapRequest request, Filter filter, int anisotropy,
                       UvOrigin origin);

  int finest_level_ = kMaxMipLevels;
  std::map<const TextureLevels*, int> finest_levels_;
  std::map<const Mipmaps*, Held> held_;
};

}  // namespace gouraud
