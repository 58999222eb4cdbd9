target_sources(gouraud PRIVATE src/core/angles.cpp src/core/error.cpp src/core/image.cpp)
