target_sources(gouraud_core PRIVATE
  src/raster/clipping.cpp)
