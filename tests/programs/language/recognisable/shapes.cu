#include <cstdio>

#include "scale.cuh"

static const int LIMIT = 3;
static int next(int value) { return value + LIMIT; }
int area_of(int side) { return side * side; }

struct Shape {
    // Anything with an area.

    // - none for a circle
    int corners;
    explicit Shape(int corners) : corners(corners) {}
    virtual int area() const { return 0; }
    virtual void show() const { printf("%d corners, area %d\n", corners, area()); }
};

struct Square : Shape {
    int side, label;
    explicit Square(int side) : Shape(4), side(side), label(next(side)) {}
    int area() const override { return area_of(side); }
};

// Its last member needs the object to be a `Tile` already.
struct Tile : Square {
    int first_area;
    Tile() : Square(2), first_area(static_cast<Shape *>(this)->area()) {}
    int area() const override { return scale(Square::area(), LIMIT); }
};

void shapes() {
    Square square(5);
    Tile tile;
    const Shape *all[] = {&square, &tile};
    for (const Shape *shape : all) shape->show();
    total += square.label + tile.first_area;
}
