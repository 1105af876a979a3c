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

// See inlining.py.
#ifdef __GNUC__
#define KNOWN_TEXT(text, is_true) \
    if (Py_REFCNT(text) < 1 || (((PyASCIIObject *)(text))->length != 0) != is_true) \
        __builtin_unreachable()
#else
#define KNOWN_TEXT(text, is_true)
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

#include "rows.h"

// Whether the object's class finds the base's own method under that name.
static inline bool inherits(PyObject *object, PyTypeObject *base, PyObject *name) {
    PyObject *found = _PyType_Lookup(Py_TYPE(object), name);
    return found != NULL && Py_IS_TYPE(found, &PyMethodDescr_Type)
        && PyDescr_TYPE(found) == base && PyDescr_NAME(found) == name
        && Py_TYPE(object)->tp_getattro == PyObject_GenericGetAttr;
}

// Whether the object may have an attribute of that name, which would hide the method.
static inline bool has_own(PyObject *object, PyObject *name) {
    PyObject *own = PyObject_GenericGetDict(object, NULL);
    int found = own == NULL ? -1 : PyDict_Contains(own, name);
    Py_XDECREF(own);
    if (found < 0)
        PyErr_Clear();
    return found != 0;
}

// The clock of `time.perf_counter_ns`.
static inline int64_t wall_ns(void) {
#ifdef __linux__
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
#elif PY_VERSION_HEX >= 0x030d0000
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

// The usual case of the commonest calls, inline. Each falls back on the call that it stands for.
#if defined(QUICK_CALLS) && !defined(Py_GIL_DISABLED)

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

static inline PyObject *borrow_item_tagged(PyObject *list, CPyTagged index) {
    if (CPyTagged_CheckShort(index) && IS_WITHIN(list, index >> 1))
        return ITEMS(list)[index >> 1];
    return CPyList_GetItemBorrow(list, index);
}

static inline bool set_item(PyObject *list, int64_t index, PyObject *item) {
    if (!IS_WITHIN(list, index))
        return CPyList_SetItemInt64(list, index, item);
    Py_SETREF(ITEMS(list)[index], item);
    return true;
}

static inline bool set_item_tagged(PyObject *list, CPyTagged index, PyObject *item) {
    if (!CPyTagged_CheckShort(index) || !IS_WITHIN(list, index >> 1))
        return CPyList_SetItem(list, index, item);
    Py_SETREF(ITEMS(list)[index >> 1], item);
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

CPyTagged CPyByteArray_GetItem(PyObject *bytes, CPyTagged index);

static inline CPyTagged get_byte(PyObject *bytes, CPyTagged index) {
    if (PyByteArray_CheckExact(bytes) && CPyTagged_CheckShort(index) && index >> 1 < (size_t)Py_SIZE(bytes))
        return (CPyTagged)(unsigned char)((PyByteArrayObject *)bytes)->ob_start[index >> 1] << 1;
    return CPyByteArray_GetItem(bytes, index);
}

static inline int is_instance(PyObject *object, PyTypeObject *type) {
    PyTypeObject *own = Py_TYPE(object);
    for (PyTypeObject *base = own; base != NULL; base = base->tp_base)
        if (base == type)
            return 1;
    return PyType_IsSubtype(own, type);
}

#define CPyList_GetItemInt64Borrow borrow_item
#define CPyList_GetItemInt64 get_item
#define CPyList_GetItem get_item_tagged
#define CPyList_GetItemBorrow borrow_item_tagged
#define CPyList_SetItemInt64 set_item
#define CPyList_SetItem set_item_tagged
#define CPyStr_IsTrue(text) (PyUnicode_GET_LENGTH(text) != 0)
#define CPyByteArray_GetItem get_byte
#define PyList_Append append
#undef PyObject_TypeCheck
#define PyObject_TypeCheck(object, type) is_instance((PyObject *)(object), type)
#define CPy_TypeCheck(object, type) is_instance(object, (PyTypeObject *)(type))

#endif
