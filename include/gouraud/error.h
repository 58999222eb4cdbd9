// How the library reports trouble. It never prints and never exits.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace gouraud {

/// One thing that is wrong, and where.
struct Diagnostic {
  std::string message{};  ///< "what is wrong; what to do"
  std::string file{};     ///< Empty if no file is at fault.
  int line = 0;           ///< From 1; 0 if the fault has no line.
  std::string key{};      ///< The scene key at fault, as `-D` spells it: "light.0.direction".

  /// "FILE:LINE: SEVERITY: MESSAGE", without the parts that are unknown.
  std::string text(const std::string& severity) const {
    const std::string place = line > 0 ? file + ":" + std::to_string(line) : file;
    return (place.empty() ? "" : place + ": ") + severity + ": " + message;
  }
};

using Warnings = std::vector<Diagnostic>;

/// The only exception that the library throws, apart from `std::bad_alloc`.
class Error : public std::runtime_error {
 public:
  explicit Error(Diagnostic diagnostic)
      : std::runtime_error(diagnostic.text("error")), diagnostic_(std::move(diagnostic)) {}

  const Diagnostic& diagnostic() const { return diagnostic_; }

 private:
  Diagnostic diagnostic_;
};

}  // namespace gouraud
