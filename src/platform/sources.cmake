# The headers here are the same on every system. posix/ and windows/ define what they leave open.
target_sources(gouraud_io PRIVATE
  src/platform/admission.cpp
  src/platform/folder.cpp
  src/platform/input_file.cpp
  src/platform/interrupt.cpp
  src/platform/wildcard.cpp
  src/platform/write_file.cpp)

if(WIN32)
  include(src/platform/windows/sources.cmake)
else()
  include(src/platform/posix/sources.cmake)
endif()
