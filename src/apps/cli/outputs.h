// Which files a command may write, and which it must leave as they are.
#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "files/platform/folder.h"
#include "gouraud/error.h"
#include "gouraud/image.h"

namespace gouraud::cli {

/// Checks a name that the user gave for output of the kind that `extension` stands for, such as
/// ".csv". Throws Error if it is one of `inputs`, or if it promises a model, a scene or an image
/// that the output is not. A ".png" takes no other extension at all.
void check_output(const std::filesystem::path& path, std::string_view extension,
                  const std::vector<std::filesystem::path>& inputs = {});

/// Writes it, unless `check_report_path` refuses: the file may have been edited during the run.
void write_report(const std::filesystem::path& path, std::string_view report);

/// A checksum of all that an image was drawn from, if that is known; see fingerprint.h.
using Fingerprint = std::optional<std::uint64_t>;

/// As many as fit in the header of a NumPy file.
inline constexpr int kFingerprintBits = 46;

/// The bytes of a PNG file that holds the fingerprint.
std::string encode_image(const Image& image, Fingerprint fingerprint);

/// Unset unless `path` is a whole image that has one.
Fingerprint stored_fingerprint(const std::filesystem::path& path);

/// Whether `path` is a PNG that gouraud made, or too little of one to hold anything.
bool is_own_image(const std::filesystem::path& path);

/// Writes a batch's images, but never over one of its inputs. Safe to use from several threads.
class OutputFiles {
 public:
  struct Rules {
    /// For names that the user did not choose: model.png is often the texture of model.obj, even
    /// where no MTL file says so. Also for --skip-existing, whose user expects files to stay.
    bool replaces_only_its_own = false;
  };

  explicit OutputFiles(Rules rules) : rules_(rules) {}

  void protect(const std::filesystem::path& input);

  /// Throws Error.
  void write(const std::filesystem::path& path, std::string_view bytes);

 private:
  const Rules rules_;
  std::mutex mutex_;
  std::set<std::filesystem::path> inputs_;
};

}  // namespace gouraud::cli
