target_sources(gouraud_core PRIVATE
  src/base/angles.cpp
  src/base/error.cpp
  src/base/parallel.cpp
  src/base/strings.cpp)

find_package(TBB REQUIRED)
target_link_libraries(gouraud_core PRIVATE TBB::tbb)
