#include "files/platform/encoding.h"

#include <iconv.h>

#include <cstdint>
#include <memory>
#include <type_traits>

namespace gouraud {

std::optional<ConvertedText> to_utf8(std::string_view bytes, const std::string& encoding) {
  const iconv_t opened = iconv_open("UTF-8", encoding.c_str());  // NOLINT(misc-misplaced-const)
  if (reinterpret_cast<std::intptr_t>(opened) == -1) return std::nullopt;
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter(opened,
                                                                                    iconv_close);
  std::string text(3 * bytes.size(), '\0');
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter.get(), &in, &in_left, &out, &out_left);
  // Some encodings, such as cp1258, hold a letter back in case an accent follows.
  iconv(converter.get(), nullptr, nullptr, &out, &out_left);
  text.resize(text.size() - out_left);
  return ConvertedText{std::move(text), in_left == 0};
}

}  // namespace gouraud
