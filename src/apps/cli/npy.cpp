#include "apps/cli/npy.h"

#include <fmt/core.h>

#include <bit>
#include <cstdint>
#include <cstdio>
#include <vector>

namespace gouraud::cli {
namespace {

static_assert(std::endian::native == std::endian::little, "the header says '<'");

constexpr std::string_view kMagic{"\x93NUMPY\x01\x00", 8};
constexpr std::size_t kDictStart = kMagic.size() + 2;
constexpr std::size_t kHeaderSize = 128;  ///< A multiple of 64, as the format asks.

template <class Number>
std::string encode(const char* type, const std::vector<Number>& numbers, int width, int height) {
  const std::size_t channels = numbers.size() / (static_cast<std::size_t>(width) * height);
  std::string file(kMagic);
  file += {static_cast<char>(kHeaderSize - kDictStart), '\0'};
  file += fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}, {}{}), }}", type,
                      height, width, channels > 1 ? fmt::format(", {}", channels) : "");
  file.resize(kHeaderSize, ' ');
  file.back() = '\n';
  file.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number));
  return file;
}

}  // namespace

std::string encode_npy(const RenderTarget& target, int width, int height) {
  if (!target.exact) return encode("|u1", target.image.pixels, width, height);
  if (target.show != Show::kObject) return encode("<f4", target.numbers, width, height);
  std::vector<std::int32_t> objects(target.owners.size());
  for (std::size_t i = 0; i < objects.size(); ++i) objects[i] = target.owners[i].object;
  return encode("<i4", objects, width, height);
}

std::optional<std::size_t> npy_file_size(const std::string& start) {
  if (!start.starts_with(kMagic) || start.size() < kHeaderSize) return std::nullopt;
  std::size_t bytes = 0;
  std::size_t height = 0;
  std::size_t width = 0;
  std::size_t channels = 1;
  const int found =
      std::sscanf(&start[kDictStart],
                  "{'descr': '%*2c%1zu', 'fortran_order': False, 'shape': (%5zu, %5zu, %1zu",
                  &bytes, &height, &width, &channels);
  if (found < 3) return std::nullopt;
  return kHeaderSize + bytes * height * width * channels;
}

}  // namespace gouraud::cli
