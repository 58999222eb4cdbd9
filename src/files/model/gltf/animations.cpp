// A glTF file's animations, as clips. A file may hold thousands of channels, so only each clip's
// name and duration are read until it is used.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "files/model/gltf/readers.h"

namespace gouraud {
namespace {

std::size_t morph_target_count(const GltfValue& node) {
  std::size_t count = 0;
  for (const GltfValue& primitive : node["mesh"].item_of("meshes")["primitives"].items())
    count = std::max(count, primitive["targets"].size());
  return count;
}

class ChannelReader {
 public:
  ChannelReader(const Gltf& gltf, const GltfNodes& nodes) : gltf_(gltf), nodes_(nodes) {}

  /// Nothing if the channel moves nothing that is drawn.
  std::optional<Channel> read(const GltfValue& source, const GltfValue& samplers) {
    const GltfValue target = source["target"].required();
    if (!target["node"] || target["path"].text() == "pointer") return {};  // An extension's.
    const int node = target["node"].index_into("nodes");
    const std::string_view path =
        target["path"].one_of({"translation", "rotation", "scale", "weights"});
    if (source["sampler"].whole() >= samplers.size())
      throw source["sampler"].fault("names a sampler that the animation does not have");
    const GltfValue sampler = samplers.item(source["sampler"].whole());
    const std::string_view way = sampler["interpolation"].one_of({"LINEAR", "STEP", "CUBICSPLINE"});

    Channel channel;
    channel.property = path == "translation" ? Property::kTranslation
                       : path == "rotation"  ? Property::kRotation
                       : path == "scale"     ? Property::kScale
                                             : Property::kWeights;
    channel.curve = way == "LINEAR" ? KeyCurve::kLinear
                    : way == "STEP" ? KeyCurve::kStep
                                    : KeyCurve::kCubic;
    if (path == "weights") channel.width = morph_target_count(gltf_["nodes"].item(node));
    if (channel.width == 0) return {};
    channel.times = read_times(sampler["input"]);
    channel.values = read_finite(sampler["output"], path == "weights"    ? "SCALAR"
                                                    : path == "rotation" ? "VEC4"
                                                                         : "VEC3");
    const std::uint64_t needed =
        std::uint64_t{channel.times.size} * channel.width * (way == "CUBICSPLINE" ? 3 : 1);
    if (channel.values.size != needed) {
      throw sampler["output"].fault(fmt::format("has {} values, but its {} keys need {}",
                                                channel.values.size, channel.times.size, needed));
    }
    const std::optional<std::size_t> place = nodes_.place(node);
    if (!place) return {};
    channel.node = *place;
    return channel;
  }

 private:
  Accessor read_finite(const GltfValue& index, std::string_view type) {
    Accessor numbers = read_accessor(gltf_, index.required(), {type});
    if (!known_finite_.insert(index.whole()).second) return numbers;
    for (std::size_t i = 0; i < numbers.size; ++i) {
      if (!numbers.at(i).allFinite()) throw index.fault("holds a number that is not finite");
    }
    return numbers;
  }

  /// Two keys at one time are a jump, which exporters do write.
  const Accessor& read_times(const GltfValue& index) {
    Accessor& times = times_[index.whole()];
    if (times) return times;
    times = read_finite(index, "SCALAR");
    if (times.size == 0) throw index.fault("has no keys");
    for (std::size_t i = 1; i < times.size; ++i) {
      if (times.at(i)[0] < times.at(i - 1)[0]) throw index.fault("has keys that are out of order");
    }
    return times;
  }

  const Gltf& gltf_;
  const GltfNodes& nodes_;
  std::set<std::uint64_t> known_finite_;
  std::map<std::uint64_t, Accessor> times_;
};

std::vector<Channel> read_channels(const Gltf& gltf, const GltfNodes& nodes,
                                   const GltfValue& animation) {
  ChannelReader reader(gltf, nodes);
  std::vector<Channel> channels;
  for (const GltfValue& source : animation["channels"].items()) {
    if (std::optional<Channel> channel = reader.read(source, animation["samplers"]))
      channels.push_back(std::move(*channel));
  }
  return channels;
}

/// The time of the last key, or 0 if it cannot be read.
double read_duration(const Gltf& gltf, const GltfValue& animation) try {
  double duration = 0;
  for (const GltfValue& input : animation["samplers"].distinct_members("input")) {
    const Accessor times = read_accessor(gltf, input, {"SCALAR"});
    const double last = times.size > 0 ? times.at(times.size - 1)[0] : 0;
    if (std::isfinite(last)) duration = std::max(duration, last);
  }
  return duration;
} catch (const Error&) {
  return 0;
}

}  // namespace

std::vector<Clip> read_clips(const std::shared_ptr<const Gltf>& gltf,
                             const std::shared_ptr<const GltfNodes>& nodes,
                             const std::optional<Diagnostic>& common_fault) {
  std::vector<Clip> clips;
  const GltfValue animations = (*gltf)["animations"];
  if (!animations.is_list()) return clips;
  for (const GltfValue& animation : animations.items()) {
    const std::string_view name = animation.label("name");
    clips.push_back({name.empty() ? fmt::format("clip_{}", clips.size()) : std::string(name),
                     read_duration(*gltf, animation),
                     std::make_shared<const ClipKeys>([gltf, nodes, animation, common_fault] {
                       if (common_fault) throw Error(*common_fault);
                       return read_channels(*gltf, *nodes, animation);
                     })});
  }
  return clips;
}

}  // namespace gouraud
