turnstone_library(battle turnstone_base)
turnstone_sources(battle state formula decision report rules flow)
# The engine is many small functions, and leaves it to the compiler to join them.
target_compile_options(turnstone_battle PRIVATE $<$<CONFIG:RelWithDebInfo>:-O3>)

# gcc joins those of different files as it links, which gains nothing within its usual limits on
# size. A build that is for warnings does without, because the optimiser's would not be seen.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND NOT TURNSTONE_WERROR)
    set_property(TARGET turnstone_battle PROPERTY INTERPROCEDURAL_OPTIMIZATION_RELWITHDEBINFO ON)
    target_compile_options(turnstone_battle PRIVATE
        --param=inline-unit-growth=300 --param=max-inline-insns-auto=80)
endif()

turnstone_subfolders()
