// tinygltf, compiled for this library alone, and the checks that must come before it.
#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <deque>
#include <fstream>
#include <functional>
#include <nlohmann/json.hpp>

#include "base/strings.h"
#include "files/model/model_readers.h"
#include "files/platform/input_file.h"
#include "gouraud/file.h"

#define TINYGLTF_IMPLEMENTATION
#include "files/model/gltf/gltf_file.h"

namespace gouraud {
namespace {

using Json = nlohmann::json;

constexpr std::array<std::string_view, 7> kExtensionsRead = {"EXT_mesh_gpu_instancing",
                                                             "KHR_materials_emissive_strength",
                                                             "KHR_materials_pbrSpecularGlossiness",
                                                             "KHR_materials_transmission",
                                                             "KHR_materials_unlit",
                                                             "KHR_mesh_quantization",
                                                             "KHR_texture_transform"};

/// These add only lights, animation or a surface's finish, which are not drawn in any file. Blender
/// lists KHR_lights_punctual as required whenever it exports a light.
constexpr std::array<std::string_view, 13> kExtensionsIgnored = {
    "EXT_lights_ies",           "EXT_lights_image_based",   "KHR_animation_pointer",
    "KHR_lights_punctual",      "KHR_materials_anisotropy", "KHR_materials_clearcoat",
    "KHR_materials_dispersion", "KHR_materials_ior",        "KHR_materials_iridescence",
    "KHR_materials_sheen",      "KHR_materials_specular",   "KHR_materials_variants",
    "KHR_materials_volume"};

Error old_version() {
  return Error(
      {"this is not glTF 2, and other versions are not read; convert it with: assimp export FILE "
       "model.glb -fglb2"});
}

/// A GLB is a header of 12 bytes, and chunks that each start with their size and type.
std::string_view json_chunk(std::string_view glb) {
  const auto word_at = [&](std::uint64_t at) {
    std::uint32_t word = 0;
    if (at + 4 > glb.size()) throw model_ends_early();
    std::memcpy(&word, &glb[at], 4);
    return std::uint64_t{word};
  };
  if (word_at(4) != 2) throw old_version();
  const std::uint64_t end = word_at(8);
  const std::uint64_t json_end = 20 + word_at(12);
  if (end > glb.size() || json_end > end ||
      (json_end < end && json_end + 8 + word_at(json_end) > end))
    throw model_ends_early();
  return glb.substr(20, json_end - 20);
}

/// tinygltf calls itself for each level of nesting.
void check_nesting(std::string_view text) {
  constexpr int kDeepest = 200;
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      in_string = !in_string;
    } else if (!in_string) {
      depth += (text[i] == '[' || text[i] == '{') - (text[i] == ']' || text[i] == '}');
      if (depth > kDeepest) throw gltf_is_broken("its JSON is nested too deeply");
    }
  }
}

int line_at(std::string_view text, std::size_t place) {
  return static_cast<int>(1 + std::ranges::count(text.substr(0, place), '\n'));
}

/// The line of the first thing that is not a number in a list named `key`, or 0.
int line_of_non_number(std::string_view text, const std::string& key) {
  const std::string name = '"' + key + '"';
  for (std::size_t at = 0; (at = text.find(name, at)) != std::string_view::npos;) {
    at = text.find_first_not_of(":[,+-.0123456789Ee \t\r\n", at + name.size());
    if (at < text.size() && text[at] != ']') return line_at(text, at);
  }
  return 0;
}

/// Exporters write null for a number that is not finite. tinygltf would then drop the whole colour
/// and say nothing. `text` is the JSON, if it has lines.
void check_color_factors(const Json& object, std::string_view text) {
  for (const auto& [key, value] : object.items()) {
    if (value.is_object() && key != "extras") check_color_factors(value, text);
    if (!value.is_array() || !key.ends_with("Factor")) continue;
    const auto bad = std::find_if_not(value.begin(), value.end(), std::mem_fn(&Json::is_number));
    if (bad == value.end()) continue;
    throw Error({.message = fmt::format("a material's {} holds {}, which is not a number; correct "
                                        "it, or export the model again",
                                        quote(key), quote(bad->dump())),
                 .line = line_of_non_number(text, key)});
  }
}

/// A buffer in a file of its own.
struct BufferFile {
  std::string uri;
  std::uint64_t size;
};

