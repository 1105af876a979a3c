// Every unit includes this. It changes how fast the engine builds and runs, and nothing else.

#include <Python.h>
#include <CPy.h>

#if defined(__clang__)
#define RUNS_ONCE __attribute__((optnone, noinline))
#elif defined(__GNUC__)
#define RUNS_ONCE __attribute__((optimize("O0")))
#else
#define RUNS_ONCE
#endif

#ifdef __GNUC__
#define INLINE inline __attribute__((always_inline))
#else
#define INLINE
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

// The clock of `time.perf_counter_ns`.
static inline int64_t wall_ns(void) {
#if PY_VERSION_HEX >= 0x030d0000
    PyTime_t now;
    PyTime_PerfCounterRaw(&now);
    return now;
#else
    return _PyTime_GetPerfCounter();
#endif
}

// Does `numbers[0] = value` if that is a live, writable memoryview of 64-bit integers.
static inline bool set_first(PyObject *numbers, int64_t value) {
#ifdef _Py_MEMORYVIEW_RELEASED
    if (!PyMemoryView_Check(numbers))
        return false;
    if (((PyMemoryViewObject *)numbers)->flags & _Py_MEMORYVIEW_RELEASED)
        return false;
    Py_buffer *view = PyMemoryView_GET_BUFFER(numbers);
    if (view->readonly || view->ndim != 1 || view->suboffsets || !view->len || *view->format != 'q')
        return false;
    memcpy(view->buf, &value, sizeof value);
    return true;
#else
    return false;
#endif
}

static inline int lowest_bit(uint64_t bits) {
#ifdef __GNUC__
    return __builtin_ctzll(bits);
#else
    int place = 0;
    while (!(bits >> place & 1))
        place++;
    return place;
#endif
}

// The address of a run of items in a live, writable, contiguous memoryview of that format, or NULL.
static INLINE void *run_in(PyObject *numbers, char format, size_t size, int64_t start, int64_t count) {
#ifdef _Py_MEMORYVIEW_RELEASED
    if (!PyMemoryView_Check(numbers))
        return NULL;
    int flags = ((PyMemoryViewObject *)numbers)->flags;
    if ((flags & (_Py_MEMORYVIEW_RELEASED | _Py_MEMORYVIEW_C)) != _Py_MEMORYVIEW_C)
        return NULL;
    Py_buffer *view = PyMemoryView_GET_BUFFER(numbers);
    size_t length = (size_t)view->len / size;
    if (view->readonly || *view->format != format)
        return NULL;
    if ((uint64_t)start > length || (uint64_t)count > length - (size_t)start)
        return NULL;
    return (char *)view->buf + start * size;
#else
    return NULL;
#endif
}

static INLINE bool fill_floats(PyObject *numbers, int64_t start, int64_t count, int64_t above, int64_t below) {
    float *run = run_in(numbers, 'f', sizeof(float), start, count);
    if (run == NULL || below == 0 || count == 0)
        return false;
    if (count > 1 && above == 0) {
        memset(run, 0, count * sizeof(float));
        return true;
    }
    run[0] = (float)((double)above / (double)below);
    for (int64_t done = 1; done < count; done *= 2)
        memcpy(run + done, run, (done < count - done ? done : count - done) * sizeof(float));
    return true;
}

static INLINE bool fill_flags(PyObject *flags, int64_t start, int64_t count, char value) {
    char *run = run_in(flags, '?', 1, start, count);
    if (run != NULL && count == 1)
        *run = value;
    else if (run != NULL)
        memset(run, value, count);
    return run != NULL;
}

static inline bool mark_runs(PyObject *flags, int64_t start, int64_t count, uint64_t bits, int64_t stride) {
    char *all = run_in(flags, '?', 1, 0, count);
    if (all == NULL)
        return false;
    uint64_t last = PyMemoryView_GET_BUFFER(flags)->len - count;
    for (; bits; bits &= bits - 1) {
        int64_t at = start + stride * lowest_bit(bits);
        if ((uint64_t)at > last)
            return false;
        if (count == 1)
            all[at] = 1;
        else
            memset(all + at, 1, count);
    }
    return true;
}

