find_library(wslay_library wslay REQUIRED)
find_library(http_parser_library http_parser REQUIRED)

turnstone_library(client turnstone_protocol PkgConfig::libuv PkgConfig::ssl PkgConfig::crypto
    ${wslay_library} ${http_parser_library})
