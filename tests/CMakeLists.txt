find_package(GTest REQUIRED)

# One program for each folder of *_test.cpp files. Each runs as one CTest test. It links the whole
# library, or the part named after the folder, which proves that the part stands alone.
function(add_test_folder folder)
  set(library gouraud)
  if(ARGN)
    set(library ${ARGN})
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_include_directories(${folder}_tests PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${folder}_tests PRIVATE GOURAUD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Test code is large and runs once: compiling it takes longer than optimising it could save.
  target_compile_options(${folder}_tests PRIVATE -O0)
  target_link_libraries(${folder}_tests PRIVATE ${library} fmt::fmt GTest::gmock GTest::gtest_main)
  add_test(NAME ${folder} COMMAND ${folder}_tests)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */suite.cmake)
foreach(suite IN LISTS suites)
  include(${suite})
endforeach()
