#include "site/replay/report.h"

#include "report/page.h"

enum { INDENT = 2, DETAIL = 4, MOST_CAUSES = 20 };

static const struct {
    const char *key, *text;
} left_out[SC_JOB_KINDS] = {
    [SC_JOB_NOT_STARTED] = {"not_started", "that did not start"},
    [SC_JOB_NOT_SHOWN] = {"request_not_shown", "whose record does not show the request"},
    [SC_JOB_NOT_OF_LSF] = {"other_scheduler", "of another scheduler"},
};

static const char *jobs(ScPage *page, gint64 count)
{
    return sc_count_of(page->arena, count, "job");
}

/* NULL if the time is not known. */
static const char *day_of(ScArena *arena, gint64 time)
{
    g_autoptr(GDateTime) date = time ? g_date_time_new_from_unix_local(time) : NULL;
    return date ? sc_arena_own(arena, g_date_time_format(date, "%F"), g_free) : NULL;
}

#define PARAGRAPH(page, first, rest, ...)                                                          \
    sc_page_paragraph(page, first, rest, sc_printf((page)->arena, __VA_ARGS__))

static void write_headline(ScPage *page, const ScReplay *replay)
{
    gint64 judged = replay->agree + replay->disagree;
    if (!judged)
        sc_page_write(page, SC_YELLOW, "no job could be compared with what LSF did");
    else if (replay->disagree)
        sc_page_write(page, SC_RED,
                      sc_printf(page->arena, "slotcalc disagrees with LSF on " SC_COUNT " of %s",
                                replay->disagree, jobs(page, judged)));
    else
        sc_page_write(page, SC_GREEN,
                      sc_printf(page->arena, "slotcalc agrees with LSF on " SC_COUNT " of %s",
                                judged, jobs(page, judged)));
    sc_page_end_line(page);
    if (replay->unchecked)
        PARAGRAPH(page, INDENT, DETAIL,
                  "For %s, no limit or host is known, or the size is not. That proves little; "
                  "--cluster gives the configuration.",
                  jobs(page, replay->unchecked));
    for (ScJobKind kind = SC_JOB_NOT_STARTED; kind < SC_JOB_KINDS; kind++) {
        if (replay->kinds[kind])
            PARAGRAPH(page, INDENT, DETAIL, "Not compared: %s %s.", jobs(page, replay->kinds[kind]),
                      left_out[kind].text);
    }
}

static void write_cause(ScPage *page, const ScReplayCause *cause)
{
    ScArena *arena = page->arena;
    sc_page_gap(page);
    PARAGRAPH(page, 0, INDENT, "%s%s%s ran, but slotcalc %s (%s)", jobs(page, cause->jobs),
              cause->queue ? " in queue " : "", cause->queue ? cause->queue : "",
              sc_verdict_blocks(cause->verdict)
                  ? sc_printf(arena, "says \"%s\"", sc_verdict_name(cause->verdict))
                  : "finds another size",
              sc_code_names[cause->code]);
    PARAGRAPH(page, INDENT, DETAIL, "job %s of %s: %s", (char *)sc_list_first(cause->examples),
              cause->file, cause->message);
    if (cause->jobs > 1)
        PARAGRAPH(page, INDENT, DETAIL, "first jobs: %s",
                  sc_list_join(arena, cause->examples, ", "));
    if (cause->limit && cause->limit_location)
        PARAGRAPH(page, INDENT, DETAIL, "limit: %s (%s)", cause->limit, cause->limit_location);
    SC_EACH_RULE (rule, cause->at_fault) {
        const ScRuleSpec *spec = &sc_rules[rule];
        PARAGRAPH(page, INDENT, DETAIL, "rule %s (%s): %s", spec->name,
                  sc_evidence_names[spec->evidence], spec->text);
        if (sc_rules_have(cause->refuted, rule))
            PARAGRAPH(page, INDENT, DETAIL, "another reading agrees with LSF: %s", spec->other);
    }
    const char *day = day_of(arena, cause->last_end);
    if (day)
        PARAGRAPH(page, INDENT, DETAIL, "%s ended on %s",
                  cause->jobs > 1 ? "the latest job" : "the job", day);
}

static void write_causes(ScPage *page, const ScReplay *replay)
{
    for (guint i = 0; i < MIN(replay->causes.length, MOST_CAUSES); i++)
        write_cause(page, replay->causes.items[i]);
    sc_page_gap(page);
    if (replay->causes.length > MOST_CAUSES)
        sc_page_line(page, 0, "--json lists all %u causes.", replay->causes.length);
    sc_page_paragraph(page, 0, 0,
                      "Older jobs ran under older configurations, and these were judged under the "
                      "present one. If a queue, limit or host has changed since a job ran, its "
                      "disagreement shows no fault. Replay the jobs since the last change.");
}

static gboolean was_exercised(const ScReplay *replay, ScRule rule)
{
    return !sc_rule_is_proven(rule) && (replay->rules[rule].agree || replay->rules[rule].disagree);
}

