# Cross-compiles for 64-bit Windows with Debian's mingw-w64, against the static libraries that
# scripts/windows builds.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

get_filename_component(prefix ${CMAKE_CURRENT_LIST_DIR}/../build-windows/libraries ABSOLUTE)
set(CMAKE_FIND_ROOT_PATH ${prefix})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)

# GCC keeps the stack aligned to only 16 bytes on Windows, where AVX's aligned moves need 32 or 64.
set(CMAKE_CXX_FLAGS_INIT -Wa,-muse-unaligned-vector-move)
