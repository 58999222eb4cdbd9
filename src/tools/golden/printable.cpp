// Users' text, made fit for one line of a terminal, an XML file or a page.
#include <fmt/core.h>

#include "base/json_text.h"
#include "gouraud/report.h"

namespace gouraud {

std::string printable(const std::string& text) {
  const std::string valid = Json::parse(json_text(text));
  std::string line;
  for (const char c : valid) {
    if (static_cast<unsigned char>(c) < ' ' || c == 0x7f) {
      line += fmt::format("\\x{:02x}", static_cast<int>(c));
    } else {
      line += c;
    }
    // XML cannot hold U+FFFE or U+FFFF either.
    if (line.ends_with("\xef\xbf\xbe") || line.ends_with("\xef\xbf\xbf")) line.back() = '\xbd';
  }
  return line;
}

}  // namespace gouraud
