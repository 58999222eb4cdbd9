find_package(Eigen3 REQUIRED NO_MODULE)

target_sources(gouraud PRIVATE
  src/scene/chunked_mesh.cpp
  src/scene/clustering.cpp
  src/scene/contact.cpp
  src/scene/fitting.cpp
  src/scene/instances.cpp
  src/scene/markers.cpp
  src/scene/mesh.cpp
  src/scene/validate.cpp
  src/scene/view.cpp)

# Eigen's vector paths fuse and reorder sums, each instruction set in its own way.
target_compile_definitions(gouraud PRIVATE EIGEN_DONT_VECTORIZE)
target_include_directories(gouraud SYSTEM PRIVATE
  $<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>)
