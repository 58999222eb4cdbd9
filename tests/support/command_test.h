// Runs the real command from a shell, in a temporary folder.
#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <string>

#include "support/workspace.h"

namespace gouraud {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Its suite defines GOURAUD_COMMAND_DIR, the folder of the built command. A variable of that name
/// in the environment replaces it.
class CommandTest : public testing::Test, public Workspace {
 protected:
  Outcome run(const std::string& script) const {
    const Workspace logs;
    const char* other = std::getenv("GOURAUD_COMMAND_DIR");
    const std::string folder = other != nullptr ? other : GOURAUD_COMMAND_DIR;
    logs.write("script", "PATH='" + folder + "':$PATH\ncd '" + path().string() + "'\n" + script);
    const std::string line =
        "cd '" + logs.path().string() + "' && bash script >out 2>err </dev/null";
    const int status = std::system(line.c_str());
    return {WEXITSTATUS(status), read_file(logs.path("out")), read_file(logs.path("err"))};
  }

  /// Expects success in silence, and returns the standard output.
  std::string succeed(const std::string& script) const {
    const Outcome outcome = run(script);
    EXPECT_EQ(outcome.status, 0) << script;
    EXPECT_EQ(outcome.err, "") << script;
    return outcome.out;
  }

  void expect_error(const std::string& script, const std::string& says) const {
    const Outcome outcome = run(script);
    EXPECT_EQ(outcome.status, 2) << script;
    EXPECT_THAT(outcome.err, testing::HasSubstr(says)) << script;
  }

  /// Runs a program with Debian's Python, which has NumPy and Pillow, and expects success.
  void python(const std::string& program) const {
    succeed("/usr/bin/python3 - <<'END'\n" + program + "\nEND");
  }

  /// The same names and pixels. ISA-L compresses an image to other bytes on a rare run.
  void expect_same_files(const std::string& folder, const std::string& other) const {
    ASSERT_EQ(list(folder), list(other));
    for (const std::string& name : list(folder)) {
      const std::filesystem::path a = path(folder) / name;
      const std::filesystem::path b = path(other) / name;
      EXPECT_TRUE(read_file(a) == read_file(b) || load_image(a) == load_image(b)) << name;
    }
  }

  Image picture(const std::string& name) const { return load_image(path(name)); }
};

}  // namespace gouraud
