target_sources(gouraud_core PRIVATE
  src/mesh/clustering.cpp
  src/mesh/corners.cpp
  src/mesh/mesh.cpp
  src/mesh/meshlets.cpp
  src/mesh/normals.cpp
  src/mesh/prepared_mesh.cpp
  src/mesh/positions.cpp
  src/mesh/shapes.cpp
  src/mesh/specks.cpp
  src/mesh/sweep.cpp
  src/mesh/triangulate.cpp)
