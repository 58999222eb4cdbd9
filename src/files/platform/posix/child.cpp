// A program is started by a keeper: a fork of this process that does nothing but wait, and then
// kills all that the program left. The keeper outlives this process, however that dies.
#include "files/platform/child.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <mutex>
#include <new>

#include "files/platform/posix/descriptor.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it.

namespace gouraud::native {

static std::array<int, 2> open_pipe() {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) throw std::system_error(last_error());
  for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
  return ends;
}

struct Pipe {
  std::array<int, 2> ends = open_pipe();
  Descriptor reader{ends[0]};
  Descriptor writer{ends[1]};
};

/// In memory that this process and the keeper share.
struct KeeperNotes {
  std::atomic<bool> must_stop{false};
  std::atomic<int> start_error{0};
  std::atomic<int> wait_status{SIGKILL};  ///< Stays so if the keeper itself is killed.
  std::atomic<pid_t> group{0};            ///< The program's, while it may have members.
};

namespace {

constexpr int kPollMilliseconds = 2;

/// How a program starts: in a group of its own, on the pipes, and with no signal ignored.
struct SpawnSettings {
  SpawnSettings(const Pipe& output, const Pipe& errors) {
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, output.writer.number(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&streams, errors.writer.number(), STDERR_FILENO);
    posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  SpawnSettings(const SpawnSettings&) = delete;
  SpawnSettings& operator=(const SpawnSettings&) = delete;
  ~SpawnSettings() {
    posix_spawn_file_actions_destroy(&streams);
    posix_spawnattr_destroy(&attributes);
  }
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_t streams;
};

/// False if Linux lists no child of this thread, and on other systems.
bool kill_children() {
  const Descriptor list(::open("/proc/thread-self/children", O_RDONLY));
  bool has_killed = false;
  pid_t child = 0;
  for (char digit = 0; list && ::read(list.number(), &digit, 1) == 1;) {
    if (digit != ' ') {
      child = 10 * child + (digit - '0');
    } else if (child > 0) {
      has_killed |= ::kill(std::exchange(child, 0), SIGKILL) == 0;
    }
  }
  return has_killed;
}

/// The keeper's whole life. Other threads may have held locks at the fork, so it allocates nothing.
[[noreturn]] void keep(char** argv, const SpawnSettings& settings, pid_t parent,
                       KeeperNotes& notes) {
  ::setsid();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
#ifdef __linux__
  // A process that leaves the group, as a daemon does, becomes the keeper's child as an orphan.
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
  pid_t program = 0;
  notes.start_error =
      posix_spawnp(&program, argv[0], &settings.streams, &settings.attributes, argv, environ);
  if (notes.start_error != 0) ::_exit(0);
  notes.group = program;

  int status = 0;
  while (!notes.must_stop && ::getppid() == parent && ::waitpid(program, &status, WNOHANG) == 0) {
    ::poll(nullptr, 0, kPollMilliseconds);
  }
  notes.wait_status = status;
  ::kill(-program, SIGKILL);
  notes.group = 0;
  while (kill_children()) ::wait(nullptr);
  ::_exit(0);
}

}  // namespace

struct Child::State {
  State() {
    void* memory = ::mmap(nullptr, sizeof(KeeperNotes), PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::system_error(last_error());
    notes = new (memory) KeeperNotes;
  }
  ~State() { ::munmap(notes, sizeof(KeeperNotes)); }

  /// False if the keeper still runs.
  bool reap(int options) {
    pid_t ended = keeper;
    while (keeper > 0 && (ended = ::waitpid(keeper, nullptr, options)) < 0 && errno == EINTR) {
    }
    if (ended == 0) return false;
    keeper = -1;
    if (const pid_t group = notes->group.exchange(0)) ::kill(-group, SIGKILL);
    return true;
  }

  Pipe output;
  Pipe errors;
  KeeperNotes* notes = nullptr;
  pid_t keeper = -1;
};

Child::Child(const std::vector<std::string>& words) {
  // Another thread's fork must not come between making a pipe and marking it close-on-exec.
  static std::mutex forking;
  const std::lock_guard lock(forking);
  state_ = std::make_unique<State>();
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = const_cast<char*>(words[i].c_str());
  const SpawnSettings settings(state_->output, state_->errors);
  const pid_t parent = ::getpid();
  state_->keeper = ::fork();
  if (state_->keeper < 0) throw std::system_error(last_error());
  if (state_->keeper == 0) keep(argv.data(), settings, parent, *state_->notes);
}

Child::~Child() {
  state_->notes->must_stop = true;
  state_->reap(0);
}

// This process keeps the writing ends too, so a pipe is ready only when it holds something.
bool Child::read(ProgramRun& run) {
  pollfd pipes[] = {{state_->output.reader.number(), POLLIN, 0},
                    {state_->errors.reader.number(), POLLIN, 0}};
  int ready = 0;
  while ((ready = ::poll(pipes, 2, state_->keeper > 0 ? kPollMilliseconds : 0)) < 0) {
    if (errno != EINTR) throw std::system_error(last_error());
  }
  for (int i = 0; i < 2; ++i) {
    char block[1 << 16];
    const ssize_t size = pipes[i].revents != 0 ? ::read(pipes[i].fd, block, sizeof block) : 0;
    if (size > 0) (i == 0 ? run.output : run.errors).append(block, size);
  }
  return ready > 0;
}

bool Child::has_ended(ProgramRun& run) {
  if (!state_->reap(WNOHANG)) return false;
  if (const int error = state_->notes->start_error) {
    throw std::system_error(error, std::generic_category());
  }
  const int status = state_->notes->wait_status;
  if (WIFSIGNALED(status)) {
    run.ending = ProgramRun::Ending::kCrashed;
    run.crash = ::strsignal(WTERMSIG(status));
  } else {
    run.status = WEXITSTATUS(status);
  }
  return true;
}

}  // namespace gouraud::native
