#include "steps.h"

int same(int n) { return n; }
int twin(int n) { return n; }
Step chosen(int which) { return which ? twin : same; }
