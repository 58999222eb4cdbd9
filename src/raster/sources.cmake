target_sources(gouraud PRIVATE src/raster/clipping.cpp)
