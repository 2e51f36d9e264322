// Gravity among structs with operators, in a std::vector.
#include <cmath>
#include <cstdio>
#include <vector>

struct Vec3 {
    double x, y, z;
    Vec3 operator+(const Vec3 &other) const { return {x + other.x, y + other.y, z + other.z}; }
    Vec3 operator-(const Vec3 &other) const { return {x - other.x, y - other.y, z - other.z}; }
    Vec3 operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
    double squared() const { return x * x + y * y + z * z; }
};

struct Body {
    Vec3 position, velocity;
    double mass;
};

static Vec3 pull(const std::vector<Body> &bodies, const Vec3 &at) {
    Vec3 sum = {0, 0, 0};
    for (const Body &body : bodies) {
        Vec3 apart = body.position - at;
        double squared = apart.squared() + 0.01;
        sum = sum + apart * (body.mass / (squared * std::sqrt(squared)));
    }
    return sum;
}

int main() {
    std::vector<Body> bodies;
    for (int i = 0; i < 1000; i++) bodies.push_back({{i % 10 * 1.0, i / 10 % 10 * 1.0, i / 100 * 1.0}, {0, 0, 0}, 1 + i % 3 * 0.5});
    for (int step = 0; step < 100; step++) {
        for (size_t i = 0; i < bodies.size(); i++) bodies[i].velocity = bodies[i].velocity + pull(bodies, bodies[i].position) * 0.001;
        for (Body &body : bodies) body.position = body.position + body.velocity * 0.001;
    }
    std::printf("%.6f\n", bodies[17].position.x);
}
