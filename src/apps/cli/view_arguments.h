// How `gouraud view` hands its options to gouraud-view: one word each, then the settings.
#pragma once

#include <string>
#include <vector>

#include "apps/viewer/live_scene.h"
#include "gouraud/error.h"

namespace gouraud::cli {

/// Serves until the process ends. A program links the definition in view/serve.cpp, or the one in
/// view/handover.cpp. Throws Error.
void run_viewer(const viewer::Options& options);

inline std::vector<std::string> to_view_arguments(const viewer::Options& options) {
  std::vector<std::string> words = {options.input, options.program, options.simd};
  for (const int number : {options.threads, options.port}) words.push_back(std::to_string(number));
  for (const bool flag : {options.strict, options.no_open, options.json, options.quiet}) {
    words.emplace_back(flag ? "yes" : "no");
  }
  words.insert(words.end(), options.settings.begin(), options.settings.end());
  return words;
}

inline viewer::Options from_view_arguments(const std::vector<std::string>& words) {
  if (words.size() < to_view_arguments({}).size()) {
    throw Error({"this program is part of `gouraud view`; run that instead"});
  }
  viewer::Options options;
  auto word = words.begin();
  for (std::string* text : {&options.input, &options.program, &options.simd}) *text = *word++;
  for (int* number : {&options.threads, &options.port}) *number = std::stoi(*word++);
  for (bool* flag : {&options.strict, &options.no_open, &options.json, &options.quiet}) {
    *flag = *word++ == "yes";
  }
  options.settings.assign(word, words.end());
  return options;
}

}  // namespace gouraud::cli
