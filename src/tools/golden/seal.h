// A report holds a checksum of its own text. A later run replaces only a file whose checksum is
// still right, since anything else is someone's work.
#pragma once

#include <string>

namespace gouraud::golden {

/// Where the checksum goes. It must stand near the start of a report, and may stand again later.
inline constexpr const char* kBlankSeal = "gouraud:0000000000000000";

/// The report with its checksum filled in.
std::string seal(std::string report);

}  // namespace gouraud::golden
