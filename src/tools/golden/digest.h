// A 64-bit checksum that is the same on every machine. It notices accidents, not forgeries.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace gouraud::golden {

/// `seed` may be the digest of the bytes that come before.
inline std::uint64_t digest_of(std::string_view bytes, std::uint64_t seed = 0) {
  // Each step can be undone, so a change to one word always changes the result. The factor is
  // 2^64 over the golden ratio, and the shift brings the well-mixed high bits down.
  const auto mix = [](std::uint64_t state, std::uint64_t word) {
    state = (state ^ word) * 0x9e3779b97f4a7c15;
    return state ^ (state >> 29);
  };
  std::uint64_t state = mix(seed, bytes.size());
  std::uint64_t word = 0;
  for (; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    state = mix(state, word);
  }
  for (const char byte : bytes) state = mix(state, static_cast<unsigned char>(byte));
  return mix(state, 0);
}

/// The same for a file's bytes. In text it ignores carriage returns, which Git adds on Windows.
inline std::uint64_t digest_of_contents(std::string bytes) {
  const auto has = [&](char byte) { return bytes.find(byte) != std::string::npos; };
  if (!has('\0') && has('\r')) std::erase(bytes, '\r');
  return digest_of(bytes);
}

// A report holds a checksum of its own text. A later run replaces only a file whose checksum is
// still right, since anything else is someone's work.

/// Where the checksum goes. It must stand near the start of a report, and may stand again later.
inline constexpr const char* kBlankSeal = "gouraud:0000000000000000";

/// The report with its checksum filled in.
std::string seal(std::string report);

}  // namespace gouraud::golden
