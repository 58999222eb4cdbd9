// A checksum for whole files, and the way to call ISA-L, which computes it.
#pragma once

#include <cstdint>
#include <string_view>

namespace gouraud {

/// The CRC-64 of `bytes`. `before` may be that of the bytes that come before them.
std::uint64_t checksum_of(std::string_view bytes, std::uint64_t before = 0);

/// ISA-L 2.30 returns with the upper halves of the AVX registers still in use. Until they are
/// cleared, the thread runs ordinary floating-point and SSE code at as little as a third of its
/// speed. The calling convention keeps nothing in them, and this is not inlined, so none is lost.
[[gnu::noinline]] auto call_isal(auto function, auto... arguments) {
  const auto result = function(arguments...);
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx")) asm volatile("vzeroupper");
#endif
  return result;
}

}  // namespace gouraud
