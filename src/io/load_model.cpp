#include "gouraud/obj.h"
#include "io/model_format.h"

namespace gouraud {

Model load_model(const std::filesystem::path& path, const ModelOptions& options) {
  refuse_unread_model_format(path);
  return load_obj(path, options);
}

}  // namespace gouraud
