/* cmocka, with the headers that it needs first, and a comparison that says what it saw. */
#ifndef GELATIN_TESTS_TESTING_H
#define GELATIN_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_between(value, low, high) check_between(#value, value, low, high, __FILE__, __LINE__)

/* Use this in place of cmocka's assert_float_equal, which passes NaN. */
#define assert_near(value, expected, tolerance)                                                                        \
    assert_between(value, (expected) - (tolerance), (expected) + (tolerance))

/* NaN fails. */
static inline void check_between(const char *name, double value, double low, double high, const char *file, int line)
{
    if (value >= low && value <= high)
        return;
    print_error("%s is %g, not from %g to %g\n", name, value, low, high);
    _fail(file, line);
}

#endif
