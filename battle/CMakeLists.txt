turnstone_library(battle turnstone_base)
turnstone_sources(battle state formula decision report rules flow)
# The engine is many small functions, and leaves it to the compiler to join them.
target_compile_options(turnstone_battle PRIVATE $<$<CONFIG:RelWithDebInfo>:-O3>)

# Joining them across files gains nothing within gcc's usual limits on size.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND NOT TURNSTONE_WERROR)
    target_compile_options(turnstone_battle PRIVATE
        --param=inline-unit-growth=300 --param=max-inline-insns-auto=80)
endif()

turnstone_subfolders()
