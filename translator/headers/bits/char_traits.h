#pragma once

namespace std {
template <> struct char_traits<char> {
    typedef char char_type;
    typedef int int_type;
    static constexpr int eof() { return -1; }
    static constexpr int to_int_type(char character) { return (unsigned char)character; }
    static constexpr char to_char_type(int code) { return code; }
    static constexpr bool eq_int_type(int a, int b) { return a == b; }
    static constexpr size_t length(const char *text) {
        size_t count = 0;
        while (text[count]) count++;
        return count;
    }
};
}
