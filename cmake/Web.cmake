# Builds the console's pages in web/, for SOURCE of TARGET to include as <web_files.inc>. Without a Node.js that
# is new enough, that file is empty and the program has no console.
function(helio_embed_web target source)
  set(web "${PROJECT_SOURCE_DIR}/web")
  set(output "${PROJECT_BINARY_DIR}/web")
  find_program(HELIO_NODE node)
  find_program(HELIO_NPM npm)
  if(HELIO_BUILD_CONSOLE AND HELIO_NODE AND HELIO_NPM)
    execute_process(COMMAND "${HELIO_NODE}" --print process.versions.node OUTPUT_VARIABLE version)
  endif()
  if(version VERSION_GREATER_EQUAL 20.19)
    cmake_path(GET HELIO_NODE PARENT_PATH node_folder)
    set(npm "${CMAKE_COMMAND}" -E env --modify "PATH=path_list_prepend:${node_folder}" "${HELIO_NPM}" --silent)
    add_custom_command(OUTPUT "${web}/node_modules/.package-lock.json" DEPENDS "${web}/package-lock.json"
      COMMAND ${npm} ci --ignore-scripts --no-audit --no-fund WORKING_DIRECTORY "${web}" COMMENT "Installing the console's packages")
    file(GLOB_RECURSE inputs CONFIGURE_DEPENDS "${web}/src/*")
    add_custom_command(OUTPUT "${output}/web_files.inc"
      DEPENDS ${inputs} "${web}/index.html" "${web}/vite.config.ts" "${web}/node_modules/.package-lock.json"
      COMMAND ${npm} run build -- --outDir "${output}" WORKING_DIRECTORY "${web}" COMMENT "Building the console")
  else()
    message(STATUS "Building without the web console, which needs Node.js 20.19 or later, and npm")
    set(output "${PROJECT_BINARY_DIR}/no-web")
    file(CONFIGURE OUTPUT "${output}/web_files.inc" CONTENT "")
  endif()
  target_include_directories(${target} SYSTEM PRIVATE "${output}")
  set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${output}/web_files.inc" SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
