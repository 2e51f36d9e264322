// The environment, signals, stack memory, stream buffers, and containers and conversions that few programs use.
#include <algorithm>
#include <charconv>
#include <complex>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <forward_list>
#include <functional>
#include <iostream>
#include <iterator>
#include <memory>
#include <numeric>
#include <sstream>
#include <tuple>
#include <unistd.h>
#include <valarray>
#include <vector>

using namespace std;

template <class Range> void show(const Range &range) {
    for (const auto &element : range) cout << element << ' ';
    cout << "| ";
}

static volatile sig_atomic_t last_signal;
static void note_signal(int number) { last_signal = number; }

void environment_and_signals() {
    setenv("PORT_TEST", "one", 0), setenv("PORT_TEST", "two", 0);
    cout << getenv("PORT_TEST") << setenv("A=B", "", 1);
    setenv("PORT_TEST", "three", 1);
    cout << system("test $PORT_TEST = three") << unsetenv("PORT_TEST") << !getenv("PORT_TEST") << ' ';

    cout << (signal(SIGUSR1, note_signal) == SIG_DFL) << (signal(SIGKILL, note_signal) == SIG_ERR);
    raise(SIGUSR1);
    cout << last_signal << (signal(SIGUSR1, SIG_IGN) == note_signal) << raise(SIGUSR1) << ' ';
    struct sigaction action = {};
    action.sa_handler = note_signal;
    sigaction(SIGTERM, &action, nullptr);
    system(("kill " + to_string(getpid())).c_str());
    while (last_signal != SIGTERM) usleep(1000);
    cout << last_signal << endl;
}

struct Noisy {
    static inline int count;
    int number = ++count;
    ~Noisy() { cout << '~' << number; }
};

void stack_memory(int count) {
    char *words[3];
    for (int i = 0; i < 3; i++) {
        words[i] = (char *)alloca(count);
        snprintf(words[i], count, "w%d", i);
    }
    vector<int> neighbours[count];
    string names[count];
    neighbours[2].push_back(5), names[1] = words[0];
    for (int round = 0; round < 2; round++) Noisy objects[count - round - 1];
    cout << names[1] << words[2] << neighbours[2][0] << neighbours[0].size() << endl;
}

void stream_buffers() {
    ostringstream captured;
    streambuf *terminal = cout.rdbuf(captured.rdbuf());
    cout << "hidden " << 1 << endl;
    ostream direct(terminal);
    direct << hex << 255 << ' ';
    cout.rdbuf(nullptr);
    cout << "lost";
    bool was_bad = cout.bad();
    cout.rdbuf(terminal);
    cout << was_bad << 255 << ' ' << captured.str();

    istringstream typed("1 2 3 4");
    streambuf *keyboard = cin.rdbuf(typed.rdbuf());
    int two[2], next;
    copy_n(istream_iterator<int>(cin), 2, two);
    cin >> next;
    cin.rdbuf(keyboard);
    cout << two[1] << next << string(istreambuf_iterator<char>(typed.rdbuf()), {}) << (const signed char *)"!" << endl;
}

struct Log {
    ostringstream line;
    template <class T> Log &operator<<(const T &value) { line << value; return *this; }
    Log &operator<<(ostream &(*manipulator)(ostream &)) {
        cout << '[' << line.str() << ']' << manipulator;
        line.str("");
        return *this;
    }
};

template <class T> using Owner = unique_ptr<T[], decltype(&free)>;

void own_insertions() {
    Log log;
    Owner<int> number((int *)calloc(1, sizeof(int)), free);
    [&] { log << hex << 255 + number[0] << flush << "more" << endl; }();
}

void containers() {
    forward_list<int> list{3, 1, 1, 2};
    list.push_front(9), list.insert_after(list.begin(), 4), list.unique(), list.remove(2);
    forward_list<int> copy = list;
    list.sort(), copy.reverse();
    show(list), show(copy);

    valarray<double> values(1.5, 6);
    values[slice(0, 3, 2)] = 4.0;
    values[values < 2.0] *= valarray<double>{1, 2, 3};
    valarray<double> derived = sqrt(values) * 2.0 - values.cshift(-1), part = values[slice(1, 2, 2)];
    show(values), show(part);
    cout << derived.sum() << ' ' << derived.max() << endl;

    tuple<unique_ptr<int>, int> owner;
    owner = make_tuple(make_unique<int>(4), 5);
    string first = "a", second = "b", third;
    tie(first, second) = make_tuple(second, first);
    tie(third) = tie(first);
    cout << *get<0>(owner) << first << second << third << get<2>(tuple_cat(make_tuple(1), make_pair(2, 3))) << ' ';
    vector<int> numbers{1, 2, 2, 3, 3, 3};
    cout << search_n(numbers.begin(), numbers.end(), 3, 3) - numbers.begin() << max({1, 5, 3}, greater<int>()) << norm(3) << ' ';
    inclusive_scan(numbers.begin(), numbers.end(), numbers.begin(), plus<int>(), 10);
    show(numbers);
    cout << __builtin_ffs(0) << __builtin_ffs(40) << __atomic_add_fetch(&numbers[0], 2, __ATOMIC_RELAXED) << endl;
}

template <class T> void convert(const char *text) {
    T value = 7;
    auto [end, error] = from_chars(text, text + strlen(text), value);
    cout << +value << ':' << end - text << ':' << int(error) << ' ';
}

void conversions() {
    for (const char *text : {"-128,", "128", "+1", "-", "12.5"}) convert<signed char>(text);
    for (const char *text : {"1.5e2x", "1e999", " 1", "0x10", "0e5", "-inf"}) convert<double>(text);
    char text[4];
    cout << string(text, to_chars(text, text + 4, -255, 16).ptr) << int(to_chars(text, text + 4, 12345).ec) << endl;
}

// Clang prints the names of these types without some of their scopes.
struct Cell {
    union {
        int children[2];
        struct Leaf { int mass, next; } leaf;
    } contents;
};

template <class T> struct Counting {
    typedef T value_type;
    Counting() {}
    template <class U> Counting(const Counting<U> &) {}
    Counting(const Counting &) {}
    T *allocate(size_t count) { return (T *)malloc(count * sizeof(T)); }
    void deallocate(T *memory, size_t) { free(memory); }
    bool operator==(const Counting &) const { return true; }
};

template <int N> struct Tree {
    struct Node { int values[N]; };
    vector<Node, Counting<Node>> nodes;
    size_t grow() { return nodes.resize(3), nodes.push_back(Node()), nodes.size() * sizeof(Node); }
};

int main() {
    environment_and_signals();
    stack_memory(4);
    stream_buffers();
    own_insertions();
    containers();
    conversions();
    Cell cell = {{{1, 2}}};
    cout << cell.contents.leaf.next << ' ' << Tree<1>().grow() << ' ' << Tree<2>().grow() << endl;
}
