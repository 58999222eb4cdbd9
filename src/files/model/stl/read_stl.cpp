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

void append(const Batch& batch, MeshData& mesh) {
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  mesh.positions.insert(mesh.positions.end(), batch.positions.begin(), batch.positions.end());
  for (auto corner = batch.corners.begin(); corner != batch.corners.end(); corner += 3) {
    mesh.triangles.push_back({first + corner[0], first + corner[1], first + corner[2]});
  }
}

/// Each facet is a normal, three corners and two spare bytes.
Batch decode_facets(std::string_view bytes) {
  static_assert(std::endian::native == std::endian::little);
  std::vector<Float3> corners(bytes.size() / kFacetSize * 3);
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    std::memcpy(&corners[i], &bytes[i / 3 * kFacetSize + sizeof(Float3)], 3 * sizeof(Float3));
  }
  Batch batch = merge_corners(corners);
  for (const Float3& position : batch.positions) {
    if (std::ranges::all_of(position, fits_float)) continue;
    throw Error(
        {"a corner of a facet is not a finite number; repair the model, or export it again"});
  }
  return batch;
}

MeshData read_binary(InputFile& file, std::size_t facets) {
  check_limit(facets, kMaxTriangles, "triangles");
  MeshData mesh;
  mesh.triangles.reserve(facets);
  mesh.positions.reserve(facets);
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
      [&](std::size_t slot) { append(batches[slot], mesh); });
  return mesh;
}

/// What follows the facets that the header counts.
void read_surplus(InputFile& file, std::size_t claimed, MeshData& mesh, ModelAssets& assets) {
  std::string rest;
  file.append_rest_to(rest);
  if (unpadded_size(rest) == 0) return;
  if (claimed == 0) throw model_ends_early();
  const std::size_t more = rest.size() / kFacetSize;
  if (more == 0) return;
  const bool are_facets = unpadded_size(rest) <= more * kFacetSize;
  if (are_facets) {
    check_limit(claimed + more, kMaxTriangles, "triangles");
    append(decode_facets(rest), mesh);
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
        if (!name.empty()) parts_.push_back({std::string(trim(name)), corners_.size() / 3});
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
    MeshData mesh{.origin = choose_origin(spread_samples(corners_)), .parts = std::move(parts_)};
    const auto merge = [&](std::size_t begin, std::size_t end) {
      std::vector<Float3> corners;
      for (std::size_t i = begin; i < end; ++i)
        corners.push_back(relative_to(mesh.origin, corners_[i]));
      return merge_corners(corners);
    };
    for (const Batch& batch : map_ranges(corners_.size(), 3 * kFacetsPerBatch, merge))
      append(batch, mesh);
    return mesh;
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
    contents.mesh = read_binary(file, claimed == 0 ? held : claimed);
    if (file.size() > kHeaderSize + kFacetSize * contents.mesh.triangles.size())
      read_surplus(file, claimed, contents.mesh, assets);
  }
  if (contents.mesh.triangles.empty())
    throw Error({"the file has no facets; export the model again"});
  return contents;
}

}  // namespace gouraud
