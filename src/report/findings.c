#include "report/findings.h"

#include "report/json.h"
#include "report/page.h"

enum { FORMAT = 1, INDENT = 4 };

static const char *const severities[] = {"note", "warning", "error"};

static void write_finding(ScPage *page, const ScFinding *finding, gboolean explain)
{
    static const ScStyle styles[] = {SC_CYAN, SC_YELLOW, SC_RED};
    ScArena *arena = page->arena;
    if (finding->file)
        sc_page_write(
            page, SC_BOLD,
            sc_printf(arena, "%s: ", sc_file_line_text(arena, finding->file, finding->line)));
    sc_page_write(page, styles[finding->severity], severities[finding->severity]);
    sc_page_write(page, SC_PLAIN, ": ");
    sc_page_wrap(page, INDENT,
                 finding->hint ? sc_printf(arena, "%s; %s", finding->message, finding->hint)
                               : finding->message);
    if (explain || finding->severity != SC_NOTE) {
        SC_EACH (const char, assumption, finding->assumptions)
            sc_page_paragraph(page, INDENT, INDENT + 2,
                              sc_printf(arena, "Assumes: %s", assumption));
    } else if (finding->assumptions.length) {
        sc_page_line(page, INDENT, "This is not certain; --explain says why.");
    }
    if (finding->fix)
        sc_page_line(page, INDENT, "Write: %s%s%s", finding->keyword,
                     g_str_has_suffix(finding->file ? finding->file : "", "lsf.conf") ? "=" : " = ",
                     finding->fix);
}

void sc_report_findings(GString *out, const ScFindings *findings, gboolean explain, gboolean color)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    ScPage page = {.out = out, .arena = arena, .color = color};
    SC_EACH (const ScFinding, finding, findings->list)
        write_finding(&page, finding, explain);
    if (findings->list.length)
        sc_page_gap(&page);
    ScList counts = {0};
    for (int severity = SC_ERROR; severity >= SC_NOTE; severity--) {
        guint count = sc_findings_count(findings, (ScSeverity)severity);
        if (count)
            sc_list_add(arena, &counts, sc_count_of(arena, count, severities[severity]));
        else if (severity == SC_WARNING)
            sc_list_add(arena, &counts, "no warnings");
    }
    sc_page_line(&page, 0, "%s", sc_list_join(arena, counts, ", "));
    if (sc_findings_count(findings, SC_ERROR) && sc_findings_count(findings, SC_NOTE))
        sc_page_line(&page, 0, "Correct the errors first. They may be the cause of the notes.");
    if (findings->not_checked.length)
        sc_page_line(&page, 0, "Not checked:");
    SC_EACH (const char, text, findings->not_checked)
        sc_page_paragraph(&page, 2, INDENT, text);
}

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

void sc_report_findings_json(GString *out, const ScFindings *findings)
{
    json_t *diagnostics = json_array();
    SC_EACH (const ScFinding, finding, findings->list)
        json_array_append_new(
            diagnostics,
            json_pack("{sssssososososnsososo}", "severity", severities[finding->severity], "code",
                      sc_code_names[finding->code], "message", string(finding->message), "hint",
                      string(finding->hint), "file", string(finding->file), "line",
                      finding->line ? json_integer(finding->line) : json_null(), "column", "option",
                      string(finding->keyword), "fix", string(finding->fix), "assumptions",
                      strings(finding->assumptions)));
    json_t *object = json_pack("{sisoso}", "format", FORMAT, "diagnostics", diagnostics,
                               "not_checked", strings(findings->not_checked));
    sc_json_append(out, object);
    g_string_append_c(out, '\n');
    json_decref(object);
}
