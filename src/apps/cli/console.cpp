#include "apps/cli/console.h"

#include <fmt/core.h>

#include <cerrno>
#include <cmath>
#include <cstdio>
#include <new>
#include <system_error>

#include "files/platform/process.h"

namespace gouraud::cli {
namespace {

constexpr std::chrono::milliseconds kFirstDraw{400};
constexpr std::chrono::milliseconds kBetweenDraws{100};
constexpr std::size_t kBarWidth = 30;
constexpr std::string_view kEraseLine = "\r\x1b[K";

void write_to_stderr(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace

void print_result(std::string_view bytes) {
  std::fwrite(bytes.data(), 1, bytes.size(), stdout);
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
  if (errno == EPIPE || errno == EINVAL) throw ReaderGone();  // Windows gives the second.
  throw Error({"cannot write to standard output: " + std::generic_category().message(errno)});
}

void print_note(std::string_view line) {
  // Messages quote the input, whose control characters must not reach the terminal.
  std::string text;
  for (const char letter : line) {
    const auto code = static_cast<unsigned char>(letter);
    const bool is_control = (code < ' ' && letter != '\n') || code == 0x7f;
    text += is_control ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
  }
  write_to_stderr(text + '\n');
}

void print_error(const Diagnostic& diagnostic) {
  print_note((diagnostic.file.empty() ? "gouraud: " : "") + diagnostic.text("error"));
}

void report_warnings(const Warnings& warnings, const SharedOptions& shared) {
  if (shared.strict && !warnings.empty()) throw Error(warnings.front());
  if (shared.quiet) return;
  for (const Diagnostic& warning : warnings) print_note(warning.text("warning"));
}

Diagnostic describe(const std::exception& exception) {
  if (const auto* error = dynamic_cast<const Error*>(&exception)) return error->diagnostic();
  if (dynamic_cast<const std::bad_alloc*>(&exception) != nullptr) {
    return {"out of memory; use a smaller picture or scene, or fewer --threads"};
  }
  // oneTBB reports this as a plain runtime_error.
  if (std::string_view(exception.what()).starts_with("pthread_")) {
    return {
        fmt::format("cannot start a thread ({}); use fewer --threads, or raise the limits on "
                    "memory and processes",
                    exception.what())};
  }
  return {exception.what()};
}

Progress::Progress(std::size_t total, const SharedOptions& shared)
    : total_(total),
      enabled_(!shared.quiet && is_terminal(Stream::kError)),
      next_draw_(start_ + kFirstDraw) {}

void Progress::advance() {
  ++done_;
  const Clock::time_point now = Clock::now();
  if (!enabled_ || now < next_draw_ || done_ >= total_) return;
  next_draw_ = now + kBetweenDraws;

  const double elapsed = std::chrono::duration<double>(now - start_).count();
  const long left = std::lround(std::ceil(elapsed * (total_ - done_) / done_));
  write_to_stderr(fmt::format("{}[{:<{}}] {}/{}, {}:{:02} left", kEraseLine,
                              std::string(kBarWidth * done_ / total_, '#'), kBarWidth, done_,
                              total_, left / 60, left % 60));
  showing_ = true;
}

void Progress::clear() {
  if (showing_) write_to_stderr(kEraseLine);
  showing_ = false;
}

}  // namespace gouraud::cli
