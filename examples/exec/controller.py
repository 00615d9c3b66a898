"""Try it: headway test --controller "exec:python3 examples/exec/controller.py" """

import json
import sys

for line in sys.stdin:
    s = json.loads(line)
    accel = 0.4 * (s["set_speed_mps"] - s["ego_speed_mps"])
    if s["gap_m"] is not None:
        accel = min(accel, 0.2 * (s["gap_m"] - s["gap_to_keep_m"]) + 0.7 * (s["lead_speed_mps"] - s["ego_speed_mps"]))
    print(json.dumps({"accel_mps2": accel}), flush=True)
