// Two mistakes can hide each other: upside down with gamma applied is no nearer to either alone.
// So pairs are tried too. Those that need no new render are all tried. For the rest, adding up
// each mistake's own change gives a rough picture, and only the most promising are drawn.
#include "diagnose/search.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "golden/pixels.h"

namespace gouraud::golden {
namespace {

constexpr std::size_t kPairsDrawn = 8;
constexpr std::size_t kLightsDrawn = 4;
constexpr std::int64_t kFewestVotes = 8;
constexpr double kMajority = 0.85;

/// Indices of none, one or two mistakes, in rising order.
using Guess = std::vector<std::size_t>;

Guess joined(Guess guess, std::size_t mistake) {
  guess.insert(std::upper_bound(guess.begin(), guess.end(), mistake), mistake);
  return guess;
}

/// The `count` items with the lowest scores; the earlier on a tie.
template <typename Item, typename Score>
std::vector<Item> lowest(const std::vector<Item>& items, std::size_t count, Score score) {
  std::vector<std::pair<std::int64_t, std::size_t>> ranks(items.size());
  tbb::parallel_for(std::size_t{0}, items.size(), [&](std::size_t i) {
    ranks[i] = {score(items[i]), i};
  });
  std::sort(ranks.begin(), ranks.end());
  std::vector<Item> best;
  for (std::size_t i = 0; i < std::min(count, items.size()); ++i) {
    best.push_back(items[ranks[i].second]);
  }
  return best;
}

class Search {
 public:
  Search(const Case& problem, int slack)
      : case_(problem),
        slack_(slack),
        sampler_(problem.right, problem.wrong, slack),
        wrong_(sampler_(problem.wrong)),
        mistakes_(picture_mistakes(problem.background)),
        picture_mistake_count_(mistakes_.size()) {
    drawn_[{}] = sampler_(problem.right);
    original_distance_ = best_distance_ = nearest_distance_ = distance(drawn_[{}], wrong_, slack);
  }

  std::vector<Mistake> run() {
    try_picture_mistakes();
    for (Mistake& mistake : scene_mistakes(case_.scene)) {
      if (!solved()) try_scene_mistake(std::move(mistake));
    }
    if (!solved()) try_missing_lights();
    if (!solved()) try_likely_pairs();
    if (!solved()) try_partners_of_nearest();

    std::vector<Mistake> found;
    for (const std::size_t index : best_) found.push_back(mistakes_[index]);
    return found;
  }

 private:
  bool solved() const { return best_distance_ == 0 && best_.size() < 2; }

  void try_picture_mistakes() {
    for (std::size_t first = 0; first < picture_mistake_count_; ++first) {
      consider({first});
      for (std::size_t second = 0; second < first; ++second) {
        if (mistakes_[first].id != mistakes_[second].id) consider({second, first});
      }
    }
  }

  /// Alone, and with each picture mistake.
  void try_scene_mistake(Mistake mistake) {
    const std::size_t index = mistakes_.size();
    mistakes_.push_back(std::move(mistake));
    consider({index});
    if (drawn_[{index}] == drawn_[{}]) return;
    effective_.push_back(index);
    for (std::size_t other = 0; other < picture_mistake_count_; ++other) consider({other, index});
  }

  /// Drawing the scene without each of n lights would cost n^2. Drawing each alone costs n, and
  /// subtracting that from a picture shows roughly how it would look without the light.
  void try_missing_lights() {
    std::vector<std::size_t> lights;
    for (std::size_t i = 0; i < case_.scene.lights.size(); ++i) {
      if (case_.scene.lights[i].enabled) lights.push_back(i);
    }
    if (lights.size() > 2 * kLightsDrawn) lights = likely_missing(lights);
    for (const std::size_t light : lights) {
      if (!solved()) try_scene_mistake(missing_light(case_.scene, light));
    }
  }

  std::vector<std::size_t> likely_missing(const std::vector<std::size_t>& lights) {
    // The light may be the only mistake, or go with the likeliest other one.
    std::vector<Guess> partners = {{}};
    if (!nearest_single_.empty()) partners.push_back(nearest_single_);

    std::vector<std::size_t> likely;
    for (const Guess& partner : partners) {
      const Image start = sample(scene_part(partner));
      const std::int64_t before = distance(finish(start, partner), wrong_, 0);
      std::vector<std::int64_t> scores(case_.scene.lights.size());
      for (const std::size_t light : lights) {
        const Image guessed = finish(without(start, light_alone(light)), partner);
        scores[light] = distance(guessed, wrong_, 0) - before;
      }
      for (const std::size_t light :
           lowest(lights, kLightsDrawn, [&](std::size_t i) { return scores[i]; })) {
        if (std::count(likely.begin(), likely.end(), light) == 0) likely.push_back(light);
      }
    }
    return likely;
  }

  const Image& light_alone(std::size_t light) {
    Image& alone = lights_alone_[light];
    if (alone.pixels.empty()) {
      Scene scene = case_.scene;
      isolate_light(scene, light);
      alone = sampler_(render(scene, case_.options));
    }
    return alone;
  }

  /// A channel at 255 may have had light to spare, so it stays.
  static Image without(Image picture, const Image& light) {
    for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
      if (picture.pixels[i] == 255 || i % picture.channels == 3) continue;
      picture.pixels[i] = std::max(picture.pixels[i] - light.pixels[i], 0);
    }
    return picture;
  }

