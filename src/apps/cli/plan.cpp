#include "apps/cli/plan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>
#include <utility>

#include "apps/cli/command.h"
#include "files/model/model_format.h"
#include "files/platform/folder.h"
#include "files/platform/input_file.h"
#include "gouraud/error.h"

namespace gouraud::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxFrames = 1'000'000;
constexpr std::size_t kLongestRow = 4;

// Cuts at each `separator` that is outside brackets and quotes.
std::vector<std::string> split_outside(const std::string& text, char separator) {
  std::vector<std::string> pieces(1);
  int depth = 0;
  char quote = 0;
  for (const char letter : text) {
    if (quote != 0) {
      if (letter == quote) quote = 0;
    } else if (letter == '"' || letter == '\'') {
      quote = letter;
    } else if (letter == '[' || letter == '{') {
      ++depth;
    } else if (letter == ']' || letter == '}') {
      --depth;
    } else if (letter == separator && depth == 0) {
      pieces.emplace_back();
      continue;
    }
    pieces.back() += letter;
  }
  return pieces;
}

// The names of the files where -o gives only their folder.
std::string default_pattern(const RenderRequest& request, const std::vector<Input>& inputs) {
  const bool has_dirs =
      std::any_of(inputs.begin(), inputs.end(), std::mem_fn(&Input::is_from_folder));
  const auto has_several = [](const std::string& sweep) {
    return split_outside(sweep, ',').size() > 1;
  };
  const bool has_frames = request.turntable > 1 || request.frames > 1 || !request.cameras.empty() ||
                          std::any_of(request.sweeps.begin(), request.sweeps.end(), has_several);
  return fmt::format("{}{{name}}{}{}.png", has_dirs ? "{dir}/" : "",
                     has_frames && !request.sheet ? "-{frame:03}" : "",
                     request.shows.size() > 1 && !request.sheet ? "-{show}" : "");
}

}  // namespace

Show parse_show(const std::string& word) {
  const std::vector<std::string_view>& words = scene_keys().find("image")->find("show")->words;
  const auto found = std::ranges::find(words, word);
  if (found != words.end()) return static_cast<Show>(found - words.begin());
  throw Error({fmt::format("--show has '{}'; choose from {}", word, fmt::join(words, ", "))});
}

Plan::Plan(const RenderRequest& request)
    : request_(request),
      inputs_(list_inputs(request.inputs)),
      names_(request.output, default_pattern(request, inputs_)),
      format_(format_for(names_.extension()).value_or(ImageFormat::kPng)),
      cameras_(request.cameras),
      views_(std::max<std::size_t>(std::max(request.turntable, 1), cameras_.size())),
      moments_(std::max(request.frames, 1)),
      frames_per_input_(frames_per_scene()) {
  for (const Input& input : inputs_) ++name_uses_[input.name];
  for (const std::string& word : request.shows) shows_.push_back(parse_show(word));
  if (shows_.empty() && names_.has("show")) shows_ = {Show::kColor};
  std::set<std::string> keys;
  for (const std::string& text : request.sweeps) {
    sweeps_.push_back(parse_sweep(text));
    if (!keys.insert(sweeps_.back().key).second) {
      throw Error({sweeps_.back().key + " is swept twice; list all its values in one --sweep"});
    }
    frames_per_input_ = std::min(frames_per_input_ * sweeps_.back().values.size(), kMaxFrames + 1);
  }
  if (frame_count() > kMaxFrames) {
    throw Error({fmt::format("one command draws at most {} frames; split the work", kMaxFrames)});
  }
  check_request();

  const Shard shard = parse_shard(request.shard);
  const std::vector<Output> outputs = all_outputs();
  refuse_clashes(outputs);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (shard.has(i)) outputs_.push_back(outputs[i]);
  }
}

void Plan::skip(const std::vector<bool>& is_skipped) {
  std::vector<Output> all = std::exchange(outputs_, {});
  for (std::size_t i = 0; i < all.size(); ++i) {
    (is_skipped[i] ? skipped_ : outputs_).push_back(std::move(all[i]));
  }
}

void Plan::check_request() const {
  if (!format_for(names_.extension())) {
    throw Error(
        {"images are written as PNG, JPEG, WebP or NumPy only; give a name that ends in .png, "
         ".jpg, .webp or .npy",
         request_.output});
  }
  if (to_npy() && request_.sheet) {
    throw Error(
        {"a sheet is a PNG, JPEG or WebP image; give a name that ends in .png", request_.output});
  }
  if (request_.turntable > 0 && cameras_.size() > 0) {
    throw Error({"--turntable and --cameras both choose the views; leave out one of them"});
  }
  if (request_.columns > 0 && !request_.sheet) {
    throw Error({"--columns lays out a sheet; add --sheet or --atlas"});
  }
  if (std::set(shows_.begin(), shows_.end()).size() < shows_.size()) {
    throw Error({"--show has a word twice; list each once"});
  }
  for (const Sweep& sweep : sweeps_) {
    if (sweep.key == "image.show" && !shows_.empty()) {
      throw Error(
          {"image.show is swept and also set by --show or {show}; list its words in --show"});
    }
  }
  for (const Input& input : inputs_) {
    if (request_.scene.empty() || model_format(input.path)) continue;
    // Loading it will say that it is not found.
    if (std::error_code absent;
        !is_standard_input(input.path) && !std::filesystem::exists(input.path, absent))
      continue;
    throw Error(
        {"--scene serves for models, and this is not one; draw it in another command", input.path});
  }
}

