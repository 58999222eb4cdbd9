#include "apps/web/marking.h"

#include <optional>
#include <utility>

#include "apps/viewer/answers.h"
#include "base/json_text.h"
#include "gouraud/marking.h"
#include "tools/diagnose/rounding.h"

namespace gouraud::web {

std::string mark(const Scene& scene, const std::filesystem::path& reference,
                 const std::filesystem::path& image) {
  const Image expected = load_image(reference);
  const Image actual = load_image(image);
  // The verdict is that of `gouraud grade`.
  const bool has_size = actual.width == expected.width && actual.height == expected.height;
  const Image settled =
      has_size ? diagnosis::without_rounding(scene, expected, actual, scene.test.max_delta)
               : actual;
  Findings findings{compare(expected, settled, scene.test)};
  if (!findings.comparison.matches()) findings = examine(scene, expected, actual, scene.test);

  Json facts = Json::parse(to_json(findings));
  const std::optional<Diagnosis> diagnosis = std::exchange(findings.diagnosis, std::nullopt);
  facts["text"] = (diagnosis ? diagnosis->text() + "\n\n" : "") + findings.text();
  std::string pixels;
  const Image difference = diff_image(expected, settled, scene.test);
  for (const Image* each : {&expected, &actual, &difference}) {
    facts["images"].push_back({{"width", each->width}, {"height", each->height}});
    viewer::append_rgba(*each, pixels);
  }
  return json_text(facts) + '\n' + pixels;
}

}  // namespace gouraud::web
