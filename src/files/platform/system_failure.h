// The system's word for what went wrong with a file.
#pragma once

#include <filesystem>
#include <string>
#include <system_error>

#include "gouraud/error.h"

namespace gouraud {

/// "PATH: error: cannot ACTION: REASON".
inline Error system_failure(const char* action, const std::filesystem::path& path,
                            std::error_code reason) {
  return Error({std::string("cannot ") + action + ": " + reason.message(), path.string()});
}

}  // namespace gouraud
