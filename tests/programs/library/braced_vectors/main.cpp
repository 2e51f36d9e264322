// Vectors that are built from braces and stay in cell memory.
#include <cstdio>
#include <string>
#include <vector>
struct P { int x; float y; };
struct Holder { std::vector<int> v = {1, 2, 3}; std::vector<P> p{{1, 2.f}, {3, 4.f}}; };
std::vector<double> global = {1, 2.5};
template <class T> T last() { std::vector<std::vector<T>> rows = {{T(1), T(2)}, {T(3)}}; return rows[1][0]; }
int size(const std::vector<std::string> &w) { return w.size(); }
int main() {
    Holder h;
    std::vector<std::string> words = {"a", std::string(3, 'b')};
    std::vector<const char *> raw = {"x", "y"};
    std::vector<int> plain = {4, 5};
    std::vector<bool> flags = {true, false};
    for (auto w : words) printf("%s ", w.c_str());
    for (auto r : raw) printf("%s ", r);
    for (bool b : flags) printf("%d ", b);
    printf("%d %g %g %d %g %d %d\n", h.v[2], h.p[1].y, global[1], last<int>(), last<float>(), size({"q", "r"}), plain[1]);
}
