#include "cli/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <set>
#include <unordered_map>

#include "cli/numbers.h"
#include "cli/outputs.h"
#include "gouraud/error.h"

namespace gouraud::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxFrames = 1'000'000;
constexpr std::size_t kLongestPath = 4096;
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

std::string name_of(const std::string& input) { return fs::path(input).stem().string(); }

fs::path fill_template(const std::string& pattern, const std::string& name, std::size_t frame) {
  try {
    std::string path;
    fmt::format_to_n(std::back_inserter(path), kLongestPath, fmt::runtime(pattern),
                     fmt::arg("name", name), fmt::arg("frame", frame));
    if (path.size() == kLongestPath) throw Error({"-o gives a path that is too long"});
    return path;
  } catch (const fmt::format_error&) {
    throw Error(
        {fmt::format("-o is '{}'; it may hold {{name}}, {{frame}} and {{frame:03}}, and "
                     "{{{{ or }}}} for a brace",
                     pattern)});
  }
}

// Spells each file one way, whatever links and dots lead to it.
class RealPaths {
 public:
  std::string of(const fs::path& path) {
    std::error_code ignored;
    if (fs::is_symlink(path, ignored)) return real_path(path).string();
    fs::path& folder = folders_[path.parent_path()];
    if (folder.empty()) folder = real_path(path.has_parent_path() ? path.parent_path() : ".");
    return (folder / path.filename()).string();
  }

 private:
  std::map<fs::path, fs::path> folders_;
};

}  // namespace

Plan::Plan(const RenderRequest& request)
    : request_(request), turns_(std::max(request.turntable, 1)), frames_per_input_(turns_) {
  std::set<std::string> keys;
  for (const std::string& text : request.sweeps) {
    sweeps_.push_back(parse_sweep(text));
    if (!keys.insert(sweeps_.back().key).second) {
      throw Error({sweeps_.back().key + " is swept twice; list all its values in one --sweep"});
    }
    frames_per_input_ = std::min(frames_per_input_ * sweeps_.back().values.size(), kMaxFrames + 1);
  }
  if (frames_per_input_ * request.inputs.size() > kMaxFrames) {
    throw Error({fmt::format("one command draws at most {} frames; split the work", kMaxFrames)});
  }

  const Shard shard = parse_shard(request.shard);
  const std::vector<Output> outputs = all_outputs();
  refuse_clashes(outputs);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (!shard.has(i)) continue;
    std::error_code ignored;
    const bool skip =
        request.skip_existing && !to_stdout() && fs::is_regular_file(outputs[i].path, ignored);
    (skip ? skipped_ : outputs_).push_back(outputs[i]);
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

bool Plan::chooses_names() const {
  const std::string& given = request_.output;
  std::error_code ignored;
  return given.empty() || given.ends_with('/') ||
         (!to_stdout() && fs::is_directory(given, ignored));
}

std::string Plan::output_template() const {
  const std::string& given = request_.output;
  if (!chooses_names()) return given;
  const bool is_numbered = frames_per_input_ > 1 && !request_.sheet;
  return (fs::path(given) / (is_numbered ? "{name}-{frame:03}.png" : "{name}.png")).string();
}

std::vector<Output> Plan::all_outputs() const {
  const std::string pattern = output_template();
  refuse_other_formats(fill_template(pattern, "name", 0));

  const std::size_t frames = frames_per_input_ * request_.inputs.size();
  std::size_t step = 1;
  if (request_.sheet) {
    const bool has_name = fill_template(pattern, "a", 0) != fill_template(pattern, "b", 0);
    step = has_name ? frames_per_input_ : frames;
  }
  std::vector<Output> outputs;
  for (std::size_t first = 0; first < frames; first += step) {
    const std::string name = name_of(request_.inputs[first / frames_per_input_]);
    outputs.push_back({fill_template(pattern, name, first % frames_per_input_), first, step});
  }
  return outputs;
}

std::string Plan::describe_frame(std::size_t index) const {
  const std::string& input = request_.inputs[index / frames_per_input_];
  if (frames_per_input_ == 1 || request_.sheet) return input;
  return fmt::format("frame {} of {}", index % frames_per_input_, input);
}

void Plan::refuse_clashes(const std::vector<Output>& outputs) const {
  if (to_stdout()) {
    if (request_.inputs.size() == 1 || request_.sheet) return;
    throw Error(
        {"-o - takes the frames of one input; give -o '{name}.png' or --sheet for several"});
  }

  RealPaths real;
  std::set<std::string> inputs;
  for (const std::string& input : request_.inputs) inputs.insert(real.of(input));
  std::unordered_map<std::string, std::size_t> first_frames;
  for (const Output& output : outputs) {
    const std::string path = real.of(output.path);
    if (inputs.contains(path)) {
      throw Error(
          {"this is listed as an input, so no picture is written over it; put -o before "
           "the name of an output",
           output.path.string()});
    }
    const auto [other, is_new] = first_frames.emplace(path, output.first_frame);
    if (is_new) continue;

    const bool same_input = frame(other->second).input == frame(output.first_frame).input;
    throw Error({fmt::format("{} and {} would both be written here; {}",
                             describe_frame(other->second), describe_frame(output.first_frame),
                             same_input ? "put {frame} in -o, or use --sheet"
                                        : "put {name} in -o, and render inputs of one name apart"),
                 output.path.string()});
  }
}

Frame Plan::frame(std::size_t index) const {
  Frame frame{.scene = index / turns_,
              .input = index / frames_per_input_,
              .number = index % frames_per_input_,
              .turn = index % turns_};
  std::size_t stride = frames_per_input_;
  for (const Sweep& sweep : sweeps_) {
    stride /= sweep.values.size();
    frame.settings.push_back(sweep.key + "=" + sweep.values[index / stride % sweep.values.size()]);
  }
  return frame;
}

std::vector<std::string> Plan::label(std::size_t index, const Output& sheet) const {
  const Frame shown = frame(index);
  std::vector<std::string> lines = shown.settings;
  if (sheet.frame_count > frames_per_input_ || frames_per_input_ == 1) {
    lines.insert(lines.begin(), name_of(request_.inputs[shown.input]));
  }
  if (turns_ > 1) lines.push_back(fmt::format("{:.4g} deg", 360.0 * shown.turn / turns_));
  return lines;
}

std::size_t Plan::columns(const Output& sheet) const {
  // Where several things vary, the fastest runs along each row.
  const std::size_t fastest = turns_ > 1 || sweeps_.empty() ? turns_ : sweeps_.back().values.size();
  if (fastest > 1 && fastest < sheet.frame_count) return fastest;
  if (sheet.frame_count <= kLongestRow) return sheet.frame_count;
  return static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(sheet.frame_count))));
}

}  // namespace gouraud::cli
