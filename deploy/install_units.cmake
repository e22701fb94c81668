# Run by `cmake --install`: installs `units`, with the program's path as it is under this prefix.
get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
cmake_path(ABSOLUTE_PATH program_folder BASE_DIRECTORY "${prefix}")

# A folder of this run's own, as one left by root would be in a user's way.
string(RANDOM suffix)
set(scratch "${scratch}/units-${suffix}")

foreach(unit IN LISTS units)
    cmake_path(GET unit FILENAME name)
    file(READ "${unit}" text)
    string(REPLACE "/usr/bin/turnstone" "${program_folder}/turnstone" text "${text}")
    file(WRITE "${scratch}/${name}" "${text}")
    file(INSTALL "${scratch}/${name}" DESTINATION "${prefix}/lib/systemd/system"
         FILE_PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
endforeach()
file(REMOVE_RECURSE "${scratch}")
