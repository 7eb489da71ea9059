# What is installed, in the three components that tools/make-deb makes packages of. The program has
# its shaders, mods and map page built in.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS yonder)
install(DIRECTORY mod DESTINATION ${CMAKE_INSTALL_DATADIR}/yonder)
set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/yonder)
install(DIRECTORY docs DESTINATION ${doc_folder})
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${doc_folder})
if(YONDER_GRAPHICS)
    install(DIRECTORY share/ TYPE DATA)
endif()

if(NOT TARGET yonder_shared)
    return()
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME development)
install(TARGETS yonder_shared yonder_static EXPORT Yonder
        LIBRARY COMPONENT library NAMELINK_COMPONENT development
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/yonder TYPE INCLUDE)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/libyonder-dev)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Yonder)
install(EXPORT Yonder NAMESPACE Yonder:: FILE YonderConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(YonderConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/YonderConfigVersion.cmake DESTINATION ${package_folder})

list(TRANSFORM library_needs PREPEND -l OUTPUT_VARIABLE needs)
list(JOIN needs " " needs)
function(install_pkg_config name libs private_libs)
    file(CONFIGURE OUTPUT ${name}.pc @ONLY CONTENT [[
libdir=@CMAKE_INSTALL_FULL_LIBDIR@
includedir=@CMAKE_INSTALL_FULL_INCLUDEDIR@

Name: @name@
Description: Far meshes from blocks of nodes
Version: @PROJECT_VERSION@
Cflags: "-I${includedir}"
Libs: "-L${libdir}" @libs@
Libs.private: @private_libs@
]])
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
install_pkg_config(yonder -lyonder "${needs}")
install_pkg_config(yonder-static "-l:libyonder.a ${needs}" "")

get_property(loaded GLOBAL PROPERTY loaded_libraries)
list(JOIN loaded "\n" loaded)
file(CONFIGURE OUTPUT loaded-libraries.txt CONTENT "${loaded}\n")
