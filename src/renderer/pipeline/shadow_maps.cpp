#include "renderer/pipeline/shadow_maps.h"

#include <map>
#include <mutex>
#include <utility>

#include "renderer/pipeline/kernel.h"
#include "renderer/prepare/materials.h"
#include "renderer/scene/ground.h"

namespace gouraud {

/// Values that are each made once, by the first thread to ask. Those that were not asked for lately
/// are dropped: it keeps two generations, and the older goes when the younger is full.
template <class Value>
class LazyCache {
 public:
  explicit LazyCache(std::size_t generation) : generation_(generation) {}

  std::shared_ptr<const Value> get(const PageName& name, const auto& make) {
    const std::shared_ptr<Entry> entry = find(name);
    const std::lock_guard lock(entry->mutex);
    if (!entry->made) make(entry->value);
    entry->made = true;
    return {entry, &entry->value};
  }

  void forget(int shadow) {
    for (auto* entries : {&young_, &old_})
      std::erase_if(*entries, [&](const auto& entry) { return entry.first.shadow == shadow; });
  }

 private:
  struct Entry {
    Entry() {}  // NOLINT(modernize-use-equals-default): that would fill a page with zeros.

    std::mutex mutex;
    bool made = false;
    Value value;
  };

  std::shared_ptr<Entry> find(const PageName& name) {
    const std::lock_guard lock(mutex_);
    if (const auto found = young_.find(name); found != young_.end()) return found->second;
    auto kept = old_.extract(name);
    if (young_.size() >= generation_) old_ = std::exchange(young_, {});
    return young_[name] = kept ? kept.mapped() : std::make_shared<Entry>();
  }

  std::size_t generation_;
  std::mutex mutex_;
  std::map<PageName, std::shared_ptr<Entry>> young_, old_;
};

/// Pages along each side of a sheet. With their borders, they fit in the largest image.
constexpr int kSheetBits = 7;
constexpr int kSheetPages = 1 << kSheetBits;

/// Stage 1 for a square of pages, which is drawn as one image.
struct Sheet {
  PreparedScene scene;
  /// The meshlets that touch each row of pages.
  std::array<std::vector<BinnedMeshlet>, kSheetPages> rows;
};

namespace {

/// Sheet 0 has the light's origin in its middle.
int sheet_of(int page) { return (page + kSheetPages / 2) >> kSheetBits; }

/// What casts shadows: both sides of solid faces, in one layer, with no colour.
PreparedScene prepare_casters(const Preparation& preparation, TextureBinder& textures) {
  PreparedScene casters = {};
  casters.width = casters.height = kSheetPages * kPageStep + 2 * kPageBorder;
  casters.samples = 1;
  casters.tolerance = kNoTies;

  textures.require_all_levels();
  MaterialTable table(casters, textures);
  const std::vector<Object>& objects = preparation.scene().objects;
  for (Draw draw : preparation.prepared().draws) {
    if (draw.instance.object >= std::ssize(objects)) continue;
    const Object& object = objects[draw.instance.object];
    if (!object.casts_shadows || draw.drawn_as != Topology::kTriangles) continue;
    draw.layer = 0;
    draw.first_material =
        table.add(object, {.has_normals = false,
                           .has_vertex_alpha = has_vertex_alpha(object, draw.instance),
                           .cull = Cull::kNone,
                           .two_sided = false,
                           .depth_only = true});
    casters.draws.push_back(draw);
  }
  return casters;
}

/// Several times as many as a frame usually needs.
std::size_t most_pages(const ImageSettings& image) {
  const double side = kPageStep * pixels_in_a_texel(image);
  return static_cast<std::size_t>(4 * (image.width / side + 1) * (image.height / side + 1) + 64);
}

}  // namespace

struct ShadowMaps::State {
  State(const Preparation& preparation, const InstructionSet& set)
      : scene(preparation.prepared()),
        bounds(preparation.world().bounds),
        has_ground(gouraud::has_ground(preparation.scene())),
        make_kernel(set.make_kernel),
        casters(prepare_casters(preparation, textures)),
        frames(scene.shadows.size()),
        sheets(32 * scene.shadows.size()),
        pages(most_pages(preparation.scene().image) * scene.shadows.size()) {}

