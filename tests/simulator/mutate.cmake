# Copies INPUT to OUTPUT with BEFORE replaced by AFTER. Fails if the source no longer has BEFORE.
file(READ ${INPUT} source)
string(REPLACE "${BEFORE}" "${AFTER}" mutant "${source}")
if(mutant STREQUAL source)
    message(FATAL_ERROR "${INPUT} no longer has \"${BEFORE}\"; update tests/simulator/CMakeLists.txt")
endif()
file(WRITE ${OUTPUT} "${mutant}")
