// A Win32 handle that closes itself, and the last call's error.
#pragma once

#include <windows.h>

#include <filesystem>
#include <system_error>
#include <utility>

namespace gouraud {

/// The usual failures get the words that they have on every other system.
inline std::error_code last_error() {
  const std::error_code error(static_cast<int>(GetLastError()), std::system_category());
  const std::error_condition usual = error.default_error_condition();
  const bool has_usual =
      usual.category() == std::generic_category() && usual != std::errc::invalid_argument;
  return has_usual ? std::error_code(usual.value(), usual.category()) : error;
}

/// One call to ReadFile or WriteFile moves no more than this.
inline constexpr std::size_t kMostBytesAtOnce = 1 << 24;

class Handle {
 public:
  explicit Handle(HANDLE handle) : handle_(handle) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (*this) CloseHandle(handle_);
  }

  explicit operator bool() const { return handle_ != INVALID_HANDLE_VALUE; }
  HANDLE get() const { return handle_; }
  HANDLE release() { return std::exchange(handle_, INVALID_HANDLE_VALUE); }

 private:
  HANDLE handle_;
};

/// Opens the file or folder that `path` leads to, with no right to read it and in no one's way.
inline Handle open_to_inspect(const std::filesystem::path& path) {
  return Handle(CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                            nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

}  // namespace gouraud
