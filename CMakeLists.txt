cmake_minimum_required(VERSION 3.18...4.0)
project(fastdhc LANGUAGES CXX)

option(FASTDHC_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_package(Threads REQUIRED)

file(GLOB kernel_sources CONFIGURE_DEPENDS cpp/*/*.cpp)
file(GLOB binding_sources CONFIGURE_DEPENDS cpp/python/*.cpp)
list(REMOVE_ITEM kernel_sources ${binding_sources})

# No -march flag: cpp/runtime/isa.hpp picks the instruction set at run time.
add_library(kernels STATIC ${kernel_sources})
target_include_directories(kernels PUBLIC cpp)
target_link_libraries(kernels PUBLIC Threads::Threads)
if(NOT MSVC)
  target_compile_options(kernels PUBLIC -Wall -Wextra $<$<BOOL:${FASTDHC_WERROR}>:-Werror>)
endif()

set(PYBIND11_FINDPYTHON ON)
find_package(pybind11 CONFIG REQUIRED)
pybind11_add_module(_core ${binding_sources})
target_link_libraries(_core PRIVATE kernels ${CMAKE_DL_LIBS})
target_compile_definitions(
  _core PRIVATE FASTDHC_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
install(TARGETS _core DESTINATION fastdhc/_backends)
