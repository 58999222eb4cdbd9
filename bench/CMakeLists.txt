# The llvmpipe peer, with the stock builds of tinyobjloader and stb. compare.py builds it.
find_package(OpenGL QUIET COMPONENTS OpenGL EGL)
if(NOT TARGET OpenGL::EGL)
  return()
endif()

add_executable(llvmpipe_peer EXCLUDE_FROM_ALL llvmpipe_peer.cpp)
target_compile_options(llvmpipe_peer PRIVATE -O2 -Wno-shadow)
target_link_libraries(llvmpipe_peer PRIVATE Eigen3::Eigen OpenGL::EGL OpenGL::OpenGL tinyobjloader stb)
