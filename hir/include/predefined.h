#define __STDC__ 1
