turnstone_library(net turnstone_protocol turnstone_base PkgConfig::libuv PkgConfig::ssl
                  PkgConfig::crypto ${WSLAY_LIBRARY} ${HTTP_PARSER_LIBRARY})
