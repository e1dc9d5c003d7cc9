# h5x as the package HDF5, with the components C, HL, shared and static.
get_filename_component(_h5x_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

set(HDF5_VERSION_STRING 2.2.0)
set(HDF5_INCLUDE_DIR "${_h5x_prefix}/include")
set(HDF5_INCLUDE_DIRS "${HDF5_INCLUDE_DIR}")
set(HDF5_TOOLS_DIR "${_h5x_prefix}/bin")
set(HDF5_ENABLE_PARALLEL OFF)
set(HDF5_PROVIDES_PARALLEL OFF)
set(HDF5_PROVIDES_THREADSAFE ON)
set(HDF5_PROVIDES_HL_LIB ON)
set(HDF5_PROVIDES_ZLIB_SUPPORT ON)
set(HDF5_PROVIDES_SZIP_SUPPORT ON)

function(_h5x_library name kind file needs)
  if(NOT TARGET ${name})
    add_library(${name} ${kind} IMPORTED)
    set_target_properties(${name} PROPERTIES
      IMPORTED_LOCATION "${_h5x_prefix}/lib/${file}"
      INTERFACE_INCLUDE_DIRECTORIES "${HDF5_INCLUDE_DIR}"
      INTERFACE_LINK_LIBRARIES "${needs}")
  endif()
endfunction()
_h5x_library(hdf5-shared SHARED libhdf5.so.320 "")
_h5x_library(hdf5_hl-shared SHARED libhdf5_hl.so.320 hdf5-shared)
_h5x_library(hdf5-static STATIC libhdf5.a "pthread;dl;m")
_h5x_library(hdf5_hl-static STATIC libhdf5_hl.a hdf5-static)

foreach(_h5x_kind shared static)
  string(TOUPPER ${_h5x_kind} _h5x_upper)
  set(HDF5_C_${_h5x_upper}_LIBRARY hdf5-${_h5x_kind})
  set(HDF5_HL_${_h5x_upper}_LIBRARY hdf5_hl-${_h5x_kind})
  set(HDF5_${_h5x_kind}_C_FOUND TRUE)
  set(HDF5_${_h5x_kind}_HL_FOUND TRUE)
endforeach()

foreach(_h5x_part IN LISTS ${CMAKE_FIND_PACKAGE_NAME}_FIND_COMPONENTS)
  if(_h5x_part MATCHES "^(C|HL|shared|static)$")
    set(${CMAKE_FIND_PACKAGE_NAME}_${_h5x_part}_FOUND TRUE)
  elseif(${CMAKE_FIND_PACKAGE_NAME}_FIND_REQUIRED_${_h5x_part})
    set(${CMAKE_FIND_PACKAGE_NAME}_FOUND FALSE)
    set(${CMAKE_FIND_PACKAGE_NAME}_NOT_FOUND_MESSAGE "h5x has no component ${_h5x_part}")
  endif()
endforeach()
