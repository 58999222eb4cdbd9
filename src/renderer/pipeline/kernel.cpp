// Chooses among the kernels at run time.
//
// This asks the compiler's runtime rather than Highway's: loading that library spends several
// milliseconds on calibrating a timer, which is longer than a small image takes.
#include "renderer/pipeline/kernel.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "gouraud/render.h"

namespace gouraud {

std::unique_ptr<Kernel> make_avx512_kernel();
std::unique_ptr<Kernel> make_avx2_kernel();
std::unique_ptr<Kernel> make_sse4_kernel();
std::unique_ptr<Kernel> make_wasm_kernel();
std::unique_ptr<Kernel> make_neon_kernel();
std::unique_ptr<Kernel> make_scalar_kernel();

namespace {

/// What may be named as a cap, best first. Those with no build of their own fall to the next.
constexpr std::array<std::string_view, 8> kRanking = {"avx512", "avx2", "neon",   "sse4",
                                                      "ssse3",  "sse2", "scalar", "wasm"};

std::vector<InstructionSet> supported() {
  std::vector<InstructionSet> sets;
#if defined(__x86_64__)
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi2");
  if (avx2 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq")) {
    sets.push_back({"avx512", make_avx512_kernel});
  }
  if (avx2) sets.push_back({"avx2", make_avx2_kernel});
  if (__builtin_cpu_supports("sse4.2")) sets.push_back({"sse4", make_sse4_kernel});
#elif defined(__aarch64__)
  sets.push_back({"neon", make_neon_kernel});
#endif
#if defined(__wasm_simd128__)
  sets.push_back({"wasm", make_wasm_kernel});
#else
  sets.push_back({"scalar", make_scalar_kernel});
#endif
  return sets;
}

auto rank(std::string_view name) { return std::find(kRanking.begin(), kRanking.end(), name); }

}  // namespace

InstructionSet choose_instruction_set(const std::string& cap) {
  const auto best = cap.empty() ? kRanking.begin() : rank(cap);
  if (best == kRanking.end()) {
    throw Error({fmt::format(
        "\"{}\" is not an instruction set; use avx512, avx2, sse4, neon or scalar", cap)});
  }
  const std::vector<InstructionSet> sets = supported();
  return *std::find_if(sets.begin(), sets.end() - 1,
                       [&](const InstructionSet& set) { return rank(set.name) >= best; });
}

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const InstructionSet& set : supported()) names.push_back(set.name);
  return names;
}

std::string instruction_set(const RenderOptions& options) {
  return choose_instruction_set(options.simd).name;
}

}  // namespace gouraud
