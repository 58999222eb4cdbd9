# gouraud_core: src/base and this folder. It draws, and opens no file.
find_package(TBB REQUIRED)
find_package(hwy REQUIRED)
target_link_libraries(gouraud_core PRIVATE TBB::tbb)

# In a browser, threads need headers that a static host does not send.
if(EMSCRIPTEN)
  gouraud_compile(gouraud_core base/*.cpp base/loops/serial.cpp)
else()
  gouraud_compile(gouraud_core base/*.cpp base/loops/tbb.cpp OPTIONS ${GOURAUD_INLINE})
endif()
gouraud_compile(gouraud_core renderer/mesh/*.cpp)
gouraud_compile(gouraud_core renderer/scene/*.cpp renderer/prepare/*.cpp)
gouraud_compile(gouraud_core renderer/pipeline/*.cpp renderer/raster/*.cpp renderer/texture/*.cpp)

include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-mmove-max=512 GOURAUD_HAS_MOVE_MAX)

if(EMSCRIPTEN)
  set(GOURAUD_INSTRUCTION_SETS wasm)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(GOURAUD_INSTRUCTION_SETS scalar sse4 avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(GOURAUD_INSTRUCTION_SETS scalar neon)
else()
  set(GOURAUD_INSTRUCTION_SETS scalar)
endif()

# Compiles a target's vector code for one instruction set. Highway marks those functions with it, so
# there is no -m flag: that would also reach inline functions that all files share. Only Highway's
# headers are used.
function(gouraud_use_instruction_set target name)
  string(TOUPPER HWY_${name} highway_target)
  string(REPLACE AVX512 AVX3 highway_target ${highway_target})
  target_include_directories(${target} SYSTEM PRIVATE
    $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(${target} PRIVATE HWY_BASELINE_TARGETS=${highway_target}
    HWY_COMPILE_ONLY_STATIC HWY_BROKEN_EMU128=1 HWY_IS_DEBUG_BUILD=0 HWY_DISABLE_PCLMUL_AES)
  # The code is vectors already. Packing its counters into more would only put them on a slow path.
  target_compile_options(${target} PRIVATE
    -Wno-psabi -fno-semantic-interposition -fno-tree-vectorize -fno-tree-slp-vectorize)
  # Nor is there anything to gain by making a loop for each array that one loop fills.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-loop-distribution>)
  # A header of plain structs has no function for Highway to mark.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-pragma-clang-attribute>)
  # g++ would copy a struct of vectors 16 bytes at a time, and the next load would then stall.
  if(GOURAUD_HAS_MOVE_MAX)
    target_compile_options(${target} PRIVATE -mmove-max=512 -mstore-max=512)
  endif()
  # g++ leaves implicit constructors unmarked, and NEON's types need them to match Highway's mark.
  # The extension adds only instructions that nothing here calls.
  if(name STREQUAL neon)
    target_compile_options(${target} PRIVATE -march=armv8-a+crypto)
  endif()
endfunction()

foreach(name IN LISTS GOURAUD_INSTRUCTION_SETS)
  add_library(gouraud_${name} OBJECT src/renderer/pipeline/dispatch/kernel.cpp)
  set_target_properties(gouraud_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(gouraud_${name} PRIVATE include src)
  target_compile_definitions(gouraud_${name} PRIVATE GOURAUD_MAKE_KERNEL=make_${name}_kernel)
  gouraud_use_instruction_set(gouraud_${name} ${name})
  target_sources(gouraud_core PRIVATE $<TARGET_OBJECTS:gouraud_${name}>)
endforeach()

# Where there are vectors, the scalar kernel serves mostly to check them.
if(TARGET gouraud_sse4 OR TARGET gouraud_neon)
  target_compile_options(gouraud_scalar PRIVATE ${GOURAUD_WARM})
endif()
