# gouraud_compile(<target> <pattern>... [OPTIONS <flag>...])
#
# Compiles the files of src/ that match a pattern, and that no earlier call has taken, into <target>.
# They become one translation unit: most of a small file's time would go on the libraries' headers.
# So the private names of one unit's files must differ.
function(gouraud_compile target)
  cmake_parse_arguments(PARSE_ARGV 1 unit "" "" OPTIONS)
  list(GET unit_UNPARSED_ARGUMENTS 0 name)
  string(REGEX REPLACE "/?[*]?[.]cpp$" "" name ${name})
  string(MAKE_C_IDENTIFIER ${name} name)

  list(TRANSFORM unit_UNPARSED_ARGUMENTS PREPEND ${PROJECT_SOURCE_DIR}/src/ OUTPUT_VARIABLE patterns)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src ${patterns})
  get_property(taken GLOBAL PROPERTY gouraud_compiled_files)
  list(REMOVE_ITEM files ${taken})
  set_property(GLOBAL APPEND PROPERTY gouraud_compiled_files ${files})

  list(TRANSFORM files REPLACE ".+" "#include \"\\0\"  // NOLINT\n")
  list(JOIN files "" includes)
  set(source ${PROJECT_BINARY_DIR}/units/${name}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "${includes}")
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${unit_OPTIONS}")
endfunction()

# Optimising fully would only slow the build of cold code, which sees no pixels or vertices, and of
# warm code, which takes a small share of any command's time.
set(GOURAUD_COLD $<$<NOT:$<CONFIG:Debug>>:-Og>)
set(GOURAUD_WARM $<$<NOT:$<CONFIG:Debug>>:-O1>)

# Position-independent code may not otherwise inline one of a unit's public functions into another.
set(GOURAUD_INLINE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)

# A browser downloads the code before it draws anything, so there it is made small.
if(EMSCRIPTEN)
  set(GOURAUD_COLD -Oz)
  set(GOURAUD_WARM -Os)
endif()
