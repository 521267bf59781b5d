/* Times the evaluation of a select against many hosts. */
#include "library.h"

#include "eval/hosts/select_values.h"
#include "load/cluster.h"
#include "measure.h"
#include "resreq/parse.h"

enum { ROUNDS = 9, HOSTS = 10000, SWEEPS = 100, LEAST_MB = 1000 };

double hosts_per_second(const char *resreq)
{
    const ScSource source = {.text = resreq, .option = "-R"};
    g_autoptr(ScArena) arena = sc_arena_new();
    g_autoptr(ScCluster) cluster =
        sc_read_cluster((const char *const[]){"--set", "LSF_UNIT_FOR_LIMITS=MB", NULL}, NULL, NULL);
    const ScExpr *select =
        sc_resreq_simple(sc_resreq_parse(&source, &(ScDiags){.arena = arena}, NULL))->select;
    ScEvaluation eval = {.input.cluster = cluster,
                         .state = sc_cluster_state_at(cluster, 0),
                         .context = &(ScContext){.time = 0},
                         .arena = arena};
    ScHostSpec *specs = SC_NEW_ARRAY(arena, ScHostSpec, HOSTS);
    for (int host = 0; host < HOSTS; host++) {
        sc_host_spec_init(&specs[host]);
        specs[host].type = sc_printf(arena, "type%d", host);
        specs[host].capacity[SC_MEMORY].min = specs[host].capacity[SC_MEMORY].max = LEAST_MB + host;
    }
    double rates[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        int ruled_out = 0;
        double start = seconds_now();
        for (int i = 0; i < HOSTS * SWEEPS; i++)
            ruled_out += sc_host_meets(&eval, &specs[i % HOSTS], NULL, select) == SC_NO;
        rates[round] = HOSTS * SWEEPS / (seconds_now() - start);
        if (ruled_out == 0 || ruled_out == HOSTS * SWEEPS)
            g_error("%s does not tell the hosts apart", resreq);
    }
    return median(rates, ROUNDS);
}
