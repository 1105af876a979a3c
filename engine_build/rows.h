// What compiled code runs in place of the methods of `Row`, in core/row.py. Each returns false if
// it would write outside the row's array. A row has checked that its view is writable.

#define ROW_FIELDS(row) ((battleboardz___core___row___RowObject *)(row))
#define ROW(row) PyMemoryView_GET_BUFFER(ROW_FIELDS(row)->m__view), ROW_FIELDS(row)->_start

// mypyc adds a last parameter, which says whether an optional one was given.
#define OR_ONE(value, given) ((given) ? (value) : 1)

static void outside_row(void) {
    PyErr_SetString(PyExc_IndexError, "that is outside the row's array");
}

// Whether the view has a run of that many items of that size, from that one on.
static INLINE bool has_run(Py_buffer *view, size_t size, int64_t first, int64_t count) {
    size_t length = (size_t)view->len / size;
    return (uint64_t)first <= length && (uint64_t)count <= length - (size_t)first;
}

static INLINE float fraction(int64_t above, int64_t below) {
    return (float)((double)above / (double)(below ? below : 1));
}

static INLINE bool row_put(Py_buffer *view, int64_t start, int64_t index, int64_t above, int64_t below, uint32_t given) {
    if ((uint64_t)(start + index) >= (size_t)view->len / sizeof(float))
        return false;
    ((float *)view->buf)[start + index] = given ? fraction(above, below) : (float)above;
    return true;
}

static inline bool row_fill(Py_buffer *view, int64_t start, int64_t index, int64_t count, int64_t above, int64_t below, uint32_t given) {
    if (!has_run(view, sizeof(float), start + index, count))
        return false;
    float *run = (float *)view->buf + start + index;
    if (above == 0 || count == 0) {
        memset(run, 0, count * sizeof(float));
        return true;
    }
    run[0] = fraction(above, OR_ONE(below, given));
    for (int64_t done = 1; done < count; done *= 2)
        memcpy(run + done, run, (done < count - done ? done : count - done) * sizeof(float));
    return true;
}

// It is compiled once, in the unit whose flags make vectors of its loop.
bool row_put_matches(Py_buffer *view, int64_t start, int64_t index, PyObject *cells, int64_t value);

#ifdef HOT_UNIT
bool row_put_matches(Py_buffer *view, int64_t start, int64_t index, PyObject *cells, int64_t value) {
    const unsigned char *bytes = (unsigned char *)PyByteArray_AS_STRING(cells);
    int64_t count = PyByteArray_GET_SIZE(cells), i = 0;
    if (!has_run(view, sizeof(float), start + index, count))
        return false;
    float *run = (float *)view->buf + start + index;
    for (unsigned char block[16]; i + 16 <= count; i += 16) {
        memcpy(block, bytes + i, 16);
        for (int j = 0; j < 16; j++)
            run[i + j] = (float)(int)(block[j] == (unsigned char)value);
    }
    for (; i < count; i++)
        run[i] = bytes[i] == (unsigned char)value;
    return true;
}
#endif

static INLINE bool row_mark(Py_buffer *view, int64_t start, int64_t index, int64_t count, uint32_t given) {
    if (!has_run(view, 1, start + index, OR_ONE(count, given)))
        return false;
    if (OR_ONE(count, given) == 1)
        ((char *)view->buf)[start + index] = 1;
    else
        memset((char *)view->buf + start + index, 1, count);
    return true;
}

static inline bool row_unmark(Py_buffer *view, int64_t start, int64_t count) {
    if (!has_run(view, 1, start, count))
        return false;
    memset((char *)view->buf + start, 0, count);
    return true;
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

// Sets each of eight flags whose bit is set: from the lowest bit on, or else from the highest.
static INLINE void mark_eight(char *flags, uint64_t bits, bool backwards) {
    const uint64_t each = 0x0101010101010101;
    uint64_t own_bit, marks;
    memcpy(&own_bit, backwards ? "\200\100\40\20\10\4\2\1" : "\1\2\4\10\20\40\100\200", 8);
    memcpy(&marks, flags, 8);
    marks |= ((((bits & 255) * each & own_bit) + 127 * each) >> 7) & each;
    memcpy(flags, &marks, 8);
}

static INLINE bool row_mark_each(Py_buffer *view, int64_t start, int64_t index, int64_t count, uint64_t bits, int64_t stride) {
    int64_t at = start + index;
    if (count == 1 && (stride == 1 || stride == -1)) {
        int64_t back = stride == 1 ? 0 : 7;
        for (; bits && has_run(view, 1, at - back, 8); bits >>= 8, at += 8 * stride)
            mark_eight((char *)view->buf + at - back, bits, back);
    }
    for (; bits; bits &= bits - 1)
        if (!row_mark(view, at, stride * lowest_bit(bits), count, true))
            return false;
    return true;
}
