#include "request/request.h"

#include <string.h>

ScRequest *sc_request_new(void)
{
    ScArena *arena = sc_arena_new();
    return SC_MAKE(arena, ScRequest, .arena = arena, .diags.arena = arena);
}

void sc_request_free(ScRequest *request)
{
    if (request)
        sc_arena_free(request->arena);
}

void sc_request_add(ScRequest *request, const ScOptionSpec *spec, ScSource value, ScOrigin origin)
{
    if (spec->flags & SC_OPT_VALUE)
        value.option = spec->name;
    else
        value.text = spec->name;
    SC_ADD(request->arena, &request->given, ScOption, spec, value, origin, NULL);
}

void sc_request_add_defaults(ScRequest *request, const char *const *environment)
{
    static const char *const defaults[][2] = {
        {"LSB_DEFAULTQUEUE", "-q"},      {"LSB_DEFAULTPROJECT", "-P"},
        {"LSB_DEFAULT_USERGROUP", "-G"}, {"LSB_DEFAULT_JOBGROUP", "-g"},
        {"LSB_DEFAULT_RESREQ", "-R"},
    };
    for (gsize i = 0; environment && i < G_N_ELEMENTS(defaults); i++) {
        const char *value = g_environ_getenv((char **)environment, defaults[i][0]);
        if (value && *value)
            sc_request_add(
                request, sc_option_named(defaults[i][1]),
                (ScSource){.text = sc_strdup(request->arena, value), .file = defaults[i][0]},
                SC_FROM_ENVIRONMENT);
    }
}

const ScOption *sc_request_find(const ScRequest *request, const char *name)
{
    const ScOption *found = NULL;
    SC_EACH (const ScOption, option, request->given) {
        if (strcmp(option->spec->name, name) != 0)
            continue;
        if (!found || option->origin < found->origin ||
            (option->origin == found->origin && !(option->spec->flags & SC_OPT_FIRST_WINS)))
            found = option;
    }
    return found;
}

const char *sc_request_value(const ScRequest *request, const char *name)
{
    const ScOption *option = sc_request_find(request, name);
    return option ? option->value.text : NULL;
}

ScList sc_request_words(ScArena *arena, const ScRequest *request, guint flags)
{
    ScList words = {0};
    SC_EACH (const ScOption, option, request->options) {
        if (option->origin >= SC_FROM_ENVIRONMENT || (flags && !(option->spec->flags & flags)))
            continue;
        sc_list_add(arena, &words, option->spec->name);
        if (option->spec->flags & SC_OPT_VALUE)
            sc_list_add(arena, &words, sc_strdup(arena, option->value.text));
    }
    return words;
}
