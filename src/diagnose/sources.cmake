target_sources(gouraud PRIVATE
  src/diagnose/diagnose.cpp
  src/diagnose/evidence.cpp
  src/diagnose/picture_mistakes.cpp
  src/diagnose/remade_meshes.cpp
  src/diagnose/scene_mistakes.cpp
  src/diagnose/search.cpp)
