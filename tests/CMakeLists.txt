# Each folder that holds a *_test.cpp becomes the GoogleTest program test_<folder>.

find_package(GTest CONFIG QUIET)
if(NOT TARGET GTest::gmock_main)
  ballast_skip("the tests" "GoogleTest and GoogleMock (on Debian: libgtest-dev libgmock-dev)")
  return()
endif()
include(GoogleTest)

add_compile_definitions("BALLAST_TESTS_DIR=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
include_directories("${BALLAST_ROOT}/src")
ballast_add_support(tests_support tests GTest::gmock)

ballast_folders(subjects "${CMAKE_CURRENT_SOURCE_DIR}" *_test.cpp)
list(REMOVE_ITEM subjects support)
foreach(subject IN LISTS subjects)
  set(test_timeout 60)
  set(test_as_one FALSE)
  ballast_add_program(test_${subject} tests/${subject} tests_support GTest::gmock_main)
  if(TARGET test_${subject} AND test_as_one)
    add_test(NAME ${subject} COMMAND test_${subject})
    set_tests_properties(${subject} PROPERTIES LABELS ${subject} TIMEOUT ${test_timeout})
  elseif(TARGET test_${subject})
    gtest_discover_tests(test_${subject}
      TEST_PREFIX ${subject}/ NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
      PROPERTIES LABELS ${subject} TIMEOUT ${test_timeout})
  endif()
endforeach()

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  include("${BALLAST_ROOT}/cmake/syntax_tests.cmake")
  add_subdirectory(misuse)
  add_subdirectory(docs)
endif()
add_subdirectory(package)
