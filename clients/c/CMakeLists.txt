turnstone_library(client turnstone_protocol PkgConfig::libuv PkgConfig::ssl PkgConfig::crypto
    ${WSLAY_LIBRARY} ${HTTP_PARSER_LIBRARY} m)
