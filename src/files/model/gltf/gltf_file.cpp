#include "files/model/gltf/gltf_file.h"

extern "C" {
#include <b64/cdecode.h>
}
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "base/parallel.h"
#include "base/strings.h"
#include "files/model/git_lfs.h"
#include "files/model/gltf/compression.h"
#include "files/model/model_readers.h"
#include "gouraud/file.h"

namespace gouraud {
namespace {

constexpr std::array kMeshoptNames = {"EXT_meshopt_compression", "KHR_meshopt_compression"};

/// Whether a model that requires the extension has its right shape here. An extension's name is its
/// maker, its topic and then any details, as in KHR_materials_sheen.
bool can_draw_with(std::string_view extension) {
  constexpr std::array kRead = {"EXT_mesh_gpu_instancing", "KHR_draco_mesh_compression",
                                "KHR_mesh_quantization", "KHR_node_visibility"};
  // Those on these topics that are not read cost a finish, a texture, or what no picture shows.
  constexpr std::array kHarmless = {
      "_animation_",     "_audio_",         "_blend_",      "_collision_", "_features_",
      "_hoverability_",  "_interactivity_", "_lights_",     "_lod_",       "_material_",
      "_materials_",     "_metadata_",      "_outline_",    "_packing_",   "_physics_",
      "_selectability_", "_technique_",     "_techniques_", "_texture_",   "_xmp_"};
  const std::string words = std::string(extension) + '_';
  return std::ranges::count(kRead, extension) + std::ranges::count(kMeshoptNames, extension) > 0 ||
         extension.starts_with("VRM") || std::ranges::any_of(kHarmless, [&](const char* topic) {
           return words.find(topic) != std::string::npos;
         });
}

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

  const bool has_meshopt = std::ranges::any_of(kMeshoptNames, [&](const char* name) {
    return lists("extensionsRequired", name) || lists("extensionsUsed", name);
  });
  for (const GltfValue& buffer : root_["buffers"].items()) {
    const GltfValue uri = buffer["uri"];
    // A fallback stands for what the compressed views unpack to. It need not be anywhere.
    const bool is_nowhere = !uri && !(is_binary && buffers_.empty());
    if (has_meshopt && (is_nowhere || meshopt_extension(buffer)["fallback"].flag(false))) {
      buffers_.emplace_back();
      continue;
    }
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
  if (has_meshopt) unpack_views();
}

bool Gltf::lists(const char* list, std::string_view extension) const {
  return root_[list].holds(extension);
}

std::string_view Gltf::keep(std::string bytes) {
  const std::lock_guard lock(keeping_);
  bytes_held_ += bytes.size();
  return kept_.emplace_back(std::move(bytes));
}

void Gltf::unpack_views() {
  // Views may share a stream, so their sum is bounded as well as each one.
  std::vector<GltfValue> views;
  std::uint64_t size = 0;
  for (const GltfValue& view : root_["bufferViews"].items()) {
    const GltfValue extension = meshopt_extension(view);
    if (!extension) continue;
    size += meshopt_size(extension);
    if (size > kMostMeshoptGrowth * bytes_held_)
      throw extension.fault("claims more than its buffer holds");
    views.push_back(view);
  }
  std::vector<std::string_view> unpacked(views.size());
  for_each_index(views.size(), [&](std::size_t i) {
    const GltfValue extension = meshopt_extension(views[i]);
    unpacked[i] = keep(decode_meshopt(extension, bytes_of(extension)));
  });
  for (std::size_t i = 0; i < views.size(); ++i) {
    unpacked_[views[i].place()] = unpacked[i];
    largest_buffer_ = std::max(largest_buffer_, unpacked[i].size());
  }
}

void Gltf::check_version_and_extensions() const {
  const GltfValue version = root_["asset"]["version"];
  if (version.is(1) || !version.text().starts_with('2')) throw old_version();
  std::vector<std::string> missing;
  for (const GltfValue& extension : root_["extensionsRequired"].items()) {
    if (!can_draw_with(extension.text())) missing.push_back(quote(extension.text()));
  }
  if (missing.empty()) return;
  const bool is_one = missing.size() == 1;
  throw Error({fmt::format("the model requires the {} {}, which {} not read; export it without {}",
                           is_one ? "extension" : "extensions", fmt::join(missing, ", "),
                           is_one ? "is" : "are", is_one ? "that" : "those")});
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
  if (const auto found = unpacked_.find(view.place()); found != unpacked_.end())
    return found->second;
  const std::string_view bytes = buffers_[view.required()["buffer"].index_into("buffers")];
  const std::uint64_t offset = view["byteOffset"].whole(0);
  const std::uint64_t size = view["byteLength"].whole();
  if (offset + size > bytes.size()) throw view.fault("claims more than its buffer holds");
  return bytes.substr(offset, size);
}

}  // namespace gouraud
