# gouraud-web.js and gouraud-web.wasm, for the web site's worker. cmake/web.cmake provides the libraries.
add_executable(gouraud_web)
gouraud_compile(gouraud_web apps/web/*.cpp apps/viewer/*.cpp OPTIONS ${GOURAUD_COLD})
set_target_properties(gouraud_web PROPERTIES OUTPUT_NAME gouraud-web)
target_include_directories(gouraud_web PRIVATE src)
target_link_libraries(gouraud_web PRIVATE gouraud fmt::fmt nlohmann_json::nlohmann_json)
gouraud_embed(gouraud_web lesson_scene src/apps/viewer/lesson.toml)

# The code is optimised as it is compiled. Linking at -O2 would run wasm-opt too, and the one that
# comes with conda-forge's Emscripten is too old for that. With ASSERTIONS, the C library is one that
# Emscripten has built already.
target_link_options(gouraud_web PRIVATE
  -O1 -msimd128 -fwasm-exceptions --no-entry -Wl,--strip-all,--compress-relocations
  -sASSERTIONS=1 -sSTACK_OVERFLOW_CHECK=0
  -sEXPORT_ES6 -sENVIRONMENT=worker,node -sFORCE_FILESYSTEM
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=4MB
  -sEXPORTED_FUNCTIONS=_gouraud_ask,_gouraud_answer,_gouraud_answer_size
  -sEXPORTED_RUNTIME_METHODS=FS,HEAPU8,ccall)
