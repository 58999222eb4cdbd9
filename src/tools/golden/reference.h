// A reference image, and the record in its PNG file of how it was made.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "gouraud/image.h"
#include "gouraud/render.h"
#include "renderer/scene/instances.h"
#include "tools/inventory/facts.h"

namespace gouraud::golden {

/// The parts of a camera that are fitted to a scene.
struct FittedCamera {
  /// A digest of all that the fit started from, but for the geometry. If the scene now asks for
  /// another view, the fit no longer applies.
  std::uint64_t request = 0;
  Vec3 position{};
  Vec3 target{};
  std::optional<double> height{};

  bool operator==(const FittedCamera&) const = default;
};

struct Record {
  int revision = kPixelRevision;
  std::string scene{};  ///< The path of its scene or model, from the reference's own folder.
  Bounds bounds{};
  std::optional<FittedCamera> camera{};
  /// The digest of each file that was read, by its path from the scene's folder.
  std::map<std::string, std::uint64_t> files{};
  /// The digest of the file that this one replaced, or 0. It keeps a run's digest the same when
  /// some of its images have been accepted already.
  std::uint64_t replaced = 0;
};

struct Reference {
  Image image{};
  std::optional<Record> record{};
  std::optional<int> revision{};  ///< Also known of the files of 0.1.0, which have no record.
  std::uint64_t digest = 0;       ///< Of the file.
  std::string inventories{};      ///< Compressed. Only the first view of a scene has them.
};

/// Throws Error if the file is not an image. A record that makes no sense counts as absent.
Reference load_reference(const std::filesystem::path& path);

/// None if they make no sense.
inventory::Inventories recorded_inventories(const Reference& reference);

/// Without decoding the image.
std::optional<Record> read_record(const std::filesystem::path& reference);

/// Whether some release of gouraud wrote this file as a reference, pixels and all.
bool is_own_reference(const std::filesystem::path& reference);

/// How a record names `file`.
std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& file);

/// The file of the scene that a reference was written for, if it says and that file still exists.
std::optional<std::filesystem::path> recorded_scene(const std::filesystem::path& reference);

/// Throws Error if what is there is more than an outdated reference of this scene. If another
/// program wrote it, this copies it to a new file beside it and returns that file's path.
std::optional<std::filesystem::path> prepare_to_replace(const std::filesystem::path& reference,
                                                        const std::filesystem::path& scene);

/// Of all that a reference with this image and record would hold, but for its scene's path.
std::uint64_t digest_of_reference(const Image& image, Record record);

/// Puts the record into a reference, and keeps its pixels and its other chunks. Throws Error.
void add_record(const Record& record, const inventory::Inventories& inventories,
                const std::filesystem::path& reference, const std::filesystem::path& scene);

/// Throws Error.
void save_reference(const Image& image, const Record& record,
                    const inventory::Inventories& inventories, const std::filesystem::path& path);

// A fitted camera follows the scene, so it would hide a model that is scaled or moved. A test
// therefore draws from the camera that its reference was drawn from. framing.cpp defines these.

/// A fresh one for each view that the scene's test has.
std::vector<Camera> fit_cameras(const Scene& scene);

/// What fitting has filled in to make `placed`, one of `views` views of the scene or its only one.
/// Unset if the scene leaves nothing to be fitted.
std::optional<FittedCamera> fitted_part(const Scene& scene, const Camera& placed, int views);

Camera with_fit(Camera placed, const FittedCamera& fit);

/// Whether a scene that is fitted to `now` is still whole, and not much smaller, as `then` sees it.
bool still_fits(const Camera& then, const Camera& now);

/// "its bounds grew 100 times", "it moved by (0, 2, 0)", or nothing.
std::optional<std::string> describe_change(const Bounds& then, const Bounds& now);

}  // namespace gouraud::golden
