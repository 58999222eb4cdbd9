#include "files/platform/write_file.h"

#include <algorithm>
#include <string>
#include <vector>

#include "files/platform/windows/handle.h"

namespace gouraud::native {
namespace {

namespace fs = std::filesystem;

// The functions here that return bool leave the reason for false in GetLastError.

bool write_all(const Handle& file, std::string_view bytes) {
  for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
    const auto count = static_cast<DWORD>(std::min(bytes.size(), kMostBytesAtOnce));
    if (!WriteFile(file.get(), bytes.data(), count, &written, nullptr)) return false;
  }
  return true;
}

/// Who may use the file, as a security descriptor. It is empty if there is no such file.
std::vector<char> permissions_of(const fs::path& path) {
  DWORD size = 0;
  GetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
  std::vector<char> descriptor(size);
  if (!GetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION, descriptor.data(), size, &size)) {
    descriptor.clear();
  }
  return descriptor;
}

/// Renaming through the handle keeps the file locked until it has its new name.
bool rename_over(const Handle& file, const fs::path& target) {
  std::error_code ignored;
  const std::wstring name = fs::absolute(target, ignored).native();
  std::vector<char> buffer(sizeof(FILE_RENAME_INFO) + name.size() * sizeof(wchar_t));
  auto* request = reinterpret_cast<FILE_RENAME_INFO*>(buffer.data());
  request->ReplaceIfExists = TRUE;
  request->FileNameLength = static_cast<DWORD>(name.size() * sizeof(wchar_t));
  name.copy(reinterpret_cast<wchar_t*>(&buffer[offsetof(FILE_RENAME_INFO, FileName)]), name.size());

  // A virus scanner or a thumbnail maker may have the target open for a moment.
  constexpr int kTries = 20;
  for (int tries = 1;; ++tries) {
    if (SetFileInformationByHandle(file.get(), FileRenameInfo, request,
                                   static_cast<DWORD>(buffer.size()))) {
      return true;
    }
    const DWORD error = GetLastError();
    const bool is_busy = error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION;
    if (!is_busy || tries == kTries) return false;
    Sleep(50);
  }
}

}  // namespace

// The full path of NUL, of CON and of a named pipe begins with the prefix for devices.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::absolute(path, ignored).native().starts_with(LR"(\\.\)");
}

std::error_code append_to_stream(const fs::path& path, std::string_view bytes) {
  const Handle stream(CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                  nullptr, OPEN_EXISTING, 0, nullptr));
  return stream && write_all(stream, bytes) ? std::error_code() : last_error();
}

std::error_code replace_file(const fs::path& target, const fs::path& temporary,
                             std::string_view bytes, Durability durability) {
  const DWORD attributes = GetFileAttributesW(target.c_str());
  if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY) != 0) {
    return make_error_code(std::errc::permission_denied);
  }
  std::vector<char> permissions = permissions_of(target);
  SECURITY_ATTRIBUTES security = {sizeof security,
                                  permissions.empty() ? nullptr : permissions.data(), FALSE};

  // While it is open without FILE_SHARE_DELETE, no other process can remove it.
  const bool on_disk = durability == Durability::kOnDisk;
  const Handle file(
      CreateFileW(temporary.c_str(), GENERIC_WRITE | DELETE, FILE_SHARE_READ, &security, CREATE_NEW,
                  on_disk ? FILE_FLAG_WRITE_THROUGH : FILE_ATTRIBUTE_NORMAL, nullptr));
  if (!file) return last_error();
  if (write_all(file, bytes) && (!on_disk || FlushFileBuffers(file.get())) &&
      rename_over(file, target)) {
    return {};
  }
  const std::error_code error = last_error();
  FILE_DISPOSITION_INFO remove = {TRUE};
  SetFileInformationByHandle(file.get(), FileDispositionInfo, &remove, sizeof remove);
  return error;
}

void remove_unless_locked(const fs::path& temporary) { DeleteFileW(temporary.c_str()); }

}  // namespace gouraud::native
