# One library for each folder. tools/check_layers.py holds which folder may include which.
function(helio_library folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cc")
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(helio_${folder} STATIC ${sources})
  target_include_directories(helio_${folder} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(helio_${folder} PUBLIC ${ARGN})
endfunction()

helio_library(base Boost::json fmt::fmt OpenSSL::Crypto "${CCTZ_LIBRARY}" "${YAML_LIBRARY}")
helio_library(model helio_base)
helio_library(layout helio_model)
helio_library(render helio_layout)
helio_library(plan helio_render)
helio_library(os helio_base spdlog::spdlog)
helio_library(net helio_os Boost::url OpenSSL::SSL "${NGHTTP2_LIBRARY}")
helio_library(kube helio_net)
helio_library(ray helio_net "${MINIZIP_LIBRARY}" ZLIB::ZLIB)
helio_library(operator helio_plan helio_kube helio_ray)
helio_library(local helio_layout helio_ray)
helio_library(webhook helio_render helio_kube)
helio_library(cli helio_operator helio_webhook helio_local CLI11::CLI11)

target_include_directories(helio_ray SYSTEM PRIVATE "${PROTOZERO_INCLUDE_DIR}")

add_executable(helio cli/main.cc)
target_link_libraries(helio PRIVATE helio_cli)
install(TARGETS helio)

helio_embed(helio_model model/kubernetes_types.json)
helio_embed(helio_render render/clean_redis.py)
helio_embed(helio_render render/install.yaml)
helio_embed(helio_render render/submit.py)
helio_embed(helio_local local/confine.py)
helio_embed(helio_local local/default_worker.py)

set_source_files_properties(net/http_client.cc cli/install.cc cli/verb.cc
  PROPERTIES COMPILE_DEFINITIONS HELIO_VERSION="${PROJECT_VERSION}")
