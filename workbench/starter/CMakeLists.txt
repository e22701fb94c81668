# Not through pkg-config: Debian 13's file for it names a package that is not installed with it.
find_library(XLSXWRITER_LIBRARY xlsxwriter REQUIRED)

turnstone_library(starter turnstone_content ${XLSXWRITER_LIBRARY})
