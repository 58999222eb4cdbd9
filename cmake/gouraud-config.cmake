# find_package(gouraud): the library gouraud::gouraud and the program gouraud::command.
include(CMakeFindDependencyMacro)

# The library is static, so a program that links it links these too.
find_dependency(fmt)
find_dependency(JPEG)
find_dependency(pugixml)
find_dependency(TBB)
find_dependency(tomlplusplus)

include(${CMAKE_CURRENT_LIST_DIR}/gouraud-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/gouraud-golden-tests.cmake)
