// What `render` will draw and where each image goes, worked out before anything is drawn.
//
// Frames are numbered through the whole batch: by input, then by the sweeps' values with the last
// sweep changing fastest, then by view (a turntable's angle or a listed camera), then by time. The
// order depends on the command line alone, so every shard of a batch sees the same one. Each frame
// gives an image for each word of --show.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "apps/cli/camera_list.h"
#include "apps/cli/image_files.h"
#include "apps/cli/paths.h"
#include "files/scene_file/spelling.h"
#include "gouraud/scene.h"

namespace gouraud::cli {

struct RenderRequest {
  std::vector<std::string> inputs{};
  std::string output{};
  std::string scene{};
  int turntable = 0;
  std::string cameras{};  ///< A file.
  int frames = 0;
  std::vector<std::string> sweeps{};
  std::vector<std::string> shows{};  ///< Empty: what each scene says.
  bool sheet = false;
  bool atlas = false;  ///< A sheet with no labels or gutters.
  int columns = 0;
  std::string shard{};
  bool skip_existing = false;
};

/// From a word of --show. Throws Error.
Show parse_show(const std::string& word);

/// The files that are drawn together, or their images on standard output.
struct Output {
  /// One for each word of --show, or one for them all on a sheet.
  std::vector<std::filesystem::path> paths{};
  std::size_t first_frame = 0;
  std::size_t frame_count = 1;  ///< More than 1 only for a sheet.
};

struct Frame {
  std::size_t scene = 0;  ///< Frames with the same number differ only in their view and time.
  const Input* input = nullptr;
  std::size_t number = 0;  ///< Among its input's frames: `{frame}`.
  std::size_t view = 0;    ///< Which of the turntable's angles, or of the listed cameras.
  std::size_t moment = 0;  ///< Which of the times.
  std::vector<std::string> settings{};
};

class Plan {
 public:
  /// Throws Error if the request is malformed, or would lose an input or one of its own images.
  explicit Plan(const RenderRequest& request);

  /// Moves these of `outputs` to `skipped`.
  void skip(const std::vector<bool>& is_skipped);

  /// This shard's.
  const std::vector<Output>& outputs() const { return outputs_; }
  const std::vector<Output>& skipped() const { return skipped_; }

  const RenderRequest& request() const { return request_; }
  bool to_stdout() const { return request_.output == "-"; }
  ImageFormat format() const { return format_; }
  bool to_npy() const { return format_ == ImageFormat::kNpy; }
  bool chooses_names() const { return names_.chooses_names(); }

  /// The words of --show, or none for what each scene says.
  const std::vector<Show>& shows() const { return shows_; }
  std::size_t images_per_frame() const { return std::max<std::size_t>(shows_.size(), 1); }

  const CameraList& cameras() const { return cameras_; }
  std::size_t view_count() const { return views_; }
  std::size_t frames_per_scene() const { return views_ * moments_; }

  /// Of the whole batch, in all its shards.
  std::size_t frame_count() const { return frames_per_input_ * inputs_.size(); }
  Frame frame(std::size_t index) const;

  /// What tells an image from the others on its sheet, one line for each thing that varies.
  std::vector<std::string> label(std::size_t frame, std::size_t image, const Output& sheet) const;
  std::size_t cell_count(const Output& sheet) const;
  std::size_t columns(const Output& sheet) const;

 private:
  struct Sweep {
    std::string key;
    std::vector<std::string> values;
  };

  static Sweep parse_sweep(const std::string& text);
  void check_request() const;
  std::vector<Output> all_outputs() const;
  std::string describe_frame(std::size_t index) const;
  std::string advice_for_clash(std::size_t first, std::size_t second) const;
  void refuse_clashes(const std::vector<Output>& outputs) const;

  RenderRequest request_;
  std::vector<Input> inputs_;
  std::map<std::string, int> name_uses_;
  NameTemplate names_;
  ImageFormat format_;
  std::vector<Show> shows_;
  std::vector<Sweep> sweeps_;
  CameraList cameras_;
  std::size_t views_;
  std::size_t moments_;
  std::size_t frames_per_input_;
  std::vector<Output> outputs_;
  std::vector<Output> skipped_;
};

}  // namespace gouraud::cli
