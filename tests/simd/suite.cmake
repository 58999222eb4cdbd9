# The same tests, built for each instruction set as the kernels are.
foreach(name IN LISTS GOURAUD_INSTRUCTION_SETS)
  add_executable(simd_${name}_tests simd/math_test.cpp)
  target_include_directories(simd_${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(simd_${name}_tests PRIVATE GOURAUD_INSTRUCTION_SET="${name}")
  target_link_libraries(simd_${name}_tests PRIVATE gouraud GTest::gtest_main)
  gouraud_use_instruction_set(simd_${name}_tests ${name})
  add_test(NAME simd_${name} COMMAND simd_${name}_tests)
endforeach()
