#include "tools/golden/reference.h"

#include <fmt/core.h>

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
  return reference;
}

std::optional<fs::path> recorded_scene(const fs::path& reference) {
  const std::optional<Record> record = record_in(inspect_png(file_start(reference)));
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

void add_record(const Record& record, const fs::path& reference, const fs::path& scene) {
  check_owner(reference, scene);
  const std::string bytes = read_file(reference);
  if (!bytes.starts_with(kPngSignature)) {
    throw Error({"only a PNG can hold the record of a fitted camera; convert this image to PNG",
                 reference.string()});
  }
  const std::string start = std::string(kKeyword) + '\0';
  std::string png(kPngSignature);
  for (const auto& [type, data] : split_png(bytes).chunks) {
    if (type == "tEXt" && data.starts_with(start)) continue;
    png += png_chunk(std::string(type).c_str(), std::string(data));
  }
  png += png_chunk("tEXt", start + text_of(record)) + png_chunk("IEND", "");
  write_file(reference, png, Durability::kOnDisk);
}

void save_reference(const Image& image, const Record& record, const fs::path& path) {
  const std::vector<std::uint8_t> png = encode_png(image, {{kKeyword, text_of(record)}});
  // A new file that a power cut loses can be drawn again, but the one that it replaces cannot.
  std::error_code absent;
  write_file(path, {reinterpret_cast<const char*>(png.data()), png.size()},
             fs::exists(path, absent) ? Durability::kOnDisk : Durability::kCached);
}

}  // namespace gouraud::golden
