#include "encoders/encoder.h"

#include <math.h>

enum { MOST_LEVELS = 100 };

static double dot(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Each degree is x times the one before, made orthogonal to all earlier ones twice over. Starting from plain powers
 * of x loses every digit by about 40 levels. */
static void polynomial_rows(double *rows, const level_shape *shape) {
    const size_t count = shape->levels;
    double basis[MOST_LEVELS][MOST_LEVELS];
    for (size_t degree = 0; degree < count; degree++) {
        double *next = basis[degree];
        for (size_t i = 0; i < count; i++)
            next[i] = degree == 0 ? 1 : basis[degree - 1][i] * ((double)i - (double)(count - 1) / 2);
        for (size_t step = 0; step < 2 * degree; step++) {
            const double *earlier = basis[step % degree], overlap = dot(next, earlier, count);
            for (size_t i = 0; i < count; i++)
                next[i] -= overlap * earlier[i];
        }
        const double length = sqrt(dot(next, next, count));
        for (size_t i = 0; i < count; i++) {
            next[i] = degree % 2 && 2 * i + 1 == count ? 0 : next[i] / length; /* odd degrees pass through the middle */
            if (degree > 0)
                rows[i * shape->width + degree - 1] = next[i];
        }
    }
}

const encoder encoder_polynomial = {
    .name = "polynomial",
    .summary = "Orthonormal linear, quadratic and higher trends across evenly spaced levels.",
    .shared = TAKES_LEVEL_OPTIONS,
    .width = one_fewer_than_levels,
    .most_levels = MOST_LEVELS,
    .invertible = true,
    .table = polynomial_rows,
};
