// Counts words in a map and a hash table.
#include <iostream>
#include <map>
#include <string>
#include <unordered_map>

int main() {
    std::map<std::string, int> counts;
    std::unordered_map<int, int> lengths;
    unsigned state = 5;
    for (int i = 0; i < 1500000; i++) {
        std::string word;
        state = state * 1664525u + 1013904223u;
        for (unsigned letters = state >> 20; letters > 0; letters /= 8) word += char('a' + letters % 8);
        counts[word]++;
        lengths[state >> 18] += word.size();
    }
    std::cout << counts.size() << ' ' << counts["abc"] << ' ' << lengths[77] << '\n';
}
