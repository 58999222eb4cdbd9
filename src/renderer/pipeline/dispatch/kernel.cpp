// Compiled once for each instruction set. The build names the set, and GOURAUD_MAKE_KERNEL.
#include "renderer/pipeline/kernel.h"

#include "renderer/pipeline/draw_tile.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {
namespace {

class VectorKernel final : public Kernel {
 public:
  void bound_meshlets(const PreparedScene& scene, int draw, int first, int end,
                      std::vector<BinnedMeshlet>& found) override {
    HWY_NAMESPACE::bound_meshlets(scene, draw, first, end, found, pipeline_.tile.statistics);
  }

  void draw(const PreparedScene& scene, ShadowMaps* shadows, const Rectangle& area,
            std::span<const BinnedMeshlet> binned, std::span<const Output> outputs) override {
    if (shadows) pipeline_.tile.shadow_pages.begin(*shadows);
    draw_tile(scene, area, binned, outputs, pipeline_);
  }

  Statistics take_statistics() override { return std::exchange(pipeline_.tile.statistics, {}); }

 private:
  Pipeline<Unobserved> pipeline_;
};

Kernel* new_kernel() { return new VectorKernel; }

}  // namespace
}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace gouraud {

std::unique_ptr<Kernel> GOURAUD_MAKE_KERNEL() {
  return std::unique_ptr<Kernel>(HWY_NAMESPACE::new_kernel());
}

}  // namespace gouraud
