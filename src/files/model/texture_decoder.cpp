#include "files/model/texture_decoder.h"

#include <algorithm>
#include <memory>
#include <optional>

#include "files/image/image_readers.h"
#include "files/platform/input_file.h"

namespace gouraud {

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
  std::optional<Share> share;
  const Image image = decode_image(bytes, name, [&](std::int64_t width, std::int64_t height) {
    share.emplace(pixels_, width * height);
  });
  TextureSource source{.file = name};
  if (std::max(image.width, image.height) > largest_side) {
    source.largest_side = largest_side;
    source.reload = [kept = std::make_shared<const std::string>(std::move(bytes))] {
      return decode_image(*kept);
    };
  }
  return Texture(image, std::move(source));
}

}  // namespace gouraud