static inline bool put_matches(PyObject *numbers, int64_t start, PyObject *cells, int64_t value) {
    if (!PyByteArray_Check(cells) || (uint64_t)value > 255)
        return false;
    const unsigned char *bytes = (unsigned char *)PyByteArray_AS_STRING(cells);
    int64_t count = PyByteArray_GET_SIZE(cells), i = 0;
    float *run = run_in(numbers, 'f', sizeof(float), start, count);
    if (run == NULL)
        return false;
    for (unsigned char block[16]; i + 16 <= count; i += 16) { // a loop that -O2 vectorises
        memcpy(block, bytes + i, 16);
        for (int j = 0; j < 16; j++)
            run[i + j] = (float)(int)(block[j] == (unsigned char)value);
    }
    for (; i < count; i++)
        run[i] = bytes[i] == value;
    return true;
}

// The usual case of the commonest calls, inline. Each falls back on the call that it stands for.
#if defined(HOT_UNIT) && !defined(Py_GIL_DISABLED)

#define IS_WITHIN(list, index) likely((size_t)(index) < (size_t)PyList_GET_SIZE(list))
#define ITEMS(list) (((PyListObject *)(list))->ob_item)

static inline PyObject *borrow_item(PyObject *list, int64_t index) {
    return IS_WITHIN(list, index) ? ITEMS(list)[index] : CPyList_GetItemInt64Borrow(list, index);
}

static inline PyObject *get_item(PyObject *list, int64_t index) {
    if (IS_WITHIN(list, index))
        return Py_NewRef(ITEMS(list)[index]);
    return CPyList_GetItemInt64(list, index);
}

static inline PyObject *get_item_tagged(PyObject *list, CPyTagged index) {
    if (CPyTagged_CheckShort(index) && IS_WITHIN(list, index >> 1))
        return Py_NewRef(ITEMS(list)[index >> 1]);
    return CPyList_GetItem(list, index);
}

static inline bool set_item(PyObject *list, int64_t index, PyObject *item) {
    if (!IS_WITHIN(list, index))
        return CPyList_SetItemInt64(list, index, item);
    Py_SETREF(ITEMS(list)[index], item);
    return true;
}

// Python grows a list by an eighth at a time, and a list of actions may have thousands.
CPy_NOINLINE static int grow_and_append(PyObject *list, PyObject *item) {
    Py_ssize_t room = 2 * PyList_GET_SIZE(list);
    PyObject **items = NULL;
    if (8 <= room && room <= 4096)
        items = PyMem_Realloc(ITEMS(list), room * sizeof *items);
    if (items != NULL) {
        ITEMS(list) = items;
        ((PyListObject *)list)->allocated = room;
    }
    return PyList_Append(list, item);
}

static inline int append(PyObject *list, PyObject *item) {
    Py_ssize_t size = PyList_GET_SIZE(list);
    if (unlikely(size >= ((PyListObject *)list)->allocated))
        return grow_and_append(list, item);
    ITEMS(list)[size] = Py_NewRef(item);
    Py_SET_SIZE((PyVarObject *)list, size + 1);
    return 0;
}

static inline int is_instance(PyObject *object, PyTypeObject *type) {
    PyTypeObject *own = Py_TYPE(object);
    return own == type || own->tp_base == type || PyType_IsSubtype(own, type);
}

#define CPyList_GetItemInt64Borrow borrow_item
#define CPyList_GetItemInt64 get_item
#define CPyList_GetItem get_item_tagged
#define CPyList_SetItemInt64 set_item
#define PyList_Append append
#undef PyObject_TypeCheck
#define PyObject_TypeCheck(object, type) is_instance((PyObject *)(object), type)
#define CPy_TypeCheck(object, type) is_instance(object, (PyTypeObject *)(type))

#endif
