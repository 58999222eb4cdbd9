#include "files/platform/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <chrono>
#include <climits>
#include <csignal>
#include <thread>

#include "files/platform/posix/descriptor.h"
#include "gouraud/error.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it.

namespace gouraud {
namespace {

#ifdef __APPLE__
constexpr const char* kOpener = "open";

std::filesystem::path own_program() {
  char path[PATH_MAX] = "";
  std::uint32_t size = sizeof path;
  _NSGetExecutablePath(path, &size);
  return std::filesystem::canonical(path);
}
#else
constexpr const char* kOpener = "xdg-open";

std::filesystem::path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }
#endif

std::vector<char*> as_argv(std::vector<std::string>& words) {
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  return argv;
}

/// In a process group of its own, so that Ctrl-C misses it, and with no terminal to write on.
pid_t start_apart(std::vector<std::string> words) {
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
  }
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, words[0].c_str(), &streams, &attributes, as_argv(words).data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) {
    throw Error({"cannot run " + words[0] + ": " + std::generic_category().message(error)});
  }
  return child;
}

}  // namespace

std::vector<std::string> prepare_process(int argc, char** argv) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // One that the parent ignores, as nohup does, stays ignored.
    if (std::signal(signal, on_interrupt) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
  return {argv, argv + argc};
}

bool is_terminal(Stream stream) {
  return ::isatty(stream == Stream::kOutput ? STDOUT_FILENO : STDERR_FILENO) != 0;
}

std::filesystem::path sibling_program(const std::string& name) {
  return own_program().replace_filename(name);
}

void become_program(const std::filesystem::path& program,
                    const std::vector<std::string>& arguments) {
  std::vector<std::string> words = arguments;
  words.insert(words.begin(), program.string());
  ::execv(program.c_str(), as_argv(words).data());
  throw std::system_error(last_error());
}

void open_in_browser(const std::string& address) {
  // An opener that finds no browser ends at once. One that finds it may run as long as it does.
  constexpr int kLooks = 25;
  const pid_t child = start_apart({kOpener, address});
  int status = 0;
  for (int look = 0; look < kLooks && ::waitpid(child, &status, WNOHANG) == 0; ++look) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  if (status != 0) throw Error({std::string(kOpener) + " could not start a browser"});
}

}  // namespace gouraud
