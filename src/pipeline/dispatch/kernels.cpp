// Compiled once for each instruction set. The build names the set, and GOURAUD_MAKE_KERNELS.
#include "pipeline/dispatch/kernels.h"

#include "pipeline/meshlet_bounds.h"
#include "pipeline/tile_renderer.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {
namespace {

class VectorKernels final : public Kernels {
 public:
  void bound_meshlets(const Frame& frame, int draw, int first, int end,
                      std::vector<BinnedMeshlet>& found) const override {
    HWY_NAMESPACE::bound_meshlets(frame, draw, first, end, found);
  }

  Progress render_tile(const Frame& frame, const Rectangle& tile, std::span<BinnedMeshlet> meshlets,
                       Image& image) override {
    return renderer_.render(frame, tile, meshlets, image);
  }

 private:
  TileRenderer renderer_;
};

std::unique_ptr<Kernels> make_kernels() { return std::unique_ptr<Kernels>(new VectorKernels); }

}  // namespace
}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace gouraud {

std::unique_ptr<Kernels> GOURAUD_MAKE_KERNELS() { return HWY_NAMESPACE::make_kernels(); }

}  // namespace gouraud