static const char *finding(const ScRuleCount *count)
{
    if (count->confirm)
        return count->disagree ? "mixed" : "confirmed";
    if (count->refute)
        return "contradicted";
    return count->disagree ? "in doubt" : "not decided";
}

static void write_rules(ScPage *page, const ScReplay *replay, gboolean explain)
{
    gboolean any = FALSE;
    for (ScRule rule = SC_RULE_NONE + 1; rule < SC_RULES; rule++) {
        const ScRuleCount *count = &replay->rules[rule];
        if (!was_exercised(replay, rule))
            continue;
        if (!any) {
            sc_page_gap(page);
            sc_page_line(page, 0, "%-26s %9s %9s %9s  %s", "INFERRED RULE", "AGREE", "CONFIRM",
                         "DISAGREE", "FINDING");
        }
        any = TRUE;
        sc_page_line(
            page, 0, "%-26s %9" G_GINT64_FORMAT " %9" G_GINT64_FORMAT " %9" G_GINT64_FORMAT "  %s",
            sc_rules[rule].name, count->agree, count->confirm, count->disagree, finding(count));
        if (explain)
            sc_page_paragraph(page, DETAIL, DETAIL, sc_rules[rule].text);
    }
    if (any)
        sc_page_paragraph(
            page, 0, 0, "A job confirms a rule if it agrees only under slotcalc's reading of it.");
}

static void write_unread(ScPage *page, const ScReplay *replay)
{
    if (!replay->unread)
        return;
    sc_page_gap(page);
    sc_page_line(page, 0,
                 "%s could not be read:", sc_count_of(page->arena, replay->unread, "record"));
    SC_EACH (const char, place, replay->places)
        sc_page_paragraph(page, INDENT, DETAIL, place);
    if (replay->unread > replay->places.length)
        sc_page_line(page, INDENT, "... and " SC_COUNT " more",
                     replay->unread - replay->places.length);
}

void sc_replay_report_unread(GString *out, const ScReplay *replay)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    write_unread(&(ScPage){.out = out, .arena = arena}, replay);
}

void sc_replay_report(GString *out, const ScReplay *replay, gboolean color, gboolean explain)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    ScPage page = {.out = out, .arena = arena, .color = color};
    write_headline(&page, replay);
    if (replay->disagree)
        write_causes(&page, replay);
    write_rules(&page, replay, explain);
    write_unread(&page, replay);
}

/* A record may hold bytes that are not UTF-8. */
static json_t *string(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

static json_t *strings(ScList list)
{
    json_t *array = json_array();
    SC_EACH (const char, text, list)
        json_array_append_new(array, string(text));
    return array;
}

static json_t *cause_json(const ScReplayCause *cause)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    json_t *rules = json_array();
    SC_EACH_RULE (rule, cause->at_fault)
        json_array_append_new(rules, json_string(sc_rules[rule].name));
    return json_pack("{ss ss so so so sI sI so so so so so}", "code", sc_code_names[cause->code],
                     "verdict", sc_verdict_name(cause->verdict), "queue", string(cause->queue),
                     "limit", string(cause->limit), "source", string(cause->limit_location), "jobs",
                     (json_int_t)cause->jobs, "certain", (json_int_t)cause->certain, "rules", rules,
                     "first_jobs", strings(cause->examples), "file", string(cause->file), "message",
                     string(cause->message), "last_ended", string(day_of(arena, cause->last_end)));
}

static json_t *rules_json(const ScReplay *replay)
{
    json_t *rules = json_object();
    for (ScRule rule = SC_RULE_NONE + 1; rule < SC_RULES; rule++) {
        const ScRuleCount *count = &replay->rules[rule];
        if (was_exercised(replay, rule))
            json_object_set_new(rules, sc_rules[rule].name,
                                json_pack("{ss sI sI sI ss}", "evidence",
                                          sc_evidence_names[sc_rules[rule].evidence], "agree",
                                          (json_int_t)count->agree, "confirm",
                                          (json_int_t)count->confirm, "disagree",
                                          (json_int_t)count->disagree, "finding", finding(count)));
    }
    return rules;
}

json_t *sc_replay_summary(const ScReplay *replay)
{
    json_t *summary =
        json_pack("{sI sI sI sn sn sI sI}", "jobs", (json_int_t)replay->jobs, "disagree",
                  (json_int_t)replay->disagree, "unread", (json_int_t)replay->unread, "newly_stuck",
                  "newly_freed", "agree", (json_int_t)replay->agree, "unchecked",
                  (json_int_t)replay->unchecked);
    for (ScJobKind kind = SC_JOB_NOT_STARTED; kind < SC_JOB_KINDS; kind++)
        json_object_set_new(summary, left_out[kind].key, json_integer(replay->kinds[kind]));
    json_t *causes = json_array();
    SC_EACH (const ScReplayCause, cause, replay->causes)
        json_array_append_new(causes, cause_json(cause));
    json_object_set_new(summary, "causes", causes);
    json_object_set_new(summary, "rules", rules_json(replay));
    json_object_set_new(summary, "unread_places", strings(replay->places));
    return summary;
}
