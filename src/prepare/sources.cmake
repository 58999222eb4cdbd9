target_sources(gouraud_core PRIVATE
  src/prepare/contact.cpp
  src/prepare/empty_image.cpp
  src/prepare/lights.cpp
  src/prepare/lost_precision.cpp
  src/prepare/markers.cpp
  src/prepare/materials.cpp
  src/prepare/prepared_scene.cpp)
