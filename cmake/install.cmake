# cmake --install, find_package(gouraud) and cpack -G DEB.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/gouraud)

set_target_properties(gouraud_command PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS gouraud_core gouraud_io gouraud gouraud_command EXPORT gouraud-targets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/gouraud TYPE INCLUDE)
install(DIRECTORY docs/ TYPE DOC)
install(FILES src/apps/cli/gouraud.thumbnailer DESTINATION ${CMAKE_INSTALL_DATADIR}/thumbnailers)
install(FILES LICENSE TYPE DOC RENAME copyright)

# The notices of what is compiled in, from the Debian packages that the build took it from.
foreach(package
    fonts-dejavu-core libcli11-dev libcpp-httplib-dev libdraco-dev libeigen3-dev libfast-float-dev
    libfmt-dev libhwy-dev libstb-dev libtbb-dev libtinyobjloader-dev libtomlplusplus-dev
    nlohmann-json3-dev)
  install(FILES /usr/share/doc/${package}/copyright OPTIONAL
    DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party RENAME ${package}.txt)
endforeach()

install(EXPORT gouraud-targets NAMESPACE gouraud:: DESTINATION ${config_dir})
write_basic_package_version_file(gouraud-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/gouraud-config.cmake cmake/gouraud-golden-tests.cmake
  ${PROJECT_BINARY_DIR}/gouraud-config-version.cmake
  DESTINATION ${config_dir})

# The command writes its own manual page, from the table behind --help.
if(NOT CMAKE_CROSSCOMPILING)
  install(CODE "
    execute_process(COMMAND \"$<TARGET_FILE:gouraud_command>\" --manual COMMAND gzip -9n
      OUTPUT_FILE \"${PROJECT_BINARY_DIR}/gouraud.1.gz\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${PROJECT_BINARY_DIR}/gouraud.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The gouraud authors" CACHE STRING "The package's maintainer")
  set(CPACK_PACKAGE_DESCRIPTION
    "Renders models and scene files to PNG with the same pixels on every machine,
runs golden-image tests, and explains the lighting behind any pixel.
This package has the command and the static C++ library.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # Only a program that links the library needs these.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "libb64-dev, libdraco-dev, libfmt-dev, libisal-dev, libjpeg-dev, libmeshoptimizer-dev, \
libpugixml-dev, libtbb-dev, libtomlplusplus-dev, libwebp-dev")
  include(CPack)
endif()
