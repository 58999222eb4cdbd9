target_sources(gouraud PRIVATE src/shading/mipmaps.cpp)
