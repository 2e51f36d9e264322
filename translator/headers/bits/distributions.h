/* The less used distributions. Each takes the numbers from an engine that libstdc++ 12 takes, and rounds as it does. */
#pragma once
#include <algorithm>
#include <random>

namespace std {
template <class T = double, class G> T __unit(G &engine) { return std::generate_canonical<T, 64>(engine); }
template <class T = double, class G> T __waiting_time(G &engine) { return -std::log(1 - std::__unit<T>(engine)); }

/* A distribution of real numbers that is a formula of two parameters. */
#define __FORMULA(name, usual_a, formula)                                   \
    template <class T = double> class name {                                \
        T a_, b_;                                                           \
                                                                            \
    public:                                                                 \
        typedef T result_type;                                              \
        explicit name(T a = usual_a, T b = 1) : a_(a), b_(b) {}             \
        template <class G> T operator()(G &engine) { return formula; }      \
    };
template <class T, class G> T __unit_but_half(G &engine) {
    T unit = std::__unit<T>(engine);
    return unit == 0.5 ? std::__unit_but_half<T>(engine) : unit;
}
__FORMULA(cauchy_distribution, 0, a_ + b_ * std::tan(T(M_PI) * std::__unit_but_half<T>(engine)))
__FORMULA(weibull_distribution, 1, b_ * std::pow(std::__waiting_time<T>(engine), 1 / a_))
__FORMULA(extreme_value_distribution, 0, a_ - b_ * std::log(std::__waiting_time<T>(engine)))
#undef __FORMULA

/* The method of Marsaglia and Tsang. */
template <class T = double> class gamma_distribution {
    T shape_, scale_;
    normal_distribution<T> normal_;

public:
    typedef T result_type;
    explicit gamma_distribution(T shape = 1, T scale = 1) : shape_(shape), scale_(scale) {}
    template <class G> T operator()(G &engine) {
        T centre = (shape_ < 1 ? shape_ + 1 : shape_) - T(1) / 3, spread = 1 / std::sqrt(9 * centre);
        for (;;) {
            T x = normal_(engine), root = 1 + spread * x, cube = root * root * root;
            if (root <= 0) continue;
            T unit = std::__unit<T>(engine);
            if (unit > 1 - 0.0331 * x * x * x * x && std::log(unit) > 0.5 * x * x + centre * (1.0 - cube + std::log(cube))) continue;
            if (shape_ >= 1) return centre * cube * scale_;
            while ((unit = std::__unit<T>(engine)) == 0) {}
            return std::pow(unit, 1 / shape_) * centre * cube * scale_;
        }
    }
};

template <class T = double> class chi_squared_distribution {
    gamma_distribution<T> gamma_;

public:
    typedef T result_type;
    explicit chi_squared_distribution(T freedom = 1) : gamma_(freedom / 2) {}
    template <class G> T operator()(G &engine) { return 2 * gamma_(engine); }
};

template <class T = double> class student_t_distribution {
    T freedom_;
    normal_distribution<T> normal_;
    gamma_distribution<T> gamma_;

public:
    typedef T result_type;
    explicit student_t_distribution(T freedom = 1) : freedom_(freedom), gamma_(freedom / 2, 2) {}
    template <class G> T operator()(G &engine) {
        T x = normal_(engine);
        return x * std::sqrt(freedom_ / gamma_(engine));
    }
};

template <class T = int> class geometric_distribution {
    double log_of_miss_;

public:
    typedef T result_type;
    explicit geometric_distribution(double chance = 0.5) : log_of_miss_(std::log(1 - chance)) {}
    template <class G> T operator()(G &engine) {
        for (;;)
            if (double misses = std::floor(-std::__waiting_time(engine) / log_of_miss_); misses <= numeric_limits<T>::max()) return T(misses);
    }
};

template <class T = int> class discrete_distribution {
    vector<double> chances_, sums_;

public:
    typedef T result_type;
    discrete_distribution() : discrete_distribution({1.0}) {}
    discrete_distribution(initializer_list<double> weights) : discrete_distribution(weights.begin(), weights.end()) {}
    template <class It> discrete_distribution(It first, It last) : chances_(first, last) {
        double total = std::accumulate(chances_.begin(), chances_.end(), 0.0), sum = 0;
        for (double &chance : chances_) sums_.push_back(sum += chance /= total);
    }
    vector<double> probabilities() const { return chances_; }
    template <class G> T operator()(G &engine) {
        return sums_.size() < 2 ? 0 : std::lower_bound(sums_.begin(), sums_.end() - 1, std::__unit(engine)) - sums_.begin();
    }
};

/* A product of uniform numbers for a small mean; else Devroye's rejection from a bell with an exponential tail. */
template <class T = int> class poisson_distribution {
    double mean_;
    normal_distribution<double> normal_;

    template <class G> T by_rejection(G &engine) {
        double mode = std::floor(mean_), reach = std::sqrt(2 * mode * std::log(32 * mode / M_PI_4));
        double edge = std::round(std::max(6.0, std::min(mode, reach))), width = 2 * mode + edge, slope = 1 / width;
        /* The areas of the parts of the hat, summed from the left. */
        double left = std::sqrt(mode) * 1.2533141373155003, right = std::sqrt(M_PI_4 * width) * std::exp(slope) + left;
        double steps = right + 1 + 1 + 1.0129030479320018;
        double all = 2 * width * std::exp(-edge * slope * (1 + edge / 2)) / edge + steps;
        for (;;) {
            double pick = all * std::__unit(engine), slack = std::__waiting_time(engine), offset, hat = 0;
            if (pick <= left) {
                double x = normal_(engine);
                offset = std::floor(-std::fabs(x) * std::sqrt(mode) - 1), hat = -x * x / 2;
            } else if (pick <= right) {
                double y = 1 + std::fabs(normal_(engine)) * std::sqrt(width / 2);
                offset = std::ceil(y), hat = y * (2 - y) * slope;
                if (offset > edge) continue;
            } else if (pick <= steps) {
                offset = pick <= right + 1 ? -1 : pick <= right + 1 + 1 ? 0 : 1;
                hat = offset == 1 ? 1.0 / 78 : 0;
            } else {
                double y = edge + std::__waiting_time(engine) * (2 * width) / edge;
                offset = std::ceil(y), hat = -edge * slope * (1 + y / 2);
            }
            double value = mode + offset;
            if (value < 0 || value > numeric_limits<T>::max()) continue;
            if (hat - slack - offset * std::log(mean_) <= std::lgamma(mode + 1) - std::lgamma(value + 1)) return T(value);
        }
    }

public:
    typedef T result_type;
    explicit poisson_distribution(double mean = 1) : mean_(mean) {}
    double mean() const { return mean_; }
    template <class G> T operator()(G &engine) {
        if (mean_ >= 12) return by_rejection(engine);
        T count = 0;
        for (double product = std::__unit(engine); product > std::exp(-mean_); product *= std::__unit(engine)) ++count;
        return count;
    }
};

/* Waiting times for few successes; else Devroye's rejection for a chance with a whole mean, and then those. */
template <class T = int> class binomial_distribution {
    T trials_;
    double chance_;
    normal_distribution<double> normal_;

    template <class G> static T by_waiting(G &engine, T trials, double chance) {
        T count = 0;
        for (double waited = 0; count < trials; ++count)
            if ((waited += std::__waiting_time(engine) / (trials - count)) > -std::log(1 - chance)) break;
        return count;
    }
    template <class G> T by_rejection(G &engine, double mean) {
        double n = trials_, hit = mean / n, miss = 1 - hit, deviation = std::sqrt(mean * miss);
        double up = std::round(std::max(1.0, std::sqrt(mean * miss * std::log(32 * mean / (81 * M_PI_4 * miss)))));
        double down = std::round(std::max(1.0, std::sqrt(mean * miss * std::log(32 * n * miss / (M_PI_4 * hit)))));
        double above = deviation * (1 + up / (4 * mean)), below = deviation * (1 + down / (4 * n * miss)), lift = 2 * up / mean;
        double upper = 2 * (above * above), lower = 2 * (below * below);
        /* The areas of the parts of the hat, summed: two half bells and two tails. */
        double first = std::exp(lift) * above * 1.2533141373155003, second = first + below * 1.2533141373155003;
        double third = second + std::exp(up / (n * miss)) * upper / up * std::exp(-up * up / upper);
        double all = third + lower / down * std::exp(-down * down / lower);
        for (;;) {
            double pick = all * std::__unit(engine), y, hat;
            bool is_above = pick <= first || (pick > second && pick <= third);
            if (pick <= second) {
                double x = normal_(engine);
                y = (is_above ? above : below) * std::fabs(x);
                if (y >= (is_above ? up : down)) continue;
                hat = -std::__waiting_time(engine) - x * x / 2 + (is_above ? lift : 0);
            } else {
                y = is_above ? up + upper * std::__waiting_time(engine) / up : down + lower * std::__waiting_time(engine) / down;
                hat = -std::__waiting_time(engine) + (is_above ? up * (1 / (n - mean) - y / upper) : -(down * y / lower));
            }
            double offset = std::floor(is_above ? y : -y), value = mean + offset;
            if (value < 0 || value > n) continue;
            double at_mean = std::lgamma(mean + 1) + std::lgamma(n - mean + 1);
            if (hat <= at_mean - (std::lgamma(value + 1) + std::lgamma(n - value + 1)) + offset * std::log(hit / miss)) return T(value);
        }
    }

public:
    typedef T result_type;
    explicit binomial_distribution(T trials = 1, double chance = 0.5) : trials_(trials), chance_(chance) {}
    template <class G> T operator()(G &engine) {
        double rare = chance_ <= 0.5 ? chance_ : 1 - chance_, mean = std::floor(trials_ * rare);
        T count = mean < 8 ? 0 : by_rejection(engine, mean);
        count += by_waiting(engine, trials_ - count, mean < 8 ? rare : (rare - mean / trials_) / (1 - mean / trials_));
        return rare == chance_ ? count : trials_ - count;
    }
};
}
