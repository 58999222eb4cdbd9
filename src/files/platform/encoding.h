// Text in other encodings than UTF-8.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gouraud {

struct ConvertedText {
  std::string text;  ///< Up to the first fault.
  bool complete = false;
};

/// `encoding` is a name as iconv spells it, in any letter case: "cp932", "gbk", "utf-16le".
/// "UTF-16" and "UTF-32" start with a byte order mark, which is dropped. Nothing is returned if the
/// system does not know the name.
std::optional<ConvertedText> to_utf8(std::string_view bytes, const std::string& encoding);

}  // namespace gouraud
