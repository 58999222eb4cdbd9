#include "cli/interrupt.h"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace gouraud::cli {
namespace {

// A signal handler can reach nothing but globals. Each side writes its own variable before it
// reads the other's, so a signal and a new guard cannot miss each other.
std::atomic<int> guards{0};
std::atomic<int> held_signal{0};

void end_with(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void on_signal(int signal) {
  held_signal = signal;
  if (guards == 0) end_with(signal);
}

}  // namespace

InterruptGuard::InterruptGuard() {
  if (guards++ == 0 && interrupted()) end_with(held_signal);
}

InterruptGuard::~InterruptGuard() {
  if (--guards == 0 && interrupted()) end_with(held_signal);
}

bool interrupted() { return held_signal != 0; }

void install_signal_handlers() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // One that the parent ignores, as nohup does, stays ignored.
    if (std::signal(signal, on_signal) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  // A file past `ulimit -f` is then a failed write, which is cleaned up and reported.
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace gouraud::cli
