# The program writes its own man page and completions, from its tables of commands and options.
# They are left in the build's share/, laid out as they are installed.

set(descriptions)
function(describe format path)
    set(file ${CMAKE_BINARY_DIR}/share/${path})
    cmake_path(GET file PARENT_PATH folder)
    file(MAKE_DIRECTORY ${folder})
    add_custom_command(OUTPUT ${file} COMMAND yonder describe ${format} > ${file} DEPENDS yonder)
    set(descriptions ${descriptions} ${file} PARENT_SCOPE)
endfunction()

describe(man man/man1/yonder.1)
describe(bash bash-completion/completions/yonder)
describe(zsh zsh/site-functions/_yonder)
describe(fish fish/vendor_completions.d/yonder.fish)
add_custom_target(descriptions ALL DEPENDS ${descriptions})
install(DIRECTORY ${CMAKE_BINARY_DIR}/share/ TYPE DATA COMPONENT program)
