# gouraud-web.js and gouraud-web.wasm, for the web site's worker. cmake/web.cmake provides the libraries.
add_executable(gouraud_web src/web/exports.cpp src/web/marking.cpp ${viewer_answers})
set_target_properties(gouraud_web PROPERTIES OUTPUT_NAME gouraud-web)
target_include_directories(gouraud_web PRIVATE src)
target_link_libraries(gouraud_web PRIVATE gouraud fmt::fmt nlohmann_json::nlohmann_json)
gouraud_embed(gouraud_web lesson_scene src/viewer/lesson.toml)

# Removes the sources whose paths match a pattern.
function(leave_out target pattern)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX "${pattern}")
  set_target_properties(${target} PROPERTIES SOURCES "${sources}")
endfunction()

# Threads need headers that a static host does not send.
leave_out(gouraud_core "/base/parallel[.]")
target_sources(gouraud_core PRIVATE src/base/parallel_serial.cpp)

# The site calls none of these, and they would only slow the build.
leave_out(gouraud "/export/|/marking/(page|results)|/explain/(plot|row|table|vertices)")
leave_out(gouraud "/golden/(accept|failure|framing|html|junit|markdown|reference|scene_|suite)")

# Highway marks a header's functions with the instruction set, and clang objects if it has none.
target_compile_options(gouraud_wasm PRIVATE -Wno-pragma-clang-attribute)

# The code is optimised as it is compiled. Linking at -O2 would run wasm-opt too, and the one that
# comes with conda-forge's Emscripten is too old for that. With ASSERTIONS, the C library is one that
# Emscripten has built already.
target_link_options(gouraud_web PRIVATE
  -O1 -msimd128 -fwasm-exceptions --no-entry -Wl,--strip-all -sASSERTIONS=1 -sSTACK_OVERFLOW_CHECK=0
  -sEXPORT_ES6 -sENVIRONMENT=worker,node -sFORCE_FILESYSTEM
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=4MB
  -sEXPORTED_FUNCTIONS=_gouraud_ask,_gouraud_answer,_gouraud_answer_size
  -sEXPORTED_RUNTIME_METHODS=FS,HEAPU8,ccall)
