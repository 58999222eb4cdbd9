// gouraud-view, the program behind `gouraud view`.
#include "apps/cli/console.h"
#include "apps/cli/view_arguments.h"
#include "files/platform/process.h"

int main(int argc, char** argv) {
  using namespace gouraud::cli;
  try {
    std::vector<std::string> words = gouraud::prepare_process(argc, argv);
    if (!words.empty()) words.erase(words.begin());
    run_viewer(from_view_arguments(words));
    return static_cast<int>(ExitStatus::kFine);
  } catch (const ReaderGone&) {
    return static_cast<int>(ExitStatus::kError);
  } catch (const std::exception& exception) {
    print_error(describe(exception));
    return static_cast<int>(ExitStatus::kError);
  }
}
