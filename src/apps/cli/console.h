// Results go to standard output; everything else goes to standard error.
#pragma once

#include <chrono>
#include <cstddef>
#include <exception>
#include <string>
#include <string_view>

#include "apps/cli/command.h"
#include "gouraud/error.h"

namespace gouraud::cli {

/// The reader of standard output has closed it, as `head` does. The command ends with no message.
struct ReaderGone {};

/// Writes to standard output and flushes it. Throws ReaderGone, or Error for any other failure.
void print_result(std::string_view bytes);

/// Writes one line to standard error.
void print_note(std::string_view line);

void print_error(const Diagnostic& diagnostic);

/// Prints them unless --quiet. Under --strict, throws the first as an Error instead.
void report_warnings(const Warnings& warnings, const SharedOptions& shared);

/// What to tell the user about any exception, running out of memory or threads included.
Diagnostic describe(const std::exception& exception);

/// A bar with an estimate. It shows only on a terminal, and only once the work has proved long.
/// Serves one thread at a time.
class Progress {
 public:
  Progress(std::size_t total, const SharedOptions& shared);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  /// One more item is done.
  void advance();

  /// Erases the bar, so that a message can take its line. It returns at the next `advance`.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  std::size_t total_;
  std::size_t done_ = 0;
  bool enabled_;
  bool showing_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_;
};

}  // namespace gouraud::cli
