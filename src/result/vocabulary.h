/* The words of one scheduler. A result is worded in the vocabulary of the scheduler whose request
 * it is, so that a Slurm user reads of CPUs and nodes, not of slots and hosts. */
#pragma once

#include "base/arena.h"

/* What a scheduler calls LSF's slots, hosts, queues and tasks. */
typedef struct {
    const char *slot, *host, *queue, *task;
} ScNouns;

/* Text to use in place of LSF's. */
typedef struct {
    const char *lsf, *own;
} ScReplacement;

typedef struct {
    ScNouns nouns;
    ScList sentences; /* ScReplacement: sentences of sentences.def that it puts differently */
    ScList clauses;   /* ScReplacement: the user's option that each condition of select came from */
} ScVocabulary;

extern const ScVocabulary sc_lsf_vocabulary;
/* The vocabulary's word for "slot", "host", "queue" or "task". Any other word stays as it is. */
const char *sc_vocabulary_noun(const ScVocabulary *vocabulary, const char *noun);
