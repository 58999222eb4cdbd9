find_package(hwy REQUIRED)

target_sources(gouraud PRIVATE
  src/pipeline/empty_picture.cpp
  src/pipeline/instruction_sets.cpp
  src/pipeline/lights.cpp
  src/pipeline/materials.cpp
  src/pipeline/prepared_scene.cpp
  src/pipeline/renderer.cpp
  src/pipeline/tiling.cpp)

# Compiles `source` for one Highway target. Highway marks the kernels' functions with it, so no -m
# flag is needed: one would also reach the standard library's inline functions, which all files share.
function(gouraud_use_simd_target target highway_target)
  target_include_directories(${target} SYSTEM PRIVATE
    $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(${target} PRIVATE
    HWY_COMPILE_ONLY_STATIC HWY_BROKEN_EMU128=1 HWY_IS_DEBUG_BUILD=0
    HWY_BASELINE_TARGETS=${highway_target})
  # Vectors pass between functions only where both are built for the same instruction set.
  target_compile_options(${target} PRIVATE -Wno-psabi)
endfunction()

function(gouraud_add_kernels name highway_target)
  add_library(gouraud_${name} OBJECT src/pipeline/kernels.cpp ${ARGN})
  set_target_properties(gouraud_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(gouraud_${name} PRIVATE include src)
  target_compile_definitions(gouraud_${name} PRIVATE GOURAUD_MAKE_KERNELS=make_${name}_kernels)
  target_compile_options(gouraud_${name} PRIVATE -fno-semantic-interposition)
  target_link_libraries(gouraud_${name} PRIVATE fmt::fmt TBB::tbb)
  gouraud_use_simd_target(gouraud_${name} ${highway_target})
  target_sources(gouraud PRIVATE $<TARGET_OBJECTS:gouraud_${name}>)
endfunction()

gouraud_add_kernels(scalar HWY_SCALAR src/pipeline/explainer.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  gouraud_add_kernels(avx2 HWY_AVX2)
  gouraud_add_kernels(avx512 HWY_AVX3)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  gouraud_add_kernels(neon HWY_NEON)
endif()
