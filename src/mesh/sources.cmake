target_sources(gouraud PRIVATE
  src/mesh/corners.cpp
  src/mesh/normals.cpp
  src/mesh/parallel.cpp
  src/mesh/shapes.cpp
  src/mesh/triangulate.cpp)
