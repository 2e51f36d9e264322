typedef int (*Step)(int);
int same(int n);
int twin(int n);
Step chosen(int which);
