// What each system defines for `run_program`.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "files/platform/process.h"

namespace gouraud::native {

/// A running program, with every process that it starts. They are killed when this goes.
class Child {
 public:
  /// Throws std::system_error, here or from `has_ended`, if the program cannot be started.
  explicit Child(const std::vector<std::string>& words);
  ~Child();

  /// Adds a block of what it has printed to `run`, waiting a moment for it. False if there is none.
  bool read(ProgramRun& run);

  /// If the program has ended, this kills what it left behind and notes in `run` how it ended.
  bool has_ended(ProgramRun& run);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gouraud::native
