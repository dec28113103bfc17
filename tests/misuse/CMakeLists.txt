# Each file here is a mistake that the compiler must refuse, with a message that helps.

ballast_glob(cases "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
foreach(case IN LISTS cases)
  get_filename_component(name ${case} NAME_WE)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/${case}")
  ballast_add_syntax_test(misuse ${name} check_case.cmake "${source}" "-DSOURCE=${source}")
endforeach()
