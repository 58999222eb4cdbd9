#include <algorithm>
#include <bit>

#include "files/platform/folder.h"
#include "files/platform/input_file.h"
#include "files/platform/windows/handle.h"

namespace gouraud {

void InputFile::open() {
  if (std::error_code ignored; std::filesystem::is_directory(path_, ignored)) {
    throw Error({"this is a folder; name a file in it", path_.string()});
  }
  // An editor may save the file while it is being read.
  Handle file(CreateFileW(path_.c_str(), GENERIC_READ,
                          FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                          OPEN_EXISTING, FILE_FLAG_SEQUENTIAL_SCAN, nullptr));
  if (!file) throw system_failure("read the file", path_, last_error());

  const DWORD type = GetFileType(file.get());
  if (DWORD mode = 0; type == FILE_TYPE_CHAR && !GetConsoleMode(file.get(), &mode)) {
    throw Error({"this is a device; name a file", path_.string()});
  }
  if (LARGE_INTEGER size{}; type == FILE_TYPE_DISK && GetFileSizeEx(file.get(), &size)) {
    size_ = size.QuadPart;
  }
  handle_ = std::bit_cast<std::intptr_t>(file.release());
}

void InputFile::close() const { CloseHandle(std::bit_cast<HANDLE>(handle_)); }

std::size_t InputFile::read_some(char* bytes, std::size_t count) {
  DWORD got = 0;
  const auto wanted = static_cast<DWORD>(std::min(count, kMostBytesAtOnce));
  if (ReadFile(std::bit_cast<HANDLE>(handle_), bytes, wanted, &got, nullptr)) return got;
  if (GetLastError() == ERROR_BROKEN_PIPE) return 0;  // This is how a pipe ends.
  throw system_failure("read the file", path_, last_error());
}

// GCC's std::filesystem gives whole seconds on Windows, and so misses a second save within one.
FileStamp stamp_of(const std::filesystem::path& path) {
  const Handle file = open_to_inspect(path);
  BY_HANDLE_FILE_INFORMATION info{};
  if (!file || !GetFileInformationByHandle(file.get(), &info)) return {};
  const auto joined = [](std::uint64_t high, DWORD low) { return high << 32 | low; };
  const FILETIME time = info.ftLastWriteTime;
  return {joined(info.nFileSizeHigh, info.nFileSizeLow),
          static_cast<std::int64_t>(joined(time.dwHighDateTime, time.dwLowDateTime))};
}

}  // namespace gouraud
