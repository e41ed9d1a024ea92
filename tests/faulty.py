"""Backends that misbehave. They are in a module of their own so that workers can import them."""

import os
import subprocess
import sys
import time

from shikaku_sat.backends.pysat.solvers import GLUCOSE
from shikaku_sat.interfaces import Backend, Session


class Faulty(Backend):
    """Does its mischief at the start, or after finding one solution honestly. A hang runs the `clock` out."""

    incremental = True

    def __init__(self, mischief, after=0, clock=None):
        self.name, self.after, self.clock = mischief, after, clock

    def start(self, formula):
        if self.name == "loads_slowly":
            time.sleep(0.1)
            return GLUCOSE.start(formula)
        return FaultySession(self, formula)


class FaultySession(Session):
    def __init__(self, backend, formula):
        self.backend, self.formula, self.calls = backend, formula, 0

    def exclude(self, values):
        pass

    def solve(self):
        self.calls += 1
        return self.repeats() if self.calls <= self.backend.after else getattr(self, self.backend.name)()

    def repeats(self):
        from pysat.solvers import Solver

        with Solver(bootstrap_with=self.formula.clauses) as solver:
            solver.solve()
            return solver.get_model()

    def alternates(self):
        from pysat.solvers import Solver

        with Solver(bootstrap_with=self.formula.clauses) as solver:
            models = solver.enum_models()
            return [next(models), next(models)][self.calls % 2]

    def starts_a_hungry_child(self):
        subprocess.run([sys.executable, "-c", "import time; hoard = b'x' * 400_000_000; time.sleep(600)"], check=False)

    def hangs(self):
        # The first jump can come before the parent has started its watch.
        while self.backend.clock:
            self.backend.clock.run_out()
            time.sleep(1)
        time.sleep(600)

    def aborts(self):
        os.write(2, b"assertion failed in the solver\n")
        os.abort()

    def eats_memory(self):
        hoard = []
        for _ in range(100):
            hoard.append(b"x" * 10_000_000)
            time.sleep(0.005)
        time.sleep(600)

    def hoards_and_repeats(self):
        FaultySession.hoard = b"x" * 150_000_000
        return self.repeats()

    def says_too_little(self):
        return []

    def says_unsat(self):
        return None

    def gives_nonsense(self):
        return [1] * self.formula.variables
