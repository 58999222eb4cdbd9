// Chooses among the builds of kernels.cpp at run time.
//
// It asks the compiler's runtime rather than Highway's: loading that library spends several
// milliseconds on calibrating a timer, which is longer than a small picture takes.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "gouraud/render.h"
#include "pipeline/dispatch/kernels.h"

namespace gouraud {

std::unique_ptr<Kernels> make_avx512_kernels();
std::unique_ptr<Kernels> make_avx2_kernels();
std::unique_ptr<Kernels> make_neon_kernels();
std::unique_ptr<Kernels> make_scalar_kernels();

namespace {

/// What may be named as a cap, best first. Those with no kernels of their own fall to the next.
constexpr std::array<std::string_view, 7> kRanking = {"avx512", "avx2", "neon",  "sse4",
                                                      "ssse3",  "sse2", "scalar"};

std::vector<InstructionSet> supported() {
  std::vector<InstructionSet> sets;
#if defined(__x86_64__)
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi2");
  if (avx2 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq")) {
    sets.push_back({"avx512", make_avx512_kernels});
  }
  if (avx2) sets.push_back({"avx2", make_avx2_kernels});
#elif defined(__aarch64__)
  sets.push_back({"neon", make_neon_kernels});
#endif
  sets.push_back({"scalar", make_scalar_kernels});
  return sets;
}

auto rank(std::string_view name) { return std::find(kRanking.begin(), kRanking.end(), name); }

}  // namespace

InstructionSet choose_instruction_set(const std::string& cap) {
  const auto best = cap.empty() ? kRanking.begin() : rank(cap);
  if (best == kRanking.end()) {
    throw Error(
        {fmt::format("\"{}\" is not an instruction set; use avx512, avx2, neon or scalar", cap)});
  }
  const std::vector<InstructionSet> sets = supported();
  return *std::find_if(sets.begin(), sets.end(),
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
