// STL: a list of triangles, each with its own three corners, as text or binary. The facets' normals
// are ignored, because they would make every curve look faceted, and many writers leave them 0.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/parallel.h"
#include "base/strings.h"
#include "files/model/model_readers.h"
#include "files/model/numbers.h"
#include "files/model/text_file.h"
#include "files/platform/input_file.h"
#include "gouraud/limits.h"
#include "renderer/mesh/corners.h"
#include "renderer/mesh/positions.h"

namespace gouraud {
namespace {

constexpr std::size_t kHeaderSize = 84;
constexpr std::size_t kFacetSize = 50;

/// Few enough that their corners stay in the cache while they are merged.
constexpr std::size_t kFacetsPerBatch = 8192;

struct Batch {
  std::vector<Float3> positions{};
  std::vector<std::uint32_t> corners{};
  std::vector<std::uint16_t> attributes{};  ///< Each facet's two spare bytes; none if all are 0.
};

/// Makes one vertex of the corners at each position. Batches share no vertices, which costs a few
/// copies and changes no normal.
Batch merge_corners(std::span<const Float3> corners) {
  Batch batch{.corners = first_at_same_position(corners)};
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const std::uint32_t first = batch.corners[i];
    batch.corners[i] = first == i ? batch.positions.size() : batch.corners[first];
    if (first == i) batch.positions.push_back(corners[i]);
  }
  return batch;
}

struct Facets {
  MeshData mesh{};
  std::vector<std::uint16_t> attributes{};  ///< It stays short where the last are 0.
};

void append(const Batch& batch, Facets& facets) {
  auto& [mesh, attributes] = facets;
  if (!batch.attributes.empty()) attributes.resize(mesh.triangles.size());
  attributes.insert(attributes.end(), batch.attributes.begin(), batch.attributes.end());
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  mesh.positions.insert(mesh.positions.end(), batch.positions.begin(), batch.positions.end());
  for (auto corner = batch.corners.begin(); corner != batch.corners.end(); corner += 3) {
    mesh.triangles.push_back({first + corner[0], first + corner[1], first + corner[2]});
  }
}

/// The two spare bytes of a facet may hold a colour, with five bits a channel. Materialise Magics
/// puts "COLOR=" and a default colour in the header, has red lowest, and sets the top bit for the
/// default. VisCAM and SolidView have blue lowest, and set the top bit for a facet's own colour.
void paint_facets(std::string_view header, std::vector<std::uint16_t> attributes, MeshData& mesh) {
  constexpr std::string_view kMark = "COLOR=";
  const std::size_t mark = header.substr(0, kHeaderSize - 7).find(kMark);
  const bool is_magics = mark != std::string_view::npos;
  // Other writers leave the bytes 0, or fill both with one value.
  const auto is_filler = [&](int word) { return word == attributes[0] && word >> 8 == word % 256; };
  const bool has_own = !std::ranges::all_of(attributes, is_filler);
  const auto is_own = [&](int word) { return has_own && (word >> 15 == 0) == is_magics; };
  if (!is_magics && std::ranges::none_of(attributes, is_own)) return;

  Float3 usual = kNoColor;
  for (int c = 0; c < 3 && is_magics; ++c)
    usual[c] = static_cast<std::uint8_t>(header[mark + kMark.size() + c]) / 255.0F;
  attributes.resize(mesh.triangles.size());
  Buffer<CornerKey<3>> keys;
  for (const int word : attributes) {
    Float3 color = usual;
    for (int c = 0; c < 3 && is_own(word); ++c)
      color[is_magics ? c : 2 - c] = (word >> 5 * c & 31) / 31.0F;
    keys.insert(keys.end(), 3, std::bit_cast<CornerKey<3>>(color));
  }
  for (const CornerKey<3>& key : split_vertices(mesh, keys))
    mesh.colors.push_back(std::bit_cast<Float3>(key));
}

/// Each facet is a normal, three corners and two spare bytes.
Batch decode_facets(std::string_view bytes) {
  static_assert(std::endian::native == std::endian::little);
  std::vector<Float3> corners(bytes.size() / kFacetSize * 3);
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    std::memcpy(&corners[i], &bytes[i / 3 * kFacetSize + sizeof(Float3)], 3 * sizeof(Float3));
  }
  Batch batch = merge_corners(corners);
  for (std::size_t facet = 0; facet < corners.size() / 3; ++facet) {
    std::uint16_t word = 0;
    std::memcpy(&word, &bytes[(facet + 1) * kFacetSize - sizeof word], sizeof word);
    if (word == 0) continue;
    batch.attributes.resize(corners.size() / 3);
    batch.attributes[facet] = word;
  }
  for (const Float3& position : batch.positions) {
    if (std::ranges::all_of(position, fits_float)) continue;
    throw Error(
        {"a corner of a facet is not a finite number; repair the model, or export it again"});
  }
  return batch;
}

Facets read_binary(InputFile& file, std::size_t facets) {
  check_limit(facets, kMaxTriangles, "triangles");
  Facets read;
  read.mesh.triangles.reserve(facets);
  read.mesh.positions.reserve(facets);
  std::vector<std::string> bytes(std::size_t{2} * thread_count());
  std::vector<Batch> batches(bytes.size());
  run_pipeline(
      bytes.size(),
      [&](std::size_t slot) {
        const std::size_t count = std::min(facets, kFacetsPerBatch);
        facets -= count;
        bytes[slot].clear();
        if (!file.append_to(bytes[slot], count * kFacetSize)) throw model_ends_early();
        return count > 0;
      },
      [&](std::size_t slot) { batches[slot] = decode_facets(bytes[slot]); },
      [&](std::size_t slot) { append(batches[slot], read); });
  return read;
}

