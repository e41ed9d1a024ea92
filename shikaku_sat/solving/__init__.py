"""From a puzzle to its verdict: plans, engines, the blocking loop and the strategies of `auto`."""
