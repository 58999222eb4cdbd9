#include "files/model/text_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/strings.h"
#include "files/platform/text.h"

namespace gouraud {
namespace {

using namespace std::string_view_literals;

/// Large enough to be worth a task, and small enough to stay in the cache while it is parsed.
constexpr std::size_t kPieceSize = 64'000;

std::string encoding_of(std::string_view start, const std::string& given) {
  if (start.starts_with(kByteOrderMark)) return "";
  if (start.starts_with("\xFF\xFE\0\0"sv) || start.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) return "UTF-16";
  return given;
}

/// The length up to the last line end that surely ends a statement; 0 if there is none.
std::size_t whole_statements(std::string_view text) {
  // The last byte is left out: it could be the first half of CR LF.
  std::size_t end = text.size() - 1;
  while (end > 0 && (end = text.find_last_of("\r\n", end - 1)) != std::string_view::npos) {
    const std::size_t last = text.find_last_not_of(" \t\r\n", end);
    if (last == std::string_view::npos || text[last] != '\\') {
      return end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
    }
    end = last;
  }
  return 0;
}

/// It looks only a little way at a time, since a file may lack one of the two kinds of line end.
std::size_t line_length(std::string_view text) {
  constexpr std::size_t kStep = 256;
  for (std::size_t at = 0; at < text.size(); at += kStep) {
    const std::string_view ahead = text.substr(at, kStep);
    const std::size_t feed = ahead.find('\n');
    const std::size_t end = std::min(feed, ahead.substr(0, feed).find('\r'));
    if (end != std::string_view::npos) return at + end;
  }
  return text.size();
}

}  // namespace

TextFile::TextFile(const std::filesystem::path& path, const std::string& encoding) : file_(path) {
  has_more_ = file_.append_to(buffer_, 4);
  const std::string declared = encoding_of(buffer_, encoding);
  if (declared.empty()) {
    if (has_more_ && (buffer_[0] == 0) != (buffer_[1] == 0) &&
        (buffer_[2] == 0) != (buffer_[3] == 0)) {
      throw Error({"this is not plain text; if it is UTF-16, pass --encoding utf-16le or utf-16be",
                   path.string()});
    }
    return;
  }

  if (std::exchange(has_more_, false)) file_.append_rest_to(buffer_);
  std::optional<ConvertedText> converted = to_utf8(buffer_, declared);
  if (!converted) throw unknown_encoding(declared);
  if (!converted->complete) {
    const auto lines = std::count(converted->text.begin(), converted->text.end(), '\n');
    throw Error({fmt::format("this is not {} text; give the right --encoding", declared),
                 path.string(), static_cast<int>(lines + 1)});
  }
  buffer_ = std::move(converted->text);
}

std::string_view TextFile::next_piece() {
  // A statement may be of any length, so look twice as far each time that none ends.
  for (std::size_t size = kPieceSize;; size *= 2) {
    if (has_more_) {
      buffer_.erase(0, std::exchange(taken_, 0));
      if (buffer_.size() < size) has_more_ = file_.append_to(buffer_, size - buffer_.size());
    }
    const std::string_view ahead = std::string_view(buffer_).substr(taken_, size);
    const std::size_t length = ahead.size() < size ? ahead.size() : whole_statements(ahead);
    if (length > 0 || ahead.empty()) {
      taken_ += length;
      return ahead.substr(0, length);
    }
  }
}

std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, line_length(text));
  text.remove_prefix(line.size());
  const bool ends_in_pair = text.size() > 1 && text[0] == '\r' && text[1] == '\n';
  text.remove_prefix(ends_in_pair ? 2 : std::min<std::size_t>(text.size(), 1));
  while (!line.empty() && is_blank(line.back())) line.remove_suffix(1);
  return line;
}

Error unknown_encoding(const std::string& name) {
  return Error(
      {fmt::format("unknown encoding {}; use a name such as cp932, gbk or cp1252", quote(name))});
}

}  // namespace gouraud
