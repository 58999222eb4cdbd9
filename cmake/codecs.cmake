# add_codecs(<Draco's folder> <meshoptimizer's> <libwebp's>)
#
# For Windows and WebAssembly: makes the static libraries draco, meshoptimizer and webp from their
# sources. Draco's own build takes minutes, and most of it is encoders that gouraud does not call.
function(add_codecs draco_folder meshopt_folder webp_folder)
  file(GLOB_RECURSE sources RELATIVE ${draco_folder}/src/draco ${draco_folder}/src/draco/*.cc)
  list(FILTER sources INCLUDE REGEX "^(attributes|compression|core|mesh|metadata|point_cloud)/")
  list(FILTER sources EXCLUDE REGEX "test|encod|builder|cleanup|equivalent|kd_tree|algorithms/")
  list(TRANSFORM sources PREPEND ${draco_folder}/src/draco/)
  add_library(draco STATIC ${sources})
  set_target_properties(draco PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  file(CONFIGURE OUTPUT codecs/draco/draco_features.h CONTENT [[
#define DRACO_MESH_COMPRESSION_SUPPORTED
#define DRACO_NORMAL_ENCODING_SUPPORTED
#define DRACO_STANDARD_EDGEBREAKER_SUPPORTED
]])
  target_include_directories(draco SYSTEM PUBLIC
    ${draco_folder}/src ${CMAKE_CURRENT_BINARY_DIR}/codecs)

  add_library(meshoptimizer STATIC
    ${meshopt_folder}/src/indexcodec.cpp ${meshopt_folder}/src/vertexcodec.cpp)

  file(GLOB sources ${webp_folder}/src/*/*.c ${webp_folder}/sharpyuv/*.c)
  list(FILTER sources EXCLUDE REGEX "/(de)?mux/[^/]*$|_(mips[^/]*|msa|neon)[.]c$")
  # The site writes no WebP, and has none of x86's instructions.
  if(EMSCRIPTEN)
    list(FILTER sources EXCLUDE REGEX "/(enc|sharpyuv)/[^/]*$|(enc|cost|ssim|_sse[0-9]+)[^/]*[.]c$")
  endif()
  add_library(webp STATIC ${sources})
  target_include_directories(webp PRIVATE ${webp_folder})

  foreach(library draco meshoptimizer webp)
    target_compile_options(${library} PRIVATE -w)
  endforeach()
endfunction()
