/* The FMI 2.0 interface for co-simulation. It declares the standard's few types itself,
 * so it builds with no other header. A value reference is an index into the signals.
 *
 * The controller reads its inputs every HEADWAY_STEP seconds from the start time, so a
 * communication point must fall on each of those instants. The outputs hold in between. */
#include <stdlib.h>
#include <string.h>

#include "headway_signals.h"

#define GUID "{{.GUID}}"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#elif defined __GNUC__
#define EXPORT __attribute__((visibility("default")))
#else
#define EXPORT
#endif

#ifndef FMI2_FUNCTION_PREFIX /* which a tool defines to link several FMUs into one program */
#define FMI2_FUNCTION_PREFIX
#endif
#define PASTE(a, b) a##b
#define PREFIXED(prefix, name) PASTE(prefix, name)
#define FMI(name) PREFIXED(FMI2_FUNCTION_PREFIX, fmi2##name)

typedef enum { OK, WARNING, DISCARD, FAILED } status;
enum { CO_SIMULATION = 1 };
typedef unsigned reference;

typedef struct {
    void (*log)(void *environment, const char *instance, status, const char *category, const char *format, ...);
    void *(*allocate)(size_t, size_t);
    void (*release)(void *);
    void (*step_finished)(void *, status);
    void *environment;
} callbacks;

typedef struct {
    headway_controller controller;
    double signals[SIGNALS];
    double start; /* s */
    double steps; /* taken so far */
    callbacks host;
    char name[];
} instance;

static const struct {
    double start;
    bool input;
} variables[SIGNALS] = {
{{- range .Signals}}
    [{{upper .Name}}] = { {{- .Start}}, {{not .Output}}},
{{- end}}
};

static status fail(const instance *m, const char *message)
{
    if (m->host.log)
        m->host.log(m->host.environment, m->name, FAILED, "logStatusError", "%s", message);
    return FAILED;
}

EXPORT const char *FMI(GetTypesPlatform)(void) { return "default"; }
EXPORT const char *FMI(GetVersion)(void) { return "2.0"; }

EXPORT status FMI(Reset)(instance *m)
{
    headway_reset(&m->controller);
    for (int i = 0; i < SIGNALS; i++)
        m->signals[i] = variables[i].start;
    m->start = m->steps = 0;
    return OK;
}

EXPORT instance *FMI(Instantiate)(const char *name, int type, const char *guid, const char *resources, const callbacks *host, int visible, int logging)
{
    (void)resources, (void)visible, (void)logging;
    instance *m = name && host ? calloc(1, sizeof *m + strlen(name) + 1) : NULL;
    if (!m)
        return NULL;
    strcpy(m->name, name);
    m->host = *host;
    if (type != CO_SIMULATION || !guid || strcmp(guid, GUID) != 0) {
        fail(m, "this binary is for co-simulation, with the model description that was exported beside it");
        free(m);
        return NULL;
    }
    FMI(Reset)(m);
    return m;
}

EXPORT void FMI(FreeInstance)(instance *m) { free(m); }

EXPORT status FMI(SetupExperiment)(instance *m, int has_tolerance, double tolerance, double start, int has_stop, double stop)
{
    (void)has_tolerance, (void)tolerance, (void)has_stop, (void)stop;
    m->start = start;
    return OK;
}

EXPORT status FMI(DoStep)(instance *m, double time, double size, int final)
{
    const double rounding = 1e-4; /* of a step */
    const double from = (time - m->start) / HEADWAY_STEP, to = from + size / HEADWAY_STEP;
    const bool due = from > m->steps - rounding;
    (void)final;
    if (!(size > 0 && from > m->steps - 1 - rounding && to < m->steps + due + rounding))
        return fail(m, "the communication step must be {{.Step}} s, or divide it");
    if (!(m->signals[OBJECT_COUNT] >= 0 && m->signals[OBJECT_COUNT] <= HEADWAY_MAX_OBJECTS))
        return fail(m, "object_count must be from 0 to {{.MaxObjects}}");
    if (due) {
        step_signals(&m->controller, m->signals);
        m->steps++;
    }
    return OK;
}

#define ACCESSORS(Type, type) \
    EXPORT status FMI(Get##Type)(instance *m, const reference refs[], size_t n, type values[]) \
    { \
        for (size_t i = 0; i < n; i++) { \
            if (refs[i] >= SIGNALS) \
                return fail(m, "no variable has that value reference"); \
            values[i] = (type)m->signals[refs[i]]; \
        } \
        return OK; \
    } \
    EXPORT status FMI(Set##Type)(instance *m, const reference refs[], size_t n, const type values[]) \
    { \
        for (size_t i = 0; i < n; i++) { \
            if (refs[i] >= SIGNALS || (!variables[refs[i]].input && m->steps > 0)) \
                return fail(m, "no input has that value reference"); \
            m->signals[refs[i]] = values[i]; \
        } \
        return OK; \
    }
ACCESSORS(Real, double)
ACCESSORS(Integer, int)
ACCESSORS(Boolean, int)

/* The standard wants every function to be there. These have nothing to do, or belong to
 * capabilities that the model description does not claim. */
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-parameter"
#endif
#define UNSUPPORTED(name, ...) \
    EXPORT status FMI(name)(instance *m, __VA_ARGS__) { return fail(m, "fmi2" #name " is not supported"); }
#define NO_STATUS(name) \
    EXPORT status FMI(name)(instance *m, int kind, void *value) { return DISCARD; }

EXPORT status FMI(SetDebugLogging)(instance *m, int on, size_t n, const char *const categories[]) { return OK; }
EXPORT status FMI(EnterInitializationMode)(instance *m) { return OK; }
EXPORT status FMI(ExitInitializationMode)(instance *m) { return OK; }
EXPORT status FMI(Terminate)(instance *m) { return OK; }
EXPORT status FMI(CancelStep)(instance *m) { return fail(m, "no step is ever pending"); }
EXPORT status FMI(GetString)(instance *m, const reference refs[], size_t n, const char *values[]) { return n ? fail(m, "no variable is a string") : OK; }
EXPORT status FMI(SetString)(instance *m, const reference refs[], size_t n, const char *const values[]) { return FMI(GetString)(m, refs, n, NULL); }
UNSUPPORTED(GetFMUstate, void **state)
UNSUPPORTED(SetFMUstate, void *state)
UNSUPPORTED(FreeFMUstate, void **state)
UNSUPPORTED(SerializedFMUstateSize, void *state, size_t *size)
UNSUPPORTED(SerializeFMUstate, void *state, char bytes[], size_t size)
UNSUPPORTED(DeSerializeFMUstate, const char bytes[], size_t size, void **state)
UNSUPPORTED(GetDirectionalDerivative, const reference unknown[], size_t n, const reference known[], size_t k, const double seed[], double result[])
UNSUPPORTED(SetRealInputDerivatives, const reference refs[], size_t n, const int orders[], const double values[])
UNSUPPORTED(GetRealOutputDerivatives, const reference refs[], size_t n, const int orders[], double values[])
NO_STATUS(GetStatus)
NO_STATUS(GetRealStatus)
NO_STATUS(GetIntegerStatus)
NO_STATUS(GetBooleanStatus)
NO_STATUS(GetStringStatus)
