// The files and textures that one model names, and the warnings about it.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "files/model/details.h"
#include "files/model/file_finder.h"
#include "files/model/texture_decoder.h"
#include "files/model/warning_log.h"
#include "gouraud/model.h"

namespace gouraud {

/// What the models of a batch share.
struct LoadContext {
  FolderIndex& folders;
  TextureDecoder& decoder;
  int largest_side = kMaxImageSide;  ///< See TextureSource.
};

/// A file's name as it is written, and where.
struct NamedFile {
  std::string name{};
  std::filesystem::path named_in{};
  int line = 0;
};

class ModelAssets {
 public:
  ModelAssets(const std::filesystem::path& model, const ModelOptions& options,
              const LoadContext& context);

  /// Finds a file of this `kind`, such as "material library", and lists it as read. If there is
  /// none it warns, or throws Error if the name is not UTF-8, since the file is then likely there.
  std::optional<std::filesystem::path> find(std::string_view kind, const NamedFile& file);

  /// The same, but a file that is absent is an Error.
  std::filesystem::path require(std::string_view kind, const NamedFile& file);

  /// Says nothing and lists nothing.
  bool exists(const NamedFile& file) const;

  /// Each asks for a texture and returns its place in the result of `load_textures`. Bytes within
  /// the model must stay where they are until then.
  std::size_t want_texture(const NamedFile& file);
  std::size_t want_texture(const std::string& label, std::string_view bytes);

  /// Notes an image that the model names and that is not drawn, such as a normal map. If it is
  /// absent, or is not the image that it claims to be, `load_textures` warns. It is not decoded.
  void check_texture(const NamedFile& file) { undrawn_.push_back(file); }

  /// Decodes the images in parallel. A texture that is absent, or of a format or size that is
  /// not read, is empty and gets a warning. One that is broken is an Error.
  std::vector<Texture> load_textures();

  TextureDecoder& decoder() const { return context_.decoder; }

  const std::filesystem::path model;
  const ModelOptions& options;
  WarningLog warnings;
  std::vector<std::filesystem::path> files;
  ModelSource source;

 private:
  struct Wanted {
    NamedFile file;
    FoundFile found{};
    std::optional<std::string_view> bytes{};
  };

  FoundFile search(const NamedFile& file) const {
    return finder_.find(file.name, file.named_in.parent_path());
  }
  void report(std::string_view kind, const NamedFile& file, const FoundFile& found);
  Texture load(const Wanted& wanted, std::optional<Diagnostic>& unread) const;
  void check_undrawn();

  const LoadContext& context_;
  FileFinder finder_;
  std::vector<Wanted> wanted_;
  std::vector<NamedFile> undrawn_;
  std::map<std::pair<std::filesystem::path, std::string>, std::size_t> places_;
};

}  // namespace gouraud
