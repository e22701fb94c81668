// The page that players open in a browser, with the JavaScript SDK that it runs on.
#pragma once

#include "base/file_set.h"

// Named by their paths below the page's address. The page itself is index.html.
extern const file_set clients_web_page;