/// Refuses what cannot be drawn before any buffer is read. tinygltf would spoil a + in a buffer's
/// name, and refuse a file with spare bytes, so their names and sizes are taken here.
std::deque<BufferFile> survey(std::string_view text, bool has_lines) {
  check_nesting(text);
  try {
    Json root = Json::parse(text);
    if (root["asset"]["version"] == 1 || root["asset"].value("version", "").starts_with('1'))
      throw old_version();
    for (const std::string& name : root.value("extensionsRequired", std::vector<std::string>())) {
      if (std::ranges::count(kExtensionsRead, name) > 0) continue;
      if (std::ranges::count(kExtensionsIgnored, name) > 0) continue;
      throw Error({fmt::format(
          "the model requires the extension {}, which is not read; export it without that",
          quote(name))});
    }
    for (const Json& material : root["materials"])
      check_color_factors(material, has_lines ? text : "");
    std::deque<BufferFile> files;
    for (const Json& buffer : root["buffers"]) {
      std::string uri = buffer.value("uri", "");
      if (!uri.empty() && !tinygltf::IsDataURI(uri))
        files.push_back({std::move(uri), buffer.value("byteLength", std::uint64_t{0})});
    }
    return files;
  } catch (const Json::parse_error& error) {
    const int line = has_lines ? line_at(text, error.byte) : 0;
    if (error.byte > text.size()) throw model_ends_early(line);
    throw Error({.message = "this is not valid JSON, so not a glTF file; copy or export it again",
                 .line = line});
  } catch (const Json::exception& error) {
    throw gltf_is_broken(quote(error.what()));
  }
}

/// tinygltf asks for the buffers in their order.
struct BufferReader {
  ModelAssets& assets;
  std::deque<BufferFile> files;

  static bool read(std::vector<unsigned char>* out, std::string* /*error*/,
                   const std::string& /*name*/, void* self) {
    auto& [assets, files] = *static_cast<BufferReader*>(self);
    if (files.empty()) return false;
    const std::filesystem::path path = assets.require("buffer", {files.front().uri, assets.model});
    InputFile file(path);
    std::string bytes;
    if (file.size() < files.front().size || !file.append_to(bytes, files.front().size)) {
      throw Error({model_ends_early().diagnostic().message +
                   fmt::format(" (its buffer {})", path.string())});
    }
    out->assign(bytes.begin(), bytes.end());
    files.pop_front();
    return true;
  }
};

/// The bytes of an image in a buffer view are not touched, since nothing has checked their range.
bool keep_image(tinygltf::Image* image, int /*index*/, std::string* /*error*/,
                std::string* /*warning*/, int /*width*/, int /*height*/, const unsigned char* bytes,
                int size, void* /*context*/) {
  if (image->bufferView == -1) image->image.assign(bytes, bytes + size);
  return true;
}

}  // namespace

Gltf parse_gltf(ModelAssets& assets) {
  const std::string bytes = read_file(assets.model);
  if (bytes.size() > UINT_MAX) throw Error({"a glTF file cannot be over 4 GB; simplify the model"});
  const auto size = static_cast<unsigned>(bytes.size());
  const bool is_binary = bytes.starts_with("glTF");
  BufferReader buffers{assets, survey(is_binary ? json_chunk(bytes) : bytes, !is_binary)};

  tinygltf::TinyGLTF parser;
  parser.SetImageLoader(keep_image, nullptr);
  tinygltf::FsCallbacks callbacks{};
  callbacks.FileExists = [](const std::string& /*name*/, void* /*context*/) { return true; };
  callbacks.ExpandFilePath = [](const std::string& name, void* /*context*/) { return name; };
  callbacks.ReadWholeFile = BufferReader::read;
  callbacks.user_data = &buffers;
  parser.SetFsCallbacks(callbacks);

  Gltf gltf;
  std::string error;
  std::string ignored;
  try {
    if (is_binary ? parser.LoadBinaryFromMemory(
                        &gltf, &error, &ignored,
                        reinterpret_cast<const unsigned char*>(bytes.data()), size)
                  : parser.LoadASCIIFromString(&gltf, &error, &ignored, bytes.data(), size, "")) {
      return gltf;
    }
  } catch (const std::out_of_range&) {
    error = "a buffer is empty";
  }
  throw gltf_is_broken(quote(trim(error.substr(0, error.find('\n')))));
}

}  // namespace gouraud
