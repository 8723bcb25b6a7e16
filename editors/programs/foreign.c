int main(void) {
    return missing;
}

int twice(int x) {
    return x + x;
}
