// GCC's std::filesystem gives whole seconds on Windows, and so misses a second save within one.
#include "files/platform/file_stamp.h"

#include "files/platform/windows/handle.h"

namespace gouraud {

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
