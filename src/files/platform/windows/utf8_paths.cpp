// Makes std::filesystem::path read a narrow string as UTF-8.
//
// The library of GCC 12 writes a path as UTF-8 but reads one with mbrtowc, and the C
// library of Windows that mingw-w64 uses has no UTF-8 locale. The linker's --wrap sends those calls
// here.
#include <windows.h>

#include <algorithm>
#include <cwchar>
#include <utility>

/// Takes one UTF-16 unit from `bytes`, and returns how many bytes that was. A letter of two units
/// leaves its last byte for a second call, and its second unit in `state`. A stray byte gives
/// U+FFFD.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the linker's name.
extern "C" std::size_t __wrap_mbrtowc(wchar_t* unit, const char* bytes, std::size_t size,
                                      std::mbstate_t* state) {
  if (*state != 0) {
    *unit = static_cast<wchar_t>(std::exchange(*state, 0));
    return 1;
  }
  for (int length = 1; length <= static_cast<int>(std::min<std::size_t>(size, 4)); ++length) {
    wchar_t units[2] = {};
    const int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes, length, units, 2);
    if (count == 0) continue;
    *unit = units[0];
    *state = units[1];
    return length - (count - 1);
  }
  *unit = 0xfffd;
  return 1;
}
