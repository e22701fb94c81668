turnstone_library(content turnstone_import)

set(sample ${CMAKE_CURRENT_SOURCE_DIR}/sample)
file(GLOB tables CONFIGURE_DEPENDS RELATIVE ${sample} ${sample}/*.json)
turnstone_embed(turnstone_content content_sample ${sample} ${tables})
