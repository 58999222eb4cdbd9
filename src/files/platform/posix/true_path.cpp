#include "files/platform/folder.h"

namespace gouraud::native {

std::filesystem::path true_path(const std::filesystem::path& absolute, std::error_code& error) {
  return std::filesystem::weakly_canonical(absolute, error);
}

}  // namespace gouraud::native
