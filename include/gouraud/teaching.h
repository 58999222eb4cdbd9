// An Explainer's numbers, written out for people and for programs. docs/explain.md has examples.
//
//   const PixelWorking working = Explainer(scene).pixel(80, 60);
//   std::cout << pixel_text(scene, working);
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "gouraud/explain.h"
#include "gouraud/scene.h"

namespace gouraud {

/// The calculation as a teacher would write it. However many lights and layers there are, it gives
/// the chief ones in full and sums up the rest. `working` must come from an Explainer of `scene`.
std::string pixel_text(const Scene& scene, const PixelWorking& working);

/// All of the calculation, under the field names of explain.h, with the names of objects, materials
/// and lights, and with the reason wherever a light gives nothing. What is unset is null. "blocks"
/// holds the sections and equations of `pixel_text`, for a page to draw.
std::string pixel_json(const Scene& scene, const PixelWorking& working);

/// kJson is {"columns": [...], "data": [[...], ...]}, with null for an empty cell.
enum class TableFormat { kCsv, kJson };

/// Is handed a long text piece by piece, in order, on the calling thread.
using TextSink = std::function<void(std::string_view)>;

/// A line for each vertex of each object: its inputs and its lit colours. Throws Error if the scene
/// is not valid.
void write_vertices(const Scene& scene, TableFormat format, const TextSink& sink);

/// A line for each pixel of row `y`, counted from the top. Throws Error if the scene is not valid
/// or the picture has no such row.
void write_row(const Scene& scene, int y, TableFormat format, const TextSink& sink);

/// An SVG graph of the bytes along row `y`. Throws as `write_row` does.
std::string plot_row(const Scene& scene, int y);

}  // namespace gouraud
