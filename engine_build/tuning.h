// Every unit begins with this. It changes how fast the engine builds and runs, and nothing else.

#include <Python.h>
#include <CPy.h>

#if defined(__clang__)
#define RUNS_ONCE __attribute__((optnone, noinline))
#elif defined(__GNUC__)
#define RUNS_ONCE __attribute__((optimize("O0")))
#else
#define RUNS_ONCE
#endif

#ifdef HOT_UNIT
#define WRAPPER
#else
#define WRAPPER RUNS_ONCE
#endif

// Half of each function reports errors. Marked cold, that half is moved out of the way.
#ifdef __GNUC__
#define COLD(function) __typeof__(function) function __attribute__((cold))
COLD(CPy_AddTraceback);
COLD(CPy_AttributeError);
COLD(CPy_TypeError);
COLD(CPy_TypeErrorTraceback);
#endif
