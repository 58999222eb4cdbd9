// The way to call ISA-L.
#pragma once

namespace gouraud {

/// ISA-L 2.30 returns with the upper halves of the AVX registers still in use. Until they are
/// cleared, the thread runs ordinary floating-point and SSE code at as little as a third of its
/// speed.
void clear_upper_halves();

auto call_isal(auto function, auto... arguments) {
  const auto result = function(arguments...);
  clear_upper_halves();
  return result;
}

}  // namespace gouraud
