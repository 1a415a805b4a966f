/* Prints one core's peak f32 and 16-bit multiply-add rates, in operations a second.
   Build with `cc -O2 -march=native`. The 16-bit rate is 0 where the engine has no such kernel. */
#include <stdio.h>
#include <time.h>

#if defined(__AVX512F__)
#define BYTES 64
#elif defined(__AVX2__)
#define BYTES 32
#else
#define BYTES 16
#endif
#if defined(__aarch64__)
#define REGISTER "w"
#else
#define REGISTER "x"
#endif

typedef float vector __attribute__((vector_size(BYTES)));

/* Enough independent sums to hide an instruction's latency, and few enough for 16 registers. */
#define SUMS 12
#define STEPS 4000000

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

/* The best of some short spells of STEP, which does OPERATIONS for each 32-bit lane. */
#define RATE(NAME, OPERATIONS, STEP)                                                     \
    static double NAME(void) {                                                           \
        double best = 0;                                                                 \
        for (int spell = 0; spell < 40; spell++) {                                       \
            vector sums[SUMS] = {0}, a = {0}, b = {0};                                   \
            double start = seconds();                                                    \
            for (int step = 0; step < STEPS; step++) {                                   \
                _Pragma("GCC unroll 12") for (int i = 0; i < SUMS; i++) { STEP; }        \
            }                                                                            \
            double rate = 1.0 * STEPS * SUMS * OPERATIONS * BYTES / 4 / (seconds() - start); \
            best = rate > best ? rate : best;                                            \
        }                                                                                \
        return best;                                                                     \
    }
#define ON_SUM(TEXT) __asm__ volatile(TEXT : "+" REGISTER(sums[i]) : REGISTER(a), REGISTER(b))

#if defined(__aarch64__)
RATE(f32_rate, 2, ON_SUM("fmla %0.4s, %1.4s, %2.4s"))
#else
RATE(f32_rate, 2, ON_SUM("vfmadd231ps %2, %1, %0"))
#endif

#if defined(__AVX512VNNI__)
RATE(plain_rate, 4, ON_SUM("vpdpwssd %2, %1, %0"))
/* Winograd's step and a plain one do the work of three multiply-adds, and are faster on Zen. */
RATE(mixed_rate, 12, {
    vector x; vector y;
    __asm__ volatile("vpaddw %4, %3, %1; vpaddw %3, %4, %2; vpdpwssd %2, %1, %0; vpdpwssd %4, %3, %0"
                     : "+&v"(sums[i]), "=&v"(x), "=&v"(y)
                     : "v"(a), "v"(b));
})
static double i16_rate(void) {
    double plain = plain_rate(), mixed = mixed_rate();
    return plain > mixed ? plain : mixed;
}
#elif defined(__AVXVNNI__)
RATE(i16_rate, 4, ON_SUM("%{vex%} vpdpwssd %2, %1, %0"))
#elif defined(__AVX2__) && !defined(__AVX512F__)
/* Winograd's step, as the engine takes it, does the work of two multiply-adds. */
RATE(i16_rate, 8, {
    vector x; vector y;
    __asm__ volatile("vpaddw %4, %3, %1; vpaddw %3, %4, %2; vpmaddwd %2, %1, %1; vpaddd %1, %0, %0"
                     : "+x"(sums[i]), "=&x"(x), "=&x"(y)
                     : "x"(a), "x"(b));
})
#else
static double i16_rate(void) { return 0; }
#endif

int main(void) {
    printf("%g %g\n", f32_rate(), i16_rate());
    return 0;
}
