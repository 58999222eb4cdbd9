// KHR_draco_mesh_compression: a primitive's triangles and attributes in one stream.
#include <draco/attributes/attribute_octahedron_transform.h>
#include <draco/attributes/attribute_quantization_transform.h>
#include <draco/compression/decode.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <cstring>
#include <stdexcept>

#include "files/model/gltf/compression.h"
#include "files/model/model_readers.h"

namespace gouraud {
namespace {

constexpr const char* kDracoName = "KHR_draco_mesh_compression";

// Draco takes memory for all the triangles that a stream claims before it reads the first. A byte
// usually holds a few. One of a flat grid holds thousands, and the accessor must then agree.
constexpr std::uint64_t kManyTrianglesInAByte = 64;
constexpr std::uint64_t kMostTrianglesInAByte = 8192;

draco::DecoderBuffer draco_stream(const Gltf& gltf, const GltfValue& extension) {
  const std::string_view bytes = gltf.bytes_of(extension["bufferView"].item_of("bufferViews"));
  draco::DecoderBuffer stream;
  stream.Init(bytes.data(), bytes.size());
  return stream;
}

/// With its last steps skipped, Draco leaves every number as a whole one or a float of 32 bits.
bool has_plain_words(const draco::PointAttribute& attribute, std::size_t point_count) {
  const draco::DataType type = attribute.data_type();
  return (type == draco::DT_INT32 || type == draco::DT_FLOAT32) &&
         (attribute.is_mapping_identity() || attribute.indices_map_size() >= point_count);
}

/// Gives `array` its bytes: the low ones of each number in `value_at(point)`.
template <class ValueAt>
void fill_accessor(Gltf& gltf, Accessor& array, const ValueAt& value_at) {
  const std::size_t width = size_of(array.type);
  array.stride = array.components * width;
  // Each number is written whole, and the next one then covers its high bytes.
  std::string bytes(array.size * array.stride + 4, '\0');
  char* out = bytes.data();
  for (std::size_t point = 0; point < array.size; ++point) {
    const auto value = value_at(point);
    for (int c = 0; c < array.components; ++c, out += width) std::memcpy(out, &value[c], 4);
  }
  array.bytes = gltf.keep(std::move(bytes)).data();
}

}  // namespace

GltfValue draco_extension(const Gltf& gltf, const GltfValue& primitive) {
  GltfValue extension = primitive.extension(kDracoName);
  const bool is_also_plain = extension && !gltf.lists("extensionsRequired", kDracoName) &&
                             primitive["attributes"]["POSITION"].item_of("accessors")["bufferView"];
  return is_also_plain ? GltfValue() : extension;
}

std::uint64_t draco_triangle_count(const Gltf& gltf, const GltfValue& primitive) {
  const GltfValue extension = draco_extension(gltf, primitive);
  if (!extension) return 0;
  const std::uint64_t vertices =
      primitive["attributes"]["POSITION"].item_of("accessors")["count"].whole(0);
  const std::uint64_t corners = primitive["indices"].item_of("accessors")["count"].whole(vertices);
  check_limit(std::max(vertices, corners), kMaxVertices, "vertices");

  // "DRACO", the version, the kind of geometry, the method, and flags.
  draco::DecoderBuffer stream = draco_stream(gltf, extension);
  const std::uint64_t size = stream.remaining_size();
  std::array<std::uint8_t, 11> header{};
  if (!stream.Decode(&header) || std::memcmp(header.data(), "DRACO", 5) != 0)
    throw stream_is_damaged(extension);
  if (header[5] != 2 || header[6] != 2 || header[7] != draco::TRIANGULAR_MESH)
    throw extension.fault("is not a mesh in version 2.2 of Draco's format, as glTF requires");
  stream.set_bitstream_version(DRACO_BITSTREAM_VERSION(2, 2));

  // Metadata may follow. Edgebreaker then gives its variant and a count of vertices first.
  draco::GeometryMetadata metadata;
  std::uint8_t variant = 0;
  std::uint32_t count = 0;
  const bool has_metadata = (header[10] << 8 & METADATA_FLAG_MASK) != 0;
  if ((has_metadata && !draco::MetadataDecoder().DecodeGeometryMetadata(&stream, &metadata)) ||
      (header[8] == draco::MESH_EDGEBREAKER_ENCODING &&
       !(stream.Decode(&variant) && draco::DecodeVarint(&count, &stream))) ||
      !draco::DecodeVarint(&count, &stream)) {
    throw stream_is_damaged(extension);
  }
  check_limit(count, kMaxTriangles, "triangles");
  if (count > std::clamp(corners, size * kManyTrianglesInAByte, size * kMostTrianglesInAByte))
    throw extension.fault("claims more triangles than its compressed data holds");
  return count;
}

DracoMesh::DracoMesh(Gltf& gltf, GltfValue extension)
    : gltf_(gltf), extension_(std::move(extension)) {
  draco::Decoder decoder;
  for (int type = 0; type < draco::GeometryAttribute::NAMED_ATTRIBUTES_COUNT; ++type)
    decoder.SetSkipAttributeTransform(static_cast<draco::GeometryAttribute::Type>(type));
  draco::DecoderBuffer stream = draco_stream(gltf, extension_);
  try {
    auto result = decoder.DecodeMeshFromBuffer(&stream);
    if (result.ok()) mesh_ = std::move(result).value();
  } catch (const std::length_error&) {
    throw stream_is_damaged(extension_);
  }
  if (!mesh_) throw stream_is_damaged(extension_);
}

std::vector<std::uint32_t> DracoMesh::corners() const {
  std::vector<std::uint32_t> corners;
  corners.reserve(std::size_t{3} * mesh_->num_faces());
  for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
    for (const draco::PointIndex& point : mesh_->face(face)) corners.push_back(point.value());
  }
  return corners;
}

