// Windows converts a code page to UTF-16, and UTF-16 to UTF-8.
#include <windows.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <utility>

#include "base/strings.h"
#include "files/platform/text.h"

namespace gouraud {
namespace {

/// iconv's names, in lower case and without - and _, for the code pages that have no number there.
constexpr std::pair<std::string_view, UINT> kCodePages[] = {
    {"utf8", CP_UTF8}, {"ascii", 20127},     {"usascii", 20127}, {"latin1", 28591},
    {"latin2", 28592}, {"shiftjis", 932},    {"sjis", 932},      {"windows31j", 932},
    {"eucjp", 20932},  {"gbk", 936},         {"gb2312", 936},    {"gb18030", 54936},
    {"big5", 950},     {"euckr", 949},       {"uhc", 949},       {"koi8r", 20866},
    {"koi8u", 21866},  {"macintosh", 10000}, {"tis620", 874}};

/// A name such as cp932 or iso88592 is a prefix and a number, which is added to this.
constexpr std::pair<std::string_view, UINT> kNumberedPages[] = {
    {"cp", 0}, {"windows", 0}, {"ibm", 0}, {"ms", 0}, {"iso8859", 28590}};

std::optional<UINT> code_page(std::string_view name) {
  for (const auto& [known, page] : kCodePages) {
    if (name == known) return page;
  }
  for (const auto& [prefix, first] : kNumberedPages) {
    if (!name.starts_with(prefix)) continue;
    UINT number = 0;
    const char* const end = name.data() + name.size();
    const bool is_number = std::from_chars(name.data() + prefix.size(), end, number).ptr == end;
    if (is_number && number > 0 && IsValidCodePage(first + number)) return first + number;
  }
  return std::nullopt;
}

/// Both conversions go a line at a time, which finds the line of a fault and keeps sizes in an int.
ConvertedText from_utf16(std::wstring_view units) {
  ConvertedText result;
  std::string piece;
  while (!units.empty()) {
    const std::size_t size = std::min(units.find(L'\n'), units.size() - 1) + 1;
    piece.resize(3 * size);
    const int length =
        WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units.data(), static_cast<int>(size),
                            piece.data(), static_cast<int>(piece.size()), nullptr, nullptr);
    if (length == 0) return result;
    result.text.append(piece, 0, length);
    units.remove_prefix(size);
  }
  result.complete = true;
  return result;
}

ConvertedText from_code_page(std::string_view bytes, UINT page) {
  ConvertedText result;
  std::wstring units;
  while (!bytes.empty()) {
    const std::size_t size = std::min(bytes.find('\n'), bytes.size() - 1) + 1;
    units.resize(size);
    const int length =
        MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, bytes.data(), static_cast<int>(size),
                            units.data(), static_cast<int>(size));
    if (length == 0) return result;
    result.text += from_utf16(std::wstring_view(units).substr(0, length)).text;
    bytes.remove_prefix(size);
  }
  result.complete = true;
  return result;
}

/// UTF-16 or UTF-32, whose units have `width` bytes. `order` is "le", "be" or empty.
ConvertedText from_unicode(std::string_view bytes, std::size_t width, std::string_view order) {
  bool big_endian = order == "be";
  const auto first_unit = [&] {
    std::uint32_t unit = 0;
    for (std::size_t i = 0; i < width; ++i) {
      unit = unit << 8 | static_cast<std::uint8_t>(bytes[big_endian ? i : width - 1 - i]);
    }
    return unit;
  };
  if (order.empty() && bytes.size() >= width) {
    big_endian = bytes.substr(0, width).ends_with("\xfe\xff");
    if (first_unit() == 0xfeff) bytes.remove_prefix(width);
  }

  std::wstring units;
  for (; bytes.size() >= width && first_unit() <= 0x10ffff; bytes.remove_prefix(width)) {
    const std::uint32_t unit = first_unit();
    if (unit > 0xffff) units += static_cast<wchar_t>(0xd800 + ((unit - 0x10000) >> 10));
    units += static_cast<wchar_t>(unit > 0xffff ? 0xdc00 + (unit & 0x3ff) : unit);
  }
  ConvertedText result = from_utf16(units);
  result.complete = result.complete && bytes.empty();
  return result;
}

}  // namespace

std::optional<ConvertedText> to_utf8(std::string_view bytes, const std::string& encoding) {
  std::string name = lower_case(encoding);
  std::erase_if(name, [](char letter) { return letter == '-' || letter == '_'; });
  for (const char* order : {"", "le", "be"}) {
    if (name == std::string("utf16") + order) return from_unicode(bytes, 2, order);
    if (name == std::string("utf32") + order) return from_unicode(bytes, 4, order);
  }
  const std::optional<UINT> page = code_page(name);
  return page ? std::optional(from_code_page(bytes, *page)) : std::nullopt;
}

}  // namespace gouraud
