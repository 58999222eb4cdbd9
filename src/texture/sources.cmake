target_sources(gouraud_core PRIVATE
  src/texture/image.cpp
  src/texture/mipmaps.cpp
  src/texture/texture.cpp)
