#pragma once

#include "platform/shell.h"

namespace gouraud {

inline std::string shell_word(const std::string& program, const char*) {
  return shell_program(program);
}

}  // namespace gouraud
