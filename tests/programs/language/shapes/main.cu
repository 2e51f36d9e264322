// Code that ports rewrite into Rust's own forms, beside the near misses that they must leave alone.
#include <iomanip>
#include <iostream>

void prints();
void loops();
void declarations();
void expressions();
void strings();
void clocks();

static int noisy(int value) {
    std::cout << "[" << value << "]";
    return value;
}

static void table(int row, unsigned mask) {
    std::cout << std::setw(4) << row << '|' << std::setw(6) << "ab" << '|' << mask << std::endl;
}

int main() {
    prints();
    loops();
    declarations();
    expressions();
    strings();
    clocks();

    double third = 1.0 / 3, zero = 0;
    bool yes = third > 0;
    std::cout << third << ' ' << 1e10f << ' ' << yes << " {braces}" << std::endl;
    std::cout << "before " << noisy(1) << " between " << noisy(2) << '\n';
    table(7, 255);
    std::cout << std::fixed << std::setprecision(2);
    std::cout << third << ' ' << std::setw(7) << -third << ' ' << 1 / zero << '\n';
    for (int i = 0; i < 2; i++) {
        std::cout << std::setprecision(1) << third << '\n';
        std::cout << std::setprecision(4) << std::scientific << third << std::fixed << '\n';
    }
    std::cout << std::boolalpha << yes << '\n';
    std::cerr << "to stderr " << third << std::endl;
}
