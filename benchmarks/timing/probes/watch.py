"""Run a command and print its wall time, peak memory and output.

A process inherits its parent's peak memory as its own, so its parent must be this small one.
"""

import json
import resource
import subprocess
import sys
import time

began = time.time()
output = subprocess.check_output(sys.argv[1:], text=True)
seconds = time.time() - began
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
print(json.dumps({"began": began, "seconds": seconds, "megabytes": megabytes, "output": output}))