Plan::Sweep Plan::parse_sweep(const std::string& text) {
  Sweep sweep{split_outside(text, '=').front(), {}};
  sweep.values = split_outside(text.substr(std::min(sweep.key.size() + 1, text.size())), ',');
  if (sweep.key.empty() || std::count(sweep.values.begin(), sweep.values.end(), "") > 0) {
    throw Error({fmt::format(
        "--sweep is '{}'; give a key and its values, as in lighting.shading=flat,phong", text)});
  }
  return sweep;
}

std::vector<Output> Plan::all_outputs() const {
  const std::size_t frames = frame_count();
  const std::size_t step = !request_.sheet ? 1 : names_.has("name") ? frames_per_input_ : frames;
  const bool shares_a_sheet = request_.sheet && !names_.has("show");

  std::vector<Output> outputs;
  for (std::size_t first = 0; first < frames; first += step) {
    Output& output = outputs.emplace_back(Output{{}, first, step});
    for (std::size_t i = 0; i < (shares_a_sheet ? 1 : images_per_frame()); ++i) {
      output.paths.push_back(names_.fill(inputs_[first / frames_per_input_],
                                         first % frames_per_input_,
                                         shows_.empty() ? "" : spelling(shows_[i])));
    }
  }
  return outputs;
}

std::string Plan::describe_frame(std::size_t index) const {
  const std::string& input = inputs_[index / frames_per_input_].path;
  if (frames_per_input_ == 1 || request_.sheet) return input;
  return fmt::format("frame {} of {}", index % frames_per_input_, input);
}

std::string Plan::advice_for_clash(std::size_t first, std::size_t second) const {
  if (first == second) return "the images of --show would all be written here; put {show} in -o";
  const Input& a = *frame(first).input;
  const Input& b = *frame(second).input;
  const char* advice = &a == &b           ? "put {frame} in -o, or use --sheet"
                       : a.name != b.name ? "put {name} in -o"
                       : a.dir != b.dir   ? "put {dir} in -o, as in 'out/{dir}/{name}.png'"
                                          : "give the folder that holds both, or draw them apart";
  return fmt::format("{} and {} would both be written here; {}", describe_frame(first),
                     describe_frame(second), advice);
}

void Plan::refuse_clashes(const std::vector<Output>& outputs) const {
  if (to_stdout()) {
    if (inputs_.size() == 1 || request_.sheet) return;
    throw Error(
        {"-o - takes the frames of one input; give -o '{name}.png' or --sheet for several"});
  }

  RealFolders folders;
  const auto real = [&](const fs::path& file) {
    std::error_code ignored;
    return (fs::is_symlink(file, ignored) ? real_path(file) : folders.of(file)).string();
  };
  std::set<std::string> inputs;
  for (const Input& input : inputs_) inputs.insert(real(input.path));
  if (cameras_.size() > 0) inputs.insert(real(request_.cameras));
  std::unordered_map<std::string, std::size_t> first_frames;
  for (const Output& output : outputs) {
    for (const fs::path& path : output.paths) {
      const std::string file = real(path);
      if (inputs.contains(file)) {
        throw Error(
            {"this is listed as an input, so no image is written over it; put -o before the name "
             "of an output",
             path.string()});
      }
      const auto [other, is_new] = first_frames.emplace(file, output.first_frame);
      if (!is_new)
        throw Error({advice_for_clash(other->second, output.first_frame), path.string()});
    }
  }
}

Frame Plan::frame(std::size_t index) const {
  Frame frame{.scene = index / frames_per_scene(),
              .input = &inputs_[index / frames_per_input_],
              .number = index % frames_per_input_,
              .view = index / moments_ % views_,
              .moment = index % moments_};
  std::size_t stride = frames_per_input_;
  for (const Sweep& sweep : sweeps_) {
    stride /= sweep.values.size();
    frame.settings.push_back(sweep.key + "=" + sweep.values[index / stride % sweep.values.size()]);
  }
  return frame;
}

std::vector<std::string> Plan::label(std::size_t frame, std::size_t image,
                                     const Output& sheet) const {
  const Frame shown = this->frame(frame);
  std::vector<std::string> lines = shown.settings;
  if (sheet.frame_count > frames_per_input_ || frames_per_input_ == 1) {
    // Folders tell apart what a library of models calls "model" or "scene".
    const Input& input = *shown.input;
    const bool needs_dir = name_uses_.at(input.name) > 1;
    lines.insert(lines.begin(),
                 (fs::path(needs_dir ? input.dir : "") / input.name).generic_string());
  }
  if (views_ > 1) {
    lines.push_back(cameras_.size() > 0 ? fmt::format("camera {}", shown.view)
                                        : fmt::format("{:.4g}°", 360.0 * shown.view / views_));
  }
  if (sheet.paths.size() < shows_.size()) lines.push_back(spelling(shows_[image]));
  return lines;
}

std::size_t Plan::cell_count(const Output& sheet) const {
  return sheet.frame_count * images_per_frame() / sheet.paths.size();
}

std::size_t Plan::columns(const Output& sheet) const {
  if (request_.columns > 0) return request_.columns;

  // Where several things vary, the fastest runs along each row.
  const std::size_t cells = cell_count(sheet);
  std::size_t fastest = cells / sheet.frame_count;
  if (request_.frames > 0) return fastest * moments_;  // A row for each direction.
  if (fastest == 1) fastest = views_ > 1 || sweeps_.empty() ? views_ : sweeps_.back().values.size();
  if (fastest > 1 && fastest < cells) return fastest;
  if (cells <= kLongestRow) return cells;
  return static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(cells))));
}

}  // namespace gouraud::cli
