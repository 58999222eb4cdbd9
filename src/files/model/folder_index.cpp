#include "files/model/folder_index.h"

#include "base/strings.h"

namespace gouraud {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

FolderIndex::Listing FolderIndex::list(const fs::path& folder) {
  const Clock::time_point start = Clock::now();
  Listing listing;
  std::error_code error;
  for (fs::directory_iterator entry(folder / ".", error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    std::string& first = listing.names.try_emplace(lower_case(name), name).first->second;
    if (name < first) first = name;
  }

  // The folder's time of change cannot tell how long a listing serves, since a batch may write its
  // images there. This rule keeps listing to a small share of any run, and a small folder fresh.
  constexpr int kLifeForCost = 30;
  const Clock::time_point now = Clock::now();
  listing.expiry = now + kLifeForCost * (now - start);
  return listing;
}

std::optional<fs::path> FolderIndex::find(const fs::path& folder, const std::string& name) {
  std::error_code ignored;
  if (fs::exists(folder / name, ignored)) return folder / name;

  const std::lock_guard lock(mutex_);
  std::erase_if(listings_,
                [now = Clock::now()](const auto& old) { return old.second.expiry < now; });
  if (!listings_.contains(folder)) listings_.emplace(folder, list(folder));
  const auto& names = listings_.at(folder).names;
  const auto found = names.find(lower_case(name));
  if (found == names.end()) return {};
  return folder / found->second;
}

}  // namespace gouraud
