// Holds back Ctrl-C while a file is being replaced.
#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>

#include "files/platform/process.h"

namespace gouraud {
namespace {

// A signal handler can reach nothing but globals. Each side writes its own variable before it
// reads the other's, so a signal and a new guard cannot miss each other.
std::atomic<int> guards{0};
std::atomic<int> held_signal{0};

void end_with(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void leave() {
  if (--guards == 0 && held_signal != 0) end_with(held_signal);
}

}  // namespace

InterruptGuard::InterruptGuard() {
  ++guards;
  if (held_signal == 0) return;
  // No new file is begun, or threads that take turns could hold the signal back for ever.
  leave();
  for (;;) std::this_thread::sleep_for(std::chrono::seconds(1));
}

InterruptGuard::~InterruptGuard() { leave(); }

bool is_interrupted() { return held_signal != 0; }

void on_interrupt(int signal) {
  held_signal = signal;
  if (guards == 0) end_with(signal);
}

}  // namespace gouraud
