target_sources(gouraud_core PRIVATE
  src/prepare/contact.cpp
  src/prepare/coplanarity.cpp
  src/prepare/lights.cpp
  src/prepare/markers.cpp
  src/prepare/materials.cpp
  src/prepare/mesh_transform.cpp
  src/prepare/preparation.cpp
  src/prepare/texture_binding.cpp)
