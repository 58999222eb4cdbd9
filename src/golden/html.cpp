// The report page: its markup, style and script, with the results and their pictures as data.
extern "C" {
#include <b64/cencode.h>
}
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <numeric>
#include <string_view>

#include "golden/page_data.h"
#include "golden/pixels.h"
#include "gouraud/report.h"
#include "platform/file_start.h"

namespace gouraud {
namespace embedded {
extern const std::string_view report_html, report_css, report_js;
}

namespace {

namespace fs = std::filesystem;
using golden::data_url;
using golden::EmbeddedPicture;
using golden::ScenePictures;

constexpr std::size_t kPictureBudget = 48'000'000;
constexpr int kThumbnailSide = 128;

Image without_alpha(const Image& image) {
  Image opaque{image.width, image.height};
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    if (i % 4 != 3) opaque.pixels.push_back(image.pixels[i]);
  }
  return opaque;
}

/// Averages square blocks of pixels, of the smallest size that makes the picture fit.
Image thumbnail(const Image& image) {
  const int block = (std::max(image.width, image.height) - 1) / kThumbnailSide + 1;
  Image small{(image.width - 1) / block + 1, (image.height - 1) / block + 1, image.channels};
  for (int top = 0; top < image.height; top += block) {
    for (int left = 0; left < image.width; left += block) {
      std::array<int, 4> sums{};
      int count = 0;
      for (int y = top; y < std::min(top + block, image.height); ++y) {
        for (int x = left; x < std::min(left + block, image.width); ++x, ++count) {
          for (int c = 0; c < image.channels; ++c) sums[c] += image.pixels[image.offset(x, y) + c];
        }
      }
      for (int c = 0; c < image.channels; ++c) small.pixels.push_back(sums[c] / count);
    }
  }
  return small;
}

/// Each file is decoded and encoded afresh: a browser would apply its gamma or colour profile.
ScenePictures embed_pictures(const SceneResult& scene) {
  ScenePictures pictures;
  const auto embed = [&](const char* role, const fs::path& path) {
    if (path.empty()) return;
    try {
      const Image image = scene.failed() ? load_image(path) : thumbnail(load_image(path));
      const bool inspected_alpha = scene.failed() && image.channels == 4;
      pictures[role] = EmbeddedPicture{golden::size_of(image), data_url(image),
                                       inspected_alpha ? data_url(without_alpha(image)) : ""};
    } catch (const Error&) {
      return;  // The page says which pictures it lacks.
    }
  };
  if (!scene.failed()) embed("thumbnail", scene.reference);
  if (scene.outcome == TestOutcome::kDifferent) embed("expected", scene.reference);
  embed("actual", scene.actual);
  embed("diff", scene.diff);
  return pictures;
}

/// Failures come first, and the scenes after the budget is spent get no pictures.
std::vector<ScenePictures> embed_all(const std::vector<SceneResult>& scenes) {
  std::vector<std::size_t> order(scenes.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_partition(order.begin(), order.end(), [&](auto i) { return scenes[i].failed(); });

  std::vector<ScenePictures> pictures(scenes.size());
  const std::size_t batch = 4 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
  std::size_t spent = 0;
  for (std::size_t first = 0; first < order.size() && spent <= kPictureBudget; first += batch) {
    const std::size_t end = std::min(first + batch, order.size());
    tbb::parallel_for(
        first, end, [&](std::size_t i) { pictures[order[i]] = embed_pictures(scenes[order[i]]); });
    for (std::size_t i = first; i < end; ++i) {
      for (const auto& [role, picture] : pictures[order[i]]) {
        spent += picture.url.size() + picture.opaque_url.size();
      }
      if (spent > kPictureBudget) pictures[order[i]].clear();
    }
  }
  return pictures;
}

/// In JSON, < stands only inside strings. Escaped, it can neither end the script nor open a
/// comment.
std::string safe_in_script(const std::string& json) {
  std::string safe;
  safe.reserve(json.size());
  for (const char c : json) {
    if (c == '<') {
      safe += "\\u003c";
    } else {
      safe += c;
    }
  }
  return safe;
}

}  // namespace

std::string golden::data_url(const Image& image) {
  const std::vector<std::uint8_t> png = encode_png(image);
  if (png.size() > kPictureBudget) throw Error({"the picture is too large for the report"});
  std::string text(2 * png.size() + 8, '\0');
  base64_encodestate state;
  base64_init_encodestate(&state);
  int size = base64_encode_block(reinterpret_cast<const char*>(png.data()),
                                 static_cast<int>(png.size()), text.data(), &state);
  size += base64_encode_blockend(&text[size], &state);
  text.resize(size);
  std::erase(text, '\n');
  return "data:image/png;base64," + text;
}

std::string to_html(const SuiteResult& suite, const std::string& program) {
  std::string page(embedded::report_html);
  const auto fill = [&](std::string_view slot, std::string_view text) {
    page.replace(page.find(slot), slot.size(), text);
  };
  fill("@mark@", golden::kReportMark);
  fill("/* report.css */", embedded::report_css);
  fill("/* report.js */", embedded::report_js);
  fill("\"@data@\"", safe_in_script(golden::page_data(suite, program, embed_all(suite.scenes))));
  return page;
}

void check_report_path(const fs::path& path) {
  const std::string start = file_start(path, 128);
  if (start.empty() || start.find(golden::kReportMark) != std::string::npos) return;
  throw Error({"this file is not a report from gouraud test; remove it, or choose another path",
               path.string()});
}

}  // namespace gouraud
