/* What a proposal would change, as JSON. Other programs rely on the keys. */
#include "site/what_if/report.h"

#include "report/json.h"
#include "site/what_if/histogram.h"

static const char *const effects[SC_EFFECTS] = {"never", "refused", "killed", "freed"};

static json_t *strings(ScList list)
{
    json_t *array = json_array();
    SC_EACH (const char, text, list)
        json_array_append_new(array, sc_json_text(text));
    return array;
}

static json_t *outcome_json(const ScOutcome *outcome)
{
    return json_pack("{ss sb so so so so}", "verdict", sc_verdict_name(outcome->verdict), "certain",
                     outcome->certain, "code", sc_json_text(outcome->code), "message",
                     sc_json_text(outcome->message), "limit", sc_json_text(outcome->limit),
                     "source", sc_json_text(outcome->location));
}

json_t *sc_job_change_json(const ScJob *job, const char *file, ScJobChange change)
{
    const ScOutcome *under = change.outcomes->under;
    return json_pack(
        "{si so so so so so ss ss so so}", "format", 1, "job", sc_json_text(job->id), "file",
        sc_json_text(file), "state", sc_json_text(job->state), "user", sc_json_text(job->user),
        "queue", sc_json_text(change.outcomes->queue), "change", effects[change.effect], "verdict",
        sc_verdict_name(under[SC_PROPOSED].verdict), "present", outcome_json(&under[SC_PRESENT]),
        "proposed", outcome_json(&under[SC_PROPOSED]));
}

static json_t *totals_json(ScList totals)
{
    json_t *array = json_array();
    SC_EACH (const ScTotal, total, totals) {
        if (!sc_total_changed(total))
            continue;
        json_t *object = json_pack("{so sI}", "name", sc_json_text(total->name), "jobs",
                                   (json_int_t)total->jobs);
        for (ScEffect effect = 0; effect < SC_EFFECTS; effect++)
            json_object_set_new(object, effects[effect], json_integer(total->by_effect[effect]));
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *limits_json(ScList totals)
{
    json_t *array = json_array();
    SC_EACH (const ScTotal, total, totals)
        json_array_append_new(
            array, json_pack("{so ss so so ss sI sI so}", "name", sc_json_text(total->name), "code",
                             total->reason.code, "source", sc_json_text(total->reason.location),
                             "queue", sc_json_text(total->queue), "change", effects[total->effect],
                             "jobs", (json_int_t)total->jobs, "uncertain",
                             (json_int_t)total->uncertain, "first_jobs", strings(total->examples)));
    return array;
}

static json_t *histogram_json(const ScHistogram *histogram)
{
    static const char *const measures[SC_SIZE_KINDS] = {"slots", "tasks", "run_minutes"};
    g_autoptr(ScArena) arena = sc_arena_new();
    ScList list = sc_histogram_rows(arena, histogram);
    json_t *rows = json_array();
    SC_EACH (const ScHistogramRow, row, list)
        json_array_append_new(rows,
                              json_pack("{sI sI sI}", "from", (json_int_t)row->sizes.min, "to",
                                        (json_int_t)row->sizes.max, "jobs", (json_int_t)row->jobs));
    return json_pack("{so ss so so so}", "queue", sc_json_text(histogram->queue), "of",
                     measures[histogram->measure], "present",
                     sc_json_number(histogram->bounds[SC_PRESENT].amount), "proposed",
                     sc_json_number(histogram->bounds[SC_PROPOSED].amount), "rows", rows);
}

void sc_what_if_add_summary(json_t *summary, const ScWhatIf *what_if)
{
    const ScTotal *all = &what_if->all;
    const struct {
        const char *key;
        gint64 count;
    } counts[] = {
        {"newly_stuck", sc_total_stuck(all)},
        {"newly_refused", all->by_effect[SC_NEWLY_REFUSED]},
        {"newly_killed", all->by_effect[SC_NEWLY_KILLED]},
        {"newly_freed", all->by_effect[SC_NEWLY_FREED]},
        {"still_stuck", what_if->still_stuck},
        {"not_judged", what_if->not_judged},
        {"either_unchecked", what_if->unchecked},
        {"proposal_unread", sc_proposal_problems(what_if->arena, what_if->proposal).length},
        {"limit_left_out", what_if->limits_left_out},
        {"kept_merged", what_if->kept_merged},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(counts); i++)
        json_object_set_new(summary, counts[i].key, json_integer(counts[i].count));
    json_object_set_new(summary, "by_limit", limits_json(what_if->limits.list));
    json_object_set_new(summary, "by_queue", totals_json(what_if->queues.list));
    json_object_set_new(summary, "by_user", totals_json(what_if->users.list));
    json_t *histograms = json_array();
    SC_EACH (const ScHistogram, histogram, what_if->histograms.list)
        json_array_append_new(histograms, histogram_json(histogram));
    json_object_set_new(summary, "histograms", histograms);
    json_object_set_new(summary, "kept_files", strings(what_if->proposal->kept_files));
}
