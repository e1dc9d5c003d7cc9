/* Random arguments. There are few names, so that calls often meet. */
#include "harness.h"

static unsigned long long state;

void seed_draws(unsigned long long seed) { state = seed * 0x9e3779b97f4a7c15ull + 1; }

unsigned below(unsigned limit) {
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    return (unsigned)(state >> 33) % limit;
}

bool chance(unsigned percent) { return below(100) < percent; }

long long noted(long long value) {
    printf("%lld ", value);
    return value;
}

long long number(long long least, long long greatest) {
    return noted(least + below(greatest - least + 1));
}

static const char *one_of(const char *const *texts, size_t count) {
    const char *drawn = chance(2) ? NULL : chance(2) ? "" : texts[below(count)];
    printf("'%s' ", drawn ? drawn : "NULL");
    return drawn;
}

const char *name(void) {
    static const char *const names[] = {"a", "b", "c", "d", "e", "B", "long name", "\xc3\xa9"};
    return one_of(names, COUNT(names));
}

const char *path(void) {
    static const char *const plain[] = {"a", "b", "c", "d", "/a", "/b", "/c", ".", "a/b", "b/a"};
    static const char *const odd[] = {"/", "./a", "a/", "//b", "a//c", "/a/b/c", "a/./b",  ".."};
    return chance(90) ? one_of(plain, COUNT(plain)) : one_of(odd, COUNT(odd));
}

void *or_null(void *pointer) {
    if (!chance(3)) return pointer;
    printf("NULL ");
    return NULL;
}
