#include "tools/golden/audit.h"

#include <algorithm>
#include <set>

#include "files/platform/folder.h"
#include "files/platform/input_file.h"
#include "gouraud/file.h"
#include "gouraud/report.h"
#include "tools/golden/digest.h"

namespace gouraud::golden {
namespace {

namespace fs = std::filesystem;

/// How the record of a scene's reference names a file that the scene reads.
std::string recorded_name(const fs::path& file, const fs::path& scene) {
  return printable(path_from(folder_of(scene), file));
}

/// The scene's models, each once, by their recorded names.
std::map<std::string, std::shared_ptr<const Model>> models_in(const LoadedScene& loaded,
                                                              const fs::path& scene) {
  std::map<std::string, std::shared_ptr<const Model>> models;
  std::set<fs::path> seen;
  for (std::size_t object = 0; object < loaded.models.size(); ++object) {
    const fs::path& file = loaded.models[object];
    if (!file.empty() && seen.insert(file).second)
      models.try_emplace(recorded_name(file, scene), model_of(loaded, object));
  }
  return models;
}

/// The digest that 0.2.0 gave a text file whose lines end in CRLF.
std::uint64_t digest_with_returns(const fs::path& file) {
  std::string text;
  for (const char byte : file_start(file)) {
    if (byte == '\n' && !text.ends_with('\r')) text += '\r';
    text += byte;
  }
  return digest_of(text);
}

bool has_image_in(const Inventory& inventory, const fs::path& file) {
  return std::ranges::any_of(inventory.materials, [&](const Inventory::Item& material) {
    return std::ranges::any_of(material.facts, [&](const Inventory::Fact& fact) {
      return !fact.file.empty() && is_same_file(fact.file, file);
    });
  });
}

}  // namespace

std::uint64_t Auditor::digest_of_file(const fs::path& file) {
  const fs::path real = real_path(file);
  std::unique_lock lock(mutex_);
  if (const auto known = digests_.find(real); known != digests_.end()) return known->second;
  lock.unlock();
  std::error_code absent;
  const std::uint64_t digest =
      fs::is_regular_file(file, absent) ? digest_of_contents(read_file(file)) : 0;
  lock.lock();
  return digests_[real] = digest;
}

std::map<std::string, std::uint64_t> Auditor::digests(const LoadedScene& loaded,
                                                      const fs::path& scene) {
  std::map<std::string, std::uint64_t> files;
  for (const fs::path& file : loaded.files)
    files[recorded_name(file, scene)] = digest_of_file(file);
  return files;
}

std::vector<fs::path> Auditor::changed_files(const Record& record, const LoadedScene& loaded,
                                             const fs::path& scene, bool is_moved) {
  // 0.2.0 counted the carriage returns, and listed no image that is not drawn.
  const bool is_old = record.revision < 3;
  std::set<std::uint64_t> unmatched;
  for (const auto& [name, digest] : record.files) unmatched.insert(digest);
  const std::set<std::uint64_t> recorded = unmatched;

  std::vector<fs::path> changed;
  std::vector<fs::path> unlisted;
  for (const fs::path& file : loaded.files) {
    const auto then = record.files.find(recorded_name(file, scene));
    const bool is_listed = then != record.files.end();
    const auto matches = [&](std::uint64_t digest) {
      const bool is_same =
          is_moved ? recorded.contains(digest) : is_listed && then->second == digest;
      if (is_same) unmatched.erase(digest);
      return is_same;
    };
    if (matches(digest_of_file(file))) continue;
    if (is_old && (matches(digest_of(file_start(file))) || matches(digest_with_returns(file))))
      continue;
    (is_listed || !is_old ? changed : unlisted).push_back(file.lexically_normal());
  }
  if (changed.empty() && !unmatched.empty()) changed = unlisted;
  std::ranges::sort(changed);
  changed.erase(std::unique(changed.begin(), changed.end()), changed.end());
  return changed;
}

inventory::Inventories Auditor::inventories(const LoadedScene& loaded, const fs::path& scene) {
  inventory::Inventories all;
  for (const auto& [name, model] : models_in(loaded, scene))
    all[name] = inventory::take(*model, checksums_);
  return all;
}

Audit Auditor::audit(const Reference& reference, const LoadedScene& loaded, const fs::path& scene,
                     bool is_bare, const std::vector<fs::path>& changed) {
  const inventory::Inventories earlier = recorded_inventories(reference);
  Audit audit;
  std::set<fs::path> harmful;
  for (const auto& named : models_in(loaded, scene)) {
    const Model& model = *named.second;
    std::vector<fs::path> own;
    std::ranges::copy_if(changed, std::back_inserter(own), [&](const fs::path& file) {
      return std::ranges::any_of(model.files, [&](auto& read) { return is_same_file(read, file); });
    });
    if (own.empty()) continue;
    const auto then = is_bare ? earlier.begin() : earlier.find(named.first);
    if (then == earlier.end()) {
      audit.cannot_tell = true;
      harmful.insert(own.begin(), own.end());
      continue;
    }

    // A change to an image that has been edited is that file's doing. Any other is the model's.
    const Inventory now = inventory::take(model, checksums_);
    bool is_model_harmed = false;
    for (const ModelChange& change : differences(then->second, now)) {
      audit.changes.push_back(is_bare ? change.text : named.first + ": " + change.text);
      const auto image = std::ranges::find_if(
          own, [&](const fs::path& file) { return is_same_file(file, change.file); });
      if (image != own.end()) harmful.insert(*image);
      is_model_harmed |= image == own.end();
    }
    for (const fs::path& file : own) {
      if (is_model_harmed && !has_image_in(now, file)) harmful.insert(file);
      audit.harmless.push_back(file);
    }
  }
  std::erase_if(audit.harmless, [&](const fs::path& file) { return harmful.contains(file); });
  return audit;
}

}  // namespace gouraud::golden
