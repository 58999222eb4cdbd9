#include "files/model/texture_decoder.h"

#include <algorithm>
#include <optional>

#include "base/parallel.h"
#include "files/image/image_readers.h"
#include "files/platform/checksum.h"
#include "files/platform/input_file.h"
#include "renderer/texture/texture_levels.h"

namespace gouraud {

void Repeats::note(std::uint64_t checksum) {
  const std::lock_guard lock(mutex_);
  any_ = any_ || !seen_.insert(checksum).second;
}

bool Repeats::any() const {
  const std::lock_guard lock(mutex_);
  return any_;
}

/// One image, and what it is made from: a file's bytes, or an original and a recipe.
struct TextureDecoder::Entry : std::enable_shared_from_this<Entry> {
  std::string bytes;
  Texture original;
  std::shared_ptr<Entry> family;  ///< One empty entry that all those of an original hold.
  Once once;
  std::optional<TextureLevels> levels;

  /// The texture keeps this whole entry.
  Texture texture(const std::string& name) { return {{shared_from_this(), &levels.value()}, name}; }
};

class TextureDecoder::Share {
 public:
  Share(Budget& budget, std::size_t amount)
      : budget_(budget), amount_(std::min(amount, budget.whole)) {
    std::unique_lock lock(budget_.mutex);
    budget_.returned.wait(lock, [&] { return budget_.left >= amount_; });
    budget_.left -= amount_;
  }
  Share(const Share&) = delete;
  Share& operator=(const Share&) = delete;
  ~Share() {
    const std::lock_guard lock(budget_.mutex);
    budget_.left += amount_;
    budget_.returned.notify_all();
  }

 private:
  Budget& budget_;
  std::size_t amount_;
};

Texture TextureDecoder::load(const std::filesystem::path& path, int largest_side) {
  InputFile file(path);
  const Share share(file_bytes_, file.size());
  std::string bytes;
  file.append_rest_to(bytes);
  return decode(std::move(bytes), path.string(), largest_side);
}

Texture TextureDecoder::decode(std::string bytes, const std::string& name, int largest_side) {
  const std::shared_ptr<Entry> entry = find_or_add(std::move(bytes));
  entry->once.run([&] {
    const std::string_view kept = entry->bytes;
    std::optional<Share> share;
    const Image image = decode_texture(kept, name, [&](std::int64_t width, std::int64_t height) {
      share.emplace(pixels_, width * height);
    });
    const auto reload = [kept] { return decode_texture(kept, "", admit_any); };
    entry->levels.emplace(
        image,
        TextureSource{.reload = reload, .largest_side = largest_side, .held_bytes = kept.size()});
  });
  return entry->texture(name);
}

Texture TextureDecoder::derive(const Texture& texture, std::string recipe,
                               const std::function<void(Image&)>& change) {
  if (!texture) return texture;
  const std::shared_ptr<Entry> entry = find_or_add(std::move(recipe), texture);
  entry->once.run([&] {
    // The first few keep the levels that their original keeps. But each of many materials may
    // change one large image in its own way, and few of them can fill a frame.
    constexpr int kFew = 4;
    constexpr int kSideAmongMany = 256;
    entry->family = find_or_add("", texture);
    const int largest_side =
        entry->family.use_count() > kFew
            ? kSideAmongMany
            : std::max(texture.width(), texture.height()) >> texture.levels()->first().first_level;
    const auto make = [texture, change] {
      Image image = texture.image();
      change(image);
      return image;
    };
    const Share share(pixels_, static_cast<std::size_t>(texture.width()) * texture.height());
    entry->levels.emplace(
        make(),
        TextureSource{.reload = make, .largest_side = largest_side, .held_bytes = texture.bytes()});
  });
  return entry->texture(texture.file());
}

std::shared_ptr<TextureDecoder::Entry> TextureDecoder::find_or_add(std::string bytes,
                                                                   const Texture& original) {
  const std::size_t hash =
      checksum_of(bytes) ^ std::hash<const TextureLevels*>()(original.levels());
  if (!original) repeats.note(hash);
  const std::lock_guard lock(mutex_);
  for (auto [next, end] = entries_.equal_range(hash); next != end; ++next) {
    std::shared_ptr<Entry> entry = next->second.lock();
    if (entry && entry->original.levels() == original.levels() && entry->bytes == bytes)
      return entry;
  }

  // A sweep each time that the table has doubled costs a constant for each entry.
  if (entries_.size() > 2 * live_at_last_sweep_) {
    std::erase_if(entries_, [](const auto& item) { return item.second.expired(); });
    live_at_last_sweep_ = entries_.size();
  }
  auto entry = std::make_shared<Entry>();
  entry->bytes = std::move(bytes);
  entry->original = original;
  entries_.emplace(hash, entry);
  return entry;
}

}  // namespace gouraud
