#include "renderer/pipeline/outputs.h"

#include <algorithm>

#include "renderer/scene/ground.h"

namespace gouraud {
namespace {

/// Calls `visit(array, elements in a pixel)` for the array that the target is drawn into.
template <class Visit>
void visit_array(RenderTarget& target, const Visit& visit) {
  if (!target.exact) return visit(target.image.pixels, target.image.channels);
  if (target.show == Show::kObject) return visit(target.owners, 1);
  if (target.show > Show::kObject) return visit(target.indices, 1);
  visit(target.numbers, numbers_in_a_pixel(target.show));
}

void point_to(Output& output, std::uint8_t* bytes) { output.bytes = bytes; }
void point_to(Output& output, float* numbers) { output.numbers = numbers; }
void point_to(Output& output, PixelOwner* owners) { output.owners = owners; }
void point_to(Output& output, std::int32_t* indices) { output.indices = indices; }

}  // namespace

std::vector<RenderPass> plan_passes(std::span<RenderTarget> targets, const Scene& scene) {
  const bool images_serve = scene.image.samples == 1 && !has_ground(scene);
  std::vector<RenderPass> passes;
  for (const bool buffers : {false, true}) {
    for (RenderTarget& target : targets) {
      if (is_buffer(target.show) != buffers) continue;
      const auto serves = std::find_if(passes.begin(), passes.end(), [&](const RenderPass& pass) {
        return buffers ? images_serve || is_buffer(pass.show) : pass.show == target.show;
      });
      RenderPass& pass =
          serves != passes.end() ? *serves : passes.emplace_back(RenderPass{target.show, {}});
      pass.targets.push_back(&target);
    }
  }
  return passes;
}

Output describe_output(const RenderTarget& target, const Preparation& preparation) {
  if (target.exact && !is_buffer(target.show)) {
    throw Error(
        {"only the normal, uv, depth, shadow, object, part and material buffers have exact "
         "numbers"});
  }
  const PreparedScene& scene = preparation.prepared();
  Output output = {.show = target.show, .area = scene.image()};
  if (target.show > Show::kObject) output.numbering = &preparation.numbering();
  if (target.show == Show::kDepth && !target.exact) {
    const auto [white, black] =
        target.depth_scale ? *target.depth_scale : preparation.depth_scale();
    output.grey_slope = static_cast<float>(-scene.depth_per_z / (black - white));
    output.grey_offset = static_cast<float>(black / (black - white));
  }
  return output;
}

Outputs::Outputs(std::span<RenderTarget* const> targets, const Preparation& preparation)
    : targets_(targets), width_(preparation.prepared().width) {
  const PreparedScene& scene = preparation.prepared();
  for (RenderTarget* target : targets) {
    Output& output = outputs_.emplace_back(describe_output(*target, preparation));
    if (!target->exact) {
      target->image = {scene.width, scene.height, scene.has_alpha ? 4 : 3,
                       std::move(target->image.pixels)};
    }
    visit_array(*target, [&](auto& array, int each) {
      const std::size_t size = width_ * scene.height * each;
      if (array.size() != size) array.assign(1, {});
      array.reserve(size);
      point_to(output, array.data());
    });
  }
}

void Outputs::make_rows(int rows) {
  const std::lock_guard lock(mutex_);
  for (RenderTarget* target : targets_) {
    visit_array(*target, [&](auto& array, int each) {
      array.resize(std::max(array.size(), width_ * rows * each));
    });
  }
}

}  // namespace gouraud
