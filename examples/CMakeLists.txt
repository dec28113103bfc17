# Each folder becomes the program example_<folder>. Its needs.cmake names what it needs besides the core.

ballast_add_support(examples_support examples)

ballast_folders(names "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(REMOVE_ITEM names support)
foreach(name IN LISTS names)
  ballast_add_program(example_${name} examples/${name} examples_support)
endforeach()
