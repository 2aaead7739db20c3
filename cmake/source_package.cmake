# The source package: cmake --build build --target package_source
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_GENERATOR TGZ)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME cuload-${PROJECT_VERSION})
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")

# The patterns see whole paths, so they start at the source directory: it may itself lie under a "build".
string(REGEX REPLACE "([][+.*?^$()|\\])" "\\\\\\1" source_pattern "${PROJECT_SOURCE_DIR}")
set(CPACK_SOURCE_IGNORE_FILES "^${source_pattern}/(build[^/]*|\\.git|\\.[a-z]+_cache)(/|$)" "/__pycache__(/|$)")
# Build directories go by any name.
file(GLOB caches "${PROJECT_SOURCE_DIR}/*/CMakeCache.txt" "${PROJECT_SOURCE_DIR}/*/meson-private")
foreach(cache IN LISTS caches ITEMS "${PROJECT_BINARY_DIR}/CMakeCache.txt")
  get_filename_component(directory "${cache}" DIRECTORY)
  string(FIND "${PROJECT_SOURCE_DIR}/" "${directory}/" holds_source)
  if(NOT holds_source EQUAL 0)
    string(REGEX REPLACE "([][+.*?^$()|\\])" "\\\\\\1" directory "${directory}")
    list(APPEND CPACK_SOURCE_IGNORE_FILES "^${directory}(/|$)")
  endif()
endforeach()
include(CPack)
