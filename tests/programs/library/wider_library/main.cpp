// Containers with state, callables, futures, variants, views, paths, set algorithms and the rarer distributions.
#include <algorithm>
#include <cstdio>
#include <deque>
#include <filesystem>
#include <fstream>
#include <functional>
#include <future>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <random>
#include <set>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

template <class Range> static void show(const Range &range) {
    for (const auto &element : range) std::cout << element << ' ';
    std::cout << '\n';
}

struct Nearer {
    int centre;
    bool operator()(int a, int b) const { return std::abs(a - centre) < std::abs(b - centre); }
};

static void containers() {
    std::set<int, Nearer> near({1, 9, 4, 7, 6}, Nearer{5}), copy = near;
    copy.insert(5);
    show(copy);
    auto descending = [](int a, int b) { return a > b; };
    std::map<int, std::unique_ptr<int>, decltype(descending)> owners(descending);
    owners.insert(std::make_pair(1, std::make_unique<int>(10)));
    owners.insert_or_assign(2, std::make_unique<int>(20));
    for (auto &[key, owner] : owners) printf("%d:%d ", key, *owner);

    std::unordered_set<int> sized(20), reserved, loose;
    reserved.reserve(100);
    loose.max_load_factor(2.5f);
    for (int i = 0; i < 40; i++) sized.insert(i * 37), reserved.insert(i * 37), loose.insert(i * 37);
    printf("%zu %zu %zu %d\n", sized.bucket_count(), reserved.bucket_count(), loose.bucket_count(), sized == loose);
    show(sized), show(reserved), show(loose);

    std::deque<int> ring;
    for (int i = 0; i < 12; i++) i % 2 ? ring.push_front(i * 7 % 12) : ring.push_back(i * 7 % 12);
    std::sort(ring.begin() + 2, ring.end());
    ring.insert(ring.erase(ring.begin() + 3, ring.begin() + 5), 99);
    show(ring);
    std::list<int> chain(3, 7), other{4, 1, 4, 9};
    chain.splice(chain.begin(), other);
    chain.sort(), chain.unique(), chain.reverse();
    show(chain);
}

struct Account : std::enable_shared_from_this<Account> {
    int balance = 10;
    int deposit(int amount) { return balance += amount; }
    ~Account() { puts("closed"); }
};

static void callables() {
    using namespace std::placeholders;
    auto account = std::make_shared<Account>();
    std::weak_ptr<Account> watcher = account->shared_from_this();
    int calls = 0;
    auto swapped = std::bind([](int a, int b, int &count) { return ++count, a - b; }, _2, _1, std::ref(calls));
    std::function<int(int)> deposit = std::bind(&Account::deposit, account.get(), _1);
    int difference = swapped(1, 10), balance = deposit(5);
    printf("%d %d %d %d\n", difference, calls, balance, std::mem_fn(&Account::balance)(*watcher.lock()));
    std::thread(&Account::deposit, account, 1).join();
    printf("%d\n", std::async(std::launch::async, &Account::deposit, account.get(), 2).get());
    account.reset();
    printf("%d\n", watcher.expired());

    std::promise<std::string> promise;
    auto promised = promise.get_future();
    std::thread([](std::promise<std::string> own) { own.set_value("kept"); }, std::move(promise)).join();
    try {
        std::async([&] { throw std::runtime_error(promised.get()); }).get();
    } catch (const std::exception &error) {
        puts(error.what());
    }
}

static void values() {
    std::vector<std::variant<int, double, std::string>> cells{1, 2.5f, "three"};
    for (const auto &cell : cells) std::visit([&](const auto &value) { std::cout << cell.index() << '=' << value << ' '; }, cell);
    std::string line = "  key=value";
    std::string_view view = line;
    view.remove_prefix(view.find_first_not_of(' '));
    std::cout << std::string(view.substr(view.find('=') + 1)) << (view.substr(0, 3) == "key") << std::get<int>(cells[0]) << '\n';

    std::vector<int> a{1, 2, 2, 3, 5, 8}, b{2, 3, 4, 8, 9}, out;
    std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(out));
    std::set_symmetric_difference(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(out));
    std::partition(out.begin(), out.end(), [](int x) { return x % 2; });
    std::stable_partition(a.begin(), a.end(), [](int x) { return x % 2 == 0; });
    for (int i = 0; i < 17; i++) std::next_permutation(b.begin(), b.end());
    show(out), show(a), show(b);
    std::vector<float> parts;
    for (int i = 1; i < 103; i++) parts.push_back(1.0f / i);
    printf("%.9g %.9g\n", std::reduce(parts.begin(), parts.end()), std::transform_reduce(parts.begin(), parts.end(), parts.begin(), 0.0f));
}

static void files() {
    namespace fs = std::filesystem;
    fs::path folder = fs::temp_directory_path() / ("wider library " + std::to_string(std::random_device()()));
    fs::create_directories(folder / "inner");
    std::ofstream(folder / "inner" / "notes.tar.gz") << "five!";
    for (const auto &entry : fs::directory_iterator(folder / "inner"))
        std::cout << entry.path().stem() << (entry.path().extension() == ".gz") << fs::file_size(entry) << ' ';
    std::cout << fs::remove_all(folder) << fs::exists(folder) << '\n';
}

template <class Distribution> static void sample(std::mt19937 &engine, Distribution distribution) {
    double sum = 0;
    for (int i = 0; i < 3000; i++) sum += distribution(engine);
    printf("%.6g %lu\n", sum, engine());
}

int main() {
    containers();
    callables();
    values();
    files();
    std::seed_seq seeds{1, 2, 3};
    std::mt19937 engine(seeds);
    printf("%lu %lu\n", std::mt19937_64(seeds)(), std::minstd_rand(seeds)());
    for (double mean : {3.5, 12.0, 400.3}) sample(engine, std::poisson_distribution<>(mean));
    for (double chance : {0.01, 0.303, 0.9}) sample(engine, std::binomial_distribution<>(200, chance));
    for (float shape : {0.4f, 3.0f}) sample(engine, std::gamma_distribution<float>(shape, 2));
    sample(engine, std::discrete_distribution<>({1, 0, 2.5, 4}));
    sample(engine, std::geometric_distribution<>(0.2));
    sample(engine, std::chi_squared_distribution<>(3));
    sample(engine, std::student_t_distribution<>(5));
    sample(engine, std::cauchy_distribution<>(1, 2));
    sample(engine, std::weibull_distribution<>(2, 3));
    sample(engine, std::extreme_value_distribution<>(1, 2));
}