  void try_likely_pairs() {
    std::vector<Guess> pairs;
    for (const std::size_t first : effective_) {
      for (const std::size_t second : effective_) {
        if (first < second && go_together(first, second)) pairs.push_back({first, second});
      }
    }
    const auto rough_distance = [&](const Guess& pair) {
      Image sum = drawn_.at({});
      const std::vector<std::uint8_t>& first = drawn_.at({pair[0]}).pixels;
      const std::vector<std::uint8_t>& second = drawn_.at({pair[1]}).pixels;
      for (std::size_t i = 0; i < sum.pixels.size(); ++i) {
        sum.pixels[i] = std::clamp(first[i] + second[i] - sum.pixels[i], 0, 255);
      }
      return distance(sum, wrong_, slack_);
    };
    for (const Guess& pair : lowest(pairs, kPairsDrawn, rough_distance)) {
      if (best_distance_ > 0) consider(pair);
    }
  }

  /// Changes do not add up where one mistake uncovers what the other changes. But then the first
  /// is usually the nearest alone.
  void try_partners_of_nearest() {
    const Guess nearest = scene_part(nearest_single_);
    if (nearest.empty()) return;
    for (std::size_t other = picture_mistake_count_; other < mistakes_.size(); ++other) {
      if (best_distance_ > 0 && go_together(nearest[0], other)) consider(joined(nearest, other));
    }
  }

  bool go_together(std::size_t a, std::size_t b) const {
    return a != b && (mistakes_[a].id != mistakes_[b].id || mistakes_[a].id == "light_missing");
  }

  /// Makes the guess the best if it is nearer and borne out. A pair must be clearly nearer than a
  /// single mistake, and a single one replaces a pair that is not.
  void consider(const Guess& guess) {
    const Image guessed = sample(guess);
    const std::int64_t left = distance(guessed, wrong_, slack_);
    if (guess.size() == 1 && left < nearest_distance_) {
      nearest_single_ = guess;
      nearest_distance_ = left;
    }
    const std::int64_t margin = original_distance_ / 2000;
    const auto cost = [&](const Guess& g, std::int64_t d) {
      return 2 * (d + (g.size() == 2 ? margin : 0)) + static_cast<std::int64_t>(g.size());
    };
    if (cost(guess, left) >= cost(best_, best_distance_)) return;
    for (std::size_t i = 0; i < guess.size(); ++i) {
      const Guess others = guess.size() == 2 ? Guess{guess[1 - i]} : Guess{};
      if (!borne_out(mistakes_[guess[i]], sample(others), guessed, left)) return;
    }
    best_ = guess;
    best_distance_ = left;
  }

  /// Coming nearer proves little: anything that darkens comes nearer to a darker picture. Nearly
  /// all the pixels that the mistake changes must have the very values that it predicts.
  bool borne_out(const Mistake& mistake, const Image& others, const Image& guessed,
                 std::int64_t left) const {
    const Votes votes = count_votes(others, guessed, wrong_, case_.background, slack_);
    const auto most = [&](std::int64_t count) {
      return static_cast<double>(count) >= kMajority * static_cast<double>(votes.cast);
    };
    if (votes.cast < kFewestVotes) return false;

    // An object that has merely moved leaves background behind too, but turns up somewhere else.
    if (most(votes.background) && 20 * left > original_distance_) return false;

    // Shapes in the right places show a turned picture, even if its lighting is wrong as well.
    return most(mistake.turns_picture ? votes.nearer : votes.right);
  }

  Guess scene_part(Guess guess) const {
    std::erase_if(guess, [&](std::size_t index) { return index < picture_mistake_count_; });
    return guess;
  }

  Image finish(Image picture, const Guess& guess) const {
    for (const std::size_t index : guess) {
      if (index < picture_mistake_count_) mistakes_[index].in_picture(picture);
    }
    return picture;
  }

  Image sample(const Guess& guess) {
    const Guess in_scene = scene_part(guess);
    Image& drawn = drawn_[in_scene];
    if (drawn.pixels.empty()) {
      std::vector<const Mistake*> made;
      for (const std::size_t index : in_scene) made.push_back(&mistakes_[index]);
      drawn = sampler_(case_.draw(made));
    }
    return finish(drawn, guess);
  }

  const Case& case_;
  int slack_;
  Sampler sampler_;
  Image wrong_;
  std::vector<Mistake> mistakes_;  // The picture mistakes, then the scene mistakes tried so far.
  std::size_t picture_mistake_count_;
  std::vector<std::size_t> effective_;  // The scene mistakes that change the picture.
  std::map<Guess, Image> drawn_;        // By scene mistakes.
  std::map<std::size_t, Image> lights_alone_;
  std::int64_t original_distance_ = 0;
  Guess best_;
  std::int64_t best_distance_ = 0;
  Guess nearest_single_;  // Whether it is borne out or not.
  std::int64_t nearest_distance_ = 0;
};

}  // namespace

Image Case::draw(const std::vector<const Mistake*>& mistakes) const {
  std::optional<Scene> changed;
  for (const Mistake* mistake : mistakes) {
    if (mistake->in_scene) mistake->in_scene(changed ? *changed : changed.emplace(scene));
  }
  Image picture = changed ? render(*changed, options) : right;
  for (const Mistake* mistake : mistakes) {
    if (!mistake->one_row_up) continue;
    const auto second_row = picture.pixels.begin() + picture.offset(0, 1);
    std::copy(second_row, picture.pixels.end(), picture.pixels.begin());
  }
  for (const Mistake* mistake : mistakes) {
    if (mistake->in_picture) mistake->in_picture(picture);
  }
  return picture;
}

std::vector<Mistake> find_mistakes(const Case& problem, int slack) {
  return Search(problem, slack).run();
}

}  // namespace gouraud::golden
