// The statements that OBJ and MTL files are both made of.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/strings.h"

namespace gouraud {

/// One line, with those that a trailing backslash joins to it. Its views point into the text,
/// or into itself.
class Statement {
 public:
  Statement() = default;
  Statement(const Statement&) = delete;
  Statement& operator=(const Statement&) = delete;

  /// Takes the next statement off the front of `text`, and returns how many lines it had.
  int take_from(std::string_view& text);

  std::string_view as_written;          ///< With its line ends.
  std::string keyword;                  ///< In lower case. Empty for a comment or a blank line.
  std::string_view rest;                ///< All after the keyword, # included, for names.
  std::vector<std::string_view> words;  ///< Those of `rest` before any #.

  /// Whether the text stopped within the statement, with no line end.
  bool is_unfinished = false;

  /// The statement, fit for a message.
  std::string quoted() const;

 private:
  std::string_view text_;  ///< As one line.
  std::string joined_;
};

/// `name` up to a "# " that follows a blank. "Material #25" has no such comment.
std::string_view without_comment(std::string_view name);

/// Appends a blank and `word` in a form that tinyobjloader reads right; a decimal comma is a point.
/// False, with nothing appended, if it is not a finite number that fits a float.
bool append_number(std::string& text, std::string_view word);

}  // namespace gouraud
