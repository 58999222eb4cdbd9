#include "files/model/model_assets.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "base/parallel.h"
#include "base/strings.h"
#include "files/image/image_readers.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

/// The words are the same whether or not a file outside exists, so they tell a stranger nothing.
Diagnostic missing(std::string_view kind, const NamedFile& file, const FoundFile& found) {
  const char* advice = !is_utf8(file.name) ? ", and its name is not UTF-8; say what it is in with "
                                             "--encoding, such as cp932, gbk or cp1252"
                       : found.leads_outside
                           ? " in the folders that a model may use; put it beside this file, or "
                             "allow its folder with --asset-root DIR"
                           : "; put it beside this file, or correct the name";
  return {fmt::format("{} {} is not found{}", kind, quote(file.name), advice),
          file.named_in.string(), file.line};
}

Diagnostic about_texture(const std::string& name, const NamedFile& file, const Error& error) {
  return {fmt::format("texture {}: {}", name, error.diagnostic().message), file.named_in.string(),
          file.line};
}

}  // namespace

ModelAssets::ModelAssets(const fs::path& model_path, const ModelOptions& model_options,
                         const LoadContext& context)
    : model(model_path),
      options(model_options),
      files{model},
      context_(context),
      finder_(model, options.asset_roots, context.folders) {}

void ModelAssets::report(std::string_view kind, const NamedFile& file, const FoundFile& found) {
  source.found[{file.named_in, file.name}] = found.path;
  if (found.path.empty()) {
    if (!is_utf8(file.name)) throw Error(missing(kind, file, found));
    warnings.add(missing(kind, file, found));
  } else if (found.is_guess) {
    warnings.add({fmt::format("{} {} is not found, so {} is used; correct the name", kind,
                              quote(file.name), found.path.string()),
                  file.named_in.string(), file.line});
  }
}

std::optional<fs::path> ModelAssets::find(std::string_view kind, const NamedFile& file) {
  const FoundFile found = search(file);
  report(kind, file, found);
  if (found.path.empty()) return {};
  if (std::ranges::count(files, found.path) == 0) files.push_back(found.path);
  return found.path;
}

fs::path ModelAssets::require(std::string_view kind, const NamedFile& file) {
  if (const auto path = find(kind, file)) return *path;
  throw Error(missing(kind, file, search(file)));
}

bool ModelAssets::exists(const NamedFile& file) const {
  const FoundFile found = search(file);
  return !found.path.empty() && !found.is_guess;
}

std::size_t ModelAssets::want_texture(const NamedFile& file) {
  const auto [place, is_new] = places_.try_emplace({file.named_in, file.name}, wanted_.size());
  if (is_new) wanted_.push_back({file, search(file)});
  return place->second;
}

std::size_t ModelAssets::want_texture(const std::string& label, std::string_view bytes) {
  const auto [place, is_new] = places_.try_emplace({"", label}, wanted_.size());
  if (is_new) wanted_.push_back({.file = {label, model}, .bytes = bytes});
  return place->second;
}

Texture ModelAssets::load(const Wanted& wanted, std::optional<Diagnostic>& unread) const {
  const fs::path& path = wanted.found.path;
  const auto about = [&](const Error& error) {
    return about_texture(wanted.bytes ? wanted.file.name : path.string(), wanted.file, error);
  };
  try {
    if (wanted.bytes) {
      return context_.decoder.decode(std::string(*wanted.bytes),
                                     fmt::format("{} ({})", model.string(), wanted.file.name),
                                     context_.largest_side);
    }
    return options.load_texture ? options.load_texture(path)
                                : context_.decoder.load(path, context_.largest_side);
  } catch (const UnreadImage& error) {
    unread = about(error);
    return {};
  } catch (const Error& error) {
    throw Error(about(error));
  }
}

std::vector<Texture> ModelAssets::load_textures() {
  // Several names may lead to one file.
  std::map<fs::path, std::vector<std::size_t>> names_of;
  for (std::size_t i = 0; i < wanted_.size(); ++i) {
    std::error_code ignored;
    if (!wanted_[i].found.path.empty())
      names_of[fs::canonical(wanted_[i].found.path, ignored)].push_back(i);
  }

  // A guess that another name leads to as well, as wood/a.png and iron/a.png do to a.png, is wrong.
  std::vector<std::size_t> sources(wanted_.size());
  std::iota(sources.begin(), sources.end(), 0);
  for (const auto& [path, names] : names_of) {
    std::optional<std::size_t> first;
    for (const std::size_t i : names) {
      if (wanted_[i].found.is_guess && names.size() > 1) {
        wanted_[i].found.path.clear();
        continue;
      }
      first = sources[i] = first.value_or(i);
    }
  }
  for (std::size_t i = 0; i < wanted_.size(); ++i) {
    if (!wanted_[i].bytes) report("texture", wanted_[i].file, wanted_[i].found);
    if (sources[i] == i && !wanted_[i].found.path.empty()) files.push_back(wanted_[i].found.path);
  }

  std::vector<Texture> textures(wanted_.size());
  std::vector<std::optional<Diagnostic>> unread(wanted_.size());
  for_each_index(wanted_.size(), [&](std::size_t i) {
    if (sources[i] == i && (wanted_[i].bytes || !wanted_[i].found.path.empty()))
      textures[i] = load(wanted_[i], unread[i]);
  });
  for (std::size_t i = 0; i < wanted_.size(); ++i) {
    textures[i] = textures[sources[i]];
    if (const std::optional<Diagnostic>& warning = unread[i]) warnings.add(*warning);
  }
  check_undrawn();
  return textures;
}

void ModelAssets::check_undrawn() {
  std::error_code ignored;
  std::set<fs::path> seen;
  for (const fs::path& path : files) seen.insert(fs::canonical(path, ignored));
  for (const NamedFile& file : undrawn_) {
    if (places_.contains({file.named_in, file.name})) continue;
    const FoundFile found = search(file);
    if (found.path.empty()) {
      warnings.add(missing("texture", file, found));
      continue;
    }
    report("texture", file, found);
    if (!seen.insert(fs::canonical(found.path, ignored)).second) continue;
    files.push_back(found.path);
    try {
      check_image(found.path);
    } catch (const Error& error) {
      warnings.add(about_texture(found.path.string(), file, error));
    }
  }
}

}  // namespace gouraud
