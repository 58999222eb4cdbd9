#include "files/model/gltf/gltf_file.h"

extern "C" {
#include <b64/cdecode.h>
}
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/strings.h"
#include "files/model/git_lfs.h"
#include "files/model/model_readers.h"
#include "gouraud/file.h"

namespace gouraud {
namespace {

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

struct GlbChunks {
  std::string_view json{};
  std::string_view binary{};
};

/// A GLB is a header of 12 bytes, and chunks that each start with their size and type.
GlbChunks split_glb(std::string_view glb) {
  const auto word_at = [&](std::uint64_t at) {
    std::uint32_t word = 0;
    if (at + 4 > glb.size()) throw model_ends_early();
    std::memcpy(&word, &glb[at], 4);
    return std::uint64_t{word};
  };
  if (word_at(4) != 2) throw old_version();
  if (word_at(8) > glb.size()) throw model_ends_early();
  glb = glb.substr(0, word_at(8));
  const auto chunk_at = [&](std::uint64_t at) {
    if (at + 8 + word_at(at) > glb.size()) throw model_ends_early();
    return glb.substr(at + 8, word_at(at));
  };
  GlbChunks chunks{chunk_at(12)};
  const std::size_t next = 20 + chunks.json.size();
  if (next + 8 <= glb.size() && glb.substr(next + 4, 3) == "BIN") chunks.binary = chunk_at(next);
  return chunks;
}

}  // namespace

std::string decode_data_uri(const GltfValue& uri) {
  std::string_view text = uri.text();
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) throw uri.fault("is a data URI with no data");
  const bool is_base64 = text.substr(0, comma).ends_with(";base64");
  text.remove_prefix(comma + 1);
  if (!is_base64) return without_escapes(text);

  // libb64 counts in ints, and writes a byte past those that it counts.
  constexpr std::size_t kStep = 1 << 20;
  std::string bytes(text.size() / 4 * 3 + 4, '\0');
  std::size_t size = 0;
  base64_decodestate state;
  base64_init_decodestate(&state);
  for (std::size_t at = 0; at < text.size(); at += kStep) {
    const auto count = static_cast<int>(std::min(kStep, text.size() - at));
    size += base64_decode_block(&text[at], count, &bytes[size], &state);
  }

  // It passes over what is not a digit, which would shift all that follows.
  const std::uint64_t digits = std::ranges::count_if(
      text, [](char c) { return static_cast<unsigned char>(c) > ' ' && c != '='; });
  if (size != digits * 3 / 4) throw uri.fault("is not valid base64");
  bytes.resize(size);
  return bytes;
}

Gltf::Gltf(ModelAssets& assets) : file_(read_file(assets.model)) {
  const bool is_binary = file_.starts_with("glTF");
  const GlbChunks chunks = is_binary ? split_glb(file_) : GlbChunks{file_};
  root_ = GltfValue::parse(chunks.json, !is_binary);
  check_version_and_extensions();

  for (const GltfValue& buffer : root_["buffers"].items()) {
    const GltfValue uri = buffer["uri"];
    const std::uint64_t size = buffer["byteLength"].whole();
    const bool is_chunk = is_binary && uri.text("").empty();
    const std::string_view bytes = is_chunk ? chunks.binary : read_buffer(uri.required(), assets);
    if (bytes.size() < size) {
      const std::string name =
          is_chunk || is_data_uri(uri.text()) ? buffer.place() : "its buffer " + quote(uri.text());
      throw Error({fmt::format("{} ({})", model_ends_early().diagnostic().message, name)});
    }
    buffers_.push_back(bytes.substr(0, size));
    largest_buffer_ = std::max(largest_buffer_, buffers_.back().size());
  }
  constexpr std::size_t kGrowthInParsing = 10;
  bytes_held_ = file_.size() + kGrowthInParsing * chunks.json.size();
  for (const auto& source : sources_) bytes_held_ += source.second.size();
}

void Gltf::check_version_and_extensions() const {
  const GltfValue version = root_["asset"]["version"];
  if (version.is(1) || !version.text().starts_with('2')) throw old_version();
  for (const GltfValue& extension : root_["extensionsRequired"].items()) {
    if (std::ranges::count(kExtensionsRead, extension.text()) > 0) continue;
    if (std::ranges::count(kExtensionsIgnored, extension.text()) > 0) continue;
    throw Error({fmt::format(
        "the model requires the extension {}, which is not read; export it without that",
        quote(extension.text()))});
  }
}

std::string_view Gltf::read_buffer(const GltfValue& uri, ModelAssets& assets) {
  if (is_data_uri(uri.text())) return sources_[uri.place()] = decode_data_uri(uri);
  const std::filesystem::path path =
      assets.require("buffer", {std::string(uri.text()), assets.model});
  std::string& bytes = sources_[std::filesystem::absolute(path)];
  if (bytes.empty()) bytes = read_file(path);
  if (bytes.starts_with(kLfsPointerStart))
    throw Error({"this is a Git LFS pointer, not the buffer; run `git lfs pull`", path.string()});
  return bytes;
}

std::string_view Gltf::bytes_of(const GltfValue& view) const {
  const std::string_view bytes = buffers_[view.required()["buffer"].index_into("buffers")];
  const std::uint64_t offset = view["byteOffset"].whole(0);
  const std::uint64_t size = view["byteLength"].whole();
  if (offset + size > bytes.size()) throw view.fault("claims more than its buffer holds");
  return bytes.substr(offset, size);
}

}  // namespace gouraud
