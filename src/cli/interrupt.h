// `write_file` holds back Ctrl-C by itself, so a subcommand needs no guard.
#pragma once

namespace gouraud::cli {

struct [[maybe_unused]] InterruptGuard {};

}  // namespace gouraud::cli
