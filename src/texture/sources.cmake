target_sources(gouraud_core PRIVATE
  src/texture/alpha_coverage.cpp
  src/texture/bleeding.cpp
  src/texture/image.cpp
  src/texture/mipmaps.cpp
  src/texture/texture.cpp)
