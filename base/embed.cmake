# Writes the files NAMES under ROOT to OUTPUT, as the C constant SYMBOL. See turnstone_embed.
set(arrays "")
set(entries "")
set(count 0)
foreach(name IN LISTS NAMES)
    file(READ ${ROOT}/${name} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(APPEND arrays "static const unsigned char file_${count}[] = {${bytes}0};\n")
    string(APPEND entries "    {\"${name}\", (const char *)file_${count}, sizeof file_${count} - 1},\n")
    math(EXPR count "${count} + 1")
endforeach()
file(WRITE ${OUTPUT} "#include \"base/file_set.h\"\n${arrays}"
    "static const file_entry files[] = {\n${entries}};\n"
    "const file_set ${SYMBOL} = {files, ${count}};\n")
