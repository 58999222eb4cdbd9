#include "tools/golden/reference.h"

#include <fmt/core.h>
#include <isa-l/igzip_lib.h>

#include <memory>
#include <utility>

#include "base/json_text.h"
#include "files/image/png_chunks.h"
#include "files/image/png_format.h"
#include "files/platform/folder.h"
#include "files/platform/input_file.h"
#include "gouraud/file.h"
#include "tools/golden/digest.h"

namespace gouraud::golden {
namespace {

namespace fs = std::filesystem;

constexpr const char* kKeyword = "gouraud:reference";

/// A zTXt chunk starts with its keyword, a byte of 0, and 0 for zlib.
constexpr std::string_view kInventoryStart("gouraud:inventory\0\0", 19);

std::uint8_t* bytes_in(std::string& text) { return reinterpret_cast<std::uint8_t*>(text.data()); }

std::string inventory_chunk(const inventory::Inventories& inventories) {
  if (inventories.empty()) return "";
  std::string text = inventory::to_record(inventories);
  std::string packed(text.size() + text.size() / 8 + 1024, '\0');
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->level = 1;
  stream->gzip_flag = IGZIP_ZLIB;
  stream->next_in = bytes_in(text);
  stream->avail_in = text.size();
  stream->next_out = bytes_in(packed);
  stream->avail_out = packed.size();
  if (call_isal(isal_deflate_stateless, stream.get()) != COMP_OK) throw std::bad_alloc();
  return png_chunk("zTXt", std::string(kInventoryStart) + packed.substr(0, stream->total_out));
}

/// The PNG with this record and these inventories, in place of any that it had.
std::string with_record(std::string_view bytes, const std::string& record,
                        const inventory::Inventories& inventories) {
  const std::string start = std::string(kKeyword) + '\0';
  std::string added = png_chunk("tEXt", start + record) + inventory_chunk(inventories);
  std::string png(kPngSignature);
  for (const auto& [type, data] : split_png(bytes).chunks) {
    if (type == "tEXt" && data.starts_with(start)) continue;
    if (type == "zTXt" && data.starts_with(kInventoryStart)) continue;
    png += png_chunk(std::string(type).c_str(), std::string(data));
    // With any other text, which mostly stands before the pixels, where some readers stop.
    if (type == "tEXt") png += std::exchange(added, {});
  }
  return png + added + png_chunk("IEND", "");
}

/// JSON gives each number enough digits to read back exactly. A tEXt chunk cannot hold UTF-8.
std::string text_of(const Record& record) {
  Json json = {{"revision", record.revision},
               {"scene", record.scene},
               {"bounds", {record.bounds.low, record.bounds.high}},
               {"files", record.files}};
  if (record.replaced != 0) json["replaced"] = record.replaced;
  if (const std::optional<FittedCamera>& camera = record.camera) {
    json["camera"] = {
        {"request", camera->request}, {"position", camera->position}, {"target", camera->target}};
    if (camera->height) json["camera"]["height"] = *camera->height;
  }
  return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

std::optional<Record> record_in(const std::optional<PngInfo>& png) {
  if (!png || !png->text.contains(kKeyword)) return std::nullopt;
  try {
    const auto json = Json::parse(png->text.at(kKeyword));
    Record record;
    json.at("revision").get_to(record.revision);
    json.at("scene").get_to(record.scene);
    json.at("bounds").at(0).get_to(record.bounds.low);
    json.at("bounds").at(1).get_to(record.bounds.high);
    json.at("files").get_to(record.files);
    record.replaced = json.value("replaced", record.replaced);
    if (const auto camera = json.find("camera"); camera != json.end()) {
      FittedCamera& fitted = record.camera.emplace(FittedCamera());
      camera->at("request").get_to(fitted.request);
      camera->at("position").get_to(fitted.position);
      camera->at("target").get_to(fitted.target);
      if (camera->contains("height")) fitted.height = camera->at("height").get<double>();
    }
    return record;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

/// Whether bytes that are no PNG are an image all the same. The formats that are not read here are
/// animated WebP, GIF, TIFF, and AVIF with its kin.
bool is_other_image(std::string_view bytes) {
  for (const char* start : {"RIFF", "GIF8", "II*", "MM"}) {
    if (bytes.starts_with(start)) return true;
  }
  if (bytes.substr(0, 8).ends_with("ftyp")) return true;
  try {
    decode_image(bytes);
    return true;
  } catch (const Error&) {
    return false;
  }
}

Error refusal(const std::string& why, const fs::path& reference) {
  return Error(
      {why + ", so it is not replaced; move it away to get a new reference", reference.string()});
}

void check_owner(const fs::path& reference, const fs::path& scene) {
  const std::optional<fs::path> owner = recorded_scene(reference);
  if (!owner || is_same_file(*owner, scene)) return;
  std::error_code unknown;
  throw refusal("this is the reference of " + fs::proximate(*owner, unknown).string(), reference);
}

}  // namespace

Reference load_reference(const fs::path& path) {
  const std::string bytes = read_file(path);
  Reference reference{.digest = digest_of(bytes)};
  try {
    reference.image = decode_image(bytes);
  } catch (const Error& error) {
    throw Error({error.diagnostic().message, path.string()});
  }
  const std::optional<PngInfo> png = inspect_png(bytes);
  reference.record = record_in(png);
  if (reference.record) reference.revision = reference.record->revision;
  if (png && png->by_gouraud && png->text.empty()) reference.revision = 1;
  if (!reference.record) return reference;
  for (const auto& [type, data] : split_png(bytes).chunks) {
    if (type == "zTXt" && data.starts_with(kInventoryStart))
      reference.inventories = data.substr(kInventoryStart.size());
  }
  return reference;
}

inventory::Inventories recorded_inventories(const Reference& reference) {
  constexpr std::size_t kLongest = std::size_t{256} << 20;
  std::string packed = reference.inventories;
  std::string text;
  std::string piece(std::size_t{64} << 10, '\0');
  const auto state = std::make_unique<inflate_state>();
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_ZLIB;
  state->next_in = bytes_in(packed);
  state->avail_in = packed.size();
  do {
    state->next_out = bytes_in(piece);
    state->avail_out = piece.size();
    if (call_isal(isal_inflate, state.get()) != ISAL_DECOMP_OK || text.size() > kLongest) return {};
    text.append(piece, 0, piece.size() - state->avail_out);
  } while (state->avail_out == 0);
  return inventory::from_record(text).value_or(inventory::Inventories());
}

std::optional<Record> read_record(const fs::path& reference) {
  return record_in(inspect_png(file_start(reference)));
}

bool is_own_reference(const fs::path& reference) {
  const std::optional<PngInfo> png = inspect_png(file_start(reference));
  return png && png->by_gouraud && (png->text.empty() || png->text.contains(kKeyword));
}

std::string path_from(const fs::path& folder, const fs::path& file) {
  return RealFolders().of(file).lexically_proximate(real_path(folder)).generic_string();
}

std::optional<fs::path> recorded_scene(const fs::path& reference) {
  const std::optional<Record> record = read_record(reference);
  if (!record) return std::nullopt;
  const fs::path scene = (real_path(reference).parent_path() / record->scene).lexically_normal();
  std::error_code absent;
  return fs::is_regular_file(scene, absent) ? std::optional(scene) : std::nullopt;
}

std::optional<fs::path> prepare_to_replace(const fs::path& reference, const fs::path& scene) {
  const auto refuse = [&](const char* why) { throw refusal(why, reference); };
  std::error_code absent;
  if (!fs::exists(fs::symlink_status(reference, absent))) return std::nullopt;
  if (fs::is_other(reference, absent)) refuse("this is not a plain file");
  const std::string bytes = fs::is_regular_file(reference, absent) ? read_file(reference) : "";
  const std::optional<PngInfo> png = inspect_png(bytes);
  const bool is_own = png && png->by_gouraud;
  if (fs::is_symlink(reference, absent) && !is_own)
    refuse("this links to a file that is no reference");
  if (!png && is_other_image(bytes)) refuse("this is an image in another format than PNG");
  if (!is_own && is_same_file(folder_of(reference), folder_of(scene))) {
    refuse("another program made this file, which may be a texture");
  }
  check_owner(reference, scene);
  if (is_own || bytes.empty()) return std::nullopt;

  // It may be a screenshot from another renderer, which nothing here could draw again.
  for (int number = 1;; ++number) {
    const fs::path copy = fmt::format("{}.{}.bak", reference.string(), number);
    if (fs::exists(fs::symlink_status(copy, absent))) continue;
    write_file(copy, bytes, Durability::kOnDisk);
    return copy;
  }
}

std::uint64_t digest_of_reference(const Image& image, Record record) {
  record.scene.clear();
  return digest_of({reinterpret_cast<const char*>(image.pixels.data()), image.pixels.size()},
                   digest_of(fmt::format("{} {} {}", image.width, image.height, text_of(record))));
}

void add_record(const Record& record, const inventory::Inventories& inventories,
                const fs::path& reference, const fs::path& scene) {
  check_owner(reference, scene);
  const std::string bytes = read_file(reference);
  if (!bytes.starts_with(kPngSignature)) {
    throw Error({"only a PNG can hold a reference's record; convert this image to PNG",
                 reference.string()});
  }
  write_file(reference, with_record(bytes, text_of(record), inventories), Durability::kOnDisk);
}

void save_reference(const Image& image, const Record& record,
                    const inventory::Inventories& inventories, const fs::path& path) {
  const std::vector<std::uint8_t> png = encode_png(image);
  // A new file that a power cut loses can be drawn again, but the one that it replaces cannot.
  std::error_code absent;
  write_file(path,
             with_record({reinterpret_cast<const char*>(png.data()), png.size()}, text_of(record),
                         inventories),
             fs::exists(path, absent) ? Durability::kOnDisk : Durability::kCached);
}

}  // namespace gouraud::golden
