// Compiled once for each instruction set. The build names the set, and GOURAUD_MAKE_STAGES.
#include "renderer/pipeline/unobserved.h"
#include "renderer/pipeline/vector_stages.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {
namespace {

Stages* new_stages() { return new VectorStages<Unobserved>; }

}  // namespace
}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace gouraud {

std::unique_ptr<Stages> GOURAUD_MAKE_STAGES() {
  return std::unique_ptr<Stages>(HWY_NAMESPACE::new_stages());
}

}  // namespace gouraud
