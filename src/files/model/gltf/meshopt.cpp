// KHR_meshopt_compression and EXT_meshopt_compression: a buffer view that is stored as a stream,
// and the filter that each of its elements then goes through.
#include <meshoptimizer.h>

#include <bit>
#include <cstring>
#include <limits>
#include <numbers>
#include <type_traits>

#include "base/parallel.h"
#include "files/model/gltf/compression.h"
#include "files/model/model_readers.h"

namespace gouraud {
namespace {

/// `share` of the largest Whole, to the nearest.
template <class Whole>
Whole as_share(double share) {
  const double level = std::clamp(share, std::is_signed_v<Whole> ? -1.0 : 0.0, 1.0) *
                       std::numeric_limits<Whole>::max();
  return static_cast<Whole>(level + std::copysign(0.5, level));
}

/// u, v, the level that stands for 1, and a fourth number that is kept.
template <class Whole>
std::array<Whole, 4> octahedral_filter(std::array<Whole, 4> in) {
  const auto [x, y, z] = from_octahedron(in[0], in[1], in[2]);
  return {as_share<Whole>(x), as_share<Whole>(y), as_share<Whole>(z), in[3]};
}

/// The three components that follow a unit quaternion's largest, times sqrt(2). The fourth number
/// is the level that stands for 1, but its lowest two bits say which component is the largest.
std::array<std::int16_t, 4> quaternion_filter(std::array<std::int16_t, 4> in) {
  const int largest = in[3] & 3;
  const double scale = 1 / (std::numbers::sqrt2 * (in[3] | 3));
  std::array<std::int16_t, 4> out{};
  double rest = 1;
  for (int i = 0; i < 3; ++i) {
    const double component = in[i] * scale;
    out[(largest + 1 + i) % 4] = as_share<std::int16_t>(component);
    rest -= component * component;
  }
  out[largest] = as_share<std::int16_t>(std::sqrt(std::max(rest, 0.0)));
  return out;
}

/// m x 2^e, from a signed e of 8 bits above a signed m of 24.
float exponential_filter(std::int32_t in) {
  const auto power = std::bit_cast<double>(static_cast<std::uint64_t>((in >> 24) + 1023) << 52);
  return static_cast<float>((in << 8 >> 8) * power);
}

/// Luma, two signed chromas (YCoCg), and alpha. The highest bit that is set in alpha gives the bits
/// of the others, and alpha itself has one fewer.
template <class Whole>
std::array<Whole, 4> color_filter(std::array<Whole, 4> in) {
  const int full = 2 * std::bit_floor(in[3] | 1U) - 1;
  const int luma = in[0];
  const int orange = static_cast<std::make_signed_t<Whole>>(in[1]);  // NOLINT(*-signed-char-misuse)
  const int green = static_cast<std::make_signed_t<Whole>>(in[2]);   // NOLINT(*-signed-char-misuse)
  const int alpha = (in[3] << 1 | (in[3] & 1)) & full;
  const auto level = [&](double value) { return as_share<Whole>(value / full); };
  return {level(luma + orange - green), level(luma + green), level(luma - orange - green),
          level(alpha)};
}

template <class Out, class In>
void filter_each(std::string& bytes, Out (*filter)(In)) {
  static_assert(sizeof(Out) == sizeof(In));
  constexpr std::size_t kElementsPerTask = 16384;
  for_each_range(bytes.size() / sizeof(In), kElementsPerTask, [&](std::size_t i, std::size_t end) {
    for (In in; i < end; ++i) {
      std::memcpy(&in, &bytes[i * sizeof in], sizeof in);
      const Out out = filter(in);
      std::memcpy(&bytes[i * sizeof in], &out, sizeof out);
    }
  });
}

void apply_filter(const GltfValue& extension, std::string& bytes) {
  const std::string_view filter =
      extension["filter"].one_of({"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"});
  if (filter == "NONE") return;
  if (filter == "EXPONENTIAL") return filter_each(bytes, exponential_filter);
  if (filter == "QUATERNION") {
    extension["byteStride"].one_of({8});
    return filter_each(bytes, quaternion_filter);
  }
  const bool is_wide = extension["byteStride"].one_of({4, 8}) == 8;
  if (filter == "COLOR") {
    return is_wide ? filter_each(bytes, color_filter<std::uint16_t>)
                   : filter_each(bytes, color_filter<std::uint8_t>);
  }
  return is_wide ? filter_each(bytes, octahedral_filter<std::int16_t>)
                 : filter_each(bytes, octahedral_filter<std::int8_t>);
}

std::string_view stream_mode(const GltfValue& extension) {
  return extension["mode"].required().one_of({"ATTRIBUTES", "TRIANGLES", "INDICES"});
}

}  // namespace

GltfValue meshopt_extension(const GltfValue& owner) {
  const GltfValue newer = owner.extension("KHR_meshopt_compression");
  return newer ? newer : owner.extension("EXT_meshopt_compression");
}

std::uint64_t meshopt_size(const GltfValue& extension) {
  const std::string_view mode = stream_mode(extension);
  const GltfValue count = extension["count"];
  const GltfValue stride = extension["byteStride"];
  check_limit(count.whole(), kMaxVertices, "vertices");
  if (mode == "TRIANGLES" && count.whole() % 3 != 0) throw count.is_not("a multiple of 3");
  if (mode != "ATTRIBUTES") return count.whole() * stride.required().one_of({2, 4});
  if (stride.whole() % 4 != 0 || stride.whole() < 4 || stride.whole() > 256)
    throw stride.is_not("a multiple of 4 from 4 to 256");
  return count.whole() * stride.whole();
}

std::string decode_meshopt(const GltfValue& extension, std::string_view stream) {
  const std::uint64_t size = meshopt_size(extension);
  const std::size_t count = extension["count"].whole();
  const std::size_t stride = extension["byteStride"].whole();
  const std::string_view mode = stream_mode(extension);
  if (size == 0) return {};

  // The library's streams take at least two bits for 16 bytes.
  constexpr std::uint64_t kMostLibraryGrowth = 64;
  std::optional<std::string> bytes;
  if (mode == "ATTRIBUTES" && stream.starts_with('\xA1')) {
    bytes = decode_meshopt_v1(stream, count, stride);
  } else if (size <= std::min<std::uint64_t>(kMostLibraryGrowth * stream.size(), SIZE_MAX)) {
    void* const out = bytes.emplace(size, '\0').data();
    const auto* const in = reinterpret_cast<const unsigned char*>(stream.data());
    const int status =
        mode == "ATTRIBUTES"  ? meshopt_decodeVertexBuffer(out, count, stride, in, stream.size())
        : mode == "TRIANGLES" ? meshopt_decodeIndexBuffer(out, count, stride, in, stream.size())
                              : meshopt_decodeIndexSequence(out, count, stride, in, stream.size());
    if (status != 0) bytes.reset();
  }
  if (!bytes) throw stream_is_damaged(extension);
  if (mode == "ATTRIBUTES") apply_filter(extension, *bytes);
  return std::move(*bytes);
}

}  // namespace gouraud
