#include "eval/hosts/not_checked.h"

#include "eval/hosts/hardware.h"
#include "resreq/names.h"

#include <math.h>

enum { MOST_LISTED = 8 };

static void note_sizes(const ScBoard *board)
{
    ScPass *pass = board->pass;
    gint64 unsized = 0;
    gint64 unshaped = 0;
    gint64 no_memory = 0;
    SC_EACH (const ScCandidate, candidate, board->sources) {
        gint64 count = candidate->hosts ? candidate->count : 0;
        unsized += sc_shape_has_size(candidate->shape) ? 0 : count;
        no_memory += isinf(candidate->shape->maxmem.max) ? count : 0;
        unshaped += sc_host_threads(candidate->shape) == SC_OPEN ? count : 0;
    }
    gboolean needs_units = FALSE;
    SC_EACH (const ScTermPlan, term, board->plan->terms) {
        const ScAffinity *affinity = term->simple->affinity;
        needs_units |= affinity && (affinity->unit != SC_CORE || affinity->same ||
                                    affinity->exclusive || affinity->pack_level);
        if (affinity && !pass->site->made_up &&
            (affinity->unit == SC_NUMA || affinity->same == SC_NUMA ||
             affinity->exclusive == SC_NUMA) &&
            !((const ScCandidate *)sc_list_first(board->sources))->shape->numa &&
            !board->candidates.open)
            sc_pass_skip(pass, "NUMA nodes (\"lshosts -T\" shows them)");
    }
    if (board->candidates.open)
        sc_pass_skip(pass, "host sizes (\"lshosts -w\" and \"bhosts -w\" show them)");
    else if (unsized)
        sc_pass_skip(pass, sc_printf(pass->arena, "the size of %s (\"lshosts -w\" shows it)",
                                     sc_count_of(pass->arena, unsized, "host")));
    else if (no_memory && board->plan->size.memory.max > 0)
        sc_pass_skip(pass, sc_printf(pass->arena, "the memory of %s (\"lshosts -w\" shows it)",
                                     sc_count_of(pass->arena, no_memory, "host")));
    if (unshaped && needs_units)
        sc_pass_skip(pass, "sockets, cores and threads (\"lshosts -T\" shows them)");
}

static void skip_resource(ScPass *pass, const char *name)
{
    if (pass->result->not_checked.length < MOST_LISTED)
        sc_pass_skip(pass,
                     sc_printf(pass->arena,
                               "the resource %s (\"lshosts -l\" or \"bhosts -s\" shows it)", name));
}

/* Load passes by itself, so only what lasts is worth a word. */
static void note_selected(const ScExpr *name, void *data)
{
    const ScBoard *board = data;
    const ScBuiltin *builtin = sc_builtin_find(name->text);
    const ScCandidate *candidate = sc_list_first(board->sources);
    if (builtin && (builtin->kind == SC_BUILTIN_LOAD || builtin->kind == SC_BUILTIN_SLOTS ||
                    g_str_equal(name->text, "hname")))
        return;
    ScValue value = sc_host_value(board->pass, candidate->shape, NULL, name->text);
    if (value.is_text ? !value.text && !builtin
                      : value.defined == SC_MAYBE || isinf(value.number.max))
        skip_resource(board->pass, name->text);
}

static void note_resources(const ScBoard *board)
{
    SC_EACH (const ScTermPlan, term, board->plan->terms) {
        if (term->simple->select)
            sc_select_resources(term->simple->select, note_selected, (void *)board);
    }
    for (int i = 1; board->resources[i]; i++) {
        const ScResource *resource =
            g_hash_table_lookup(board->pass->site->resources, board->resources[i]);
        const ScBuiltin *builtin = sc_builtin_find(board->resources[i]);
        gboolean passes = builtin && builtin->measure == SC_MEASURE_PLAIN;
        if (!passes && isinf(board->puzzle.bins->room[i]) && (!resource || isinf(resource->most)))
            skip_resource(board->pass, board->resources[i]);
    }
}

void sc_note_unknowns(const ScBoard *board)
{
    ScPass *pass = board->pass;
    note_sizes(board);
    if (board->candidates.open || pass->site->made_up)
        return;
    note_resources(board);
    SC_EACH (const ScCandidate, candidate, board->sources) {
        if (sc_candidate_is_doubtful(pass, candidate)) {
            sc_pass_skip(pass, "which hosts are in the groups that the job is kept to (\"bmgroup "
                               "-w\" shows them)");
            return;
        }
    }
}
