// Parts of the C and C++ libraries that only some programs use.
#include <algorithm>
#include <any>
#include <arpa/inet.h>
#include <array>
#include <chrono>
#include <clocale>
#include <complex>
#include <cstddef>
#include <cstring>
#include <iostream>
#include <libgen.h>
#include <limits>
#include <locale>
#include <map>
#include <numeric>
#include <random>
#include <sys/time.h>
#include <system_error>
#include <typeindex>
#include <unistd.h>
#include <vector>
using namespace std;

static void print(const vector<int> &values) {
    for (int value : values) cout << value << ' ';
    cout << '\n';
}

static void files() {
    char path[] = "scratchXXXXXX", middle[3] = {};
    int descriptor = mkstemp(path);
    FILE *file = fdopen(descriptor, "w+");
    fputs("abcd", file);
    fflush(file);
    pwrite(descriptor, "X", 1, 2);
    pread(descriptor, middle, 2, 1);
    ftruncate(descriptor, 3);
    char *whole = realpath(path, nullptr);
    cout << middle << lseek(descriptor, 0, SEEK_END) << (strcmp(basename(whole), path) == 0) << '\n';
    fclose(file);
    unlink(path);

    fpos_t start;
    file = tmpfile();
    fgetpos(file, &start);
    fputs("xyz", file);
    fsetpos(file, &start);
    char nested[] = "/a/b//", plain[] = "a", top[] = "/x", *text;
    asprintf(&text, "%c %s %s %s", fgetc(file), dirname(nested), dirname(plain), dirname(top));
    cout << text << ' ' << strcasestr("aBcd", "bC") << ' ' << ntohl(1) << setlocale(LC_ALL, "C") << '\n';
}

static void times() {
    tm date = {};
    date.tm_year = 100, date.tm_mon = 1, date.tm_mday = 30;
    time_t seconds = timegm(&date) + 86400;
    cout << seconds << ' ' << date.tm_mday << gmtime_r(&seconds, &date)->tm_mday;
    cout << (mktime(localtime_r(&seconds, &date)) == seconds);
    timeval a = {1, 5}, b = {2, 999999}, sum;
    timeradd(&a, &b, &sum);
    chrono::milliseconds span(-2500);
    cout << ' ' << sum.tv_sec << chrono::floor<chrono::seconds>(span).count() << chrono::ceil<chrono::seconds>(span).count()
         << chrono::round<chrono::seconds>(span).count() << '\n';
}

static void sequences() {
    vector<int> values = {5, 2, 8, 1, 9, 2, 8}, chosen, least(3), pattern = {2, 8};
    mt19937 engine(1);
    sample(values.begin(), values.end(), back_inserter(chosen), 3, engine);
    print(chosen);
    partial_sort_copy(values.begin(), values.end(), least.begin(), least.end());
    print(least);
    cout << find_end(values.begin(), values.end(), pattern.begin(), pattern.end()) - values.begin();
    cout << *(2 + values.rbegin()) << (values.rend() > values.rbegin()) << '\n';
    replace_copy(values.begin(), values.begin() + 3, least.begin(), 2, 7);
    transform_inclusive_scan(least.begin(), least.end(), least.begin(), plus<int>(), [](int x) { return x * x; });
    print(least);
}

// Both parameters are the same type in every use, which a port cannot count on.
template <class From, class To> static void duplicate(To *&target, const From *source, int count) {
    target = new To[count];
    memcpy(target, source, sizeof(To) * count);
}

static void copies() {
    short shorts[2] = {1, 2}, *more_shorts;
    float floats[2] = {3, 4}, *more_floats;
    duplicate(more_shorts, shorts, 2);
    duplicate(more_floats, floats, 2);
    cout << more_shorts[1] << more_floats[1] << '\n';
}

static void values() {
    map<type_index, pair<int, int>> table;
    table.emplace(piecewise_construct, forward_as_tuple(typeid(int)), forward_as_tuple(2, 3));
    any box = 4;
    cout << table[box.type()].second << any_cast<int>(box) << !any_cast<float>(&box);
    cout << apply([](int a, int b) { return a * b; }, array<int, 2>{3, 4}) << to_integer<int>(byte{3} << 7 | byte{1});
    cout << numeric_limits<bool>::max() << string::traits_type::length("abc") << tolower('A', locale()) << '\n';
    complex<double> z(-3, 4);
    cout << sqrt(z) << pow(z, -2) << pow(z, 0.25) << log(z) << sin(z) << cos(z) << hypot(1.0, 2.0, 2.0) << '\n';
    try {
        throw system_error(ENOENT, generic_category(), "open");
    } catch (const system_error &error) {
        cout << error.what() << error.code().value() << '\n';
    }
}

void on_the_host() {
    copies();
    files();
    times();
    sequences();
    values();
}
