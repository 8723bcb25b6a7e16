// What gcc and clang need to read the SysY programs as C.

int getint(void);
void putint(int), putch(int), putarray(int, int[]), putfarray(int, float[]);
