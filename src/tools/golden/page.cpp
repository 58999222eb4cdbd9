#include "tools/golden/page.h"

extern "C" {
#include <b64/cencode.h>
}

#include <algorithm>
#include <limits>
#include <numeric>
#include <string_view>

#include "base/parallel.h"
#include "gouraud/error.h"
#include "tools/golden/digest.h"

namespace gouraud {
namespace embedded {
extern const std::string_view report_html, report_css;
extern const std::string_view report_dom_js, report_viewer_js, report_card_js, report_report_js;
}  // namespace embedded

namespace {

namespace fs = std::filesystem;
using golden::Exhibit;

constexpr std::size_t kPictureBudget = 48'000'000;
constexpr int kThumbnailSide = 128;
constexpr int kCropReach = 16;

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

Image crop(const Image& image, const PixelBounds& part) {
  Image cut{part.right - part.left + 1, part.bottom - part.top + 1, image.channels};
  for (int y = part.top; y <= part.bottom; ++y) {
    const std::uint8_t* row = &image.pixels[image.offset(part.left, y)];
    cut.pixels.insert(cut.pixels.end(), row, row + cut.offset(cut.width, 0));
    if (image.deep_pixels.empty()) continue;
    const std::uint16_t* deep = &image.deep_pixels[image.offset(part.left, y)];
    cut.deep_pixels.insert(cut.deep_pixels.end(), deep, deep + cut.offset(cut.width, 0));
  }
  return cut;
}

/// The square round the worst pixel, within what both images have.
std::optional<PixelBounds> worst_part(const std::optional<Comparison>& c) {
  if (!c || !c->worst) return std::nullopt;
  const int right = std::min(c->expected_size.width, c->actual_size.width) - 1;
  const int bottom = std::min(c->expected_size.height, c->actual_size.height) - 1;
  return PixelBounds{std::max(c->worst->x - kCropReach, 0), std::max(c->worst->y - kCropReach, 0),
                     std::min(c->worst->x + kCropReach, right),
                     std::min(c->worst->y + kCropReach, bottom)};
}

std::string data_url(const Image& image) {
  const std::vector<std::uint8_t> png = encode_png(image);
  if (png.size() > std::numeric_limits<int>::max() / 2) {
    throw Error({"the image is too large for a page"});
  }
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

/// A browser keeps eight bits a channel. So the eight bytes of a pixel of 16-bit RGBA, the high one
/// of each channel first, come as the colours of three images.
Json deep_urls(const Image& image) {
  Json urls = Json::array();
  for (int first = 0; first < 8 && !image.deep_pixels.empty(); first += 3) {
    Image bytes{image.width, image.height};
    for (std::size_t at = 0; at < image.deep_pixels.size(); at += image.channels) {
      for (int byte = first; byte < first + 3; ++byte) {
        const int value = byte / 2 < image.channels ? image.deep_pixels[at + byte / 2] : 0xffff;
        bytes.pixels.push_back(byte % 2 == 0 ? value >> 8 : value & 0xff);
      }
    }
    urls.push_back(data_url(bytes));
  }
  return urls;
}

/// A browser rounds the colours of translucent pixels, so those come a second time without alpha.
Json embed(const Image& image) {
  return {{"width", image.width},
          {"height", image.height},
          {"url", data_url(image)},
          {"opaque_url", image.channels == 4 ? data_url(without_alpha(image)) : ""},
          {"deep_urls", deep_urls(image)},
          {"crop", nullptr}};
}

/// Each file is decoded and encoded afresh: a browser would apply its gamma or colour profile.
Json embed_pictures(const Exhibit& exhibit, bool has_room) {
  const auto load = [](const fs::path& path) {
    try {
      return path.empty() ? Image() : load_image(path);
    } catch (const Error&) {
      return Image();  // The page says which images it lacks.
    }
  };
  const Image expected = exhibit.images[0] ? *exhibit.images[0] : load(exhibit.expected);
  const Image actual = exhibit.images[1] ? *exhibit.images[1] : load(exhibit.actual);
  const bool has_both = exhibit.comparison && expected.width > 0 && actual.width > 0;
  const Image diff =
      has_both ? diff_image(expected, actual, exhibit.comparison->tolerance) : Image();

  Json pictures = Json::object();
  const std::optional<PixelBounds> part = worst_part(exhibit.comparison);
  for (const auto& [role, image] :
       {std::pair{"expected", &expected}, {"actual", &actual}, {"diff", &diff}}) {
    if (has_room && image->width > 0) {
      pictures[role] = embed(*image);
    } else if (part && part->right < image->width && part->bottom < image->height) {
      pictures[role] = embed(crop(*image, *part));
      pictures[role]["crop"] = {{"left", part->left},
                                {"top", part->top},
                                {"right", part->right},
                                {"bottom", part->bottom}};
    }
  }
  if (const Image image = load(exhibit.refitted); image.width > 0) {
    pictures["refitted"] = embed(has_room ? image : thumbnail(image));
  }
  if (const Image image = has_room || exhibit.keeps_thumbnail ? load(exhibit.thumbnail)
                          : part && exhibit.rank > 0          ? Image()
                                                              : actual;
      image.width > 0) {
    pictures["thumbnail"] = embed(thumbnail(image));
  }
  return pictures;
}

std::vector<Json> embed_all(const std::vector<Exhibit>& exhibits) {
  std::vector<std::size_t> order(exhibits.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](auto a, auto b) { return exhibits[a].rank < exhibits[b].rank; });

  std::vector<Json> pictures(exhibits.size());
  const auto embed_range = [&](std::size_t first, std::size_t end, bool has_room) {
    for_each_index(end - first, [&](std::size_t i) {
      pictures[order[first + i]] = embed_pictures(exhibits[order[first + i]], has_room);
    });
  };
  const std::size_t batch = 4 * static_cast<std::size_t>(thread_count());
  std::size_t spent = 0;
  std::size_t next = 0;
  for (; next < order.size(); ++next) {
    if (next % batch == 0) embed_range(next, std::min(next + batch, order.size()), true);
    for (const Json& picture : pictures[order[next]]) {
      for (const char* url : {"url", "opaque_url"})
        spent += picture[url].get_ref<const std::string&>().size();
      for (const Json& url : picture["deep_urls"])
        spent += url.get_ref<const std::string&>().size();
    }
    if (spent > kPictureBudget) break;
  }
  embed_range(next, order.size(), false);
  return pictures;
}

/// The page's modules as one script, since a file that stands alone can import nothing.
std::string page_script() {
  std::string script;
  for (std::string_view text : {embedded::report_dom_js, embedded::report_viewer_js,
                                embedded::report_card_js, embedded::report_report_js}) {
    while (!text.empty()) {
      const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
      if (!line.starts_with("import ")) script += line;
      text.remove_prefix(line.size());
    }
  }
  return script;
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

std::string golden::report_page(Json data, const std::vector<Exhibit>& exhibits,
                                const std::string& head) {
  std::vector<Json> pictures = embed_all(exhibits);
  for (std::size_t i = 0; i < pictures.size(); ++i)
    data["scenes"][i]["pictures"] = std::move(pictures[i]);

  std::string page(embedded::report_html);
  const auto fill = [&](std::string_view slot, std::string_view text) {
    page.replace(page.find(slot), slot.size(), text);
  };
  fill("@mark@", kBlankSeal);
  fill("/* report.css */", embedded::report_css);
  fill("/* report.js */", page_script());
  fill("\"@data@\"", safe_in_script(json_text(data)));
  page.insert(page.find("</head>"), head);
  return seal(std::move(page));
}

}  // namespace gouraud
