# Gathers the C++ samples of PAGE into the file UNIT and compiles it. docs/contributing.md gives the rules.
cmake_minimum_required(VERSION 3.21)

file(READ "${PAGE}" rest)
string(PREPEND rest "\n")
set(line 1)

# Moves the first `length` characters of `rest` into `taken`, keeping count of the lines.
function(take length)
  string(SUBSTRING "${rest}" 0 ${length} taken)
  string(SUBSTRING "${rest}" ${length} -1 rest)
  string(REGEX REPLACE "[^\n]" "" newlines "${taken}")
  string(LENGTH "${newlines}" count)
  math(EXPR line "${line} + ${count}")
  set(taken "${taken}" PARENT_SCOPE)
  set(rest "${rest}" PARENT_SCOPE)
  set(line ${line} PARENT_SCOPE)
endfunction()

while(rest MATCHES "\n *```(cpp|c\\+\\+)([^\n]*)")
  set(fence "${CMAKE_MATCH_0}")
  string(STRIP "${CMAKE_MATCH_2}" kind)
  string(FIND "${rest}" "${fence}" start)
  string(LENGTH "${fence}" length)
  math(EXPR length "${start} + ${length}")
  take(${length})
  set(first_line ${line})

  if(NOT rest MATCHES "\n *```")
    message(FATAL_ERROR "${PAGE}:${first_line}: the sample has no closing fence")
  endif()
  string(FIND "${rest}" "${CMAKE_MATCH_0}" length)
  take(${length})

  string(REGEX MATCHALL "\n *#include *[<\"][^>\"\n]*[>\"]" found "${taken}")
  string(APPEND includes ${found})
  string(REGEX REPLACE "\n *#include[^\n]*" "\n" sample "${taken}")
  set(sample "\n#line ${first_line} \"${PAGE}\"${sample}\n")

  if(kind STREQUAL "global" OR sample MATCHES "\nint main\\(")
    string(APPEND globals "${sample}")
  elseif(kind STREQUAL "coroutine")
    string(APPEND statements "(void)[&]() -> SampleCoroutine {${sample}};\n")
  elseif(kind STREQUAL "")
    # The scope stays open, so a later sample can use this one's names or declare them afresh.
    string(APPEND statements "{${sample}")
    string(APPEND closers "}")
  else()
    message(FATAL_ERROR "${PAGE}:${first_line}: '${kind}' after ```cpp must be 'global' or 'coroutine'")
  endif()
endwhile()

if(EXISTS "${PRELUDE}")
  set(prelude "#include \"${PRELUDE}\"")
endif()
file(WRITE "${UNIT}" "#include <ballast/ballast.hpp>${includes}
using namespace std::chrono_literals;
${prelude}
${globals}
void page_samples() {
${statements}${closers}
}
")

# A sample may stop at the value that it shows how to get.
execute_process(COMMAND ${COMPILE} -Wno-unused-variable -Wno-unused-but-set-variable "${UNIT}"
                RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "The samples of ${PAGE}, gathered in ${UNIT}, do not compile")
endif()
