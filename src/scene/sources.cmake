target_sources(gouraud_core PRIVATE
  src/scene/fitting.cpp
  src/scene/instances.cpp
  src/scene/resolve.cpp
  src/scene/validate.cpp
  src/scene/view.cpp)
