cmake_minimum_required(VERSION 3.25)
project(egocast_sender LANGUAGES C)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
add_compile_options(-Wall -Wextra)
include(GNUInstallDirs)

find_package(PkgConfig REQUIRED)
pkg_check_modules(GSTREAMER REQUIRED IMPORTED_TARGET gstreamer-1.0>=1.22)
pkg_check_modules(DEPENDENCIES REQUIRED IMPORTED_TARGET
  gstreamer-app-1.0 gstreamer-sdp-1.0 gstreamer-video-1.0 gstreamer-webrtc-1.0 json-glib-1.0 libcurl)
pkg_search_module(MSGPACK REQUIRED IMPORTED_TARGET msgpack-c msgpack)

add_library(egocast_sender
  src/connection.c src/expression.c src/join_request.c src/messages.c src/sender.c src/tracking.c src/video_encoder.c)
add_library(egocast::sender ALIAS egocast_sender)
target_include_directories(egocast_sender PUBLIC include)
target_compile_definitions(egocast_sender PRIVATE GST_USE_UNSTABLE_API)
target_link_libraries(egocast_sender PUBLIC PkgConfig::GSTREAMER PRIVATE PkgConfig::DEPENDENCIES PkgConfig::MSGPACK m)
install(TARGETS egocast_sender)
install(DIRECTORY include/ TYPE INCLUDE)

if(PROJECT_IS_TOP_LEVEL)
  add_executable(stream_recording examples/stream_recording.c)
  target_link_libraries(stream_recording PRIVATE egocast_sender PkgConfig::DEPENDENCIES)

  find_path(OPENXR_INCLUDE_DIRECTORY openxr/openxr.h)
  if(OPENXR_INCLUDE_DIRECTORY)
    add_library(openxr_tracking OBJECT examples/openxr_tracking.c)
    target_include_directories(openxr_tracking PRIVATE ${OPENXR_INCLUDE_DIRECTORY})
    target_link_libraries(openxr_tracking PRIVATE egocast_sender)
  endif()

  add_executable(send_gesture tests/send_gesture.c)
  target_link_libraries(send_gesture PRIVATE egocast_sender)

  enable_testing()
  add_executable(test_vectors tests/test_vectors.c)
  target_include_directories(test_vectors PRIVATE src)
  target_link_libraries(test_vectors PRIVATE egocast_sender PkgConfig::DEPENDENCIES PkgConfig::MSGPACK m)
  add_test(NAME test_vectors COMMAND test_vectors ${PROJECT_SOURCE_DIR}/../test_vectors.json)
endif()
