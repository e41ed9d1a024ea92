"""Depth-first search in the core. It costs nothing to start, and finishes most regions."""

from shikaku_sat.search.depth_first import DepthFirst
from shikaku_sat.solving.strategies import thresholds
from shikaku_sat.solving.strategies.turns import Findings, RegionState, Signal, Strategy


class Backtracking(Strategy):
    def findings(self, state: RegionState) -> Findings:
        table = state.region.table
        has_large_clues = table.size >= thresholds.CORNERS_FROM_CANDIDATES_PER_CLUE * table.clues
        search, is_stuck = DepthFirst(table, by_corner=has_large_clues), True
        share, stats = thresholds.BACKTRACKING_HEAD_START, state.stats
        while True:
            if is_stuck and state.known:
                # Another strategy has found a way through. Follow it, and look around where it ends.
                search, is_stuck = DepthFirst(table, next(iter(state.known))), False
                share = thresholds.BACKTRACKING_HEAD_START
            before = search.board.work
            # The budget is for each tiling, so a search that keeps finding them keeps its turn.
            tiling = search.next_tiling(int(share * state.budget * thresholds.BACKTRACKING_WORK_PER_TICK))
            stats["search_work"] = stats.get("search_work", 0) + search.board.work - before
            if tiling is not None:
                is_stuck = False
                yield tuple(tiling)
            elif search.is_exhausted:
                yield Signal.NO_MORE
            else:
                share = thresholds.BACKTRACKING_SHARE
                yield Signal.TURN_OVER
