/* Reports what could not be read, and keywords that slotcalc does not know. */
#include "site/config/checks.h"

#include "base/text.h"
#include "cluster/build/limits.h"
#include "cluster/keywords.h"

void sc_check_read_errors(const ScConfigCheck *check)
{
    SC_EACH (const ScReadError, problem, check->state->read_errors) {
        if (!problem->unknown_host)
            sc_finding_add(check->findings, SC_ERROR, SC_CODE_UNREAD_LINE,
                           sc_file_line_text(check->arena, problem->file, problem->line), "%s",
                           problem->message);
    }
}

void sc_check_rule_mistakes(const ScConfigCheck *check)
{
    SC_EACH (const ScReadError, mistake, check->cluster->site.mistakes)
        sc_finding_add(check->findings, SC_ERROR, SC_CODE_SITE_RULE,
                       sc_file_line_text(check->arena, mistake->file, mistake->line), "%s",
                       mistake->message);
}

/* The builder of limits reports the misspelt keywords that change whom a limit is for. */
static gboolean is_reported(const ScSkippedKeyword *skipped, const char *meant)
{
    for (guint kind = 0; kind <= SC_CONSUMERS && skipped->place == SC_REC_LIMIT; kind++) {
        if (g_strcmp0(meant, sc_consumer_keys[kind][0]) == 0 ||
            g_strcmp0(meant, sc_consumer_keys[kind][1]) == 0)
            return TRUE;
    }
    return FALSE;
}

/* LSF has many more settings than slotcalc knows, so only a near miss of one is reported. */
static void check_setting(const ScConfigCheck *check, const ScSkippedKeyword *skipped)
{
    const ScSetting *setting = sc_settings_get(&check->state->settings, skipped->name);
    const char *meant = sc_keyword_setting_meant(skipped->name);
    if (!meant)
        meant = sc_keyword_nearest(check->arena, SC_REC_PARAMETERS, skipped->name);
    if (!meant || !setting || setting->rank != SC_RANK_CONFIG)
        return;
    ScFinding *finding =
        sc_finding_add(check->findings, SC_WARNING, SC_CODE_UNKNOWN_KEYWORD, skipped->location,
                       "unrecognized setting %s", sc_text_quote(check->arena, skipped->name));
    sc_finding_offer(check->findings, finding, meant);
    finding->keyword = meant;
    finding->fix = skipped->value;
}

static void check_keyword(const ScConfigCheck *check, const ScSkippedKeyword *skipped)
{
    const gsize longest_load_index = 4;
    g_autofree char *upper = g_ascii_strup(skipped->name, -1);
    const char *meant = sc_keyword_nearest(check->arena, skipped->place, upper);
    const char *noun = skipped->value ? "keyword" : "section";
    const char *name = sc_text_quote(check->arena, skipped->name);
    if (is_reported(skipped, meant))
        return;
    /* A short word may be the threshold of a resource from an lsf.shared that was not read. */
    if (!meant || (strlen(meant) <= longest_load_index && skipped->place != SC_REC_LIMIT &&
                   check->state->coverage[SC_REC_RESOURCE] != SC_COVERS_ALL)) {
        sc_finding_add(check->findings, SC_NOTE, SC_CODE_UNKNOWN_KEYWORD, skipped->location,
                       "slotcalc does not know the %s %s, and did not check it", noun, name);
        return;
    }
    ScFinding *finding = sc_finding_add(check->findings, SC_WARNING, SC_CODE_UNKNOWN_KEYWORD,
                                        skipped->location, "unrecognized %s %s", noun, name);
    sc_finding_offer(check->findings, finding, meant);
    /* The other kinds of record may be rows of a table, whose keywords are in its heading. */
    if (skipped->place == SC_REC_QUEUE || skipped->place == SC_REC_APPLICATION) {
        finding->keyword = meant;
        finding->fix = skipped->value;
    }
}

void sc_check_keywords(const ScConfigCheck *check)
{
    SC_EACH (const ScSkippedKeyword, skipped, check->state->skipped_keywords) {
        if (skipped->row->class != SC_KEYWORD_UNKNOWN)
            continue;
        if (skipped->place == SC_PLACE_SETTING)
            check_setting(check, skipped);
        else
            check_keyword(check, skipped);
    }
}
