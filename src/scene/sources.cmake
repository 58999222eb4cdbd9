target_sources(gouraud PRIVATE src/scene/validate.cpp)
