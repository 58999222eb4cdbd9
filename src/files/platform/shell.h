// Commands that the user can paste into this system's shell.
#pragma once

#include <string>

namespace gouraud {

/// `word` as one argument. It is quoted unless it is plain.
std::string shell_word(const std::string& word);

/// The same for the first word of a command, which names the program.
std::string shell_program(const std::string& program);

}  // namespace gouraud
