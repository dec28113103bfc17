# With BALLAST_LINT, writes for each folder one file that includes all its code, and enters that file in
# compile_commands.json with its target's flags. clang-tidy then reads the system headers once per folder.
# Such a build tree serves `./dev lint` only and cannot be linked.

if(BALLAST_LINT)
  file(REMOVE_RECURSE "${PROJECT_BINARY_DIR}/units")
endif()

# Rules that generate headers add themselves to this target, which is built before linting.
if(PROJECT_IS_TOP_LEVEL)
  add_custom_target(generated_headers)
endif()

# The unit is named for `folder` and also covers any folders listed after it.
function(ballast_lint_folder target folder)
  if(NOT BALLAST_LINT)
    return()
  endif()
  set(text "")
  foreach(extension IN ITEMS hpp cpp)
    foreach(covered IN LISTS ARGN folder)
      file(GLOB_RECURSE files "${BALLAST_ROOT}/${covered}/*.${extension}")
      foreach(file IN LISTS files)
        string(APPEND text "#include \"${file}\"  // NOLINT(bugprone-suspicious-include)\n")
      endforeach()
    endforeach()
  endforeach()
  if(NOT text)
    return()
  endif()

  # The static analyzer follows paths through included .cpp files only if the includer has this name.
  set(unit "${PROJECT_BINARY_DIR}/units/${folder}/UnifiedSource.cpp")
  file(WRITE "${unit}" "${text}")
  set_source_files_properties("${unit}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "INTERFACE_LIBRARY")
    string(MAKE_C_IDENTIFIER "lint_${folder}" holder)
    add_library(${holder} OBJECT "${unit}")
    target_link_libraries(${holder} PRIVATE ${target})
  else()
    target_sources(${target} PRIVATE "${unit}")
  endif()
endfunction()
