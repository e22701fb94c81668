turnstone_library(battle turnstone_base)
turnstone_sources(battle state formula decision report rules flow)
# The engine is many small functions, and leaves it to the compiler to join them.
target_compile_options(turnstone_battle PRIVATE $<$<CONFIG:RelWithDebInfo>:-O3>)
turnstone_subfolders()
