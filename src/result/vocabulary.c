#include "result/vocabulary.h"

const ScVocabulary sc_lsf_vocabulary = {.nouns = {"slot", "host", "queue", "task"}};

const char *sc_vocabulary_noun(const ScVocabulary *vocabulary, const char *noun)
{
    const ScNouns *own = &vocabulary->nouns;
    const ScReplacement nouns[] = {
        {"slot", own->slot}, {"host", own->host}, {"queue", own->queue}, {"task", own->task}};
    for (gsize i = 0; i < G_N_ELEMENTS(nouns); i++) {
        if (g_str_equal(nouns[i].lsf, noun))
            return nouns[i].own;
    }
    return noun;
}
