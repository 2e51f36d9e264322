// Names whose headers are not included here: libstdc++ brings them in along with these.
#include <iostream>
#include <random>
#include <regex>
#include <sys/wait.h>

void use_what_is_not_included() {
    std::vector<uint8_t> bytes{3, 1, 2};
    std::sort(bytes.begin(), bytes.end(), std::greater<uint8_t>());
    std::ostringstream text;
    text << *--bytes.end() + *++bytes.begin() << ' ' << std::get<1>(std::make_tuple(1, 2));
    std::cout << text.str() << ' ' << std::numeric_limits<short>::max() << std::endl;
}
