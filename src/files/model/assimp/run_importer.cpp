#include "files/model/assimp/run_importer.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstring>
#include <memory>

#include "base/strings.h"
#include "files/model/model_readers.h"
#include "files/model/text_file.h"
#include "files/platform/input_file.h"
#include "files/platform/process.h"
#include "files/platform/text.h"
#include "gouraud/file.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

constexpr const char* kImporter = "gouraud-assimp";

#if defined(_WIN32) || defined(__EMSCRIPTEN__)
constexpr bool kCanImport = false;
#else
constexpr bool kCanImport = true;
#endif

struct ReceivedBytes {
  std::string_view rest;

  void bytes(void* address, std::size_t size) {
    if (size > rest.size()) throw importer_misbehaved();
    std::memcpy(address, rest.data(), size);
    rest.remove_prefix(size);
  }
  void resize(auto& list, std::uint64_t length) const {
    if (length > rest.size()) throw importer_misbehaved();
    list.resize(length);
  }
};

/// The one beside the running program, or else the bare name, which is looked for on the PATH.
std::string importer_path() try {
  const fs::path sibling = sibling_program(kImporter);
  return fs::exists(sibling) ? sibling.string() : kImporter;
} catch (const fs::filesystem_error&) {
  return kImporter;
}

Error importer_is_absent(const fs::path& model, ModelFormat format) {
  return Error({fmt::format(
      "{} files need the program {}, which {}; convert the model with: assimp export {} {} -fglb2",
      usual_extension(format), kImporter,
      kCanImport ? "is neither beside this one nor on the PATH" : "Windows and the web site lack",
      shell_word(model.string()), shell_word(fs::path(model).replace_extension(".glb").string()))});
}

ProgramRun run_within_limits(const fs::path& model, ModelFormat format, bool with_clips) {
  // What comes from a pipe, or has to be made UTF-8, is handed over in a file with no name.
  std::string path = model.string();
  std::size_t size = 0;
  const auto close = [](std::FILE* file) { std::fclose(file); };
  std::unique_ptr<std::FILE, decltype(close)> copy(nullptr, close);
  const std::string mark = file_start(model, 2);
  const bool is_utf16 = mark == "\xFF\xFE" || mark == "\xFE\xFF";
  if (is_utf16 || is_standard_input(model) || !fs::is_regular_file(model)) {
    std::string bytes = read_file(model);
    if (is_utf16) bytes = to_utf8(bytes, "UTF-16").value_or(ConvertedText()).text;
    size = bytes.size();
    copy.reset(std::tmpfile());
    if (!copy || std::fwrite(bytes.data(), 1, size, copy.get()) != size || std::fflush(copy.get()))
      throw Error({"cannot copy the model to a temporary file; give it as a file"});
    path = fmt::format("/dev/fd/{}", fileno(copy.get()));
  } else {
    size = InputFile(model).size();
  }
  if (size == 0) throw model_ends_early();

  // Processor time does not depend on what else the machine is doing. The clock is a last resort.
  const std::uint64_t seconds = 5 + size / 500'000;
  const std::uint64_t memory = (std::uint64_t{1} << 30) + std::uint64_t{200} * size;
  try {
    return run_program(
        {importer_path(), std::string(usual_extension(format)), path, std::to_string(seconds),
         std::to_string(memory), with_clips ? "clips" : "rest"},
        {std::chrono::seconds(20 * seconds),
         static_cast<std::size_t>(std::min<std::uint64_t>(memory, SIZE_MAX))});
  } catch (const Error&) {
    if (!lacks_importer(format)) throw;
    throw importer_is_absent(model, format);
  }
}

/// Empty if the program did its work.
std::string fault_of(const ProgramRun& run) {
  switch (run.ending) {
    case ProgramRun::Ending::kCrashed: return fmt::format("it was stopped: {}", run.crash);
    case ProgramRun::Ending::kOutOfTime: return "it ran out of time";
    case ProgramRun::Ending::kPrintedTooMuch: return "it passed its limit on memory";
    case ProgramRun::Ending::kExited: break;
  }
  if (run.status == 0) return {};
  if (run.errors.find("bad_alloc") != std::string::npos) return "it passed its limit on memory";
  // The words may come from the file.
  constexpr std::size_t kLongestReason = 200;
  std::string reason = run.errors.substr(0, kLongestReason);
  std::ranges::replace_if(
      reason, [](unsigned char c) { return c < ' ' || c > '~'; }, ' ');
  return reason.empty() ? "it gave no reason" : std::string(trim(reason));
}

}  // namespace

bool lacks_importer(ModelFormat format) {
  if (format < ModelFormat::kFbx) return false;
  static const bool is_absent = [] {
    try {
      if constexpr (kCanImport) run_program({importer_path()}, {std::chrono::seconds(60), 1 << 16});
      return !kCanImport;
    } catch (const Error&) {
      return true;
    }
  }();
  return is_absent;
}

Error importer_misbehaved() {
  return Error(
      {fmt::format("{} gave a scene that makes no sense; export the model again, and check "
                   "that the program is from this version of gouraud",
                   kImporter)});
}

std::string imported_name(const std::string& name, const std::string& encoding) {
  if (encoding.empty()) return name;
  const std::optional<ConvertedText> converted = to_utf8(name, encoding);
  if (!converted) throw unknown_encoding(encoding);
  return converted->complete ? converted->text : name;
}

imported::Scene run_importer(const fs::path& model, ModelFormat format, bool with_clips) {
  if constexpr (!kCanImport) throw importer_is_absent(model, format);
  const ProgramRun run = run_within_limits(model, format, with_clips);
  if (const std::string fault = fault_of(run); !fault.empty()) {
    throw Error(
        {fmt::format("assimp cannot read this file ({}); export it again, or as GLB", fault)});
  }
  if (!run.output.starts_with(imported::kSignature)) throw importer_misbehaved();
  imported::Scene scene;
  const std::string_view bytes = std::string_view(run.output).substr(imported::kSignature.size());
  imported::Transfer<ReceivedBytes>{{bytes}}(scene);
  return scene;
}

}  // namespace gouraud
