// Ctrl-C ends the command at once, unless a file is being written: then as soon as it is whole.
#pragma once

namespace gouraud::cli {

/// While any of these exists, on any thread, SIGINT, SIGTERM and SIGHUP are held back. The last
/// one to go ends the process with the signal that came.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();
};

/// Whether a signal is being held back. Long work under a guard should then stop.
bool interrupted();

/// Called once, before any guard is made.
void install_signal_handlers();

}  // namespace gouraud::cli
