# The JNI library. The script `build` beside this file runs it; JDK names the JDK's home.
cmake_minimum_required(VERSION 3.16)
project(blindsum_seal LANGUAGES CXX)

find_package(SEAL REQUIRED)
if(SEAL_VERSION VERSION_LESS 4.1)
  message(FATAL_ERROR "Blindsum needs SEAL 4.1 or newer, but found ${SEAL_VERSION}")
endif()

add_library(blindsum_seal SHARED bridge.cpp engine.cpp)
set_target_properties(blindsum_seal PROPERTIES CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden)
target_compile_options(blindsum_seal PRIVATE -Wall -Wextra)
target_include_directories(blindsum_seal SYSTEM PRIVATE ${JDK}/include ${JDK}/include/linux)
target_link_options(blindsum_seal PRIVATE -s -Wl,--exclude-libs,ALL -Wl,--no-undefined)
if(TARGET SEAL::seal)
  target_link_libraries(blindsum_seal PRIVATE SEAL::seal)
else()
  target_link_libraries(blindsum_seal PRIVATE SEAL::seal_shared)
endif()
