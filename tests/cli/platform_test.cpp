// The parts of src/files/platform that hold logic of their own.
#include <fnmatch.h>
#include <gtest/gtest.h>

#include <cmath>
#include <csignal>
#include <random>
#include <sstream>
#include <thread>

#include "files/platform/folder.h"
#include "files/platform/process.h"
#include "support/workspace.h"
#include "tools/golden/admission.h"

namespace gouraud {
namespace {

TEST(Wildcard, AgreesWithFnmatch) {
  const std::vector<std::string> items = {"a", "b",     "/",    "*",    "*",
                                          "?", "[a-b]", "[!a]", "[]/]", "\\*"};
  std::mt19937 random(1);
  int matched = 0;
  for (int round = 0; round < 20000; ++round) {
    std::string pattern;
    std::string name;
    while (random() % 4 != 0) pattern += items[random() % items.size()];
    while (random() % 4 != 0) name += "aabc/*]"[random() % 7];
    const bool expected = fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
    ASSERT_EQ(matches_wildcard(pattern, name), expected) << pattern << " on " << name;
    matched += int{expected};
  }
  EXPECT_GT(matched, 1000);
  EXPECT_TRUE(matches_wildcard("caf?", "café"));
}

TEST(CpuQuota, IsTheLeastOfTheGroupsAbove) {
  const Workspace root;
  EXPECT_TRUE(std::isinf(cpu_quota(root.path())));
  root.write("proc/self/cgroup", "0::/jobs/one\n");
  root.write("sys/fs/cgroup/jobs/one/cpu.max", "max 100000\n");
  EXPECT_TRUE(std::isinf(cpu_quota(root.path())));
  root.write("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
  EXPECT_EQ(cpu_quota(root.path()), 2.5);
}

TEST(CpuQuota, IsFoundInAContainerUnderVersionOne) {
  const Workspace root;
  root.write("proc/self/cgroup", "5:memory:/docker/1f\n4:cpu,cpuacct:/docker/1f\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_TRUE(std::isinf(cpu_quota(root.path())));
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(cpu_quota(root.path()), 0.5);
}

TEST(Admission, LargeJobsTakeTurnsAndAllFinishInOrder) {
  for (const std::size_t share : {1, 3}) {
    std::atomic<int> in_flight = 0;
    int most = 0;
    std::vector<std::size_t> finished;
    const auto start = [&](std::size_t job) {
      most = std::max(most, ++in_flight);
      return job;
    };
    const auto work = [&](std::size_t) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      return kMemoryBudget / share;
    };
    const auto finish = [&](std::size_t job) {
      finished.push_back(job);
      --in_flight;
    };
    Threads(16, Threads::Scope::kProgram).run([&] {
      run_within_memory<std::size_t>({50, [](std::size_t) { return ""; }, start, work, finish});
    });
    EXPECT_LE(most, share);
    EXPECT_EQ(finished.size(), 50);
    EXPECT_TRUE(std::is_sorted(finished.begin(), finished.end()));
  }
}

ProgramRun run_script(const std::string& script, double seconds = 60) {
  return run_program({"sh", "-c", script}, {std::chrono::duration<double>(seconds), 100'000});
}

TEST(RunProgram, TellsHowItEnded) {
  using enum ProgramRun::Ending;
  const ProgramRun run = run_script("cat; echo out; echo error >&2; exit 3");
  EXPECT_EQ(std::tie(run.ending, run.status, run.output, run.errors),
            std::tuple(kExited, 3, "out\n", "error\n"));
  EXPECT_EQ(run_script("kill -TERM $$").ending, kCrashed);
  EXPECT_EQ(run_script("exec >&- 2>&-; sleep 600", 0.05).ending, kOutOfTime);
  EXPECT_EQ(run_script("yes >&2").ending, kPrintedTooMuch);
  EXPECT_THROW(run_program({"./no such program"}, {std::chrono::minutes(1), 100}), Error);
}

TEST(RunProgram, LeavesNoProcessBehind) {
  // The second child has left the process group by the time that it prints its id.
  const ProgramRun run =
      run_script("sleep 600 & echo $!; echo $(setsid sh -c 'echo $$; exec sleep 600 >&-' &)");
  std::istringstream ids(run.output);
  int count = 0;
  for (pid_t id = 0; ids >> id; ++count) EXPECT_NE(::kill(id, 0), 0);
  EXPECT_EQ(count, 2);
}

}  // namespace
}  // namespace gouraud