  void bin(const PageName& name, Kernel& kernel, Sheet& sheet) const {
    constexpr double kSheetStep = kSheetPages * kPageStep;
    const View view = view_from_light(frames[name.shadow], name.face, name.texel,
                                      kSheetStep * name.x, kSheetStep * name.y);
    sheet = {casters, {}};
    sheet.scene.limits = {static_cast<float>(view.nearest), static_cast<float>(view.farthest)};
    sheet.scene.eye = {view.rays_meet_at_eye, view.eye, 1e-3 * view.unit};
    sheet.scene.lightings.resize(1);

    std::vector<BinnedMeshlet> found;
    for (int i = 0; i < std::ssize(casters.draws); ++i) {
      Draw& draw = sheet.scene.draws[i];
      if (!has_ground && is_backdrop(draw.instance, frames[name.shadow], bounds)) continue;
      draw.transform = make_transform(draw.instance, view, true);
      kernel.bound_meshlets(sheet.scene, i, 0, static_cast<int>(draw.meshlets().list.size()),
                            found);
    }
    const auto row_of = [top = sheet.scene.image().top](int y) {
      return std::clamp((y - top) / kPageStep, 0, kSheetPages - 1);
    };
    for (const BinnedMeshlet& one : found) {
      if (casters.states[one.state].pass == Pass::kTranslucent) continue;
      for (int row = row_of(one.top - 2 * kPageBorder); row <= row_of(one.bottom - 1); ++row)
        sheet.rows[row].push_back(one);
    }
  }

  /// The thread that asks is in the middle of stage 5, so a second kernel draws the page.
  void draw(const PageName& name, ShadowPage& page) {
    Worker worker = borrow_worker();
    const PageName around = {name.shadow, name.face, name.texel, sheet_of(name.x),
                             sheet_of(name.y)};
    const auto sheet = sheets.get(around, [&](Sheet& made) { bin(around, *worker.kernel, made); });

    const int column = name.x - around.x * kSheetPages;
    const int row = name.y - around.y * kSheetPages;
    const int left = column * kPageStep - kPageBorder;
    const int top = row * kPageStep - kPageBorder;
    const Output output = {.page = &page, .area = {left, top, left + kPageSide, top + kPageSide}};
    page.nearest = kInfinitelyFar;
    page.farthest = -kInfinitelyFar;
    worker.binned.clear();
    for (const BinnedMeshlet& one : sheet->rows[row + kSheetPages / 2]) {
      if (one.left < output.area.right && one.right > left) worker.binned.push_back(one);
    }
    if (!worker.binned.empty())
      worker.kernel->draw(sheet->scene, nullptr, output.area, worker.binned, {&output, 1});

    const std::lock_guard lock(mutex);
    ++pages_drawn;
    idle.push_back(std::move(worker));
  }

  Worker borrow_worker() {
    const std::lock_guard lock(mutex);
    if (idle.empty()) return {make_kernel(), {}};
    Worker worker = std::move(idle.back());
    idle.pop_back();
    return worker;
  }

  const PreparedScene& scene;
  Bounds bounds;
  bool has_ground;
  std::unique_ptr<Kernel> (*make_kernel)();
  TextureBinder textures;
  PreparedScene casters;
  std::vector<LightFrame> frames;  ///< Those that the sheets and pages were made in.
  LazyCache<Sheet> sheets;
  LazyCache<ShadowPage> pages;

  std::mutex mutex;
  std::vector<Worker> idle;
  std::size_t pages_drawn = 0;
};

ShadowMaps::ShadowMaps(const Preparation& scene, const InstructionSet& instruction_set)
    : state_(std::make_unique<State>(scene, instruction_set)) {
  follow_lights();
}

ShadowMaps::~ShadowMaps() = default;

void ShadowMaps::follow_lights() {
  for (int i = 0; i < std::ssize(state_->frames); ++i) {
    const LightFrame& frame = state_->scene.shadows[i].frame;
    if (std::exchange(state_->frames[i], frame) == frame) continue;
    state_->sheets.forget(i);
    state_->pages.forget(i);
  }
}

std::shared_ptr<const ShadowPage> ShadowMaps::page(const PageName& name) {
  return state_->pages.get(name, [&](ShadowPage& made) { state_->draw(name, made); });
}

std::size_t ShadowMaps::pages_drawn() const { return state_->pages_drawn; }

}  // namespace gouraud
