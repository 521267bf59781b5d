/* Reads what sacctmgr shows of QOS, associations and users. The keys of a record are the headings
 * of the columns, and a value that sacctmgr has cut still ends in "+". */
#pragma once

#include "read/commands/command_reader.h"
#include "sched/derive.h"

#define SC_REC_QOS SC_FOREIGN_KIND(1)
#define SC_REC_ASSOCIATION SC_FOREIGN_KIND(2)
#define SC_REC_DEFAULT_ACCOUNT SC_FOREIGN_KIND(3) /* User, Def Acct */

/* For the table in load/readers.c */
ScOutputTest sc_starts_sacctmgr;
ScOutputReader sc_read_sacctmgr;
