# Writes the files NAMES under ROOT to OUTPUT, as the C constant SYMBOL. See turnstone_embed.
set(text "#include \"base/file_set.h\"\n")
set(symbols "")
foreach(name IN LISTS NAMES)
    file(READ ${ROOT}/${name} hex HEX)
    string(SHA1 hash "${hex}")
    if(NOT DEFINED has_${hash})
        set(has_${hash} TRUE)
        string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
        string(APPEND text "static const unsigned char file_${hash}[] = {${bytes}0};\n")
    endif()

    set(symbol ${SYMBOL})
    if(SYMBOL MATCHES "%" AND name MATCHES "^([^/]+)/(.+)$")
        string(REPLACE "%" ${CMAKE_MATCH_1} symbol ${SYMBOL})
        set(name ${CMAKE_MATCH_2})
    endif()
    list(APPEND symbols ${symbol})
    string(APPEND entries_${symbol}
        "    {\"${name}\", (const char *)file_${hash}, sizeof file_${hash} - 1},\n")
endforeach()

list(REMOVE_DUPLICATES symbols)
foreach(symbol IN LISTS symbols)
    set(array ${symbol}_files)
    string(APPEND text "static const file_entry ${array}[] = {\n${entries_${symbol}}};\n"
        "const file_set ${symbol} = {${array}, sizeof ${array} / sizeof *${array}};\n")
endforeach()
file(WRITE ${OUTPUT} "${text}")
