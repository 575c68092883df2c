# The library helio_protos, with the messages of proto/ as "proto/<name>.pb.h", and gRPC.
find_package(Protobuf 3.21 REQUIRED)
pkg_check_modules(GRPC REQUIRED IMPORTED_TARGET grpc++)
find_library(GRPC_REFLECTION_LIBRARY grpc++_reflection REQUIRED)

file(GLOB HELIO_PROTOS CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/proto/*.proto")
set(generated_root "${CMAKE_BINARY_DIR}/generated")
string(REPLACE "${PROJECT_SOURCE_DIR}/proto/" "${generated_root}/proto/" generated "${HELIO_PROTOS}")
list(TRANSFORM generated REPLACE "\\.proto$" ".pb.cc" OUTPUT_VARIABLE generated_sources)
list(TRANSFORM generated REPLACE "\\.proto$" ".pb.h" OUTPUT_VARIABLE generated_headers)
file(MAKE_DIRECTORY "${generated_root}")
string(REPLACE "${PROJECT_SOURCE_DIR}/" "" names "${HELIO_PROTOS}")
# By way of a descriptor set, as only then does reflection give JSON names. Else grpcurl would print created_at,
# where for KubeRay's server it prints createdAt.
add_custom_command(
  OUTPUT ${generated_sources} ${generated_headers}
  COMMAND protobuf::protoc "--proto_path=${PROJECT_SOURCE_DIR}" --include_imports --descriptor_set_out=all.pb ${names}
  COMMAND protobuf::protoc --descriptor_set_in=all.pb --cpp_out=. ${names}
  WORKING_DIRECTORY "${generated_root}"
  DEPENDS ${HELIO_PROTOS})

add_library(helio_protos STATIC ${generated_sources})
target_compile_options(helio_protos PRIVATE -w)
target_include_directories(helio_protos SYSTEM PUBLIC "${generated_root}")
target_link_libraries(helio_protos PUBLIC protobuf::libprotobuf)
