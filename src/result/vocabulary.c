#include "result/vocabulary.h"

#include <string.h>

static void append_word(GString *out, const ScNouns *nouns, const char *word, gsize length)
{
    const char *const pairs[][2] = {{"slot", nouns->slot},
                                    {"host", nouns->host},
                                    {"queue", nouns->queue},
                                    {"task", nouns->task}};
    gsize stem = length - (word[length - 1] == 's');
    for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++) {
        if (strlen(pairs[i][0]) == stem && strncmp(word, pairs[i][0], stem) == 0) {
            g_string_append(g_string_append(out, pairs[i][1]), stem < length ? "s" : "");
            return;
        }
    }
    g_string_append_len(out, word, (gssize)length);
}

const char *sc_nouns_apply(ScArena *arena, const ScNouns *nouns, const char *sentence)
{
    if (!nouns || !sentence)
        return sentence;
    GString *out = g_string_new(NULL);
    for (gsize length = 0; *sentence; sentence += length) {
        length = strspn(sentence, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-");
        if (length) {
            append_word(out, nouns, sentence, length);
            continue;
        }
        const char *end =
            strchr("\"[", *sentence) ? strchr(sentence + 1, *sentence == '[' ? ']' : '"') : NULL;
        length = end ? (gsize)(end - sentence) + 1 : 1;
        g_string_append_len(out, sentence, (gssize)length);
    }
    return sc_string_finish(arena, out);
}
