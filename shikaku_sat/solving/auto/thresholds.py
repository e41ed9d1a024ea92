"""Every number that steers `auto`, with how it was found.

Budgets are in *ticks*: about a microsecond of the compiled core on the machine in docs/performance.md. Each
strategy converts ticks to its own count of work, so the machine does not set which solutions come first. Rates were
timed on generated boards of each family, and shares checked with benchmarks/cliffs.py.

CaDiCaL's share of a round is 1. The others add up to about a half, which bounds what they can cost it, except
on loose regions, where guessing is nearly always the faster.
"""

TICKS_PER_SECOND = 1_000_000

# The first round is as long as it would take to encode and load the region: no solver can be quicker.
LOAD_TICKS_PER_VARIABLE = 10
# On a tiny region, fixed costs make that about this.
LEAST_LOAD_TICKS = 3_000
# Slow enough that a strategy overshoots by little, and fast enough that a solver is seldom interrupted.
GROWTH = 1.5
# Known tilings are kept for the other strategies to block, up to some 40 MB of them.
MAX_REMEMBERED_RECTANGLES = 500_000

# Depth-first search mostly succeeds at once or never, so it gets a head start and little after.
BACKTRACKING_HEAD_START = 0.15
BACKTRACKING_SHARE = 0.03
BACKTRACKING_WORK_PER_TICK = 120
# From here up, filling the board from a corner took a tenth of the work on boards of blocks, and the same on others.
CORNERS_FROM_CANDIDATES_PER_CLUE = 50

# A flow needs a few passes over the region, which the first round's share covers.
FLOW_SHARE = 0.05
FLOW_WORK_PER_TICK = 300

# A conflict took 20 ticks on formulas of 1,000 variables, 100 on 20,000 and 400 on 150,000.
TICKS_PER_CONFLICT = 20
CONFLICT_TICKS_PER_VARIABLE = 0.003

GUESSING_SHARE = 0.1
# On a large region with many candidates a clue, guessing beats CaDiCaL tenfold and more, so there it goes first.
# Boards of equal areas from 6 up have 10 or more; those of 4s have 5, and need no guess.
LOOSE_CANDIDATES_PER_CLUE = 8
LOOSE_FROM_CANDIDATES = 2_000
# The head start is enough for five in six generated equal-area boards. It refutes about as fast as CaDiCaL, too.
LOOSE_GUESSING_HEAD_START = 6
LOOSE_GUESSING_SHARE = 2
# An easy region needs no guess. This many conflicts cost a third of what the first guess does.
CONFLICTS_BEFORE_GUESSING = 100
BELIEF_TICKS_PER_CANDIDATE = 0.05
# Each call with assumptions propagates them all again.
TICKS_PER_ASSUMPTION = 1
# The best of 20 settings on those boards. Below 0.5 the beliefs say little, and by 0.7 they are rigid.
FIRST_TRUST = 0.55
TRUST_AT_GUESSES = (0.62, 0.66)
TRUST_PER_ROUND = 0.0007
# Candidates below these shares of their clue's likeliest are assumed false, with an assumption for each.
CUTOFFS = (0.05, 0.001)
FIRST_CONFLICTS_PER_GUESS = 2_000

# The relaxation runs once, when its unused shares cover importing HiGHS and solving a program of so many terms.
WEIGHTS_SHARE = 0.35
WEIGHTS_IMPORT_TICKS = 100_000
WEIGHTS_TICKS_PER_TERM = 25
# Its time varies this much for one size, and a run that is cut short is wasted.
WEIGHTS_OVERDRAFT = 3