Accessor DracoMesh::attribute(const GltfValue& id, Accessor layout) const {
  const draco::PointAttribute* const found =
      id.whole() <= UINT32_MAX ? mesh_->GetAttributeByUniqueId(id.whole()) : nullptr;
  if (found == nullptr) throw id.fault("names an attribute that the compressed data lacks");
  const draco::PointAttribute& stored = *found;
  draco::AttributeOctahedronTransform octahedron;
  draco::AttributeQuantizationTransform grid;
  const bool is_octahedral = octahedron.InitFromAttribute(stored);
  const bool is_quantized = grid.InitFromAttribute(stored);
  const int components = is_octahedral ? 3 : stored.num_components();
  if (components < std::min(layout.components, 3))
    throw id.fault("names an attribute with too few components");
  layout.components = std::min(layout.components, components);
  layout.size = mesh_->num_points();
  const bool is_float = stored.data_type() == draco::DT_FLOAT32;
  if (is_octahedral || is_quantized || is_float) layout.type = ComponentType::kFloat;

  if (!has_plain_words(stored, layout.size)) throw stream_is_damaged(extension_);
  const int word_count = std::min<int>(stored.num_components(), 4);
  const auto words_at = [&](std::size_t point) {
    const draco::AttributeValueIndex index = stored.mapped_index(draco::PointIndex(point));
    if (index.value() >= stored.size()) throw stream_is_damaged(extension_);
    const std::uint8_t* const first = stored.GetAddress(index);
    std::array<std::int32_t, 4> words{};
    for (std::ptrdiff_t c = 0; c < word_count; ++c) std::memcpy(&words[c], first + 4 * c, 4);
    return words;
  };

  using Floats = std::array<float, 4>;
  if (is_octahedral) {
    // The square's side runs from 0 to 2^bits - 2, and its axis is x.
    const double centre = std::ldexp(1.0, octahedron.quantization_bits() - 1) - 1;
    fill_accessor(gltf_, layout, [&](std::size_t point) {
      const std::array place = words_at(point);
      const auto [y, z, x] = from_octahedron(place[0] - centre, place[1] - centre, centre);
      return Floats{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
    });
  } else if (layout.type == ComponentType::kFloat && !is_float) {
    // value = least + steps x range / (2^bits - 1)
    const float step =
        is_quantized ? grid.range() / static_cast<float>((1 << grid.quantization_bits()) - 1) : 1;
    Floats least{};
    if (is_quantized) std::copy_n(grid.min_values().begin(), word_count, least.begin());
    fill_accessor(gltf_, layout, [&](std::size_t point) {
      const std::array steps = words_at(point);
      Floats value = least;
      for (int c = 0; c < 4; ++c) value[c] += static_cast<float>(steps[c]) * step;
      return value;
    });
  } else {
    fill_accessor(gltf_, layout, words_at);
  }
  return layout;
}

}  // namespace gouraud
