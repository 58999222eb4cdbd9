// What `render` will draw and where each picture goes, worked out before anything is drawn.
//
// Frames are numbered through the whole batch: by input, then by the sweeps' values with the last
// sweep changing fastest, then by turntable angle. The order depends on the command line alone,
// so every shard of a batch sees the same one.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace gouraud::cli {

struct RenderRequest {
  std::vector<std::string> inputs{};
  std::string output{};
  int turntable = 0;
  std::vector<std::string> sweeps{};
  bool sheet = false;
  std::string shard{};
  bool skip_existing = false;
};

/// One file, or one picture on standard output.
struct Output {
  std::filesystem::path path{};
  std::size_t first_frame = 0;
  std::size_t frame_count = 1;  ///< More than 1 only for a sheet.
};

struct Frame {
  std::size_t scene = 0;  ///< Frames with the same number differ only in their turntable angle.
  std::size_t input = 0;
  std::size_t number = 0;  ///< Among its input's frames: `{frame}`.
  std::size_t turn = 0;    ///< Which of the turntable's angles.
  std::vector<std::string> settings{};
};

class Plan {
 public:
  /// Throws Error if the request is malformed, or would lose an input or one of its own pictures.
  explicit Plan(const RenderRequest& request);

  /// This shard's, without those that --skip-existing skips.
  const std::vector<Output>& outputs() const { return outputs_; }
  const std::vector<Output>& skipped() const { return skipped_; }

  const RenderRequest& request() const { return request_; }
  bool to_stdout() const { return request_.output == "-"; }

  /// Whether -o is left out or a folder, so that the user has not named the files.
  bool chooses_names() const;

  Frame frame(std::size_t index) const;

  /// What tells a frame from the others on its sheet, one line for each thing that varies.
  std::vector<std::string> label(std::size_t index, const Output& sheet) const;
  std::size_t columns(const Output& sheet) const;

 private:
  struct Sweep {
    std::string key;
    std::vector<std::string> values;
  };

  static Sweep parse_sweep(const std::string& text);
  std::string output_template() const;
  std::vector<Output> all_outputs() const;
  std::string describe_frame(std::size_t index) const;
  void refuse_clashes(const std::vector<Output>& outputs) const;

  RenderRequest request_;
  std::vector<Sweep> sweeps_;
  std::size_t turns_;
  std::size_t frames_per_input_;
  std::vector<Output> outputs_;
  std::vector<Output> skipped_;
};

}  // namespace gouraud::cli
