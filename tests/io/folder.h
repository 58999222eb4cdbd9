// A fixture with an empty folder for the files that a test writes.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <functional>
#include <string>

#include "gouraud/error.h"
#include "gouraud/file.h"

namespace gouraud {

class InFolder : public testing::Test {
 protected:
  InFolder() {
    // With a colon, which tinyobjloader's own search would take for a list of folders.
    std::string name = testing::TempDir() + "gouraud:XXXXXX";
    folder = mkdtemp(name.data());
  }
  ~InFolder() override { std::filesystem::remove_all(folder); }

  std::filesystem::path write(const std::string& name, std::string_view bytes) const {
    write_file(folder / name, bytes);
    return folder / name;
  }

  std::filesystem::path folder;
};

/// The text of the Error that `work` throws.
inline std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace gouraud
