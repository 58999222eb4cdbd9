// The stages of the pipeline, as renderer.cpp calls them. Their code is written in vectors and
// compiled once for each instruction set; an object of this class is one thread's working memory.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "renderer/pipeline/outputs.h"
#include "renderer/pipeline/statistics.h"
#include "renderer/pipeline/tile_meshlets.h"

namespace gouraud {

class Stages {
 public:
  virtual ~Stages() = default;

  /// Stage 1. Appends those of a draw's meshlets, from `first` up to `end`, that may be seen.
  virtual void bound_meshlets(const PreparedScene& scene, int draw, int first, int end,
                              std::vector<BinnedMeshlet>& found) = 0;

  /// Starts a tile, whose meshlets are in `meshlets`, and then each of its layers.
  virtual void begin_tile(const PreparedScene& scene, std::span<const Output> outputs) = 0;
  virtual void clear_depth() = 0;

  /// Stage 2. Makes a meshlet's screen triangles in `region`. False if it has none, or is hidden.
  /// `next`, which may be null, is fetched from memory meanwhile.
  virtual bool assemble(const TileMeshlet& meshlet, const TileMeshlet* next,
                        const Rectangle& region) = 0;
  virtual float mean_depth() const = 0;  ///< Of those triangles.

  /// Stage 3. Scan-converts those triangles, and tests their depth.
  virtual void scan_convert(Pass pass) = 0;
  /// How much was scanned for the hits that wait in the A-buffer, as a share of the tile. It is 0
  /// only if none waits.
  virtual float waiting_area() const = 0;
  virtual bool overfull() const = 0;  ///< The tile must be split.

  /// Stages 4 and 5. They shade what stage 3 has found for this pass, and nothing else.
  /// `shade_pixels` takes only some of the hits that wait, and `blend` must follow it.
  virtual void shade_vertices(Pass pass) = 0;
  virtual void shade_pixels(Pass pass) = 0;

  /// Stage 6. Blends a pass's fragments into the samples; and at last writes the tile's pixels.
  virtual void blend(Pass pass) = 0;
  virtual void write_pixels(const Rectangle& tile) = 0;

  TileMeshlets meshlets;
  Statistics statistics;
};

/// Stages 2 to 6 for one tile, in renderer.cpp. `binned` holds every meshlet that touches it.
void draw_tile(const PreparedScene& scene, const Rectangle& tile,
               std::span<const BinnedMeshlet> binned, std::span<const Output> outputs,
               Stages& stages);

}  // namespace gouraud
