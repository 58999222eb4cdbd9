#include "apps/cli/shared_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "base/json_text.h"
#include "base/strings.h"
#include "files/scene_file/spelling.h"

namespace gouraud::cli {
namespace {

using Settings = std::vector<std::string>;

constexpr int kMaxThreads = 1024;

std::string choices(std::string_view table, std::string_view key) {
  return one_of(scene_keys().find(table)->find(key)->words);
}

Settings size_settings(const std::string& size) {
  const std::size_t cross = size.find_first_of("xX");
  const std::string width = size.substr(0, cross);
  const std::string height = cross == std::string::npos ? width : size.substr(cross + 1);
  if (width.empty() || height.empty() || (width == size && !std::ranges::all_of(size, is_digit))) {
    throw Error({fmt::format(
        "--size is '{}'; give a width and a height, as in 640x480, or a square's side", size)});
  }
  return {"image.width=" + width, "image.height=" + height};
}

// A plain whole number is an index, and anything else is a name.
Settings clip_settings(const std::string& clip) {
  const bool is_index = std::ranges::all_of(clip, is_digit) && Json::accept(clip);
  return {"object.*.clip=" + (is_index ? clip : json_text(clip))};
}

Settings background_settings(const std::string& color) {
  const bool bare_list = color.find(',') != std::string::npos && !color.starts_with('[');
  return {"image.background=" + (bare_list ? "[" + color + "]" : color)};
}

Settings up_settings(const std::string& up) {
  const int sign = up.starts_with('-') ? -1 : 1;
  const std::string axis = up.substr(up.starts_with('-') || up.starts_with('+') ? 1 : 0);
  const int letter = axis.size() == 1 ? std::tolower(static_cast<unsigned char>(axis[0])) : 0;
  if (letter < 'x' || letter > 'z') {
    throw Error({fmt::format("--up is '{}'; give x, y, z, -x, -y or -z", up)});
  }
  const auto along = [&](char name) { return letter == name ? sign : 0; };
  return {fmt::format("camera.up=[{}, {}, {}]", along('x'), along('y'), along('z'))};
}

// A path on the command line starts from the current folder, and one in a scene from the scene's.
Settings texture_settings(const std::string& path) {
  if (path.empty()) throw Error({"--texture is empty; name an image"});
  return {"material.textured.diffuse_texture=" + std::filesystem::absolute(path).string(),
          "object.*.material=textured"};
}

Settings asset_root_settings(const std::string& folder) {
  if (std::error_code absent; !std::filesystem::is_directory(folder, absent)) {
    throw Error(
        {"there is no such folder; --asset-root takes one that holds the models' files", folder});
  }
  return {"object.*.asset_root=" + std::filesystem::absolute(folder).string()};
}

}  // namespace

std::vector<SettingOption> setting_options() {
  using Text = const std::string&;
  return {
      {"-D", "KEY=VALUE", "Set any key of the scene, as in -D light.0.range=5",
       [](Text setting) { return Settings{setting}; }},
      {"--size", "WxH", "The image's size in pixels; N alone is N by N", size_settings},
      {"--samples", "N", "Samples a pixel: 1, 2, 4 or 8",
       [](Text count) { return Settings{"image.samples=" + count}; }},
      {"--shading", "MODE", choices("lighting", "shading"),
       [](Text mode) { return Settings{"lighting.shading=" + mode}; }},
      {"--show", "WHAT", choices("image", "show") + "; render takes a list",
       [](Text what) { return Settings{"image.show=" + what}; }},
      {"--wireframe", "", "Draw the triangles' edges over the image",
       [](Text on) { return Settings{"image.wireframe=" + on}; }},
      {"--shadows", "", "Let the first light cast shadows, on the scene and on an unseen floor",
       [](Text on) {
         return Settings{"light.0.shadows=" + on,
                         on == "true" ? "image.ground_shadow=0.5" : "image.ground_shadow=0"};
       }},
      {"--background", "COLOR", "A grey level, R,G,B from 0 to 1, '#rrggbb' or transparent",
       background_settings},
      {"--up", "AXIS", "The axis that points up: x, y, z, -x, -y or -z", up_settings},
      {"--clip", "CLIP", "Pose the models with this animation, by name or by index from 0",
       clip_settings},
      {"--hide", "PATTERN", "Leave out the parts whose names match, as in '*_Shield'; repeatable",
       [](Text list) { return Settings{"object.*.hide=" + list}; }, true},
      {"--texture", "PATH", "Cover every object with this image, in place of its materials",
       texture_settings},
      {"--asset-root", "DIR", "Let models name the files in and below this folder",
       asset_root_settings},
      {"--encoding", "NAME", "Of OBJ and MTL text that is not UTF-8: cp932, gbk, ...",
       [](Text name) { return Settings{"object.*.encoding=" + name}; }},
  };
}

std::vector<Option> general_options(SharedOptions& shared) {
  return {
      {"--strict", "", "Treat warnings as errors", &shared.strict},
      {"--threads", "N", "How many threads to run (default: one for each core that it may use)",
       Count{&shared.threads, 0, kMaxThreads}},
      {"--simd", "NAME", "The best instruction set to use: avx512, avx2, scalar, ...",
       &shared.simd},
      {"--json", "", "Print the result as JSON", &shared.json},
      {"-q,--quiet", "", "Print no progress, notes or warnings", &shared.quiet},
  };
}

}  // namespace gouraud::cli
