"""Solves the quadratic programs on standard input with OSQP, and compares the plans."""

import json
import sys

import numpy as np
import osqp
from scipy import linalg, sparse

errors, constrained = [], 0
for line in sys.stdin:
    p = {key: np.array(value) for key, value in json.loads(line).items()}
    rows, n = p["A"].shape
    # One slack for each row, scaled so that its cost is half its square.
    solver = osqp.OSQP()
    solver.setup(
        sparse.csc_matrix(linalg.block_diag(np.tril(p["H"]).T, np.eye(rows))),
        np.r_[p["F"], np.zeros(rows)],
        sparse.csc_matrix(np.c_[p["A"], np.diag(np.sqrt(p["Give"]))]),
        p["Low"],
        p["High"],
        eps_abs=1e-10,
        eps_rel=1e-10,
        eps_prim_inf=1e-14,
        max_iter=1_000_000,
        verbose=False,
    )
    result = solver.solve()
    assert result.info.status == "solved", result.info.status
    errors.append(np.abs(result.x[:n] - p["Plan"]).max())
    constrained += np.abs(result.y).max() > 1e-6

print(f"{len(errors)} plans, {constrained} against a constraint, differ from OSQP's by at most {max(errors):.1e} m/s³")
assert constrained > 100 and max(errors) < 1e-4
