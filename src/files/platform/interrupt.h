// Ctrl-C ends the command at once, unless a file is being replaced: then as soon as that is whole.
// Nothing here has any effect in a program that does not call `prepare_process`.
#pragma once

namespace gouraud {

/// While any of these exists, on any thread, a request to end is held back. The last one to go
/// ends the process. `write_file` makes its own.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();
};

/// The handler of each signal that asks the process to end: SIGINT, SIGTERM and their like.
void on_interrupt(int signal);

}  // namespace gouraud
