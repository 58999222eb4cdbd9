#include "gouraud/error.h"

namespace gouraud {

std::string Diagnostic::text(const std::string& severity) const {
  const std::string place = line > 0 ? file + ":" + std::to_string(line) : file;
  return (place.empty() ? "" : place + ": ") + severity + ": " + message;
}

}  // namespace gouraud
