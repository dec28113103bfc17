# Each folder becomes the Google Benchmark program bench_<folder>; support/ holds their main.

find_package(benchmark CONFIG QUIET)
if(NOT benchmark_FOUND)
  ballast_skip("the benchmarks" "Google Benchmark (on Debian: libbenchmark-dev)")
  return()
endif()

ballast_add_support(bench_support bench benchmark::benchmark)

ballast_folders(names "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(REMOVE_ITEM names support)
foreach(name IN LISTS names)
  ballast_add_program(bench_${name} bench/${name} bench_support)
endforeach()
