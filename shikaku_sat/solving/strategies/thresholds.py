"""Every number that steers `auto`, with how it was found.

Budgets are in *ticks*: about a microsecond of the compiled core on the machine in docs/performance.md.
Each strategy converts ticks to its own count of work, so a puzzle is solved the same way on any machine.
"""

LOAD_TICKS_PER_CELL = 4.0
LEAST_LOAD_TICKS = 3_000
GROWTH = 2.0
MAX_REMEMBERED_RECTANGLES = 500_000

BACKTRACKING_FIRST_SHARE = 0.2
BACKTRACKING_SHARE = 0.05
BACKTRACKING_WORK_PER_TICK = 150
FLOW_SHARE = 0.05
FLOW_WORK_PER_TICK = 300

LEARNING_SHARE = 1.0
TICKS_PER_CONFLICT = 60

GUESSING_SHARE = 1.0
GUESSING_FROM_TICKS = 0
BELIEF_TICKS_PER_CANDIDATE = 0.05
FIRST_TRUST = 0.5
TRUST_AT_GUESSES = (0.6, 0.62, 0.64, 0.68)
TRUST_PER_ROUND = 0.0007
RUNGS = (0.1, 0.01, 0.0001)
FIRST_CONFLICTS_PER_GUESS = 1000

WEIGHTS_SHARE = 0.5
WEIGHTS_IMPORT_TICKS = 100_000
WEIGHTS_TICKS_PER_TERM = 20