/// What follows the facets that the header counts.
void read_surplus(InputFile& file, std::size_t claimed, Facets& facets, ModelAssets& assets) {
  std::string rest;
  file.append_rest_to(rest);
  if (unpadded_size(rest) == 0) return;
  if (claimed == 0) throw model_ends_early();
  const std::size_t more = rest.size() / kFacetSize;
  if (more == 0) return;
  const bool are_facets = unpadded_size(rest) <= more * kFacetSize;
  if (are_facets) {
    check_limit(claimed + more, kMaxTriangles, "triangles");
    append(decode_facets(rest), facets);
  }
  assets.warnings.add(
      {fmt::format("the header counts {} facets, but there {}; export the model again", claimed,
                   are_facets ? fmt::format("are {}, and all are drawn", claimed + more)
                              : "is more data, which is not drawn"),
       assets.model.string()});
}

/// The name after "solid" or "endsolid" may hold any word. It ends with its line, or at a facet.
std::size_t name_size(std::string_view line) {
  return std::min(line.find("facet normal"), line.size());
}

/// Reads the words that matter, however they are cut into lines.
class TextReader {
 public:
  MeshData read(TextFile& file) && {
    for (std::string_view piece = file.next_piece(); !piece.empty(); piece = file.next_piece()) {
      for (std::string_view text = piece; !text.empty();) {
        ++line_;
        read_line(trim(take_line(text)));
      }
    }
    // Some writers leave out "endsolid", but then nothing tells the file from one that was cut.
    if (!is_closed_) throw model_ends_early(line_);
    return make_mesh();
  }

 private:
  void read_line(std::string_view line) {
    if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
    while (!line.empty()) {
      std::string word = lower_case(take_word(line));
      if (word == "end") word += lower_case(take_word(line));
      if (word == "vertex") {
        add_corner(line);
      } else if (word == "endfacet" || word == "endsolid") {
        if (corners_.size() != facet_start_ && corners_.size() != facet_start_ + 3) {
          throw Error({.message = "the facet does not have three corners; export the model again",
                       .line = line_});
        }
        facet_start_ = corners_.size();
        check_limit(corners_.size() / 3, kMaxTriangles, "triangles");
        is_closed_ = word == "endsolid";
        if (is_closed_ && name_size(line) == line.size()) return;
      } else if (word == "solid") {
        is_closed_ = false;
        const std::string_view name = line.substr(0, name_size(line));
        if (!name.empty() || !parts_.empty())
          parts_.push_back({std::string(trim(name)), corners_.size() / 3});
        line.remove_prefix(name.size());
      }
    }
  }

  void add_corner(std::string_view& line) {
    is_closed_ = false;
    for (double& coordinate : corners_.emplace_back()) {
      const std::string_view word = take_word(line);
      const std::optional<double> value = parse_number(word);
      if (!value || !fits_float(*value)) {
        throw Error(
            {.message = fmt::format(
                 "{} in a vertex is not a finite number; write three, or export the model again",
                 quote(word)),
             .line = line_});
      }
      coordinate = *value;
    }
  }

  MeshData make_mesh() {
    Facets facets{{.origin = choose_origin(spread_samples(corners_)), .parts = std::move(parts_)}};
    const auto merge = [&](std::size_t begin, std::size_t end) {
      std::vector<Float3> corners;
      for (std::size_t i = begin; i < end; ++i)
        corners.push_back(relative_to(facets.mesh.origin, corners_[i]));
      return merge_corners(corners);
    };
    for (const Batch& batch : map_ranges(corners_.size(), 3 * kFacetsPerBatch, merge))
      append(batch, facets);
    return std::move(facets.mesh);
  }

  std::vector<Vec3> corners_;
  std::vector<MeshPart> parts_;
  std::size_t facet_start_ = 0;
  int line_ = 0;
  bool is_closed_ = false;
};

/// The header of a binary file may start with "solid" too, but its count has a byte of 0, or else
/// its first facets do.
bool is_text(std::string_view start) {
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) return true;
  return start.find('\0') == std::string_view::npos &&
         lower_case(start).find("solid") != std::string::npos;
}

}  // namespace

ModelContents read_stl(ModelAssets& assets) {
  InputFile file(assets.model);
  std::string header;
  std::uint32_t claimed = 0;
  const bool has_header = file.append_to(header, kHeaderSize);
  // Its size tells text from binary, and text is then read again from its start.
  if (file.size() == 0 && !header.empty())
    throw Error({"an STL cannot be read from a named pipe; give it as a file, or as -"});
  if (has_header) std::memcpy(&claimed, &header[kHeaderSize - 4], 4);
  const std::size_t held = (std::max(file.size(), kHeaderSize) - kHeaderSize) / kFacetSize;

  ModelContents contents;
  if (is_text(header) && (!has_header || claimed != held)) {
    TextFile text(assets.model, assets.options.encoding);
    contents.mesh = TextReader().read(text);
    contents.is_text = true;
  } else {
    if (!has_header || claimed > held) throw model_ends_early();
    // A writer that streams its facets may never go back to count them.
    Facets facets = read_binary(file, claimed == 0 ? held : claimed);
    if (file.size() > kHeaderSize + kFacetSize * facets.mesh.triangles.size())
      read_surplus(file, claimed, facets, assets);
    contents.mesh = std::move(facets.mesh);
    paint_facets(header, std::move(facets.attributes), contents.mesh);
  }
  if (contents.mesh.triangles.empty())
    throw Error({"the file has no facets; export the model again"});
  return contents;
}

}  // namespace gouraud
