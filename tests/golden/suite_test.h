// Runs `gouraud test` and reads its JSON.
#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/command_test.h"

namespace gouraud {

using Json = nlohmann::json;

inline constexpr const char* kBall = R"(
image = {width = 32, height = 24}
light = [{type = "directional", direction = [-1, -1, -1]}]
object = [{name = "ball", shape = "sphere", segments = 8}]
)";
inline constexpr const char* kBrighter = "lighting.ambient = 0.1\n";

/// The Windows program prints \ in its paths.
inline std::string with_slashes(std::string text) {
  std::replace(text.begin(), text.end(), '\\', '/');
  return text;
}

/// A printed command, with the program that the PATH has. Under Wine it names a Windows path.
inline std::string from_path(const std::string& command) {
  return "gouraud" + command.substr(command.find(" test "));
}

class SuiteTest : public CommandTest {
 protected:
  void write_scene(const std::string& name, const std::string& extra = "") const {
    write("scenes/" + name + ".toml", extra + kBall);
  }

  Json json(const std::string& command, int status) const {
    const Outcome outcome = run(command + " --json");
    EXPECT_EQ(outcome.status, status) << command << outcome.err;
    return Json::parse(outcome.out);
  }

  /// Each result's name and outcome.
  std::string outcomes(const std::string& options, int status) const {
    const Json suite = json("gouraud test " + options, status);
    std::string text;
    for (const Json& scene : suite["scenes"]) {
      text += scene["name"].get<std::string>() + "=" + scene["outcome"].get<std::string>() + " ";
    }
    return text;
  }
};

}  // namespace gouraud
