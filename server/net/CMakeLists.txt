# Neither of these has a pkg-config file.
find_library(WSLAY_LIBRARY wslay REQUIRED)
find_library(HTTP_PARSER_LIBRARY http_parser REQUIRED)

turnstone_library(net turnstone_protocol turnstone_base PkgConfig::libuv PkgConfig::ssl
                  PkgConfig::crypto ${WSLAY_LIBRARY} ${HTTP_PARSER_LIBRARY})
