# A user's project. It fetches gouraud if GOURAUD_URL is set, and otherwise finds it installed.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(GOURAUD_URL)
  include(FetchContent)
  FetchContent_Declare(gouraud GIT_REPOSITORY ${GOURAUD_URL} GIT_TAG main)
  FetchContent_MakeAvailable(gouraud)
else()
  find_package(gouraud 0.3 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE gouraud::gouraud)

enable_testing()
gouraud_add_golden_tests()
